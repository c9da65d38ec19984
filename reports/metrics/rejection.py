"""The errors of calling motion unknown where its best class's probability is below a threshold."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Self

import numpy as np

from motion.core.scores import LABEL, unknown_threshold
from reports.core.estimates import TOO_FEW_GROUPS, Coverage, Estimate, Interval, Unavailable
from reports.core.trials import ScoredTrial, clip_groups, count_coverage
from reports.metrics.base import Metric

N_FOLDS = 10  # into which the groups are dealt, to test a threshold on clips that did not set it


class Confidences(NamedTuple):
    """The clips of some trials: the probability of each one's best class, and its group."""

    probabilities: np.ndarray
    groups: list[str]
    n_trials: int
    coverage: Coverage

    @classmethod
    def from_trials(cls, trials: list[ScoredTrial], group: str | None) -> Self:
        """Gather the clips of all trials. `group` is as in `Evaluation`."""
        groups_by_id = clip_groups(trials, group)
        probabilities = []
        groups = []
        for trial in trials:
            probabilities.append(trial.scores.probabilities[LABEL].max(axis=1))
            groups += [groups_by_id[clip_id] for clip_id in trial.scores.ids]
        return cls(np.concatenate(probabilities), groups, len(trials), count_coverage(trials))


class RejectionMetric(Metric, ABC):
    """A metric in percent of the threshold for unknown motion."""

    @abstractmethod
    def estimate(self, known: Confidences, unseen: Confidences) -> Estimate | Unavailable:
        """Measure it on test clips of `known` classes, and of classes that a fit was not shown."""


class UnknownThreshold(RejectionMetric):
    """The probability below which a clip is called unknown."""

    name = "unknown_below"
    title = "Threshold"

    def estimate(self, known: Confidences, unseen: Confidences) -> Estimate:
        threshold = unknown_threshold(known.probabilities)
        return Estimate(100 * threshold, n_trials=known.n_trials, coverage=known.coverage)


class FalseUnknown(RejectionMetric):
    """The share of known classes' clips that are below the threshold of other groups' clips."""

    name = "false_unknown"
    title = "Known, called unknown"
    interval_title = "Known: interval"
    is_error = True

    def estimate(self, known: Confidences, unseen: Confidences) -> Estimate | Unavailable:
        _, group_numbers = np.unique(known.groups, return_inverse=True)
        folds = group_numbers % N_FOLDS
        n_folds = folds.max() + 1
        if n_folds < 2:
            return Unavailable(TOO_FEW_GROUPS, known.coverage)
        thresholds = np.array(
            [unknown_threshold(known.probabilities[folds != fold]) for fold in range(n_folds)]
        )
        return _error_rate(known.probabilities < thresholds[folds], known)


class MissedUnknown(RejectionMetric):
    """The share of unseen classes' clips that reach the threshold, and so are given a class."""

    name = "missed_unknown"
    title = "Unseen, given a class"
    interval_title = "Unseen: interval"
    is_error = True

    def estimate(self, known: Confidences, unseen: Confidences) -> Estimate:
        threshold = unknown_threshold(known.probabilities)
        return _error_rate(unseen.probabilities >= threshold, unseen)


def _error_rate(is_wrong: np.ndarray, clips: Confidences) -> Estimate:
    from motion.audit.intervals import by_groups

    low, high = by_groups(is_wrong, clips.groups)
    return Estimate(
        100 * float(is_wrong.mean()),
        n_trials=clips.n_trials,
        interval=Interval(low, high),
        coverage=clips.coverage,
    )
