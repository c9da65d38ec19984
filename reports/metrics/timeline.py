"""Metrics of whole recordings. Their intervals are for what a few new recordings will give."""

from abc import ABC, abstractmethod

import numpy as np

from motion.timeline.scoring.segmental import Ratio, pool
from reports.core.estimates import Estimate
from reports.core.timelines import ClassEvaluation, TimelineEvaluation
from reports.metrics.base import Metric, UndefinedError

NO_LABELS = "no held-out recording has labelled time"
NO_SEGMENTS = "no held-out recording has a segment of the class"


class TimelineMetric(Metric, ABC):
    """A metric of all classes together, in the setting of its cell."""

    @abstractmethod
    def estimate(self, evaluation: TimelineEvaluation) -> Estimate:
        """Return the value and any interval, or raise `UndefinedError`."""


class ClassMetric(Metric, ABC):
    """A metric that each class has, in a setting that ends in `/CLASS`."""

    @abstractmethod
    def estimate(self, evaluation: ClassEvaluation) -> Estimate:
        """Return the value and any interval, or raise `UndefinedError`."""


class FrameAccuracy(TimelineMetric):
    """The share of the labelled time that is given its true label."""

    name = "frame_accuracy"
    title = "Frame accuracy"
    interval_title = "Accuracy: interval"

    def estimate(self, evaluation: TimelineEvaluation) -> Estimate:
        ratios = [measures[self.name] for measures in evaluation.measures]
        return _share(ratios, evaluation.groups, NO_LABELS)


class EditScore(TimelineMetric):
    """How well the order of the predicted segments agrees with that of the true ones."""

    name = "edit"
    title = "Edit score"
    interval_title = "Edit: interval"

    def estimate(self, evaluation: TimelineEvaluation) -> Estimate:
        return _share_of_segments(self.name, evaluation)


class SegmentalF1At10(TimelineMetric):
    """The F1 of segments, where a right one shares a tenth of its union with a true one."""

    name = "f1_10"
    title = "F1@10"
    interval_title = "F1@10: interval"

    def estimate(self, evaluation: TimelineEvaluation) -> Estimate:
        return _share_of_segments(self.name, evaluation)


class SegmentalF1At25(SegmentalF1At10):
    """The same for a quarter."""

    name = "f1_25"
    title = "F1@25"
    interval_title = "F1@25: interval"


class SegmentalF1At50(SegmentalF1At10):
    """The same for a half."""

    name = "f1_50"
    title = "F1@50"
    interval_title = "F1@50: interval"


class RecordingCount(TimelineMetric):
    """How many recordings were scored."""

    name = "recordings"
    title = "Recordings"
    decimals = 0
    unit = ""

    def estimate(self, evaluation: TimelineEvaluation) -> Estimate:
        return Estimate(len(evaluation.recordings))


class RecordedSeconds(TimelineMetric):
    """Their length."""

    name = "recorded_seconds"
    title = "Recorded (s)"
    decimals = 0
    unit = " s"

    def estimate(self, evaluation: TimelineEvaluation) -> Estimate:
        return Estimate(sum(recording.seconds for recording in evaluation.recordings))


class UnlabelledSeconds(TimelineMetric):
    """The time in them that no interval covers, whether it is masked or is background."""

    name = "unlabelled_seconds"
    title = "With no label (s)"
    decimals = 0
    unit = " s"

    def estimate(self, evaluation: TimelineEvaluation) -> Estimate:
        return Estimate(sum(recording.unlabelled_seconds for recording in evaluation.recordings))


class SegmentCount(ClassMetric):
    """How many true segments a class has."""

    name = "segments"
    title = "Segments"
    decimals = 0
    unit = ""

    def estimate(self, evaluation: ClassEvaluation) -> Estimate:
        return Estimate(sum(matches.n_true for matches in evaluation.matches))


class SegmentRecall(ClassMetric):
    """The share of a class's true segments that a predicted one overlaps."""

    name = "recall"
    title = "Recall"
    interval_title = "Recall: interval"

    def estimate(self, evaluation: ClassEvaluation) -> Estimate:
        ratios = [Ratio(matches.n_found, matches.n_true) for matches in evaluation.matches]
        return _share(ratios, evaluation.groups, NO_SEGMENTS)


