"""95% prediction intervals: where a measure will fall on a few new recordings.

A confidence interval is for the mean over endless recordings. A user has a handful, whose figure
varies by itself, so the variance of that is added. The recordings of one group count as one.

The spread between a few groups can be nil by luck, as when 16 falls of 16 are found. So an interval
is never narrower than it would be if all cases were independent.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy import stats

from motion.audit.intervals import HIGH_QUANTILE, LOW_QUANTILE
from motion.timeline.scoring.segmental import Ratio
from reports.core.estimates import N_NEW_RECORDINGS, Interval, Unavailable

QUANTILES = [LOW_QUANTILE, HIGH_QUANTILE]
TOO_FEW_RECORDINGS = Unavailable("too few recordings or groups have it, for an interval")
NO_INTERVAL = Interval(TOO_FEW_RECORDINGS, TOO_FEW_RECORDINGS)


def share_interval(ratios: Sequence[Ratio], groups: Sequence[str], n_cases: float) -> Interval:
    """Return the interval of a share, in percent.

    Args:
        ratios: The share in each recording.
        groups: Each recording's group.
        n_cases: The segments or seconds that the share is taken of, in all recordings.
    """
    parts, wholes = _sum_by_group(ratios, groups)
    if np.count_nonzero(wholes) < 2:
        return NO_INTERVAL
    share = parts.sum() / wholes.sum()
    new_size = _new_size(groups)
    margin = _margin(parts, wholes, new_size)

    # What independent cases would give, if any share was equally likely beforehand.
    n_new = max(round(n_cases * new_size), 1)
    n_right = stats.betabinom(n_new, share * n_cases + 1, (1 - share) * n_cases + 1)
    low, high = _quantiles(n_right.pmf(np.arange(n_new + 1))) / n_new
    low = max(min(low, share - margin), 0)
    high = min(max(high, share + margin), 1)
    return Interval(100 * float(low), 100 * float(high))


def gain_interval(ratios: Sequence[Ratio], groups: Sequence[str]) -> Interval:
    """Return the confidence interval, in points, of a mean gain over endless recordings.

    Whether one method is better than another does not depend on how few a user has.
    """
    parts, wholes = _sum_by_group(ratios, groups)
    if np.count_nonzero(wholes) < 2:
        return NO_INTERVAL
    gain = float(parts.sum() / wholes.sum())
    margin = _margin(parts, wholes, new_size=math.inf)
    return Interval(100 * max(gain - margin, -1), 100 * min(gain + margin, 1))


def rate_interval(ratios: Sequence[Ratio], groups: Sequence[str]) -> Interval:
    """Return the interval of a rate, from each recording's count over its length."""
    counts, lengths = _sum_by_group(ratios, groups)
    if np.count_nonzero(lengths) < 2:
        return NO_INTERVAL
    rate = counts.sum() / lengths.sum()
    new_size = _new_size(groups)
    margin = _margin(counts, lengths, new_size)

    # What independent events would give, if any rate was equally likely beforehand.
    new_counts = stats.nbinom.ppf(QUANTILES, counts.sum() + 1, 1 / (1 + new_size))
    low, high = new_counts / (new_size * lengths.sum())
    return Interval(float(max(min(low, rate - margin), 0)), float(max(high, rate + margin)))


def median_interval(delays: Sequence[np.ndarray], groups: Sequence[str]) -> Interval:
    """Return the interval of a median delay, from each recording's delays.

    Whatever their distribution, the number of known delays that lie below a new median is
    beta-binomial. With few delays, the new median may well pass them all, and has no upper end.
    """
    known = np.concatenate(delays)
    median = np.median(known)
    ratios = [Ratio(np.sum(np.sign(median - own) + 1) / 2, len(own)) for own in delays]
    n_below, sizes = _sum_by_group(ratios, groups)
    if np.count_nonzero(sizes) < 2:
        return NO_INTERVAL

    # Delays that are alike within a group are worth fewer independent ones.
    independent_variance = 0.25 / len(known)
    design_effect = max(_variance(n_below, sizes) / independent_variance, 1)
    n_known = max(round(len(known) / design_effect), 1)
    middle_rank = (max(n_known * _new_size(groups), 1) + 1) / 2
    n_lower = stats.betabinom(n_known, middle_rank, middle_rank)
    fewest, most = _quantiles(n_lower.pmf(np.arange(n_known + 1)))
    low, high = np.quantile(known, np.array([fewest, most + 1]) / (n_known + 1), method="weibull")
    return Interval(
        low=float(low) if fewest > 0 else 0,
        high=float(high) if most < n_known else TOO_FEW_RECORDINGS,
    )


def _sum_by_group(ratios: Sequence[Ratio], groups: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    _, group_numbers = np.unique(groups, return_inverse=True)
    parts, wholes = np.array(ratios, dtype=float).T
    return np.bincount(group_numbers, parts), np.bincount(group_numbers, wholes)


def _new_size(groups: Sequence[str]) -> float:
    """Return the new recordings as a share of the known ones. They are at least one group."""
    return max(N_NEW_RECORDINGS / len(groups), 1 / len(set(groups)))


def _variance(parts: np.ndarray, wholes: np.ndarray) -> float:
    """Return the variance of the ratio of the sums, from how the groups differ."""
    shares = wholes / wholes.sum()
    residuals = (parts - shares * parts.sum()) / wholes.sum()
    # A large group draws the ratio to itself, and so its residual is too small.
    return float(np.sum(residuals**2 / (1 - shares)))


def _margin(parts: np.ndarray, wholes: np.ndarray, new_size: float) -> float:
    """Return half of Student's interval for the ratio in new recordings."""
    n_groups = wholes.sum() ** 2 / np.sum(wholes**2)  # unequal groups count as fewer
    student = stats.t.ppf(HIGH_QUANTILE, max(n_groups - 1, 1))
    return float(student) * math.sqrt(_variance(parts, wholes) * (1 + 1 / new_size))


def _quantiles(probabilities: np.ndarray) -> np.ndarray:
    """Return the two ends of a count's 95% range, from the probability of 0, 1, 2 and so on."""
    return np.searchsorted(np.cumsum(probabilities), QUANTILES)
