"""Fit a panel of attackers to one fold, combine them, and choose the strongest.

Every choice is made on the training clips' held-out predictions, and afresh for each permutation.
In shapes, P counts permutations, M members, and C classes. A number has one class.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from motion.audit.formulas import balanced_accuracy
from motion.audit.panel.members import Member
from motion.audit.panel.stacking import (
    BASE_WEIGHT,
    member_masks,
    members_by_stream,
    stacking_weights,
)
from motion.audit.results import COMBINED, STRONGEST, from_stream
from motion.core.baselines import ACTION_ONLY

COMBINED_BONUS = 1e-3  # where attackers tie, their combination is the strongest
NORM_FLOOR = 1e-3  # rounding alone is no prediction, and is not scaled up to one


class PanelScores(NamedTuple):
    """How far above its training mean each class seems to each attacker.

    Attributes:
        test: Each attacker's scores of the test clips, [P, C, test].
        held_out: Those of the training clips, each from a fit without it, [P, C, train].
        strongest: The attacker that was chosen under the first permutation.
    """

    test: dict[str, np.ndarray]
    held_out: dict[str, np.ndarray]
    strongest: str


class _FittedMembers(NamedTuple):
    """Some members, each under its best smoother for each permutation.

    Attributes:
        attackers: Each one's attacker.
        scores: [P, M, C, train + test].
        correlations: Of their held-out scores with one another, [P, M, M].
        fitness: The correlations of those with the values, [P, M].
    """

    attackers: list[str]
    scores: np.ndarray
    correlations: np.ndarray
    fitness: np.ndarray

    def select(self, indices: np.ndarray) -> "_FittedMembers":
        """Return the members at some ascending indices."""
        if len(indices) == len(self.attackers):
            return self
        return _FittedMembers(
            attackers=[self.attackers[index] for index in indices],
            scores=self.scores[:, indices],
            correlations=self.correlations[:, indices[:, None], indices],
            fitness=self.fitness[:, indices],
        )


def fit_panel(members: Sequence[Member], values: np.ndarray, n_classes: int) -> PanelScores:
    """Score a fold's clips by each attacker, by `COMBINED` and by `STRONGEST`.

    Where the members have streams, all these also score from each stream alone.

    Args:
        members: The fold's regressions.
        values: The training clips' classes under each permutation, [P, train].
        n_classes: How many there are, or 0 if `values` are numbers.
    """
    n_permutations, n_train = values.shape
    encoded = _encode_values(values, n_classes)
    targets = encoded.toarray().reshape(n_permutations, -1, n_train)
    targets -= targets.mean(axis=2, keepdims=True)
    target_norms = _norms(targets)
    targets /= target_norms

    member_scores = np.stack([_best_scores(member, encoded, targets) for member in members], axis=1)
    held_out = member_scores[..., :n_train].reshape(n_permutations, len(members), -1)
    fitted = _FittedMembers(
        attackers=[member.attacker for member in members],
        scores=member_scores * target_norms[:, None],
        correlations=held_out @ held_out.mT,
        fitness=(held_out @ targets.reshape(n_permutations, -1, 1))[..., 0],
    )

    scores: dict[str, np.ndarray] = {}
    strongest = {}
    for stream, indices in members_by_stream([member.stream for member in members]).items():
        by_attacker, strongest[stream] = _combine(fitted.select(indices), values, n_classes)
        scores |= {from_stream(name, stream): scored for name, scored in by_attacker.items()}
    return PanelScores(
        test={attacker: scored[..., n_train:] for attacker, scored in scores.items()},
        held_out={attacker: scored[..., :n_train] for attacker, scored in scores.items()},
        strongest=strongest[""],
    )


def _combine(
    members: _FittedMembers, values: np.ndarray, n_classes: int
) -> tuple[dict[str, np.ndarray], str]:
    """Return each attacker's scores [P, C, train + test], and the strongest for the true values."""
    n_permutations, n_train = values.shape
    scores = {}
    merits = []
    for attacker, mask in member_masks(members.attackers).items():
        own = members.select(np.flatnonzero(mask))
        # Where training favours no member, the action alone says nothing.
        base_weights = BASE_WEIGHT * np.not_equal(own.attackers, ACTION_ONLY).astype(np.float32)
        weights = stacking_weights(own.correlations, own.fitness) + base_weights
        scores[attacker] = np.einsum("pm,pmcn->pcn", weights, own.scores)
        merit = np.sqrt(np.sum(weights * own.fitness, axis=1).clip(0))
        if n_classes:
            held_out_guesses = scores[attacker][..., :n_train].argmax(axis=1)
            merit += balanced_accuracy(values, held_out_guesses, n_classes)
        if attacker == COMBINED:
            merit += COMBINED_BONUS
        merits.append(merit)

    winners = np.argmax(merits, axis=0)
    strongest = list(scores)[winners[0]]
    scores[STRONGEST] = np.stack(list(scores.values()))[winners, np.arange(n_permutations)]
    return scores, strongest


def _best_scores(member: Member, encoded: sparse.csr_array, targets: np.ndarray) -> np.ndarray:
    """Return the scores [P, C, train + test] of the member's best smoother for each permutation.

    The held-out ones get a length of 1, so their dot product with `targets` is a correlation.
    """
    n_permutations, n_classes, n_train = targets.shape
    shape = (n_permutations, n_classes, -1)
    candidates = np.stack([(encoded @ smoother.T).reshape(shape) for smoother in member.smoothers])
    candidates /= _norms(candidates[..., :n_train])
    fitness = np.einsum("fpcn,pcn->fp", candidates[..., :n_train], targets)
    return candidates[fitness.argmax(axis=0), np.arange(n_permutations)]


def _encode_values(values: np.ndarray, n_classes: int) -> sparse.csr_array:
    """Return centred numbers or one-hot classes, [P * C, train]. A rare class weighs more."""
    if not n_classes:
        return sparse.csr_array(values - values.mean(axis=1, keepdims=True), dtype=np.float32)
    n_permutations, n_train = values.shape
    rows = (values + n_classes * np.arange(n_permutations)[:, None]).ravel()
    columns = np.tile(np.arange(n_train), n_permutations)
    weights = (np.bincount(rows)[rows] ** -0.5).astype(np.float32)
    return sparse.csr_array((weights, (rows, columns)), (n_classes * n_permutations, n_train))


def _norms(scores: np.ndarray) -> np.ndarray:
    """Return the lengths [..., 1, 1] of `scores` [..., C, N], to divide them by."""
    lengths = np.sqrt(np.einsum("...cn,...cn->...", scores, scores))
    return lengths[..., None, None] + NORM_FLOOR
