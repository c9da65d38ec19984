"""Multiply the full run's clips by the rates that the rehearsal measured."""

import csv
import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from motion.core.timings import Step, Timings, timings_file
from workflow.jobs.patterns import RULES
from workflow.rehearsal.jobs import CountedJob

SECONDS_PER_HOUR = 3600
WARM_UP_SHARE = 0.25  # of a pass: it starts the workers, compiles kernels and tunes convolutions


class Rate(NamedTuple):
    """How fast one job went, and on what."""

    clips_per_second: float
    threads: int
    gpus: int
    includes_warm_up: bool = False  # as it must if the job took a single step


@dataclass
class StageCost:
    """What some jobs of the full run cost. Clips, steps and hours are those of the measured."""

    name: str
    n_measured: int = 0
    n_unmeasured: int = 0
    clips: int = 0
    steps: int = 0
    hours: float = 0  # of the jobs one after another
    longest_hours: float = 0
    gpu_hours: float = 0
    cpu_hours: float = 0
    includes_warm_up: bool = False

    def add(self, job: CountedJob, rate: Rate) -> None:
        """Count a job that runs at this rate."""
        hours = job.clips / rate.clips_per_second / SECONDS_PER_HOUR
        self.n_measured += 1
        self.clips += job.clips
        self.steps += job.steps
        self.hours += hours
        self.longest_hours = max(self.longest_hours, hours)
        self.gpu_hours += hours * rate.gpus
        self.cpu_hours += hours * rate.threads
        self.includes_warm_up |= rate.includes_warm_up

    @property
    def clips_per_second(self) -> float:
        """The rate of the measured jobs together."""
        return self.clips / self.hours / SECONDS_PER_HOUR


def estimate_stages(
    full: list[CountedJob], rehearsed: list[CountedJob], timings_folder: Path
) -> list[StageCost]:
    """Give each job of the full run the rate of the largest rehearsed job of its kind.

    Args:
        full: The jobs of the full run.
        rehearsed: The jobs that have run.
        timings_folder: Where those left their records.

    Returns:
        The stages, in the order of the rules.
    """
    smallest_first = sorted(rehearsed, key=lambda job: job.clips)
    largest = {job.kind: job for job in smallest_first if job.clips}
    rates = {kind: _read_rate(job, timings_folder) for kind, job in largest.items()}

    rules = list(RULES)
    stages: dict[str, StageCost] = {}
    for job in sorted(full, key=lambda job: (rules.index(job.rule), job.stage)):
        stage = stages.setdefault(job.stage, StageCost(job.stage))
        rate = rates.get(job.kind)
        if rate:
            stage.add(job, rate)
        else:
            stage.n_unmeasured += 1
    return list(stages.values())


def _read_rate(job: CountedJob, timings_folder: Path) -> Rate | None:
    record = timings_file(timings_folder, job.spec)
    if not record.exists():  # a site may keep the environment from its jobs
        return None
    timings = Timings.model_validate_json(record.read_bytes())
    if job.rule == "train":
        curve = Path(RULES["train"].stem.format(name=job.name), "curve.csv")
        return Rate(training_rate(curve), timings.threads, timings.gpus)
    if not timings.steps:
        return None
    is_one_step = len(timings.steps) == 1
    return Rate(pass_rate(timings.steps), timings.threads, timings.gpus, is_one_step)


def training_rate(curve: Path) -> float:
    """Return the median clips a second of a run's epochs, less the first, in which it warms up."""
    with curve.open() as file:
        rates = [float(row["clips_per_second"]) for row in csv.DictReader(file)]
    return statistics.median(rates[1:])


def pass_rate(steps: list[Step]) -> float:
    """Return the clips a second of a pass after it has warmed up, or else of its only step."""
    n_warm_up = math.ceil(len(steps) * WARM_UP_SHARE)
    timed = steps[n_warm_up:] or steps
    return sum(step.clips for step in timed) / sum(step.seconds for step in timed)


def estimate_stores(full: list[CountedJob], rehearsed: list[CountedJob]) -> dict[Path, float]:
    """Return the bytes of each store of the full run, from those of the rehearsal's clips."""
    n_rehearsed = _count_clips_by_stream(rehearsed)
    store_bytes: dict[Path, float] = defaultdict(float)
    for stream, n_clips in _count_clips_by_stream(full).items():
        shards = [path for path in stream.rglob("*") if path.is_file() and path.suffix != ".json"]
        bytes_per_clip = sum(shard.stat().st_size for shard in shards) / n_rehearsed[stream]
        store_bytes[stream.parent] += n_clips * bytes_per_clip
    return store_bytes


def _count_clips_by_stream(jobs: list[CountedJob]) -> Counter[Path]:
    counts = Counter[Path]()
    for job in jobs:
        for stream in job.streams:
            counts[stream] += job.clips
    return counts
