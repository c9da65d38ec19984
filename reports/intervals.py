"""95% intervals."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import stats

MOST_PARTS = 100  # that a jackknife leaves out in turn; more groups are joined


def of_mean(values: np.ndarray) -> tuple[float, float]:
    """Return Student's interval for the mean of independent values."""
    half = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values) if len(values) > 1 else 100
    return max(float(values.mean() - half), 0), min(float(values.mean() + half), 100)


def jackknife(
    measure: Callable[[np.ndarray], float], members: np.ndarray
) -> tuple[float, float, float]:
    """Return a figure and its interval, from how it changes as each group is left out.

    `members` [N, K] are the groups that each trial belongs to. `measure` gets those that count.
    """
    _, places = np.unique(members, return_inverse=True)
    parts = places.reshape(members.shape) % MOST_PARTS
    value, count = float(measure(np.ones(len(parts), bool))), parts.max() + 1
    if count < 2:
        return value, -np.inf, np.inf
    without = [measure((parts != part).all(axis=1)) for part in range(count)]
    half = float(stats.t.ppf(0.975, count - 1) * np.sqrt((count - 1) * np.var(without)))
    return value, value - half, value + half


def by_groups(
    hits: Sequence[bool] | np.ndarray,
    groups: Sequence[str] | np.ndarray,
    weights: np.ndarray | None = None,
) -> tuple[float, float]:
    """Return the interval of an accuracy in percent, on groups like these that were never seen.

    It is Clopper and Pearson's, for the number of independent clips that the groups are worth
    (Korn and Graubard 1998). A few groups may agree by luck, so the clips of each of G groups are
    taken to be correlated by at least 1/G.
    """
    _, members = np.unique(groups, return_inverse=True)
    weights = np.ones(len(members)) if weights is None else weights
    weights = weights / weights.sum()
    shares, correct = np.bincount(members, weights), np.bincount(members, weights * hits)
    accuracy = float(np.average(hits, weights=weights))
    count = 1 / (shares @ shares)  # unequal groups count as fewer
    alone = weights @ weights
    worth = 1 / (alone + (shares @ shares - alone) / count)
    deviations = correct - accuracy * shares
    if len(shares) > 1 and (variance := np.sum(deviations**2 / (1 - shares))) > 1e-20:
        doubt = (stats.norm.ppf(0.975) / stats.t.ppf(0.975, max(count - 1, 1))) ** 2
        worth = min(worth, max(accuracy * (1 - accuracy) / variance * doubt, count))
    right, wrong = worth * accuracy, worth * (1 - accuracy)
    low = stats.beta.ppf(0.025, right, wrong + 1) if right else 0
    high = stats.beta.ppf(0.975, right + 1, wrong) if wrong else 1
    return 100 * float(low), 100 * float(high)
