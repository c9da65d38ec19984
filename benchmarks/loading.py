"""Measure how many training clips a second are loaded, at the `paper` preset's sizes.

It extracts a store of the videos, and loads it by the calls that pretraining makes. The files are
in the page cache, no model runs, and the start of the loader's threads counts. It times two things:

- loaded: 8-bit batches of flow and MHI, on the device. Without a GPU they are ready for one, and
  are not pinned.
- augmented: the same, then cropped, flipped and scaled to floats on the device, or else the CPU.

Reading the same clips whole into one buffer, which is nearly all zstd, is the floor of both.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

import motion
from benchmarks.timing import in_turn, machine
from models.backbones.settings import Architecture
from models.core.device import to_device
from models.core.examples import Source
from models.networks.settings import NetworkConfig
from models.training.augment import augment
from models.training.batches import Batches
from models.training.clips import StoredClips
from models.training.prefetch import prefetch
from motion.core.job import Context
from motion.store.reading.stream import StreamReader
from motion.streams.recipe import load_recipe
from workflow.config.layers import load_config

PRESET = "paper"
READING_PASSES = 4  # for each round, since one pass over a few clips is short


class Job(NamedTuple):
    """The cores that a job may run on, and the threads and GPUs that it is told of."""

    title: str
    cores: list[int]
    threads: int
    gpus: int


def jobs_to_time() -> list[Job]:
    """Return a CPU job on one core, and GPU jobs on one core and on all."""
    cores = sorted(os.sched_getaffinity(0))
    jobs = [Job("a CPU job, 1 core", cores[:1], threads=1, gpus=0)]
    for n_cores in sorted({1, len(cores)}):
        title = f"a GPU job, {n_cores} worker(s) on {n_cores} core(s)"
        # A GPU job's first thread only waits here, so each core gets a worker.
        jobs.append(Job(title, cores[:n_cores], threads=n_cores + 1, gpus=1))
    return jobs


def extract_clips(videos: Path, folder: Path, network: NetworkConfig) -> Source:
    """Extract a store of the videos into a folder, and return all of its clips."""
    store = folder / "store"
    command = [sys.executable, "-m", "motion", "extract", str(videos), str(store)]
    subprocess.run([*command, "--recipe", PRESET], check=True, stdout=sys.stderr)
    listing = folder / "listing.json"
    listing.write_text(json.dumps([[clip_id, ""] for clip_id in motion.open_store(store).ids]))
    return Source(listing=listing, stores=dict.fromkeys(network.streams, str(store)))


def load_batches(
    batches: Batches, network: NetworkConfig, job: Job, n_steps: int, augmented: bool
) -> None:
    """Load so many batches onto the device as a job would, and augment them if asked."""
    assert batches.augmentation is not None
    os.sched_setaffinity(0, job.cores)
    device = torch.device("cuda" if job.gpus and torch.cuda.is_available() else "cpu")
    torch.ones(1, device=device)  # as a job has claimed it
    torch.manual_seed(0)
    for (batch,) in prefetch(batches.load, range(n_steps), Context(Path(), job.threads, job.gpus)):
        stored = to_device(batch.stored, device)
        if augmented:
            augment(stored, network, batches.augmentation)
    torch.ones(1, device=device).item()  # waits for a GPU


def reading_rate(source: Source, network: NetworkConfig, rounds: int) -> float:
    """Return the clips a second that one thread reads whole, with all their streams."""
    ids = [example.id for example in source.examples()]
    readers = {}
    buffers = {}
    for kind, stream in network.streams.items():
        readers[kind] = StreamReader(source.stores[kind], stream)
        buffers[kind] = np.empty(stream.shape, stream.dtype)

    def read_all() -> None:
        for kind, reader in readers.items():
            for clip_id in ids:
                reader.read(clip_id, buffers[kind])

    seconds = in_turn({"reading": read_all}, READING_PASSES * rounds)
    return len(ids) / seconds["reading"]


def main() -> None:
    """Print the rate of each kind of job, and that of reading alone."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="of videos")
    parser.add_argument("--steps", type=int, default=16, help="in each round")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    config = load_config({"preset": PRESET})
    training = config.training.pretrain
    streams = load_recipe(PRESET).streams()
    network = NetworkConfig(
        architecture=Architecture(backbone="i3d", streams=list(streams)),
        streams=streams,
        crops={kind: config.crop[kind] for kind in streams},
    )
    torch.set_num_threads(1)
    print(f"batches of {training.batch} on {machine()}")
    with tempfile.TemporaryDirectory() as folder:
        source = extract_clips(options.folder, Path(folder), network)
        clips = StoredClips(source, network)
        batches = Batches([clips], training.batch, seed=0, augmentation=training.augmentation)
        for job in jobs_to_time():
            load = partial(load_batches, batches, network, job, options.steps)
            candidates = {
                "loaded": partial(load, augmented=False),
                "augmented": partial(load, augmented=True),
            }
            for name, seconds in in_turn(candidates, options.rounds).items():
                rate = options.steps * training.batch / seconds
                print(f"{job.title}, {name}: {rate:.0f} clips/s", flush=True)
        print(f"reading alone, 1 core: {reading_rate(source, network, options.rounds):.0f} clips/s")


if __name__ == "__main__":
    main()
