"""Planning, and opening a store, with as many clips as Kinetics-400 has."""

import argparse
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.placeholders import write_data_root
from motion.core.clips import Clip
from motion.core.layout import PLAN
from motion.store.format.shards import compress
from motion.store.writing.sealing import seal
from motion.store.writing.writer import StreamWriter
from motion.streams.recipe import load_recipe
from workflow.jobs.environment import PROJECT

TINY_RECIPE = {"flow": {"frames": 1, "size": 2}, "mhi": {"frames": 1, "size": 2}}
N_CLASSES = 400
SHOWN_CHARACTERS = 2000  # of a failed command's output


def run_measured(name: str, command: list[str], folder: Path) -> str:
    """Run a command in a folder, print its time and its peak memory, and return its output."""
    output_file = folder / "output"
    with output_file.open("w") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    gigabytes = usage.ru_maxrss / 1e6
    print(f"  {name}: {seconds:.1f} s, {gigabytes:.2f} GB", flush=True)
    if status:
        sys.exit(output_file.read_text()[-SHOWN_CHARACTERS:])
    return output_file.read_text()


def dry_run(*targets: str) -> list[str]:
    """Return the command that plans some targets of the `paper` preset, or all of them."""
    options = ["-s", str(PROJECT / "Snakefile"), "--dry-run", "--quiet", "rules"]
    return ["snakemake", *targets, *options, "--config", "preset=paper"]


def measure_planning(folder: Path, n_clips: int) -> None:
    """Time dry runs on made-up datasets, in which Kinetics has `n_clips` training clips."""
    write_data_root(folder / "data", n_clips)
    run_measured("first dry run, which scans the videos", dry_run(), folder)
    output = run_measured("dry run of everything", dry_run(), folder)
    n_jobs = dict(re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE))
    print(f"  {n_jobs['total']} jobs, of which {n_jobs['extract']} extract")

    with closing(sqlite3.connect(folder / PLAN)) as plan:
        query = "select key from plan where key like 'train:pretrain-i3d_flow_mhi-%'"
        (key,) = plan.execute(query).fetchone()
    run = key.removeprefix("train:")
    command = dry_run(f"results/runs/{run}/curve.csv")
    run_measured("the parse that a cluster job repeats", command, folder)


def measure_opening(folder: Path, n_clips: int) -> None:
    """Time how long a new process takes to read one clip of a store of `n_clips`."""
    store = folder / "store"
    clips = []
    for number in range(n_clips):
        clip_id = f"class {number % N_CLASSES}/{number:011}_000000_000010"
        clips.append(Clip(clip_id, fingerprint=f"{number}-0123456789abcdef"))
    for stream in load_recipe(TINY_RECIPE).streams().values():
        chunk = compress(np.zeros(stream.shape, stream.dtype))
        with StreamWriter(store, stream) as writer:
            for clip in clips:
                writer.append(clip, chunk)
        seal(store, stream, clips)
    n_files = sum(path.is_file() for path in store.rglob("*"))
    print(f"  the store has {n_files:,} files")

    script = "import motion; store = motion.open_store('store'); store.flow(store.ids[-1])"
    command = [sys.executable, "-c", script]
    run_measured("starting Python, opening it and reading a clip", command, folder)


def main() -> None:
    """Measure both for each number of clips on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=int, nargs="*", default=[24_000, 240_000])
    for n_clips in parser.parse_args().clips:
        print(f"{n_clips:,} clips")
        with tempfile.TemporaryDirectory() as folder:
            measure_planning(Path(folder), n_clips)
            measure_opening(Path(folder), n_clips)


if __name__ == "__main__":
    main()
