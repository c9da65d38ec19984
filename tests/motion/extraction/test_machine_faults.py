"""A fault of the machine stops extraction, and is never recorded as a skipped clip."""

import errno
import os
from pathlib import Path

import av
import pytest
import torch

import motion
from motion.core import faults
from motion.core.errors import ClipError, MachineError
from motion.core.job import Context
from motion.core.workers import map_clips
from motion.datasets.footage.identity import with_fingerprints
from motion.extraction import gpu, job, run
from motion.extraction.cpu import extract_clip
from motion.store.records.journal import read_state
from motion.streams.extractor import Extractor
from motion.video import fingerprints
from motion.video.arrays import camera_events, files
from motion.video.ffmpeg import streams
from motion.video.folders.arrays import holds_a_frame
from tests.footage import MHI, clip_of, saved, sliding, write_images, write_video


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def system_error(code):
    return OSError(code, os.strerror(code))


@pytest.mark.parametrize(
    "error",
    [
        *map(system_error, [errno.EMFILE, errno.ENOSPC, errno.ENOMEM, errno.EIO, errno.ESTALE]),
        MemoryError(),
    ],
    ids=repr,
)
@pytest.mark.parametrize("kind", ["video", "array", "images"])
def test_a_fault_in_reading_keeps_the_clips_before_it_and_skips_none(
    tmp_path, monkeypatch, kind, error
):
    if kind == "array":
        good = write_video(tmp_path / "a.mp4")
        path = saved(tmp_path / "b.npy", sliding())
        monkeypatch.setitem(files._OPENERS, ".npy", raising(error))
    else:
        good = saved(tmp_path / "a.npy", sliding())
        write = write_video if kind == "video" else write_images
        path = write(tmp_path / "b.mp4", sliding())
        monkeypatch.setattr(streams, "open_container", raising(error))
    with pytest.raises(MachineError, match=f"this machine failed while reading {path}"):
        run.extract([clip_of(good), clip_of(path)], tmp_path / "store", [MHI], backend="opencv")
    state = read_state(tmp_path / "store", MHI.name)
    assert state.skipped == {}
    assert state.shards[0].clips == [("a", "")]


@pytest.mark.parametrize(
    ("code", "short_of_memory", "skipped"),
    [(errno.EIO, False, True), (errno.ENOMEM, False, True), (errno.ENOMEM, True, False)],
)
def test_ffmpegs_codes_blame_the_file_unless_memory_is_short(
    tmp_path, monkeypatch, code, short_of_memory, skipped
):
    monkeypatch.setattr(streams, "open_container", lambda *_: av.error.err_check(-code))
    monkeypatch.setattr(faults, "_FFMPEGS_LARGEST_BLOCK", 2**60 if short_of_memory else 2**20)
    clip = clip_of(write_video(tmp_path / "a.mp4"))
    results = map_clips(extract_clip, [(clip, Extractor([MHI]))], workers=0)
    if skipped:
        assert isinstance(next(results), ClipError)
    else:
        with pytest.raises(MachineError, match="Cannot allocate memory"):
            next(results)


def test_a_fault_does_not_pass_for_a_changed_file_or_one_of_another_kind(tmp_path, monkeypatch):
    path = saved(tmp_path / "1.npy", sliding())
    fail = raising(system_error(errno.EMFILE))
    monkeypatch.setattr(fingerprints, "fingerprint", fail)
    monkeypatch.setattr(camera_events, "read_header", fail)
    monkeypatch.setitem(files._OPENERS, ".npy", fail)
    with pytest.raises(MachineError, match="Too many open files"):
        with_fingerprints([clip_of(path)])
    for asks_its_kind in (holds_a_frame, camera_events.is_event_table):
        with pytest.raises(MachineError, match="Too many open files"):
            asks_its_kind(path)


@pytest.mark.slow
def test_a_device_that_fails_skips_no_clip_and_keeps_no_frames(tmp_path, monkeypatch):
    out_of_memory = torch.OutOfMemoryError("CUDA out of memory.\n...")
    monkeypatch.setattr(gpu, "_compute_stream", raising(out_of_memory))
    clip = clip_of(write_video(tmp_path / "a.mp4"))
    with pytest.raises(MachineError, match=r"the GPU failed: CUDA out of memory\.$"):
        run.extract([clip], tmp_path / "store", [MHI], backend="torch")
    assert read_state(tmp_path / "store", MHI.name).skipped == {}
    held = [os.path.realpath(path) for path in Path("/proc/self/fd").iterdir()]
    assert not [path for path in held if "memfd:frames" in path]


def test_a_job_that_asked_for_a_gpu_does_not_extract_without_one(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    clips = [clip_of(write_video(tmp_path / "a.mp4"))]
    spec = job.ExtractionSpec(store=tmp_path / "store", streams=[MHI], clips=clips, backend="torch")
    with pytest.raises(motion.InputError, match=r"1 GPU\(s\), but torch finds none"):
        job.main(spec, Context(tmp_path / "done", gpus=1))
    assert not (tmp_path / "store").exists()
