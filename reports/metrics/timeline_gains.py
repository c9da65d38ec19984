"""By how much a timeline beats always saying the commonest class, on the same recordings."""

from collections import defaultdict
from typing import ClassVar

from motion.timeline.scoring.segmental import Ratio, pool, segmental_measures
from motion.timeline.segments import IDLE, Segment
from reports.core.estimates import Estimate
from reports.core.timelines import TimelineEvaluation
from reports.metrics.base import UndefinedError
from reports.metrics.timeline import NO_LABELS, TimelineMetric


class FrameAccuracyGain(TimelineMetric):
    """The gain in frame accuracy, in points."""

    name = "frame_accuracy_gain"
    title = "Accuracy: gain"
    interval_title = "Accuracy gain: interval"
    measure: ClassVar[str] = "frame_accuracy"

    def estimate(self, evaluation: TimelineEvaluation) -> Estimate:
        from reports.core.prediction_intervals import gain_interval

        commonest = _commonest_class(evaluation)
        gains = []
        for recording, measures in zip(evaluation.recordings, evaluation.measures, strict=True):
            always = [Segment(0, recording.seconds, commonest)]
            baseline = segmental_measures(recording.truth, always, evaluation.background)
            own = measures[self.measure]
            baseline_share = pool([baseline[self.measure]]) or 0
            gains.append(Ratio(own.part - baseline_share * own.whole, own.whole))
        gain = pool(gains)
        if gain is None:
            raise UndefinedError(NO_LABELS)
        return Estimate(100 * gain, interval=gain_interval(gains, evaluation.groups))


class SegmentalF1Gain(FrameAccuracyGain):
    """The gain in F1 at an overlap of a half, in points."""

    name = "f1_50_gain"
    title = "F1@50: gain"
    interval_title = "F1@50 gain: interval"
    measure = "f1_50"


def _commonest_class(evaluation: TimelineEvaluation) -> str:
    seconds = defaultdict[str, float](float)
    for recording in evaluation.recordings:
        for segment in recording.truth:
            seconds[segment.label] += segment.seconds
    return max(sorted(seconds), key=lambda label: seconds[label], default=IDLE)
