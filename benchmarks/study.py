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

import psutil

from benchmarks.timing import machine
from motion.datasets.read import read_path
from motion.video.framing import Framing
from motion.video.sources.files import clip_duration

TRIM = 0.035  # seconds: about a frame


def write_copies(source: Path, times: int, table: Path) -> int:
    rows = []
    for clip in read_path(source).clips:
        start, seconds = clip.start or 0, clip_duration(clip, Framing())
        if seconds is None or not clip.splits:
            sys.exit("error: this needs videos, and a table with a split")
        for copy in range(times):
            ends = start + TRIM * (copy % 4), start + seconds - TRIM * (copy // 4)
            rows.append([clip.path, clip.label, clip.splits[0], *ends])
    with table.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["path", "label", "split", "start", "end"], *rows])
    return len(rows)


def peaks(job: subprocess.Popen[bytes]) -> tuple[int, int]:
    """Return the most resident bytes of one process, and of all at once, sampled until the end."""
    one = together = 0
    while job.poll() is None:
        try:
            sizes = [each.memory_info().rss for each in psutil.Process().children(recursive=True)]
        except psutil.NoSuchProcess:
            continue
        one, together = max([one, *sizes]), max(together, sum(sizes))
        time.sleep(0.25)
    return one, together


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    options = parser.parse_args()
    print(machine(), flush=True)
    for times in options.times:
        with tempfile.TemporaryDirectory() as folder:
            count = write_copies(options.table, times, Path(folder, "clips.csv"))
            command = ["study", "clips.csv", "out", "--learner", "descriptors"]
            started = time.perf_counter()
            job = subprocess.Popen([sys.executable, "-m", "motion", *command], cwd=folder)
            one, together = peaks(job)
            minutes = (time.perf_counter() - started) / 60
            if job.returncode:
                sys.exit("error: the study failed")
            disk = sum(map(os.path.getsize, Path(folder).rglob("*")))
        print(
            f"{count:,} clips: {minutes:.1f} min; {one / 1e9:.2f} GB in one process,",
            f"{together / 1e9:.2f} GB in all; {disk / 1e9:.1f} GB on disk",
            flush=True,
        )


if __name__ == "__main__":
    main()
