"""A cell's held-out recordings, scored. The metrics of timelines are computed from these."""

from typing import NamedTuple, Self

from motion.timeline.scoring.alert_curves import AlertCurve, AlertPoint, alert_curve
from motion.timeline.scoring.classes import ClassMatches, match_class
from motion.timeline.scoring.recordings import ScoredRecording
from motion.timeline.scoring.segmental import Ratio, segmental_measures
from motion.timeline.scoring.thresholds import choose_threshold, held_out_alerts
from reports.core.estimates import Coverage


class TimelineEvaluation(NamedTuple):
    """The recordings of all folds of one method.

    Attributes:
        recordings: Those that were scored.
        groups: The group of each.
        measures: The `segmental_measures` of each.
        background: The class of the time that has no label, if that is not masked.
        coverage: The test intervals, and how many lie in recordings that were not scored.
    """

    recordings: list[ScoredRecording]
    groups: list[str]
    measures: list[dict[str, Ratio]]
    background: str | None
    coverage: Coverage

    @classmethod
    def of(
        cls,
        recordings: list[ScoredRecording],
        groups: list[str],
        background: str | None,
        coverage: Coverage,
    ) -> Self:
        """Measure each recording."""
        measures = [segmental_measures(one.truth, one.predicted, background) for one in recordings]
        return cls(recordings, groups, measures, background, coverage)

    @property
    def classes(self) -> list[str]:
        """The labels that are true somewhere or that a fit knows, less the background."""
        labels: set[str] = set()
        for recording in self.recordings:
            labels.update(segment.label for segment in recording.truth)
            labels.update(recording.alert_scores)
        return sorted(label for label in labels if label != self.background)


class ClassEvaluation(NamedTuple):
    """One class in the recordings of all folds. Each list has an entry for each recording.

    Attributes:
        matches: Its found and its false segments.
        alerts: Its alerts, at the threshold that the other folds give.
        groups: The recordings' groups.
        curve: Its alerts in all recordings together, at every threshold.
        threshold: The one that all recordings give, which the saved model has.
    """

    matches: list[ClassMatches]
    alerts: list[AlertPoint]
    groups: list[str]
    curve: AlertCurve
    threshold: float

    @classmethod
    def of(cls, evaluation: TimelineEvaluation, label: str) -> Self:
        """Match one class's segments, and replay its alerts."""
        recordings = evaluation.recordings
        curves = [alert_curve(recording, label) for recording in recordings]
        return cls(
            matches=[match_class(one.truth, one.predicted, label) for one in recordings],
            alerts=held_out_alerts(recordings, curves),
            groups=evaluation.groups,
            curve=AlertCurve.joined(curves),
            threshold=choose_threshold(curves),
        )
