"""The metrics of an attack on attributes: cMAP, F1, and an attacker's lead over a baseline."""

from abc import abstractmethod

import numpy as np

from motion.audit.formulas import chance_macro_f1, mean_f1
from motion.core.baselines import ACTION_ONLY, MAJORITY
from reports.core.baselines import POSITIVE, baseline_scores
from reports.core.trials import ScoredTrial
from reports.metrics.base import ClassificationMetric, Metric, TargetScores, TrialMetric


class ClassMeanAveragePrecision(ClassificationMetric):
    """The average precision of the positive class, or the mean over all classes of the test."""

    name = "cmap"
    title = "cMAP"

    def of_target(self, target: TargetScores) -> float | None:
        from sklearn.metrics import average_precision_score

        columns = dict(zip(target.classes, target.probabilities.T, strict=True))
        never_guessed = np.zeros(len(target.truths))
        precisions = []
        for name in _positive_classes(target):
            is_positive = target.truths == name
            if is_positive.any():
                probabilities = columns.get(name, never_guessed)
                precisions.append(average_precision_score(is_positive, probabilities))
        return float(np.mean(precisions)) if precisions else None


class F1(ClassificationMetric):
    """The F1 of the positive class, or the mean over all classes of the test."""

    name = "f1"
    title = "F1"

    def of_target(self, target: TargetScores) -> float:
        return _mean_f1(target, _positive_classes(target))


class MacroF1(ClassificationMetric):
    """The mean F1 over all classes of the test, so that "no" counts as much as "yes"."""

    name = "macro_f1"
    title = "Macro-F1"

    def of_target(self, target: TargetScores) -> float:
        return _mean_f1(target, target.true_classes)

    def by_chance(self, shares: np.ndarray, guess: float) -> float:
        return chance_macro_f1(shares, guess)


class LeadOverBaseline(TrialMetric):
    """A metric, less what a baseline gets of it on the same clips."""

    @property
    @abstractmethod
    def metric(self) -> TrialMetric: ...

    @property
    @abstractmethod
    def baseline(self) -> str: ...

    def title_among(self, metrics: list[Metric]) -> str:
        """Leave out the metric's name, if the table shows that metric and only leads in it."""
        compared = {m.metric.name if isinstance(m, LeadOverBaseline) else m.name for m in metrics}
        is_shown = self.metric.name in [metric.name for metric in metrics]
        if is_shown and compared == {self.metric.name}:
            return self.title.rpartition(" ")[0]
        return self.title

    def of_trial(self, trial: ScoredTrial, targets: list[str]) -> float:
        scores = baseline_scores(self.baseline, trial.split.train, trial.scored_clips(), targets)
        baseline = ScoredTrial(scores, trial.split)
        return self.metric.of_trial(trial, targets) - self.metric.of_trial(baseline, targets)


class F1OverMajority(LeadOverBaseline):
    """The F1, less that of always guessing the commonest value."""

    name = "delta_majority_f1"
    title = "Δ majority F1"
    metric = F1()
    baseline = MAJORITY


class F1OverAction(LeadOverBaseline):
    """The F1, less that of guessing from the action alone."""

    name = "delta_action_f1"
    title = "Δ action F1"
    metric = F1()
    baseline = ACTION_ONLY


class MacroF1OverMajority(LeadOverBaseline):
    """The macro-F1, less that of always guessing the commonest value."""

    name = "delta_majority_macro_f1"
    title = "Δ majority macro-F1"
    metric = MacroF1()
    baseline = MAJORITY


class MacroF1OverAction(LeadOverBaseline):
    """The macro-F1, less that of guessing from the action alone."""

    name = "delta_action_macro_f1"
    title = "Δ action macro-F1"
    metric = MacroF1()
    baseline = ACTION_ONLY


def _positive_classes(target: TargetScores) -> list[str]:
    return [POSITIVE] if target.is_binary else target.true_classes


def _mean_f1(target: TargetScores, classes: list[str]) -> float:
    guesses = target.guesses
    names = np.unique(np.concatenate([target.truths, guesses, classes]))
    return mean_f1(
        values=np.searchsorted(names, target.truths),
        guesses=np.searchsorted(names, guesses),
        classes=np.searchsorted(names, classes),
    )