class SegmentPrecision(ClassMetric):
    """The share of a class's predicted segments that overlap a true one."""

    name = "precision"
    title = "Precision"
    interval_title = "Precision: interval"

    def estimate(self, evaluation: ClassEvaluation) -> Estimate:
        ratios = [
            Ratio(matches.n_predicted - len(matches.false), matches.n_predicted)
            for matches in evaluation.matches
        ]
        return _share(ratios, evaluation.groups, "the class was never predicted")


class FalsePerHour(ClassMetric):
    """A class's predicted segments that overlap no true one, in an hour of recording."""

    name = "false_per_hour"
    title = "False an hour"
    interval_title = "False: interval"
    is_error = True
    unit = ""

    def estimate(self, evaluation: ClassEvaluation) -> Estimate:
        return _hourly([len(matches.false) for matches in evaluation.matches], evaluation)


class AlertThreshold(ClassMetric):
    """The score, from 0 to 1, at which the saved model alerts to a class."""

    name = "alert_threshold"
    title = "Alert's threshold"
    decimals = 2
    unit = ""

    def estimate(self, evaluation: ClassEvaluation) -> Estimate:
        return Estimate(evaluation.threshold)


class AlertRecall(ClassMetric):
    """The share of a class's true segments that have an alert."""

    name = "alert_recall"
    title = "Alerted"
    interval_title = "Alerted: interval"

    def estimate(self, evaluation: ClassEvaluation) -> Estimate:
        ratios = [Ratio(alerts.n_found, alerts.n_true) for alerts in evaluation.alerts]
        return _share(ratios, evaluation.groups, NO_SEGMENTS)


class AlertFalsePerHour(ClassMetric):
    """A class's alerts that belong to no true segment, in an hour of recording."""

    name = "alert_false_per_hour"
    title = "False alerts an hour"
    interval_title = "False alerts: interval"
    is_error = True
    unit = ""

    def estimate(self, evaluation: ClassEvaluation) -> Estimate:
        return _hourly([alerts.n_false for alerts in evaluation.alerts], evaluation)


class AlertDelay(ClassMetric):
    """The median seconds from a true segment's start until its alert, where it has one."""

    name = "delay"
    title = "Delay (s)"
    interval_title = "Delay: interval"
    is_error = True
    unit = " s"

    def estimate(self, evaluation: ClassEvaluation) -> Estimate:
        from reports.core.prediction_intervals import median_interval

        delays = [alerts.delays for alerts in evaluation.alerts]
        if not any(map(len, delays)):
            raise UndefinedError("no segment of the class had an alert")
        median = float(np.median(np.concatenate(delays)))
        return Estimate(median, interval=median_interval(delays, evaluation.groups))


def _share(
    ratios: list[Ratio], groups: list[str], if_undefined: str, n_cases: float | None = None
) -> Estimate:
    """Pool a share, in percent. By default its cases are what its wholes count."""
    from reports.core.prediction_intervals import share_interval

    share = pool(ratios)
    if share is None:
        raise UndefinedError(if_undefined)
    if n_cases is None:
        n_cases = sum(ratio.whole for ratio in ratios)
    return Estimate(100 * share, interval=share_interval(ratios, groups, n_cases))


def _share_of_segments(name: str, evaluation: TimelineEvaluation) -> Estimate:
    ratios = [measures[name] for measures in evaluation.measures]
    # An F1's whole counts the true segments and the predicted ones.
    n_segments = sum(measures["f1_50"].whole for measures in evaluation.measures) / 2
    return _share(ratios, evaluation.groups, "no held-out recording has a segment", n_segments)


def _hourly(counts: list[int], evaluation: ClassEvaluation) -> Estimate:
    from reports.core.prediction_intervals import rate_interval

    hours = [alerts.seconds / 3600 for alerts in evaluation.alerts]
    ratios = list(map(Ratio, counts, hours))
    return Estimate(sum(counts) / sum(hours), interval=rate_interval(ratios, evaluation.groups))
