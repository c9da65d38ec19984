"""The types of a result. It becomes text only where a file or a page is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from motion.core.scores import TrainingAccuracy

# Reasons why a metric is unavailable.
NOT_MEASURED = "this task does not measure it"
TOO_FEW_GROUPS = "the test has too few groups"

N_NEW_RECORDINGS = 5  # whose figure the interval of a timeline's measure is to cover


class Coverage(NamedTuple):
    """How many test clips were listed, and how many of those were not scored, over all trials."""

    n_listed: int
    n_missing: int

    @property
    def n_scored(self) -> int:
        return self.n_listed - self.n_missing


NO_CLIPS = Coverage(n_listed=0, n_missing=0)


@dataclass(frozen=True)
class Unavailable:
    """Stands in for a number that does not exist, and says why."""

    reason: str
    coverage: Coverage = NO_CLIPS


class Interval(NamedTuple):
    """The ends of a 95% interval. Too little data can leave one or both unknown."""

    low: float | Unavailable
    high: float | Unavailable


@dataclass(frozen=True)
class Estimate:
    """The value of one metric, with what is known of its uncertainty and its source.

    Attributes:
        value: In the metric's unit, which is percent for most.
        std: The sample standard deviation over the trials, if there are several.
        n_trials: The distinct splits, seeds, folds or episodes. None for a published value.
        interval: None if the metric has none, or if the table did not ask for it.
        p_value: That of an audit's permutation test, not corrected for the number of tests.
        n_repeats: The trials that were the same as another, and are not in `n_trials`.
        coverage: The test clips behind it.
        underfit: The training accuracy of its network, if that did not fit its training clips.
        citation: The paper, if the value is published and not measured.
    """

    value: float
    std: float | None = None
    n_trials: int | None = None
    interval: Interval | None = None
    p_value: float | None = None
    n_repeats: int = 0
    coverage: Coverage = NO_CLIPS
    underfit: TrainingAccuracy | None = None
    citation: str | None = None


@dataclass(frozen=True)
class Withheld:
    """Stands in for the score of an attacker that did not fit, which would read as privacy."""

    score: Estimate
    underfit: TrainingAccuracy

    @property
    def coverage(self) -> Coverage:
        return self.score.coverage

    @property
    def reason(self) -> str:
        # The reason keeps the score, since even a weak attacker's high score shows a leak.
        return (
            f"the attacker did not fit ({self.underfit.describe()}), "
            f"so its score of {self.score.value:z.1f} is no evidence of privacy"
        )


# What comes of measuring a metric.
Outcome = Estimate | Unavailable | Withheld


@dataclass(frozen=True)
class Result:
    """All that a table knows of one method in one setting.

    Attributes:
        method: The method's id in the CSV.
        setting: The setting's id in the CSV.
        title: The method's name in a rendered table.
        heading: The setting's name in a rendered table.
        data: The datasets, and any saved model, behind it.
        requested: The metrics to write, in order, as layouts name them: `top1`, `top1_low`.
        outcomes: The outcome of each metric, under its own name: `top1`.
        is_added: Whether the paper's table lacks its row.
    """

    method: str
    setting: str
    title: str
    heading: str
    data: list[str]
    requested: list[str]
    outcomes: dict[str, Outcome]
    is_added: bool = False

    @property
    def is_published(self) -> bool:
        """Whether it is quoted from a paper, and not measured."""
        estimates = [outcome for outcome in self.outcomes.values() if isinstance(outcome, Estimate)]
        return any(estimate.citation is not None for estimate in estimates)


def mean_of_trials(values: Sequence[float]) -> Estimate:
    """Return the mean and the spread of a value that each trial has."""
    std = float(np.std(values, ddof=1)) if len(values) > 1 else None
    return Estimate(float(np.mean(values)), std, n_trials=len(values))


def underfit_accuracy(outcome: Outcome) -> TrainingAccuracy | None:
    """Return the training accuracy of an outcome's network, if that did not fit."""
    return None if isinstance(outcome, Unavailable) else outcome.underfit
