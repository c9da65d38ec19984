"""The time and peak memory of `motion study` on a clip table, and on many times its clips.

    python -m benchmarks.study TABLE [--times 1 10] [--beside FOLDER] [-- OPTION OF THE STUDY...]

Each copy of a clip lacks a few frames at its ends, so that no two are the same. All keep their
clip's label, split and attributes. Beside another checkout, the summaries' figures are compared
too, since speed must cost none of them.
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

from benchmarks.checkouts import THIS_CHECKOUT, add_beside_option, environment_of
from benchmarks.timing import children_cpu_seconds, machine
from motion.datasets.read import read_path
from motion.video.framing import Framing
from motion.video.sources.files import clip_duration

TRIM_SECONDS = 0.035  # about a frame
N_STARTS = 4  # copies that differ in their start, before the end is trimmed further
POLL_SECONDS = 0.5
ACCURACY_WORDS = ("is recognised in", "is right for")  # of a conclusion's first sentence
COMPARED_METRICS = ("top1", "balanced_top1", "auc", "explained")  # in all, more is stronger
TOLERANCE = 0.05  # in points. A figure that differs by less differs by rounding

Figures = dict[tuple[str, str, str], float]  # by method, setting and metric


class Watched(NamedTuple):
    """What was seen of a running study.

    Attributes:
        seconds: Until it ended.
        accuracy_seconds: Until it had printed its accuracy.
        largest_bytes: The most resident memory of one process.
        total_bytes: The most of all at once. Pages that processes share count once.
    """

    seconds: float
    accuracy_seconds: float
    largest_bytes: int
    total_bytes: int


def write_copies(source: Path, n_copies: int, table: Path) -> None:
    """Write a table with so many copies of each clip of another."""
    rows = []
    for clip in read_path(source).clips:
        seconds = clip_duration(clip, Framing())
        if seconds is None:
            sys.exit("error: this needs videos")
        row = {"path": clip.path, "label": clip.label, **clip.attributes}
        if clip.splits:
            row["split"] = clip.splits[0]
        clip_start = clip.start or 0
        for copy in range(n_copies):
            start = clip_start + TRIM_SECONDS * (copy % N_STARTS)
            end = clip_start + seconds - TRIM_SECONDS * (copy // N_STARTS)
            rows.append(row | {"start": str(start), "end": str(end)})
    headings = dict.fromkeys(heading for row in rows for heading in row)
    with table.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(headings))
        writer.writeheader()
        writer.writerows(rows)


def watch(job: subprocess.Popen[bytes], printed: Path) -> Watched:
    """Sample the memory of this process's descendants, and what a job has `printed`, to its end."""
    started = time.perf_counter()
    waited = 0.0
    has_accuracy = False
    largest = 0
    total = 0
    while job.poll() is None:
        time.sleep(POLL_SECONDS)
        if not has_accuracy:
            waited = time.perf_counter() - started
            has_accuracy = any(words in printed.read_text("utf-8") for words in ACCURACY_WORDS)
        try:
            processes = psutil.Process().children(recursive=True)
            sizes = [process.memory_full_info() for process in processes]
        except psutil.Error:  # one has ended meanwhile
            continue
        largest = max([largest, *(size.rss for size in sizes)])
        total = max(total, sum(size.pss for size in sizes))
    return Watched(time.perf_counter() - started, waited, largest, total)


def measure_study(checkout: Path, table: Path, options: list[str]) -> tuple[float, Figures]:
    """Run a checkout's study in a new folder. Print what it took; return CPU time and figures."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out")
        printed = Path(folder, "printed")
        command = [sys.executable, "-m", "motion", "study", str(table), str(out), *options]
        cpu_before = children_cpu_seconds()
        with printed.open("w") as file:
            job = subprocess.Popen(command, env=environment_of(checkout), stdout=file, stderr=file)
        watched = watch(job, printed)
        if job.returncode:
            sys.exit(f"{printed.read_text('utf-8')}error: the study failed")
        cpu_seconds = children_cpu_seconds() - cpu_before
        disk_bytes = sum(map(os.path.getsize, out.rglob("*")))
        print(
            f"  {checkout}: {cpu_seconds:,.0f} CPU-seconds; {watched.seconds:,.0f} s,",
            f"with the accuracy after {watched.accuracy_seconds:,.0f};",
            f"{watched.largest_bytes / 1e9:.2f} GB in one process,",
            f"{watched.total_bytes / 1e9:.2f} GB in all; {disk_bytes / 1e9:.1f} GB on disk",
            flush=True,
        )
        return cpu_seconds, read_figures(out / "summary.csv")


def read_figures(summary: Path) -> Figures:
    """Return a summary's figures of accuracy and leakage."""
    with summary.open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["metric"] in COMPARED_METRICS]
    return {
        (row["method"], row["setting"], row["metric"]): float(row["value"])
        for row in rows
        if row["value"]
    }


def print_differences(ours: Figures, theirs: Figures) -> None:
    """Print each of their figures that we lack, or that we have otherwise."""
    n_same = 0
    for key, their_value in theirs.items():
        if key not in ours:
            print(f"    {' '.join(key)}: we have none, against {their_value:.1f}")
        elif abs(ours[key] - their_value) >= TOLERANCE:
            print(f"    {' '.join(key)}: {ours[key]:.1f}, against {their_value:.1f}")
        else:
            n_same += 1
    print(f"    {n_same} of its {len(theirs)} figures are the same", flush=True)


def main() -> None:
    """Measure a study for each number of copies on the command line."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("table", type=Path)
    parser.add_argument("options", nargs="*", help="those of `motion study`, after `--`")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    add_beside_option(parser)
    arguments = parser.parse_intermixed_args()
    print(machine(), flush=True)
    n_clips = len(read_path(arguments.table).clips)
    for n_copies in arguments.times:
        print(f"{n_copies * n_clips:,} clips", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            table = arguments.table
            if n_copies > 1:
                table = Path(folder, "copies.csv")
                write_copies(arguments.table, n_copies, table)
            our_seconds, our_figures = measure_study(THIS_CHECKOUT, table, arguments.options)
            for checkout in arguments.beside:
                seconds, figures = measure_study(checkout, table, arguments.options)
                print(f"    it takes {seconds / our_seconds:.2f} times our CPU time")
                print_differences(our_figures, figures)


if __name__ == "__main__":
    main()
