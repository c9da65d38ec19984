"""Training clips a second at the `paper` preset's sizes, against the release.

Each version extracts its own store of the videos, and loads it in a process of its own, by the
calls that its pretraining makes. They run in turn. The files are in the page cache, no model runs,
and the start of the loader's workers counts. Two things are timed:

- loaded: 8-bit batches of flow and MHI, on the device. Without a GPU they are ready for one, and
  are not pinned. That leaves out a copy which only the release makes.
- augmented: the same, then cropped, flipped and scaled to floats on the device, or else the CPU.

Reading the same clips whole into one buffer, which is nearly all zstd, is the floor of both.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import warnings
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.timing import in_turn, machine

RELEASE = "4a15292"
PROJECT = Path(__file__).resolve().parents[1]


def serve(store: str, settings: dict[str, Any]) -> None:
    """Load as each line of stdin asks, with whichever version's packages are on the path."""
    import torch

    import models.core.settings
    import motion
    from models.core.device import loader
    from models.core.examples import Source
    from models.training.augment import augmented
    from models.training.data import Batches, Clips, on_device
    from motion.core.job import Context
    from motion.streams.recipe import load_recipe

    released = hasattr(models.core.settings, "Blueprint")
    streams = load_recipe("paper").streams()
    config = getattr(models.core.settings, "Blueprint" if released else "NetworkConfig")(
        architecture={"backbone": "i3d", "streams": list(streams)},
        streams=streams,
        crops={kind: settings["crops"][kind] for kind in streams},
    )
    listing = Path(f"{store}.json")
    listing.write_text(json.dumps([[name, ""] for name in motion.open_store(store).ids]))
    clips = Clips(Source(listing=listing, stores=dict.fromkeys(streams, store)), config)
    chances = models.core.settings.Augmentation(**settings["augmentation"])
    batches = Batches([clips], settings["batch"], 0, 1, False, *([] if released else [chances]))
    torch.set_num_threads(1)
    warnings.filterwarnings("ignore", module="torch.utils.data")  # of few cores, and of no GPU
    for cores, threads, gpus, augment in map(json.loads, sys.stdin):
        os.sched_setaffinity(0, cores)
        device = torch.device("cuda" if gpus and torch.cuda.is_available() else "cpu")
        torch.ones(1, device=device)  # as a job has claimed it
        torch.manual_seed(0)
        for (batch,) in loader(batches, range(settings["steps"]), Context(Path(), threads, gpus)):
            stored = on_device(batch.stored, device)
            if augment:
                augmented(stored, config, chances)
        torch.ones(1, device=device).item()  # waits for a GPU
        print("done", flush=True)


def start(code: Path, videos: Path, store: Path, settings: dict[str, Any]) -> subprocess.Popen[str]:
    """Extract a store with the packages in `code`, and return a process that loads it with them."""
    python, environment = [sys.executable, "-P"], os.environ | {"PYTHONPATH": str(code)}
    extract = ["-m", "motion", "extract", str(videos), str(store), "--recipe", "paper"]
    subprocess.run([*python, *extract], env=environment, check=True, stdout=sys.stderr)
    call = f"import runpy; runpy.run_path({__file__!r})['serve']({str(store)!r}, {settings!r})"
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [*python, "-c", call], env=environment, stdin=pipe, stdout=pipe, text=True
    )


def ask(process: subprocess.Popen[str], *request: object) -> None:
    assert process.stdin
    assert process.stdout
    print(json.dumps(request), file=process.stdin, flush=True)
    if process.stdout.readline() != "done\n":
        raise SystemExit("error: a loader failed")


def compare(versions: dict[str, subprocess.Popen[str]], clips: int, rounds: int) -> None:
    cores = sorted(os.sched_getaffinity(0))
    # A GPU job's first thread only waits here, so each core gets a worker.
    jobs = {"a CPU job, 1 core": (cores[:1], 1, 0)} | {
        f"a GPU job, {n} worker(s) on {n} core(s)": (cores[:n], n + 1, 1) for n in (1, len(cores))
    }
    for job, arrangement in jobs.items():
        for what, augment in (("loaded", False), ("augmented", True)):
            asks = {name: partial(ask, x, *arrangement, augment) for name, x in versions.items()}
            rates = {name: clips / seconds for name, seconds in in_turn(asks, rounds).items()}
            print(
                f"{job}, {what}: {rates['ours']:.0f} clips/s against the release's",
                f"{rates['release']:.0f}, {rates['ours'] / rates['release']:.2f}x",
                flush=True,
            )


def floor(store: Path, rounds: int) -> None:
    from motion.store.reader import StreamReader, one_recipe

    readers = [StreamReader(store, stream) for stream in one_recipe(store, None)]
    buffers = [np.empty(reader.stream.shape, reader.stream.dtype) for reader in readers]
    reads = [(x, name, out) for x, out in zip(readers, buffers, strict=True) for name in x.rows]
    seconds = in_turn({"": lambda: [x.read(name, out) for x, name, out in reads]}, 4 * rounds)[""]
    print(f"reading alone, 1 core: {len(readers[0].rows) / seconds:.0f} clips/s")


def main() -> None:
    from workflow.config.layers import load_config

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="of videos")
    parser.add_argument("--steps", type=int, default=16, help="in each round")
    parser.add_argument("--rounds", type=int, default=5)
    options, config = parser.parse_args(), load_config({"preset": "paper"})
    training = config.training.pretrain
    settings = {
        "crops": config.crop,
        "augmentation": dict(training.augmentation),
        "batch": training.batch,
        "steps": options.steps,
    }
    print(f"batches of {training.batch} on {machine()}")
    with tempfile.TemporaryDirectory() as root, ExitStack() as stack:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=PROJECT)
        subprocess.run(["tar", "-x"], input=archive, cwd=root, check=True)
        versions = {
            name: stack.enter_context(start(code, options.folder, Path(root, name), settings))
            for name, code in (("release", Path(root)), ("ours", PROJECT))
        }
        compare(versions, options.steps * training.batch, options.rounds)
        floor(Path(root, "ours"), options.rounds)


if __name__ == "__main__":
    main()
