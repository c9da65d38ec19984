"""Time the README's first command in a fresh copy of this checkout, and of any others in turn.

    python -m benchmarks.first_run [--install] [--beside FOLDER]

Each copy has only the files that git tracks, and compiles its kernels anew. The text encoder
comes from the Hugging Face cache, once it is there. All copies run in this Python's environment.
With `--install`, each first builds its own by its `envs/run`, with no cache of packages.
The figures of each one's Table 4 are printed too, since speed must cost none of them.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.checkouts import THIS_CHECKOUT, add_beside_option
from benchmarks.timing import children_cpu_seconds, machine

TARGET = "results/table4.csv"
SHOWN_METRICS = ("f1", "macro_f1")

Figures = dict[tuple[str, str, str], str]  # by method, setting and metric


def copy_tracked_files(checkout: Path, copy: Path) -> None:
    """Copy what a clone of a checkout would have, with any edits that are not committed."""
    names = subprocess.check_output(["git", "-C", checkout, "ls-files", "-z"], text=True)
    for name in names.split("\0")[:-1]:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(checkout / name, copy / name, follow_symlinks=False)


def time_command(title: str, command: list[str], folder: Path, variables: dict[str, str]) -> float:
    """Run a command, print what it took, and return its seconds on the clock.

    Its CPU time is that of all the processes that it waited for.
    """
    cpu_before = children_cpu_seconds()
    started = time.perf_counter()
    ended = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    seconds = time.perf_counter() - started
    if ended.returncode:
        sys.exit(f"{ended.stdout}\nerror: {title} failed")
    cpu_seconds = children_cpu_seconds() - cpu_before
    print(f"{title}: {seconds:.0f} s, and {cpu_seconds:.0f} CPU-seconds", flush=True)
    return seconds


def first_run(checkout: Path, install: bool, cores: str) -> tuple[dict[str, float], Figures]:
    """Build Table 4 in a copy of a checkout. Return the seconds of each stage, and the figures."""
    with tempfile.TemporaryDirectory() as root:
        copy = Path(root, "motionlab")
        copy_tracked_files(checkout, copy)
        variables = {"PYTHONPATH": str(copy), "NUMBA_CACHE_DIR": str(Path(root, "kernels"))}
        python = [sys.executable]
        seconds = {}
        if install:
            python = [sys.executable, "envs/run", "python"]
            variables["PIP_CACHE_DIR"] = str(Path(root, "pip"))
            variables["UV_CACHE_DIR"] = str(Path(root, "uv"))
            command = [*python, "--version"]
            seconds["install"] = time_command(f"{checkout}, install", command, copy, variables)
        command = [*python, "-m", "snakemake", "--cores", cores, TARGET]
        seconds["run"] = time_command(f"{checkout}, run", command, copy, variables)
        return seconds, read_figures(copy / TARGET)


def read_figures(table: Path) -> Figures:
    """Return a table's F1 and macro-F1. One that it withholds is `n/a`."""
    with table.open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["metric"] in SHOWN_METRICS]
    figures = {}
    for row in rows:
        value = f"{float(row['value']):.1f}" if row["value"] else "n/a"
        figures[row["method"], row["setting"], row["metric"]] = value
    return figures


def main() -> None:
    """Time each checkout, and then compare this one with the others."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--install", action="store_true", help="needs 11 GB in the temporary folder"
    )
    parser.add_argument("--cores", default="all")
    add_beside_option(parser)
    options = parser.parse_args()
    print(machine(), flush=True)
    checkouts = [THIS_CHECKOUT, *options.beside]
    runs = [first_run(checkout, options.install, options.cores) for checkout in checkouts]

    first_seconds, first_figures = runs[0]
    for checkout, (seconds, _) in zip(options.beside, runs[1:], strict=True):
        for stage, taken in seconds.items():
            ratio = taken / first_seconds[stage]
            print(f"{stage}: ours is {ratio:.2f} times as fast as {checkout}")
    for cell in first_figures:
        values = [f"{figures.get(cell, '-'):>5}" for _, figures in runs]
        print(*values, *cell)


if __name__ == "__main__":
    main()
