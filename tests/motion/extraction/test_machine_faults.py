"""A fault of the machine stops extraction, and is never recorded as a skipped clip."""

import errno
import os
import shlex
import signal
import subprocess
import sys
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
from motion.store.writer import read_state
from motion.streams.extractor import Extractor
from motion.video import fingerprints, folders
from motion.video.arrays import camera_events, files
from motion.video.ffmpeg import streams
from tests.footage import FLOW, MHI, clip_of, saved, sliding, write_images, write_video

PROJECT = Path(motion.__file__).parents[1]


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def system_error(code):
    return OSError(code, os.strerror(code))


def evaluated(second):
    """Evaluate three expressions in a worker, which then needs none of our heavy modules."""
    tasks = [("0",), (f"(lambda os: {second})(__import__('os'))",), ("2",)]
    return list(map_clips(eval, tasks, 1))


def test_a_clip_that_crashes_its_decoder_is_skipped_and_the_rest_go_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # for a core file
    first, crashed, last = evaluated(f"os.kill(os.getpid(), {signal.SIGSEGV})")
    assert (first, type(crashed), last) == (0, ClipError, 2)


@pytest.mark.parametrize(
    ("death", "said"),
    [
        (f"os.kill(os.getpid(), {signal.SIGKILL})", "memory runs out"),
        (f"os.kill(os.getpid(), {signal.SIGBUS})", "Bus error"),
        ("os._exit(3)", "status 3"),
    ],
)
def test_a_worker_that_the_machine_ends_stops_the_run(tmp_path, monkeypatch, death, said):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(MachineError, match=said):
        evaluated(death)


def test_a_worker_that_is_killed_once_costs_no_clip(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    once = "1 if os.path.exists('died') else os.mkdir('died') or os.kill(os.getpid(), 9)"
    assert evaluated(once) == [0, 1, 2]


def test_workers_start_beside_a_labs_file_that_is_named_like_one_of_pythons(tmp_path, monkeypatch):
    (tmp_path / "signal.py").write_text("raise RuntimeError('this is the lab\\'s')")
    monkeypatch.chdir(tmp_path)
    assert evaluated("1") == [0, 1, 2]
    assert "PYTHONSAFEPATH" not in os.environ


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
        good, path = write_video(tmp_path / "a.mp4"), saved(tmp_path / "b.npy", sliding())
        monkeypatch.setitem(files._OPENERS, ".npy", raising(error))
    else:
        good, path = saved(tmp_path / "a.npy", sliding()), tmp_path / "b.mp4"
        (write_video if kind == "video" else write_images)(path, sliding())
        monkeypatch.setattr(streams, "open_container", raising(error))
    with pytest.raises(MachineError, match=f"this machine failed while reading {path}"):
        run.extract([clip_of(good), clip_of(path)], tmp_path / "store", [MHI], backend="opencv")
    state = read_state(tmp_path / "store", MHI.name)
    assert (state.skipped, state.shards[0].clips) == ({}, [("a", "")])


@pytest.mark.parametrize(
    ("code", "short_of_memory", "skipped"),
    [(errno.EIO, False, True), (errno.ENOMEM, False, True), (errno.ENOMEM, True, False)],
)
def test_ffmpegs_codes_blame_the_file_unless_memory_is_short(
    tmp_path, monkeypatch, code, short_of_memory, skipped
):
    monkeypatch.setattr(streams, "open_container", lambda _: av.error.err_check(-code))
    monkeypatch.setattr(faults, "_FFMPEGS_LARGEST_BLOCK", 2**60 if short_of_memory else 2**20)
    results = map_clips(
        extract_clip, [(clip_of(write_video(tmp_path / "a.mp4")), Extractor([MHI]))], 0
    )
    if skipped:
        assert isinstance(next(results), ClipError)
    else:
        with pytest.raises(MachineError, match="Cannot allocate memory"):
            next(results)


def test_a_fault_does_not_pass_for_a_changed_file_or_one_of_another_kind(tmp_path, monkeypatch):
    path, fail = saved(tmp_path / "1.npy", sliding()), raising(system_error(errno.EMFILE))
    monkeypatch.setattr(fingerprints, "fingerprint", fail)
    monkeypatch.setattr(camera_events, "_read_header", fail)
    monkeypatch.setitem(files._OPENERS, ".npy", fail)
    with pytest.raises(MachineError, match="Too many open files"):
        with_fingerprints([clip_of(path)])
    for asks_its_kind in (folders.holds_a_frame, camera_events.is_event_table):
        with pytest.raises(MachineError, match="Too many open files"):
            asks_its_kind(path)


def test_a_device_that_fails_skips_no_clip_and_keeps_no_frames(tmp_path, monkeypatch):
    monkeypatch.setattr(
        gpu, "_compute_stream", raising(torch.OutOfMemoryError("CUDA out of memory.\n..."))
    )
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


def test_batches_free_their_files_and_keep_each_streams_frames_apart(tmp_path, monkeypatch):
    clips = [clip_of(write_video(tmp_path / f"{n}.mp4", sliding(seed=n))) for n in range(2)]
    clips.append(clip_of(tmp_path / "lost.mp4"))
    expected = [extract_clip(clip, Extractor([MHI]))[0] for clip in clips[:2]] * 10
    monkeypatch.setattr(gpu, "MAX_BATCH_CLIPS", 2)
    found, open_files = [], []
    for chunks in gpu.extract_batches([(clip, Extractor([FLOW, MHI])) for clip in clips * 10], 1):
        found += [] if isinstance(chunks, ClipError) else chunks[1:]
        open_files.append(len(os.listdir("/proc/self/fd")))
    assert found == expected
    assert max(open_files) < open_files[0] + 8


def test_the_torch_back_end_needs_no_room_in_dev_shm(tmp_path):
    small = "mount -t tmpfs -o size=256k tmpfs /dev/shm"
    container = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if subprocess.run([*container, small], check=False).returncode:
        pytest.skip("this machine gives users no mounts of their own")
    write_video(tmp_path / "videos/walk/a.mp4")
    (tmp_path / "recipe.yaml").write_text("{flow: {frames: 2, size: 32}, mhi: {size: 224}}")
    options = ["--recipe", "recipe.yaml", "--backend", "torch", "--max-failed", "1"]
    extract = shlex.join([sys.executable, "-m", "motion", "extract", "videos", "store", *options])
    environment = os.environ | {"PYTHONPATH": str(PROJECT)}
    subprocess.run([*container, f"{small} && {extract}"], cwd=tmp_path, env=environment, check=True)
    assert motion.open_store(tmp_path / "store").skipped == {}
