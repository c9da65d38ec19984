"""Correct a study's p-values for the number of its tests.

The tests of one sensitive column are a family, and each family gets an equal share of the 5%
(Bonferroni). Within a family the tests are alike, so it is their share of false findings that is
bounded (Benjamini and Hochberg 1997, with weights). The chance that any column is said to leak,
though it does not, is then at most 5%.
"""

from collections.abc import Hashable, Mapping
from itertools import accumulate
from statistics import NormalDist
from typing import NamedTuple, TypeVar

# With so many, a family is found if a fifth of its tests, by weight, beat every permutation.
PERMUTATIONS_PER_FAMILY = 100
MOST_PERMUTATIONS = 9999

Key = TypeVar("Key", bound=Hashable)


class Evidence(NamedTuple):
    """One test's own p-value, and how much it counts within its family."""

    p: float
    weight: float = 1


def permutations_for(columns: int) -> int:
    """Return how many permutations keep a leak detectable among so many sensitive columns."""
    return min(PERMUTATIONS_PER_FAMILY * columns - 1, MOST_PERMUTATIONS)


def is_coarse(least_p: float, families: int) -> bool:
    """Tell whether a design allows so few permutations that it may miss even a plain leak."""
    return least_p * families * PERMUTATIONS_PER_FAMILY > 1


def corrected(family: Mapping[Key, Evidence], families: int) -> dict[Key, float]:
    """Return the corrected p-value of each test in one of so many `families`."""
    in_order = sorted(family, key=lambda key: family[key].p)
    weights = list(accumulate(family[key].weight for key in in_order))
    least, found = 1.0, {}
    for key, so_far in zip(reversed(in_order), reversed(weights), strict=True):
        least = min(least, family[key].p * families * weights[-1] / so_far)
        found[key] = least
    return found


def p_from_interval(value: float, low: float, chance: float) -> float:
    """Return the p-value of an accuracy that has no permutation test, from its 95% interval."""
    if low >= value:
        return 1.0
    normal = NormalDist()
    error = (value - low) / normal.inv_cdf(0.975)
    return normal.cdf((chance - value) / error)
