"""95% confidence intervals, for the audit and for the tables' accuracies."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import stats

LOW_QUANTILE = 0.025
HIGH_QUANTILE = 0.975
MAX_JACKKNIFE_PARTS = 100  # that are left out in turn. More groups than this are joined
MIN_VARIANCE = 1e-20  # less is rounding


def of_mean(values: np.ndarray) -> tuple[float, float]:
    """Return Student's interval for the mean of independent percentages, within 0 to 100."""
    if len(values) < 2:
        return 0, 100
    mean = values.mean()
    half_width = stats.t.ppf(HIGH_QUANTILE, len(values) - 1) * stats.sem(values)
    return max(float(mean - half_width), 0), min(float(mean + half_width), 100)


def jackknife(
    measure: Callable[[np.ndarray], float], group_indices: np.ndarray
) -> tuple[float, float, float]:
    """Estimate a figure's interval from how it changes as each group is left out.

    Args:
        measure: Computes the number from a mask [N] of the cases that count.
        group_indices: The groups that each case belongs to, [N, K].

    Returns:
        The figure, and the two ends of its interval. With one group, those are infinite.
    """
    _, renumbered = np.unique(group_indices, return_inverse=True)
    parts = renumbered.reshape(group_indices.shape) % MAX_JACKKNIFE_PARTS
    n_parts = parts.max() + 1
    value = float(measure(np.ones(len(parts), bool)))
    if n_parts < 2:
        return value, -np.inf, np.inf
    replicates = [measure((parts != part).all(axis=1)) for part in range(n_parts)]
    standard_error = np.sqrt((n_parts - 1) * np.var(replicates))
    half_width = float(stats.t.ppf(HIGH_QUANTILE, n_parts - 1) * standard_error)
    return value, value - half_width, value + half_width


def by_groups(
    hits: Sequence[bool] | np.ndarray,
    groups: Sequence[str] | np.ndarray,
    weights: np.ndarray | None = None,
) -> tuple[float, float]:
    """Return the interval of an accuracy in percent, on groups like these that were never seen.

    It is Clopper and Pearson's, for the number of independent clips that the groups are worth
    (Korn and Graubard 1998). `tests/motion/audit/test_intervals.py` checks its coverage.

    Args:
        hits: Whether each clip was guessed right, [N].
        groups: Each clip's group, such as its person, [N].
        weights: How much each clip counts, [N]. With None, all count alike.
    """
    _, group_indices = np.unique(groups, return_inverse=True)
    if weights is None:
        weights = np.ones(len(group_indices))
    weights = weights / weights.sum()
    accuracy = float(np.average(hits, weights=weights))
    n_clips = _effective_sample_size(np.asarray(hits), group_indices, weights, accuracy)
    n_right = n_clips * accuracy
    n_wrong = n_clips * (1 - accuracy)
    low = stats.beta.ppf(LOW_QUANTILE, n_right, n_wrong + 1) if n_right else 0
    high = stats.beta.ppf(HIGH_QUANTILE, n_right + 1, n_wrong) if n_wrong else 1
    return 100 * float(low), 100 * float(high)


def _effective_sample_size(
    hits: np.ndarray, group_indices: np.ndarray, weights: np.ndarray, accuracy: float
) -> float:
    """Return how many independent clips these are worth. Their `weights` add up to 1."""
    shares = np.bincount(group_indices, weights)
    n_groups = 1 / (shares @ shares)  # unequal groups count as fewer

    # A few groups may agree by luck, so the clips of each of G groups are taken to be correlated
    # by at least 1/G.
    independent_variance = weights @ weights
    shared_variance = (shares @ shares - independent_variance) / n_groups
    max_size = float(1 / (independent_variance + shared_variance))
    if len(shares) < 2:
        return max_size

    deviations = np.bincount(group_indices, weights * hits) - accuracy * shares
    variance = np.sum(deviations**2 / (1 - shares))
    if variance <= MIN_VARIANCE:
        return max_size
    # The variance is itself estimated from few groups.
    student = stats.t.ppf(HIGH_QUANTILE, max(n_groups - 1, 1))
    discount = (stats.norm.ppf(HIGH_QUANTILE) / student) ** 2
    observed_size = accuracy * (1 - accuracy) / variance * discount
    return min(max_size, float(max(observed_size, n_groups)))
