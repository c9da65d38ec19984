"""95% intervals."""

import numpy as np
from scipy import stats

RESAMPLES = 10_000


def of_mean(values: np.ndarray) -> tuple[float, float]:
    """Return Student's interval for the mean of independent values."""
    half = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values) if len(values) > 1 else 100
    return max(float(values.mean() - half), 0), min(float(values.mean() + half), 100)


def by_groups(hits: list[bool], groups: list[str]) -> tuple[float, float]:
    """Return the interval of an accuracy in percent, by resampling whole groups of clips.

    A bootstrap is too sure of a handful of groups, or of no errors. So the result is widened to
    Wilson's interval over the clips wherever that reaches further.
    """
    _, members = np.unique(groups, return_inverse=True)
    right, sizes = np.bincount(members, hits), np.bincount(members)
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(sizes), size=len(sizes)) for _ in range(RESAMPLES))
    low, high = np.percentile([right[d].sum() / sizes[d].sum() for d in draws], [2.5, 97.5])
    wilson = stats.binomtest(sum(hits), len(hits)).proportion_ci(method="wilson")
    return 100 * float(min(low, wilson.low)), 100 * float(max(high, wilson.high))
