"""The specs of the timeline's jobs. This module imports no torch."""

import math
from pathlib import Path

from motion.core.clips import Clip
from motion.core.settings import Settings
from motion.timeline.segments import Segment
from motion.timeline.settings import StepSettings


class MeasureSpec(Settings):
    """What the job `models.timeline.measure` reads.

    Attributes:
        recording: A whole video, with no label.
        steps: How to read it.
        rendered: The receipt of a generated video.
    """

    recording: Clip
    steps: StepSettings
    rendered: Path | None = None


class AnnotatedRecording(Settings):
    """A recording to learn from.

    Attributes:
        video: Its id.
        fingerprint: Stands for its content.
        motion: The file that `models.timeline.measure` made of it.
        marked: The start, the end and the class of each interval. None is the recording's end.
    """

    video: str
    fingerprint: str
    motion: Path
    marked: list[tuple[float, float | None, str]]

    @property
    def intervals(self) -> list[Segment]:
        """What was marked, as `true_segments` takes it."""
        return [
            Segment(start, math.inf if end is None else end, label)
            for start, end, label in self.marked
        ]


class FitSpec(Settings):
    """What the job `models.timeline.fit` trains on.

    Attributes:
        recordings: The training recordings.
        background: The class of the time that has no label. With None, that time is masked.
        steps: How they were read.
        seed: For the weights and the batches.
        n_clips: The number of intervals in the whole benchmark.
        max_failed: The share of those that may lie in recordings which could not be read.
    """

    recordings: list[AnnotatedRecording]
    background: str | None
    steps: StepSettings
    seed: int
    n_clips: int
    max_failed: float


class EvaluationSpec(Settings):
    """What the job `models.timeline.evaluate` labels.

    Attributes:
        model: The folder of a fit.
        motion: The file of each test recording's motion, by its id.
    """

    model: Path
    motion: dict[str, Path]


class SaveSpec(Settings):
    """What the job `models.timeline.pack` saves.

    Attributes:
        model: The folder of the fit on all recordings.
        recordings: Those recordings.
        background: As in that fit.
        held_out: The `TimelineScores` of the study's folds, which set the alerts' thresholds.
        sealed: The receipts of the study's store, which is made before its model.
    """

    model: Path
    recordings: list[AnnotatedRecording]
    background: str | None
    held_out: list[Path]
    sealed: list[Path]
