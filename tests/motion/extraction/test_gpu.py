"""The torch back end gives each clip of a batch what it would get alone. Here it has no GPU."""

import os
import shlex
import subprocess
import sys

import pytest

import motion
from motion.core.errors import ClipError
from motion.extraction import gpu
from motion.extraction.cpu import extract_clip
from motion.streams.extractor import Extractor
from tests.footage import FLOW, MHI, clip_of, sliding, write_video
from workflow.jobs.environment import PROJECT

pytestmark = pytest.mark.slow  # it always decodes in worker processes


def write_clips(folder, n_clips):
    return [clip_of(write_video(folder / f"{n}.mp4", sliding(seed=n))) for n in range(n_clips)]


def test_batches_that_overlap_come_out_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr(gpu, "MAX_BATCH_BYTES", 8)
    tasks = [(clip, Extractor([MHI])) for clip in write_clips(tmp_path, 4)]
    expected = [extract_clip(clip, extractor) for clip, extractor in tasks]
    assert list(gpu.extract_batches(tasks, workers=1)) == expected


def test_batches_free_their_files_and_keep_each_streams_frames_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(gpu, "MAX_BATCH_CLIPS", 2)
    clips = write_clips(tmp_path, 2)
    expected = [extract_clip(clip, Extractor([MHI]))[0] for clip in clips]
    clips.append(clip_of(tmp_path / "lost.mp4"))
    tasks = [(clip, Extractor([FLOW, MHI])) for clip in clips]

    histories = []
    n_open_files = []
    for chunks in gpu.extract_batches(tasks * 10, workers=1):
        if not isinstance(chunks, ClipError):
            histories.append(chunks[1])
        n_open_files.append(len(os.listdir("/proc/self/fd")))
    assert histories == expected * 10
    assert max(n_open_files) < n_open_files[0] + 8


def test_the_torch_back_end_needs_no_room_in_dev_shm(tmp_path):
    shrink_shm = "mount -t tmpfs -o size=256k tmpfs /dev/shm"
    container = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if subprocess.run([*container, shrink_shm], check=False).returncode:
        pytest.skip("this machine gives users no mounts of their own")
    write_video(tmp_path / "videos/walk/a.mp4")
    (tmp_path / "recipe.yaml").write_text("{flow: {frames: 2, size: 32}, mhi: {size: 224}}")
    options = ["--recipe", "recipe.yaml", "--backend", "torch", "--max-failed", "1"]
    extract = shlex.join([sys.executable, "-m", "motion", "extract", "videos", "store", *options])
    environment = os.environ | {"PYTHONPATH": str(PROJECT)}
    subprocess.run(
        [*container, f"{shrink_shm} && {extract}"], cwd=tmp_path, env=environment, check=True
    )
    assert motion.open_store(tmp_path / "store").skipped == {}
