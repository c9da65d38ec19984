"""The permutation test: give the clips one another's values, and see how often that does as well.

A permutation moves whole blocks, and only within a stratum. So a person's one value moves as one,
and each fold keeps its balance of values. `tests/motion/audit/test_threats.py` checks that a
shuffled column is significant about one time in twenty.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from motion.audit.designs.roles import ClipRole, RoleTable

TIE_TOLERANCE = 1e-9  # statistics that differ by less are equal


def draw_permutations(table: RoleTable, n_permutations: int, seed: int) -> np.ndarray:
    """Draw the permutations of a test.

    Each block gets the values of another in its stratum, in random order, and repeated or cut to
    its own size.

    Returns:
        The index of the clip whose value each clip gets, [1 + n_permutations, N]. In the first
        row, each clip keeps its own.
    """
    rng = np.random.default_rng(seed)
    permutations = np.tile(np.arange(len(table.roles)), (1 + n_permutations, 1))
    for blocks in _blocks_by_stratum(table.roles):
        clips = np.concatenate(blocks)
        sizes = np.array([len(block) for block in blocks])
        starts = np.cumsum(sizes) - sizes
        block_of_clip = np.arange(len(blocks)).repeat(sizes)
        place_in_block = np.arange(len(clips)) - starts[block_of_clip]
        for permutation in permutations[1:]:
            shuffled_in_blocks = clips[np.lexsort((rng.random(len(clips)), block_of_clip))]
            donor_block = rng.permutation(len(blocks))[block_of_clip]
            donor_place = starts[donor_block] + place_in_block % sizes[donor_block]
            permutation[clips] = shuffled_in_blocks[donor_place]
    return permutations


def p_value(statistics: np.ndarray) -> float:
    """Return the share of `statistics` that reach the first: the true one, which counts too."""
    return float(np.mean(statistics >= statistics[0] - TIE_TOLERANCE))


def count_permutations(roles: Sequence[ClipRole]) -> int:
    """Return the number of different ways to permute the values of the clips that are tested."""
    tested = [role for role in roles if role.is_tested]
    n_permutations = 1
    for blocks in _blocks_by_stratum(tested):
        value_sets = []
        for block in blocks:
            values = [tested[index].value for index in block]
            n_permutations *= _count_orders(values)
            value_sets.append(frozenset(values))
        n_permutations *= _count_orders(value_sets)
    return n_permutations


def share_of_renamings(table: RoleTable, permutations: np.ndarray) -> float:
    """Return the share of `permutations` [P, N] that only swap the names of the values.

    Those score as well as the truth, so no attack can reach a lower p-value than this.
    """
    values = table.codes("value")
    n_values = len(set(values))
    n_pairings = [len(set(zip(values, given, strict=True))) for given in values[permutations]]
    return float(np.mean(np.equal(n_pairings, n_values)))


def _blocks_by_stratum(roles: Sequence[ClipRole]) -> list[list[list[int]]]:
    """Return each stratum's blocks. A block is a list of indices into `roles`."""
    strata = defaultdict[str, dict[str, list[int]]](dict)
    for index, role in enumerate(roles):
        strata[role.stratum].setdefault(role.block, []).append(index)
    return [list(blocks.values()) for blocks in strata.values()]


def _count_orders(items: Iterable[Hashable]) -> int:
    """Return how many different orders these can be put in."""
    counts = Counter(items)
    n_equal_orders = math.prod(math.factorial(count) for count in counts.values())
    return math.factorial(counts.total()) // n_equal_orders
