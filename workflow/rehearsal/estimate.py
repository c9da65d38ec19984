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


class Rate(NamedTuple):
    """How fast one job went, and on what. A `cold` rate includes the job's first step."""

    clips_per_second: float
    threads: int
    gpus: int
    cold: bool = False


@dataclass
class StageCost:
    """Some jobs of the full run. The clips, steps and hours are those of the `measured` ones."""

    name: str
    measured: int = 0
    unmeasured: int = 0
    clips: int = 0
    steps: int = 0
    hours: float = 0  # of the jobs one after another
    longest_hours: float = 0
    gpu_hours: float = 0
    cpu_hours: float = 0
    cold: bool = False

    def add(self, job: CountedJob, rate: Rate) -> None:
        hours = job.clips / rate.clips_per_second / 3600
        self.measured += 1
        self.clips += job.clips
        self.steps += job.steps
        self.hours += hours
        self.longest_hours = max(self.longest_hours, hours)
        self.gpu_hours += hours * rate.gpus
        self.cpu_hours += hours * rate.threads
        self.cold |= rate.cold


def estimate_stages(
    full: list[CountedJob], rehearsed: list[CountedJob], timings: Path
) -> list[StageCost]:
    """Give each job of the `full` run the rate of the largest `rehearsed` job of its kind.

    `timings` is the folder of the rehearsed jobs' records. Stages come in the order of the rules.
    """
    largest = {job.kind: job for job in sorted(rehearsed, key=lambda job: job.clips) if job.clips}
    rates = {kind: _measured_rate(job, timings) for kind, job in largest.items()}
    stages: dict[str, StageCost] = {}
    for job in sorted(full, key=lambda job: (list(RULES).index(job.rule), job.stage)):
        stage = stages.setdefault(job.stage, StageCost(job.stage))
        rate = rates.get(job.kind)
        if rate:
            stage.add(job, rate)
        else:
            stage.unmeasured += 1
    return list(stages.values())


def _measured_rate(job: CountedJob, folder: Path) -> Rate | None:
    record = timings_file(folder, job.spec)
    if not record.exists():  # a site may keep the environment from its jobs
        return None
    timings = Timings.model_validate_json(record.read_bytes())
    if job.rule == "train":
        curve = Path(RULES["train"].stem.format(name=job.name), "curve.csv")
        return Rate(training_rate(curve), timings.threads, timings.gpus)
    if not timings.steps:
        return None
    return Rate(pass_rate(timings.steps), timings.threads, timings.gpus, len(timings.steps) == 1)


def training_rate(curve: Path) -> float:
    """Return the median clips a second of a run's epochs, less the first, in which it warms up."""
    with curve.open() as file:
        rates = [float(row["clips_per_second"]) for row in csv.DictReader(file)]
    return statistics.median(rates[1:])


def pass_rate(steps: list[Step]) -> float:
    """Return the clips a second after the first quarter of the steps, or else of the only one.

    That quarter starts the workers, compiles the kernels and tunes the convolutions.
    """
    warm = steps[math.ceil(len(steps) / 4) :] or steps
    return sum(step.clips for step in warm) / sum(step.seconds for step in warm)


def estimate_stores(full: list[CountedJob], rehearsed: list[CountedJob]) -> dict[Path, float]:
    """Return the bytes of each store of the full run, from those of the rehearsal's clips."""
    rehearsed_clips = _clips_by_stream(rehearsed)
    sizes: dict[Path, float] = defaultdict(float)
    for stream, clips in _clips_by_stream(full).items():
        files = [path for path in stream.rglob("*") if path.is_file() and path.suffix != ".json"]
        bytes_per_clip = sum(path.stat().st_size for path in files) / rehearsed_clips[stream]
        sizes[stream.parent] += clips * bytes_per_clip
    return sizes


def _clips_by_stream(jobs: list[CountedJob]) -> Counter[Path]:
    clips = Counter[Path]()
    for job in jobs:
        clips.update(dict.fromkeys(job.streams, job.clips))
    return clips
