"""Fit a panel of attackers to one fold, combine them, and choose the strongest.

Every choice is made on the training clips' held-out predictions. Arrays have a first axis of
permutations, and all of it is done afresh for each.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from motion.audit.results import ACTION_ONLY, COMBINED, STRONGEST

SHRINKAGE, ROUNDS, TINY = 0.1, 40, 1e-3


class Member(NamedTuple):
    """One cue of an attacker, with its `fits` [train + test, train] to choose among."""

    attacker: str
    fits: list[np.ndarray]


class Verdict(NamedTuple):
    """Each attacker's `scores` [P, classes, test]: how far above its training mean a class seems.

    `held_out` has those of the training clips, each from a fit without it. `chosen` is the
    strongest attacker for the first row of values.
    """

    scores: dict[str, np.ndarray]
    held_out: dict[str, np.ndarray]
    chosen: str


def attack(members: Sequence[Member], values: np.ndarray, classes: int) -> Verdict:
    """`values` [P, train] are places among so many `classes`, or numbers if there are none."""
    count, encoded = values.shape[1], _encoded(values, classes)
    targets = encoded.toarray().reshape(len(values), -1, count)
    targets -= targets.mean(axis=2, keepdims=True)
    lengths = _lengths(targets)
    targets /= lengths

    def best(fits: list[np.ndarray]) -> np.ndarray:
        """Held-out scores get a length of 1, so a dot product with targets is a correlation."""
        each = np.stack([(encoded @ fit.T).reshape(*targets.shape[:2], -1) for fit in fits])
        each /= _lengths(each[..., :count])
        fitness = np.einsum("fpcn,pcn->fp", each[..., :count], targets)
        return each[fitness.argmax(axis=0), np.arange(len(values))]

    each = np.stack([best(member.fits) for member in members], axis=1)
    flat = each[..., :count].reshape(*each.shape[:2], -1)
    products, fitness = flat @ flat.mT, (flat @ targets.reshape(len(values), -1, 1))[..., 0]
    attackers, scores, merits = [member.attacker for member in members], {}, []
    moves = np.not_equal(attackers, ACTION_ONLY).astype(np.float32)
    for name, own in teams(attackers).items():
        # Where training favours no cue, all count alike. The action alone then says nothing.
        weights = stacked(products, fitness * own) + TINY * moves * own
        scores[name] = np.einsum("pm,pmcn->pcn", weights, each) * lengths
        merit = np.sqrt(np.sum(weights * fitness, axis=1).clip(0))
        if classes:
            merit += recall(scores[name][..., :count].argmax(axis=1), values, classes)
        merits.append(merit + TINY * (name == COMBINED))
    winners = np.argmax(merits, axis=0)
    scores[STRONGEST] = np.stack(list(scores.values()))[winners, np.arange(len(values))]
    tested = {name: each[..., count:] for name, each in scores.items()}
    held_out = {name: each[..., :count] for name, each in scores.items()}
    return Verdict(tested, held_out, list(scores)[winners[0]])


def teams(attackers: list[str]) -> dict[str, np.ndarray]:
    """Tell which members each attacker has. The combination has all."""
    own = {name: np.equal(attackers, name) for name in attackers}
    return own | {COMBINED: np.ones(len(attackers), bool)}


def stacked(products: np.ndarray, fitness: np.ndarray) -> np.ndarray:
    """Return the weights [P, M] of the best sum of members, none of them negative.

    `products` [P, M, M] are the members' correlations, and `fitness` [P, M] theirs with the values.
    One with no fitness gets no weight.
    """
    weights = np.zeros_like(fitness)
    useful = np.flatnonzero((fitness > 0).any(axis=0))
    for _ in range(ROUNDS if len(useful) > 1 else 1):
        for n in useful:
            weights[:, n] = 0
            left = fitness[:, n] - np.sum(products[:, n] * weights, axis=1)
            weights[:, n] = left.clip(0) * (fitness[:, n] > 0) / (1 + SHRINKAGE)
    return weights


def recall(guesses: np.ndarray, values: np.ndarray, classes: int) -> np.ndarray:
    """Return each row's balanced accuracy: the mean share that is right, over its classes."""
    bins = (values + classes * np.arange(len(values))[:, None]).ravel()
    hits, totals = (
        np.bincount(bins, x, classes * len(values)).reshape(-1, classes)
        for x in ((guesses == values).ravel(), None)
    )
    return np.sum(hits / totals.clip(1), axis=1) / np.count_nonzero(totals, axis=1)


def _encoded(values: np.ndarray, classes: int) -> sparse.csr_array:
    """Return [P * classes, train]. A rare class's clips weigh more."""
    if not classes:
        return sparse.csr_array(values - values.mean(axis=1, keepdims=True), dtype=np.float32)
    rows = (values + classes * np.arange(len(values))[:, None]).ravel()
    columns = np.tile(np.arange(values.shape[1]), len(values))
    weights = (np.bincount(rows)[rows] ** -0.5).astype(np.float32)
    return sparse.csr_array((weights, (rows, columns)), (classes * len(values), values.shape[1]))


def _lengths(scores: np.ndarray) -> np.ndarray:
    """Rounding alone is no prediction, and is not scaled up to one."""
    lengths = np.sqrt(np.einsum("...cn,...cn->...", scores, scores))[..., None, None]
    return lengths + 1e-3
