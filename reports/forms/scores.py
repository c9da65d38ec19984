"""Cells whose trials saved each test clip's class probabilities, and the baselines beside them."""

from dataclasses import replace

import numpy as np

from motion.core.baselines import ALWAYS_POSITIVE, CHANCE
from motion.core.scores import Scores
from reports.core.baselines import baseline_scores
from reports.core.estimates import (
    NOT_MEASURED,
    Estimate,
    Interval,
    Outcome,
    Result,
    Unavailable,
)
from reports.core.splits import Split, is_yes_or_no, known_values
from reports.core.trials import Evaluation, ScoredTrial, count_coverage
from reports.forms.base import Form, Splits, make_result
from reports.metrics import all_statistics
from reports.metrics.attributes import MacroF1
from reports.metrics.audit import PValue
from reports.metrics.base import NO_CHANCE_LEVEL, Metric, ScoresMetric, UndefinedError
from reports.specs.table import Cell, Trial


class ScoresForm(Form):
    """Gives each metric of class probabilities, over all of a cell's trials."""

    names = ("scores",)

    def results(self, cell: Cell, splits: Splits) -> list[Result]:
        evaluation = _load_evaluation(cell, splits)
        n_trials = len(evaluation.trials)
        n_repeats = len(cell.trials) - n_trials
        coverage = count_coverage(evaluation.trials)

        def measure(metric: Metric) -> Outcome:
            try:
                estimate = _estimate(metric, cell, evaluation)
            except UndefinedError as error:
                return Unavailable(str(error), coverage)
            return replace(estimate, n_trials=n_trials, n_repeats=n_repeats, coverage=coverage)

        return [make_result(cell, measure)]


def load_trials(cell: Cell, trials: list[Trial], splits: Splits) -> list[ScoredTrial]:
    """Read the scores of some of a cell's trials. A baseline's are computed here."""
    loaded = []
    for trial in trials:
        split = splits[str(trial.split)]
        if trial.output:
            loaded.append(_best_epoch(Scores.load(trial.output), split, cell.targets))
        else:
            loaded.append(_score_baseline(cell, trial, split))
    return loaded


def _score_baseline(cell: Cell, trial: Trial, split: Split) -> ScoredTrial:
    scored_by_others = [set(Scores.load(path).ids) for path in trial.compared_outputs]
    clips = [clip for clip in split.test if all(clip.id in ids for ids in scored_by_others)]
    return ScoredTrial(baseline_scores(cell.method, split.train, clips, cell.targets), split)


def _best_epoch(scores: Scores, split: Split, targets: list[str]) -> ScoredTrial:
    """Where every epoch was scored, take the attacker's best by test macro-F1: the worst case."""
    first_target = scores.probabilities[targets[0]]
    if first_target.ndim == 2:
        return ScoredTrial(scores, split)
    epochs = []
    for epoch in range(len(first_target)):
        probabilities = {target: stack[epoch] for target, stack in scores.probabilities.items()}
        epochs.append(ScoredTrial(scores._replace(probabilities=probabilities), split))
    return max(epochs, key=lambda trial: MacroF1().of_trial(trial, targets))


def _load_evaluation(cell: Cell, splits: Splits) -> Evaluation:
    """Read a cell's trials, and leave out those that repeat an earlier one."""
    trials = load_trials(cell, cell.trials, splits)
    distinct = _distinct_indices(cell.trials, trials)
    reference_trials = cell.reference_trials
    if len(reference_trials) == len(cell.trials):  # a gain pairs them
        reference_trials = [reference_trials[index] for index in distinct]
    return Evaluation(
        trials=[trials[index] for index in distinct],
        targets=cell.targets,
        reference_trials=load_trials(cell, reference_trials, splits),
        group=cell.group,
        pooled=cell.pooled,
    )


def _distinct_indices(planned: list[Trial], scored: list[ScoredTrial]) -> list[int]:
    """Return the indices of the trials that repeat no earlier one.

    A trial repeats another if it gives the same clips the same scores, and trained no network of
    its own. That happens to draws that take every clip, and to seeds that a learner does not use.
    """
    first_indices: dict[object, int] = {}
    for index, trial in enumerate(planned):
        scores = scored[index].scores
        probabilities = tuple(array.tobytes() for array in scores.probabilities.values())
        content = (tuple(trial.runs), tuple(scores.ids), probabilities)
        first_indices.setdefault(content, index)
    return list(first_indices.values())


def _estimate(metric: Metric, cell: Cell, evaluation: Evaluation) -> Estimate:
    if cell.method == ALWAYS_POSITIVE:
        for target in cell.targets:
            if not is_yes_or_no(evaluation.trials[0].split, target):
                raise UndefinedError(f"{target} has no positive class")
    if cell.method == CHANCE:
        return _estimate_chance(metric, evaluation)
    if isinstance(metric, PValue):
        raise UndefinedError("only the panel is fitted again to permuted values")
    if not isinstance(metric, ScoresMetric):
        raise UndefinedError(NOT_MEASURED)

    estimate = metric.estimate(evaluation)
    if _asks_for_interval(cell, metric):
        return replace(estimate, interval=metric.interval(evaluation))
    return estimate


def _asks_for_interval(cell: Cell, metric: Metric) -> bool:
    statistics = (all_statistics()[name] for name in cell.metrics)
    return any(statistic.metric is metric and statistic.part != "value" for statistic in statistics)


def _estimate_chance(metric: Metric, evaluation: Evaluation) -> Estimate:
    if not isinstance(metric, ScoresMetric):
        raise UndefinedError(NO_CHANCE_LEVEL)
    trials = evaluation.trials
    values = [_chance(metric, trial.split, evaluation.targets) for trial in trials]
    no_end = Unavailable(NO_CHANCE_LEVEL, count_coverage(trials))
    return replace(metric.combine(values, evaluation), interval=Interval(no_end, no_end))


def _chance(metric: ScoresMetric, split: Split, targets: list[str]) -> float:
    """Return what guessing evenly among each target's known values gets, in percent."""
    values = []
    for target in targets:
        n_classes = len(set(known_values(split.train + split.test, target)))
        tested = known_values(split.test, target)
        _, class_sizes = np.unique(tested, return_counts=True)
        values.append(metric.by_chance(shares=class_sizes / len(tested), guess=1 / n_classes))
    return 100 * float(np.mean(values))
