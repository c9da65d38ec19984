"""Metrics in percent, each a mean over the targets."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import average_precision_score, f1_score

from motion.core.clips import is_binary
from motion.core.scores import CLASS_HEAD, LABEL, Scores, label_of
from reports.baselines import baseline_scores
from reports.settings import Split

_DELTAS = {"delta_majority_": "majority", "delta_action_": "action_only"}


class UndefinedError(Exception):
    """A figure does not exist for this data. The message says why."""


def measure(metric: str, scores: Scores, split: Split, targets: list[str]) -> float:
    """Return a metric over the clips that were scored. A difference is over the same clips."""
    if metric == "top1_class_head":
        if CLASS_HEAD not in scores.classes:
            raise UndefinedError("only a network that trained on these classes has a class head")
        own = scores._replace(probabilities={LABEL: scores.probabilities[CLASS_HEAD]})
        return measure("top1", own, split, targets)
    if metric not in ("top1", "cmap", "f1", "macro_f1") and not metric.startswith("delta_"):
        raise UndefinedError("this task does not measure it")
    by_id = {clip.id: clip for clip in split.test}
    tested = [by_id[name] for name in scores.ids]
    for prefix, name in _DELTAS.items():
        if metric.startswith(prefix):
            plain = metric.removeprefix(prefix)
            baseline = baseline_scores(name, split.train, tested, targets)
            return measure(plain, scores, split, targets) - measure(plain, baseline, split, targets)
    values = []
    for target in targets:
        known = [n for n, clip in enumerate(tested) if label_of(clip, target) is not None]
        if not known:
            raise UndefinedError(f"no test clip has a value for {target}")
        right = np.array([label_of(tested[n], target) for n in known])
        probabilities = scores.probabilities[target][known]
        binary = is_yes_or_no(split, target)
        values += _one_target(metric, right, scores.classes[target], probabilities, binary)
    if not values:
        raise UndefinedError("no test clip is positive")
    return 100 * float(np.mean(values))


def chance(metric: str, split: Split, targets: list[str]) -> float:
    """Return the top-1 or macro-F1 of guessing evenly among the known values, in the long run."""
    values = []
    for target in targets:
        guess = 1 / len({label_of(clip, target) for clip in split.train + split.test} - {None})
        tested = [value for clip in split.test if (value := label_of(clip, target)) is not None]
        shares = np.unique(tested, return_counts=True)[1] / len(tested)
        if metric not in (known := by_chance(shares, guess)):
            raise UndefinedError("chance is given for top-1 and macro-F1")
        values.append(known[metric])
    return 100 * float(np.mean(values))


def by_chance(shares: np.ndarray, guess: float) -> dict[str, float]:
    """Return each metric, from 0 to 1, if every value is guessed with the chance `guess`."""
    macro_f1 = float(np.mean(2 * shares * guess / (shares + guess)))
    return {"top1": guess, "balanced_top1": guess, "macro_f1": macro_f1}


def mcc(true: np.ndarray, found: np.ndarray) -> float:
    """Return the mean absolute correlation of latents [..., d], once they are best paired."""
    count = true.shape[-1]
    rows = true.reshape(-1, count).T, found.reshape(-1, found.shape[-1]).T
    correlations = np.nan_to_num(np.abs(np.corrcoef(*rows)[:count, count:]))
    return float(correlations[linear_sum_assignment(-correlations)].sum() / count)


def is_yes_or_no(split: Split, target: str) -> bool:
    values = (label_of(clip, target) for clip in split.train + split.test)
    return is_binary([value for value in values if value is not None])


def _one_target(
    metric: str, right: np.ndarray, classes: list[str], probabilities: np.ndarray, binary: bool
) -> list[float]:
    """Return the metric, or nothing for the average precision of a class that is not there."""
    guessed = np.array(classes)[probabilities.argmax(axis=1)]
    present = np.unique(right).tolist()
    positives = ["1"] if binary else present
    if metric == "top1":
        return [float(np.mean(guessed == right))]
    if metric == "cmap":
        columns = dict(zip(classes, probabilities.T, strict=True))
        precisions = [
            average_precision_score(right == value, columns.get(value, np.zeros(len(right))))
            for value in positives
            if value in present
        ]
        return [float(np.mean(precisions))] if precisions else []
    labels = {"f1": positives, "macro_f1": present}[metric]
    return [f1_score(right, guessed, labels=labels, average="macro", zero_division=0)]
