"""95% intervals."""

from collections.abc import Sequence

import numpy as np
from scipy import stats


def of_mean(values: np.ndarray) -> tuple[float, float]:
    """Return Student's interval for the mean of independent values."""
    half = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values) if len(values) > 1 else 100
    return max(float(values.mean() - half), 0), min(float(values.mean() + half), 100)


def by_groups(hits: Sequence[bool], groups: Sequence[str]) -> tuple[float, float]:
    """Return the interval of an accuracy in percent, on groups like these that were never seen.

    It is Clopper and Pearson's, for the number of independent clips that the groups are worth
    (Korn and Graubard 1998). A few groups may agree by luck, so the clips of each of G groups are
    taken to be correlated by at least 1/G.
    """
    _, members = np.unique(groups, return_inverse=True)
    sizes, accuracy = np.bincount(members), float(np.mean(hits))
    shares = sizes / len(hits)
    count = 1 / (shares @ shares)  # unequal groups count as fewer
    worth = len(hits) / (1 + (shares @ sizes - 1) / count)
    deviations = np.bincount(members, hits) / len(hits) - accuracy * shares
    if len(sizes) > 1 and (variance := np.sum(deviations**2 / (1 - shares))):
        doubt = (stats.norm.ppf(0.975) / stats.t.ppf(0.975, max(count - 1, 1))) ** 2
        worth = min(worth, max(accuracy * (1 - accuracy) / variance * doubt, count))
    right, wrong = worth * accuracy, worth * (1 - accuracy)
    low = stats.beta.ppf(0.025, right, wrong + 1) if right else 0
    high = stats.beta.ppf(0.975, right + 1, wrong) if wrong else 1
    return 100 * float(low), 100 * float(high)
