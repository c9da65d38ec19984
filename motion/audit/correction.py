"""Correct a study's p-values for the number of its tests.

The tests of one sensitive column are a family, and each family gets an equal share of the 5%
(Bonferroni). Within a family the tests are alike, so it is their share of false findings that is
bounded (Benjamini and Hochberg 1997, with weights). The chance that any column is said to leak,
though it does not, is then at most 5%.

`tests/reports/study/test_significance.py` simulates studies of 16 columns of coin flips, and of one
real leak among up to 60.
"""

from collections.abc import Hashable, Mapping
from itertools import accumulate
from statistics import NormalDist
from typing import NamedTuple, TypeVar

# With so many, a family is found if a fifth of its tests, by weight, beat every permutation.
PERMUTATIONS_PER_FAMILY = 100
MAX_PERMUTATIONS = 9999

Key = TypeVar("Key", bound=Hashable)


class WeightedPValue(NamedTuple):
    """One test's own p-value, and how much the test counts within its family."""

    p: float
    weight: float = 1


def permutations_needed(n_columns: int) -> int:
    """Return how many permutations keep a leak detectable among so many sensitive columns."""
    return min(PERMUTATIONS_PER_FAMILY * n_columns - 1, MAX_PERMUTATIONS)


def is_underpowered(min_p_value: float, n_families: int) -> bool:
    """Tell whether a design allows so few permutations that it may miss even a plain leak."""
    return min_p_value * n_families * PERMUTATIONS_PER_FAMILY > 1


def correct_p_values(family: Mapping[Key, WeightedPValue], n_families: int) -> dict[Key, float]:
    """Return the corrected p-value of each test in a family, which is one of `n_families`."""
    ascending = sorted(family, key=lambda key: family[key].p)
    cumulative_weights = list(accumulate(family[key].weight for key in ascending))
    corrected = {}
    smallest = 1.0
    for key, weight in zip(reversed(ascending), reversed(cumulative_weights), strict=True):
        scaled = family[key].p * n_families * cumulative_weights[-1] / weight
        smallest = min(smallest, scaled)
        corrected[key] = smallest
    return corrected


def p_from_interval(value: float, low: float, chance: float) -> float:
    """Return the one-sided p-value of an accuracy that has no permutation test.

    Args:
        value: The accuracy.
        low: The low end of its 95% interval, from which its standard error is taken.
        chance: The accuracy of guessing.
    """
    if low >= value:
        return 1.0
    normal = NormalDist()
    standard_error = (value - low) / normal.inv_cdf(0.975)
    return normal.cdf((chance - value) / standard_error)
