"""The interfaces of metrics, from the most general to the one that most new metrics need."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from motion.core.scores import label_of
from reports.core.estimates import NOT_MEASURED, Estimate, Interval, mean_of_trials
from reports.core.splits import is_yes_or_no
from reports.core.trials import Evaluation, ScoredTrial

NO_CHANCE_LEVEL = "chance is given for top-1 and macro-F1"


class UndefinedError(Exception):
    """A metric has no value for this data. The message says why, and the table shows it."""


class Metric:
    """The name of a metric, and how tables show it.

    Subclass this directly if the number is computed elsewhere, as a model's latency is. The
    subclasses below also compute theirs.

    Attributes:
        name: Its id in layouts and in the CSV.
        title: The heading of its column.
        interval_title: The heading of its interval's column. A metric that has one can also be
            asked for as `NAME_low` and `NAME_high`.
        decimals: How many a rendered table shows.
        is_score: Whether the note "Scores are in percent…" speaks of it.
        is_error: Whether a lower value means a better prediction.
        has_attribute_unit: Whether it is in the unit of the attribute that is predicted.
        unit: What follows it in a study's sentences, if it is a count, a rate or a time.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    interval_title: ClassVar[str | None] = None
    decimals: ClassVar[int] = 1
    is_score: ClassVar[bool] = False
    is_error: ClassVar[bool] = False
    has_attribute_unit: ClassVar[bool] = False
    unit: ClassVar[str | None] = None

    def title_among(self, metrics: list["Metric"]) -> str:
        """Return the heading of its column, in a table whose columns have these metrics."""
        return self.title


class ScoresMetric(Metric, ABC):
    """A metric in percent that is computed from the scores of all of a cell's trials."""

    is_score = True

    @abstractmethod
    def estimate(self, evaluation: Evaluation) -> Estimate:
        """Return the value and any spread, or raise `UndefinedError`."""

    def interval(self, evaluation: Evaluation) -> Interval:
        """Return the 95% interval. It is asked only of a metric with an `interval_title`."""
        raise UndefinedError(NOT_MEASURED)

    def combine(self, values: list[float], evaluation: Evaluation) -> Estimate:
        """Make one estimate of the value that each trial has, or that chance has in it."""
        return mean_of_trials(values)

    def by_chance(self, shares: np.ndarray, guess: float) -> float:
        """Return what guessing at random gets in the long run, from 0 to 1.

        Args:
            shares: [values] The share of the test clips that has each value.
            guess: The chance with which each value is guessed.
        """
        raise UndefinedError(NO_CHANCE_LEVEL)


class TrialMetric(ScoresMetric):
    """A metric that each trial has. A table shows their mean and standard deviation."""

    @abstractmethod
    def of_trial(self, trial: ScoredTrial, targets: list[str]) -> float:
        """Return the metric in percent over the clips that were scored."""

    def estimate(self, evaluation: Evaluation) -> Estimate:
        values = [self.of_trial(trial, evaluation.targets) for trial in evaluation.trials]
        return self.combine(values, evaluation)


class TargetScores(NamedTuple):
    """One trial's scores for one target, of the clips whose true value is known.

    Attributes:
        truths: [clips] The true classes. Some may be missing from `classes`.
        classes: The classes that the model could guess.
        probabilities: [clips, classes]
        is_binary: Whether the target is yes or no, written as 1 or 0.
    """

    truths: np.ndarray
    classes: list[str]
    probabilities: np.ndarray
    is_binary: bool

    @property
    def guesses(self) -> np.ndarray:
        """[clips] The most probable classes."""
        return np.array(self.classes)[self.probabilities.argmax(axis=1)]

    @property
    def true_classes(self) -> list[str]:
        """The classes that some clip has, in order."""
        return np.unique(self.truths).tolist()


class ClassificationMetric(TrialMetric):
    """A metric of one target's true classes and scores. Several targets are averaged."""

    @abstractmethod
    def of_target(self, target: TargetScores) -> float | None:
        """Return the metric from 0 to 1, or None if it needs a positive clip and has none."""

    def of_trial(self, trial: ScoredTrial, targets: list[str]) -> float:
        values = [self.of_target(_target_scores(trial, target)) for target in targets]
        defined = [value for value in values if value is not None]
        if not defined:
            raise UndefinedError("no test clip is positive")
        return 100 * float(np.mean(defined))


def _target_scores(trial: ScoredTrial, target: str) -> TargetScores:
    truths = [label_of(clip, target) for clip in trial.scored_clips()]
    known_rows = [row for row, truth in enumerate(truths) if truth is not None]
    if not known_rows:
        raise UndefinedError(f"no test clip has a value for {target}")
    return TargetScores(
        truths=np.array([truths[row] for row in known_rows]),
        classes=trial.scores.classes[target],
        probabilities=trial.scores.probabilities[target][known_rows],
        is_binary=is_yes_or_no(trial.split, target),
    )
