"""The statistics of an attack, over the test clips of all its folds.

Each function returns numbers by the names of their metrics. Where one has a 95% interval over the
attack's groups, its ends are under `NAME_low` and `NAME_high`. A table can show only these of an
audit. `reports/metrics/audit.py` has the steps to add one.
"""

from collections.abc import Callable

import numpy as np
from scipy import stats

from motion.audit import intervals
from motion.audit.formulas import balancing_weights, chance_macro_f1, macro_f1, percent_right
from motion.audit.results import AuditResult
from motion.core.baselines import ACTION_ONLY

Statistics = dict[str, float]

MIN_SQUARED_ERROR = 1e-12  # keeps a perfect picture's statistics finite


def chance_statistics(result: AuditResult) -> Statistics:
    """Return what guessing evenly among the classes gets, in percent. It has no uncertainty."""
    _, counts = np.unique(result.values, return_counts=True)
    shares = counts / len(result.values)
    guess = 1 / len(result.classes)
    by_chance = {"top1": guess, "balanced_top1": guess, "macro_f1": chance_macro_f1(shares, guess)}
    statistics: Statistics = {}
    for metric, value in by_chance.items():
        percent = 100 * value
        statistics |= _with_interval(metric, percent, percent, percent)
    return statistics


def class_statistics(result: AuditResult, attacker: str) -> Statistics:
    """Return an attacker's accuracies in percent, and what it gains over the action alone."""
    values = result.values
    guesses = result.guesses[attacker]
    hits = guesses == values
    groups = result.group_indices[:, 0]
    class_weights = balancing_weights(values)

    statistics = {"macro_f1": 100 * macro_f1(values, guesses), "p_value": result.p_values[attacker]}
    for metric, weights in {"top1": np.ones(len(hits)), "balanced_top1": class_weights}.items():
        accuracy = percent_right(hits, weights)
        low, high = intervals.by_groups(hits, groups, weights)
        statistics |= _with_interval(metric, accuracy, low, high)
    if ACTION_ONLY not in result.guesses:
        return statistics

    gains = 100.0 * hits - 100 * (result.guesses[ACTION_ONLY] == values)

    def mean_gain(kept: np.ndarray) -> float:
        return float(np.average(gains[kept], weights=class_weights[kept]))

    return statistics | _jackknifed("beyond_action", mean_gain, result, lowest=-100, highest=100)


def number_statistics(result: AuditResult, attacker: str) -> Statistics:
    """Return an attacker's mean absolute error, and what it gains over the action alone."""
    errors = np.abs(result.guesses[attacker] - result.values)
    statistics = _jackknifed("mae", lambda kept: errors[kept].mean(), result, lowest=0)
    statistics["mae_p_value"] = result.p_values[attacker]
    if ACTION_ONLY in result.guesses:
        gains = np.abs(result.guesses[ACTION_ONLY] - result.values) - errors
        statistics |= _jackknifed("mae_beyond_action", lambda kept: gains[kept].mean(), result)
    return statistics


def linking_statistics(result: AuditResult, attacker: str) -> Statistics:
    """Return the area under an attacker's ROC curve, and its equal error rate, in percent."""
    is_same_person = result.values
    ranks = stats.rankdata(-result.guesses[attacker], "dense").astype(int)

    def accepted_share(pairs: np.ndarray) -> np.ndarray:
        """Return the share of these pairs that each threshold accepts, from the highest down."""
        counts = np.bincount(ranks[pairs], minlength=ranks.max() + 1)
        return counts.cumsum() / counts.sum()

    def auc(kept: np.ndarray) -> float:
        true_rate = accepted_share(kept & is_same_person)
        false_rate = accepted_share(kept & ~is_same_person)
        return 100 * float(np.trapezoid(true_rate, false_rate))

    def equal_error_rate(kept: np.ndarray) -> float:
        true_rate = accepted_share(kept & is_same_person)
        false_rate = accepted_share(kept & ~is_same_person)
        return 100 * float(np.interp(1, true_rate + false_rate, false_rate))

    statistics = {"p_value": result.p_values[attacker]}
    statistics |= _jackknifed("auc", auc, result, lowest=0, highest=100)
    statistics |= _jackknifed("eer", equal_error_rate, result, lowest=0, highest=100)
    return statistics


def reconstruction_statistics(result: AuditResult, attacker: str) -> Statistics:
    """Return the percentage of the mean picture's error that rebuilding saves, and both PSNRs."""
    errors = result.guesses[attacker]
    mean_picture_errors = result.values + MIN_SQUARED_ERROR

    def explained(kept: np.ndarray) -> float:
        return 100 * (1 - errors[kept].sum() / mean_picture_errors[kept].sum())

    statistics = {
        "psnr": _psnr(errors + MIN_SQUARED_ERROR),
        "mean_picture_psnr": _psnr(mean_picture_errors),
        "p_value": result.p_values[attacker],
    }
    return statistics | _jackknifed("explained", explained, result, highest=100)


def _psnr(squared_errors: np.ndarray) -> float:
    """Return the peak signal-to-noise ratio in dB, of pictures from 0 to 1."""
    return -10 * float(np.log10(squared_errors.mean()))


def _with_interval(metric: str, value: float, low: float, high: float) -> Statistics:
    return {metric: value, f"{metric}_low": low, f"{metric}_high": high}


def _jackknifed(
    metric: str,
    measure: Callable[[np.ndarray], float],
    result: AuditResult,
    lowest: float = -np.inf,
    highest: float = np.inf,
) -> Statistics:
    """Return a metric's value with its jackknife interval, cut to the range that it can take."""
    value, low, high = intervals.jackknife(measure, result.group_indices)
    return _with_interval(metric, value, max(low, lowest), min(high, highest))
