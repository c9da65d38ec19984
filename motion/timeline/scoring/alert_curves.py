"""Replay one class's alert over held-out recordings, at each threshold that it could have."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from motion.timeline.alerts import REARM_SECONDS
from motion.timeline.scoring.recordings import ScoredRecording
from motion.timeline.scoring.truth import bounds_of

THRESHOLDS = np.arange(1, 100) / 100
TOLERANCE_SECONDS = 2.0  # by which a right alert may lie outside its true segment


class AlertPoint(NamedTuple):
    """How an alert does at one threshold.

    Attributes:
        threshold: The score at which it fires.
        n_true: The true segments of its class.
        delays: For each of those that it found, the seconds from the start to the first alert.
        n_false: The alerts that belong to no true segment.
        seconds: The length of the recordings.
    """

    threshold: float
    n_true: int
    delays: np.ndarray
    n_false: int
    seconds: float

    @property
    def n_found(self) -> int:
        """The true segments that had an alert."""
        return len(self.delays)

    @property
    def false_per_hour(self) -> float:
        """The false alerts in an hour of recording, labelled or not."""
        return 3600 * self.n_false / self.seconds

    @property
    def median_delay(self) -> float | None:
        """In seconds, or None if nothing was found."""
        return float(np.median(self.delays)) if self.n_found else None


class AlertCurve(NamedTuple):
    """How one class's alert does at each of `THRESHOLDS`, in one recording or in several.

    Attributes:
        delays: [thresholds, true segments]. It is infinite where a segment has no alert.
        n_false: [thresholds]
        seconds: The length of the recordings.
    """

    delays: np.ndarray
    n_false: np.ndarray
    seconds: float

    @classmethod
    def joined(cls, curves: Sequence[Self]) -> Self:
        """Return the curve of several recordings together."""
        return cls(
            delays=np.hstack([curve.delays for curve in curves]),
            n_false=np.sum([curve.n_false for curve in curves], axis=0),
            seconds=sum(curve.seconds for curve in curves),
        )

    def at(self, threshold: float) -> AlertPoint:
        """Return the point at the nearest of `THRESHOLDS`."""
        row = np.abs(THRESHOLDS - threshold).argmin()
        delays = self.delays[row]
        return AlertPoint(
            threshold=float(THRESHOLDS[row]),
            n_true=len(delays),
            delays=delays[np.isfinite(delays)],
            n_false=int(self.n_false[row]),
            seconds=self.seconds,
        )


def alert_curve(recording: ScoredRecording, label: str) -> AlertCurve:
    """Replay a class's alert over one recording.

    An alert belongs to the nearest true segment of its class, if that is within
    `TOLERANCE_SECONDS`, and is false otherwise. A segment's further alerts count for nothing. One
    that comes early has a delay of 0. A class that the fit was not trained on never alerts.
    """
    starts, ends = bounds_of(recording.truth, label)
    delays = np.full((len(THRESHOLDS), len(starts)), np.inf)
    n_false = np.zeros(len(THRESHOLDS), dtype=int)
    scores = recording.alert_scores.get(label, np.zeros(len(recording.alert_times)))
    midways = (ends[:-1] + starts[1:]) / 2

    for row, alerts in enumerate(replay_alerts(recording.alert_times, scores)):
        if len(starts) == 0:
            n_false[row] = len(alerts)
            continue
        nearest = np.searchsorted(midways, alerts)
        distances = np.maximum(starts[nearest] - alerts, alerts - ends[nearest])
        is_right = distances <= TOLERANCE_SECONDS
        waits = np.maximum(alerts - starts[nearest], 0)
        np.minimum.at(delays[row], nearest[is_right], waits[is_right])
        n_false[row] = np.sum(~is_right)
    return AlertCurve(delays, n_false, recording.seconds)


def replay_alerts(times: np.ndarray, scores: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the times at which an `AlertTrigger` fires, for each of `THRESHOLDS` in turn.

    It stops at the first threshold that no score reaches.
    """
    for threshold in THRESHOLDS:
        # Thresholds rise, so a step that is too low now is never needed again.
        is_high = scores >= threshold
        times = times[is_high]
        scores = scores[is_high]
        if len(times) == 0:
            return
        yield times[np.diff(times, prepend=-np.inf) > REARM_SECONDS]
