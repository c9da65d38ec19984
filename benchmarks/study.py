"""The time and peak memory of `motion study` on a clip table, and on many times its clips.

Each copy of a clip lacks a few frames at its ends, so that no two are the same. All stay on their
clip's side of the split.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.timing import machine
from motion.datasets.read import read_path
from motion.video.framing import Framing
from motion.video.sources.files import clip_duration

TRIM_SECONDS = 0.035  # about a frame
N_STARTS = 4  # copies that differ in their start, before the end is trimmed further
POLL_SECONDS = 0.25


class PeakMemory(NamedTuple):
    """The most resident bytes of one process, and of all at once."""

    largest: int
    total: int


def write_copies(source: Path, n_copies: int, table: Path) -> int:
    """Write a table with so many copies of each clip of another, and return its number of rows."""
    rows = []
    for clip in read_path(source).clips:
        seconds = clip_duration(clip, Framing())
        if seconds is None or not clip.splits:
            sys.exit("error: this needs videos, and a table with a split")
        clip_start = clip.start or 0
        for copy in range(n_copies):
            start = clip_start + TRIM_SECONDS * (copy % N_STARTS)
            end = clip_start + seconds - TRIM_SECONDS * (copy // N_STARTS)
            rows.append([clip.path, clip.label, clip.splits[0], start, end])
    with table.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["path", "label", "split", "start", "end"], *rows])
    return len(rows)


def watch_memory(job: subprocess.Popen[bytes]) -> PeakMemory:
    """Sample the memory of all this process's descendants, until a job ends."""
    largest = 0
    total = 0
    while job.poll() is None:
        try:
            processes = psutil.Process().children(recursive=True)
            sizes = [process.memory_info().rss for process in processes]
        except psutil.NoSuchProcess:
            continue
        largest = max([largest, *sizes])
        total = max(total, sum(sizes))
        time.sleep(POLL_SECONDS)
    return PeakMemory(largest, total)


def measure_study(source: Path, n_copies: int, folder: Path) -> None:
    """Run a study of so many copies of a table's clips in a folder, and print what it took."""
    n_clips = write_copies(source, n_copies, folder / "clips.csv")
    command = ["study", "clips.csv", "out", "--learner", "descriptors"]
    started = time.perf_counter()
    job = subprocess.Popen([sys.executable, "-m", "motion", *command], cwd=folder)
    memory = watch_memory(job)
    minutes = (time.perf_counter() - started) / 60
    if job.returncode:
        sys.exit("error: the study failed")
    disk_bytes = sum(map(os.path.getsize, folder.rglob("*")))
    print(
        f"{n_clips:,} clips: {minutes:.1f} min; {memory.largest / 1e9:.2f} GB in one process,",
        f"{memory.total / 1e9:.2f} GB in all; {disk_bytes / 1e9:.1f} GB on disk",
        flush=True,
    )


def main() -> None:
    """Measure a study for each number of copies on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    options = parser.parse_args()
    print(machine(), flush=True)
    for n_copies in options.times:
        with tempfile.TemporaryDirectory() as folder:
            measure_study(options.table, n_copies, Path(folder))


if __name__ == "__main__":
    main()
