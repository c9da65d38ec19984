"""Time a job's passes over clips, so that its pace can be told from its start-up.

Jobs do so only where the environment variable `MOTIONLAB_TIMINGS` names a folder for the records.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from motion.core.files import digest, write_text
from motion.core.settings import Settings

VARIABLE = "MOTIONLAB_TIMINGS"


class Step(NamedTuple):
    """One clip or one batch of a pass, and the time that it took."""

    clips: int
    seconds: float


class Timings(Settings):
    """What a job ran on, and the steps of its passes over clips, in order."""

    threads: int
    gpus: int
    steps: list[Step]


class Stopwatch:
    """Times the steps of one pass, from the moment that it is made."""

    recording: list[Step] | None = None  # the steps of this job, if it is being timed

    def __init__(self) -> None:
        self._last = time.perf_counter()

    def step(self, clips: int) -> None:
        """Note that so many more clips are done."""
        now = time.perf_counter()
        if Stopwatch.recording is not None:
            Stopwatch.recording.append(Step(clips, now - self._last))
        self._last = now


def timings_file(folder: Path, spec: Path) -> Path:
    """Return where the job that was given `spec` leaves its `Timings`."""
    return folder / f"{digest(str(spec))}.json"


@contextmanager
def record_timings(spec: Path, threads: int, gpus: int) -> Iterator[None]:
    """Save the `Timings` of the job that runs in this block, if they are asked for."""
    folder = os.environ.get(VARIABLE)
    if not folder:
        yield
        return
    steps: list[Step] = []
    Stopwatch.recording = steps
    try:
        yield
    finally:
        Stopwatch.recording = None
    timings = Timings(threads=threads, gpus=gpus, steps=steps)
    write_text(timings_file(Path(folder), spec), timings.model_dump_json())
