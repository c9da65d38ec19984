"""Weigh the members of a panel, so that their sum predicts best."""

from collections.abc import Sequence

import numpy as np

from motion.audit.results import COMBINED

SHRINKAGE = 0.1
N_ROUNDS = 40  # of coordinate descent
# Every member gets this much more weight, so that all count alike where training favours none.
BASE_WEIGHT = 1e-3


def members_by_stream(streams: Sequence[str]) -> dict[str, np.ndarray]:
    """Return the indices of the members that attack together, given each member's stream.

    All of them come first, under an empty name. Then comes each stream alone. A member that has no
    stream, such as the action, takes part everywhere.
    """
    members = {"": np.arange(len(streams))}
    for stream in filter(None, streams):
        members[stream] = np.flatnonzero(np.isin(streams, [stream, ""]))
    return members


def member_masks(attackers: Sequence[str]) -> dict[str, np.ndarray]:
    """Return a mask [M] of each attacker's members, given each member's attacker.

    `COMBINED` comes last, and has all of them.
    """
    masks = {attacker: np.equal(attackers, attacker) for attacker in attackers}
    masks[COMBINED] = np.ones(len(attackers), bool)
    return masks


def stacking_weights(correlations: np.ndarray, fitness: np.ndarray) -> np.ndarray:
    """Find the best sum of M members under each of P permutations, by non-negative least squares.

    Args:
        correlations: Of the members' held-out predictions with one another, [P, M, M].
        fitness: Their correlations with the values, [P, M].

    Returns:
        The weights, [P, M]. A member whose fitness is not positive gets none.
    """
    weights = np.zeros_like(fitness)
    is_useful = fitness > 0
    useful_members = np.flatnonzero(is_useful.any(axis=0))
    n_rounds = N_ROUNDS if len(useful_members) > 1 else 1
    for _ in range(n_rounds):
        for member in useful_members:
            weights[:, member] = 0
            unexplained = fitness[:, member] - np.sum(correlations[:, member] * weights, axis=1)
            shrunk = unexplained.clip(0) / (1 + SHRINKAGE)
            weights[:, member] = np.where(is_useful[:, member], shrunk, 0)
    return weights
