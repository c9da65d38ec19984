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
from motion.store.shards import compress
from motion.store.writer import StreamWriter, seal
from motion.streams.recipe import load_recipe
from workflow.jobs.environment import PROJECT
from workflow.jobs.graph import PLAN


def measured(name: str, command: list[str], folder: Path) -> str:
    with (folder / "output").open("w+") as output:
        started = time.perf_counter()
        job = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(job.pid, 0)
        print(
            f"  {name}: {time.perf_counter() - started:.1f} s, {usage.ru_maxrss / 1e6:.2f} GB",
            flush=True,
        )
    if status:
        sys.exit((folder / "output").read_text()[-2000:])
    return (folder / "output").read_text()


def planning(folder: Path, clips: int) -> None:
    write_data_root(folder / "data", clips)
    dry = ["snakemake", "-s", str(PROJECT / "Snakefile"), "--dry-run", "--quiet", "rules"]
    config = ["--config", "preset=paper"]
    measured("first dry run, which scans the videos", dry + config, folder)
    counts = dict(
        re.findall(r"^(\w+) +(\d+)$", measured("dry run of everything", dry + config, folder), re.M)
    )
    print(f"  {counts['total']} jobs, of which {counts['extract']} extract")
    with closing(sqlite3.connect(folder / PLAN)) as plan:
        query = "select substr(key, 7) from plan where key like 'train:pretrain-i3d_flow_mhi-%'"
        (run,) = plan.execute(query).fetchone()
    job = [dry[0], f"results/runs/{run}/curve.csv", *dry[1:], *config]
    measured("the parse that a cluster job repeats", job, folder)


def opening(folder: Path, count: int) -> None:
    clips = [
        Clip(f"class {n % 400}/{n:011}_000000_000010", fingerprint=f"{n}-0123456789abcdef")
        for n in range(count)
    ]
    for stream in (
        load_recipe({"flow": {"frames": 1, "size": 2}, "mhi": {"frames": 1, "size": 2}})
        .streams()
        .values()
    ):
        chunk = compress(np.zeros(stream.shape, stream.dtype))
        with StreamWriter(folder / "store", stream) as writer:
            for clip in clips:
                writer.append(clip, chunk)
        seal(folder / "store", stream, clips)
    print(
        f"  the store has {sum(path.is_file() for path in (folder / 'store').rglob('*')):,} files"
    )
    script = "import motion; store = motion.open_store('store'); store.flow(store.ids[-1])"
    measured(
        "starting Python, opening it and reading a clip", [sys.executable, "-c", script], folder
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=int, nargs="*", default=[24_000, 240_000])
    for clips in parser.parse_args().clips:
        print(f"{clips:,} clips")
        with tempfile.TemporaryDirectory() as folder:
            planning(Path(folder), clips)
            opening(Path(folder), clips)


if __name__ == "__main__":
    main()
