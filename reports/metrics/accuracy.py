"""Top-1 accuracy, and the metrics that are built on it."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from motion.audit.formulas import balancing_weights, percent_right
from motion.core.scores import CLASS_HEAD, LABEL
from reports.core.estimates import Estimate, Interval, mean_of_trials
from reports.core.trials import Evaluation, ScoredTrial, clip_groups
from reports.metrics.base import (
    ClassificationMetric,
    ScoresMetric,
    TargetScores,
    TrialMetric,
    UndefinedError,
)


class Top1(ClassificationMetric):
    """The share of clips whose most probable class is the true one."""

    name = "top1"
    title = "Top-1"
    interval_title = "95% interval"

    def of_target(self, target: TargetScores) -> float:
        return float(np.mean(target.guesses == target.truths))

    def combine(self, values: list[float], evaluation: Evaluation) -> Estimate:
        estimate = mean_of_trials(values)
        if not evaluation.pooled:
            return estimate
        # Every clip counts alike, though folds differ in size.
        n_clips = [len(trial.scores.ids) for trial in evaluation.trials]
        return replace(estimate, value=float(np.average(values, weights=n_clips)))

    def interval(self, evaluation: Evaluation) -> Interval:
        clips = _pool_clips(evaluation)
        return _accuracy_interval(clips, weights=np.ones(len(clips.hits)))

    def by_chance(self, shares: np.ndarray, guess: float) -> float:
        return guess


class ClassHeadTop1(TrialMetric):
    """The top-1 of a network's class head, which answers beside its text head."""

    name = "top1_class_head"
    title = "Class head"

    def of_trial(self, trial: ScoredTrial, targets: list[str]) -> float:
        if CLASS_HEAD not in trial.scores.classes:
            raise UndefinedError("only a network that trained on these classes has a class head")
        probabilities = {LABEL: trial.scores.probabilities[CLASS_HEAD]}
        scores = trial.scores._replace(probabilities=probabilities)
        return Top1().of_trial(ScoredTrial(scores, trial.split), targets)


class Top1Gain(ScoresMetric):
    """The top-1 of each trial, less that of the same trial in the setting `gain_over`."""

    name = "top1_gain"
    title = "Gain"

    def estimate(self, evaluation: Evaluation) -> Estimate:
        top1 = Top1()
        after = [top1.of_trial(trial, evaluation.targets) for trial in evaluation.trials]
        before = [top1.of_trial(trial, evaluation.targets) for trial in evaluation.reference_trials]
        return mean_of_trials(np.subtract(after, before).tolist())


class BalancedTop1(ScoresMetric):
    """The top-1 over all trials' clips, where each class counts alike however common it is."""

    name = "balanced_top1"
    title = "Balanced top-1"
    interval_title = "Its interval"

    def estimate(self, evaluation: Evaluation) -> Estimate:
        clips = _pool_clips(evaluation)
        return Estimate(percent_right(clips.hits, balancing_weights(clips.truths)))

    def interval(self, evaluation: Evaluation) -> Interval:
        clips = _pool_clips(evaluation)
        return _accuracy_interval(clips, balancing_weights(clips.truths))

    def by_chance(self, shares: np.ndarray, guess: float) -> float:
        return guess


class _PooledClips(NamedTuple):
    """For each clip: the share of its trials that got it right, its true class, and its group."""

    hits: np.ndarray
    truths: list[str]
    groups: list[str]


def _pool_clips(evaluation: Evaluation) -> _PooledClips:
    """Gather the clips of all trials. A clip that several trials test is still one clip."""
    answers: defaultdict[tuple[str, str], list[bool]] = defaultdict(list)
    for trial in evaluation.trials:
        for prediction in trial.predictions(evaluation.targets[0]):
            answers[prediction.clip_id, prediction.truth].append(prediction.is_right)
    groups = clip_groups(evaluation.trials, evaluation.group)
    return _PooledClips(
        hits=np.array([np.mean(are_right) for are_right in answers.values()]),
        truths=[truth for _, truth in answers],
        groups=[groups[clip_id] for clip_id, _ in answers],
    )


def _accuracy_interval(clips: _PooledClips, weights: np.ndarray) -> Interval:
    from motion.audit.intervals import by_groups

    low, high = by_groups(clips.hits, clips.groups, weights)
    return Interval(low, high)
