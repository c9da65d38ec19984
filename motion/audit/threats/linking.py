"""Tell whether two clips show one person, who was never trained on.

The training people's pairs show how far to trust each cue, and which attacker is best.
In shapes, P counts permutations, M cues, and K pairs of clips.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from motion.audit.designs.permutations import p_value
from motion.audit.designs.roles import encode
from motion.audit.panel.kernels import gaussian_kernel
from motion.audit.panel.members import Panel
from motion.audit.panel.stacking import (
    BASE_WEIGHT,
    member_masks,
    members_by_stream,
    stacking_weights,
)
from motion.audit.results import STRONGEST, AuditResult, from_stream
from motion.core.progress import progress

MAX_PAIRS = 100_000  # on each side of a fold
SHARPNESS = 0.5  # of the Gaussian kernel by which two clips are compared


class _Pairs(NamedTuple):
    """Pairs among the training clips of a fold, or among its test clips.

    Attributes:
        clips: The indices of each pair's two, [2, K].
        similarity: How alike each cue finds them, [M, K]. A row has a mean of 0 and a length of 1.
        fitness: How well each cue's similarity goes with showing one person, [P, M].
    """

    clips: np.ndarray
    similarity: np.ndarray
    fitness: np.ndarray


def link_people(panel: Panel, permutations: np.ndarray, seed: int) -> AuditResult:
    """Have each attacker score pairs of test clips: the higher, the likelier they show one person.

    Args:
        panel: The attackers. The value of each clip is its person.
        permutations: From `draw_permutations`, [P, N].
        seed: For the sample of pairs.
    """
    rng = np.random.default_rng(seed)
    names, people = encode(panel.table.values)
    permuted_people = people[permutations]

    folds = panel.table.folds()
    tested_pairs = []
    chosen = []
    scores = defaultdict[str, list[np.ndarray]](list)
    merits = defaultdict[str, list[np.ndarray]](list)
    for fold in progress(folds, len(folds), "fold"):
        train = _compare_pairs(panel, fold.train, permuted_people, rng)
        test = _compare_pairs(panel, fold.test, permuted_people, rng)
        attackers, weights, strongest = _weigh_cues(panel, train)
        # Each attacker's scores get a variance of 1, so that folds can be joined.
        test_correlations = test.similarity @ test.similarity.T
        weights /= np.sqrt(np.sum(weights @ test_correlations * weights, axis=2))[..., None] + 1e-9
        n_pairs = test.clips.shape[1]
        for attacker, cue_weights in zip(attackers, weights, strict=True):
            scores[attacker].append(cue_weights[0] @ test.similarity * n_pairs**0.5)
            merits[attacker].append(np.sum(cue_weights * test.fitness, axis=1))
        tested_pairs.append(test.clips.T)
        chosen.append(strongest)

    group_indices = people[np.concatenate(tested_pairs)]
    return AuditResult(
        ids=panel.table.ids,
        classes=[],
        groups=names,
        p_values={attacker: p_value(np.sum(parts, axis=0)) for attacker, parts in merits.items()},
        chosen=chosen,
        values=group_indices[:, 0] == group_indices[:, 1],
        group_indices=group_indices,
        folds=np.arange(len(folds)).repeat([len(pairs) for pairs in tested_pairs]),
        guesses={attacker: np.concatenate(parts) for attacker, parts in scores.items()},
    )


def _compare_pairs(
    panel: Panel, clips: np.ndarray, permuted_people: np.ndarray, rng: np.random.Generator
) -> _Pairs:
    """Compare a sample of the pairs among `clips` that come from two blocks."""
    blocks = panel.table.codes("block")
    pairs = clips[np.stack(np.triu_indices(len(clips), 1))]
    pairs = pairs[:, blocks[pairs[0]] != blocks[pairs[1]]]
    pairs = pairs[:, rng.permutation(pairs.shape[1])[:MAX_PAIRS]]
    first, second = pairs

    similarity = np.stack(
        [gaussian_kernel(cue.action_blind, SHARPNESS)[first, second] for cue in panel.kernels]
    )
    # Taking out an action's mean makes its clips seem unlike, whoever they show.
    actions = panel.table.codes("action")
    is_same_action = actions[first] == actions[second]
    for subset in (is_same_action, ~is_same_action):
        if subset.any():
            similarity[:, subset] -= similarity[:, subset].mean(axis=1, keepdims=True)
    similarity /= np.linalg.norm(similarity, axis=1, keepdims=True) + 1e-6

    fitness = []
    for people in permuted_people:
        is_same_person = people[first] == people[second]
        fitness.append(similarity @ is_same_person / (is_same_person.sum() ** 0.5 + 1e-6))
    return _Pairs(pairs, similarity, np.stack(fitness))


def _weigh_cues(panel: Panel, train: _Pairs) -> tuple[list[str], np.ndarray, str]:
    """Weigh the cues of each attacker on the training pairs: of all streams, and of each alone.

    Returns:
        The attackers, with `COMBINED` and `STRONGEST`; their weights [attackers, P, M]; and the
        attacker that is the strongest for the true people.
    """
    correlations = train.similarity @ train.similarity.T
    attackers = []
    weights = []
    strongest = {}
    for stream, cues in members_by_stream(panel.streams).items():
        names, cue_weights, strongest[stream] = _weigh_attackers(
            [panel.attackers[cue] for cue in cues],
            correlations[np.ix_(cues, cues)],
            train.fitness[:, cues],
        )
        attackers += [from_stream(name, stream) for name in names]
        weights.append(np.zeros((len(names), *train.fitness.shape)))
        weights[-1][..., cues] = cue_weights
    return attackers, np.concatenate(weights), strongest[""]


def _weigh_attackers(
    cue_attackers: list[str], correlations: np.ndarray, fitness: np.ndarray
) -> tuple[list[str], np.ndarray, str]:
    """Return what `_weigh_cues` does, for cues with `correlations` [M, M] and `fitness` [P, M]."""
    n_permutations, n_cues = fitness.shape
    correlations = np.broadcast_to(correlations, (n_permutations, n_cues, n_cues))
    masks = member_masks(cue_attackers)
    weights = np.stack(
        [
            stacking_weights(correlations, fitness * mask) + BASE_WEIGHT * mask
            for mask in masks.values()
        ]
    )
    winners = np.sum(weights * fitness, axis=2).argmax(axis=0)
    strongest_weights = weights[winners, np.arange(n_permutations)]
    weights = np.concatenate([weights, strongest_weights[None]])
    return [*masks, STRONGEST], weights, list(masks)[winners[0]]
