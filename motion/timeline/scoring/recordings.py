"""Join what each fold predicted of its held-out recordings with their truth."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from motion.timeline.held_out import TimelineScores
from motion.timeline.scoring.truth import true_segments
from motion.timeline.segments import IDLE, Segment


class ScoredRecording(NamedTuple):
    """A held-out recording, with its true and its predicted timeline.

    Attributes:
        video: The id of the whole video.
        fold: The number of the fit that predicted it, from 0.
        seconds: Its length.
        unlabelled_seconds: The time that no interval covers, whether or not it is background.
        truth: What `true_segments` gives. Time without a segment is masked.
        predicted: They cover the recording. Where a background class is named, `idle` is that.
        alert_times: [T]. The second at which each alert score was known.
        alert_scores: [T] for each class that the fit was trained on.
    """

    video: str
    fold: int
    seconds: float
    unlabelled_seconds: float
    truth: list[Segment]
    predicted: list[Segment]
    alert_times: np.ndarray
    alert_scores: dict[str, np.ndarray]


def join_truth(
    folds: Sequence[TimelineScores],
    intervals: Mapping[str, Sequence[Segment]],
    background: str | None = None,
) -> list[ScoredRecording]:
    """Return the recordings of all folds, each with its truth.

    Args:
        folds: What each fit predicted of the recordings that it did not train on.
        intervals: What was marked in each video, as `intervals_by_video` gives it.
        background: The class of the time that has no label, if that is not to be masked.
    """
    recordings = []
    for fold, scores in enumerate(folds):
        for held_out in scores.recordings:
            marked = intervals.get(held_out.video, [])
            labelled = true_segments(marked, held_out.seconds)
            labelled_seconds = sum(segment.seconds for segment in labelled)
            recording = ScoredRecording(
                video=held_out.video,
                fold=fold,
                seconds=held_out.seconds,
                unlabelled_seconds=max(held_out.seconds - labelled_seconds, 0),
                truth=true_segments(marked, held_out.seconds, background),
                predicted=_fill_idle(held_out.segments, held_out.seconds, background),
                alert_times=held_out.alert_times,
                alert_scores=dict(zip(scores.classes, held_out.alert_scores.T, strict=True)),
            )
            recordings.append(recording)
    return recordings


def _fill_idle(events: list[Segment], seconds: float, background: str | None) -> list[Segment]:
    """Give one label to the time that is idle and the time that has no event."""
    active = [event for event in events if event.label != IDLE]
    return true_segments(active, seconds, background or IDLE)
