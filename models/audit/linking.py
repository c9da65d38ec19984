"""Tell whether two clips show one person, who was never trained on.

The training people's pairs show how far to trust each cue, and which attacker is best.
"""

from collections import defaultdict

import numpy as np

from motion.audit.design import numbered, p_value
from motion.audit.evidence import Evidence
from motion.audit.kernels import rbf
from motion.audit.panel import TINY, stacked, teams
from motion.audit.results import STRONGEST, Audit
from motion.core.progress import progress

MOST_PAIRS = 100_000  # on each side of a fold


def linking(evidence: Evidence, donors: np.ndarray, seed: int) -> Audit:
    design, rng = evidence.design, np.random.default_rng(seed)
    names, people = numbered(design.column("value"))
    blocks, actions, permuted = design.codes("block"), evidence.rows.actions, people[donors]
    own = teams([name for name, _ in evidence.kernels])

    def side(clips: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return pairs [2, N], cues' likeness [M, N], and how they go with sameness [P, M]."""
        pairs = clips[np.stack(np.triu_indices(len(clips), 1))]
        pairs = pairs[:, blocks[pairs[0]] != blocks[pairs[1]]]
        pairs = pairs[:, rng.permutation(pairs.shape[1])[:MOST_PAIRS]]
        likeness = np.stack([rbf(kernels.blind, 0.5)[*pairs] for _, kernels in evidence.kernels])
        # Taking out an action's mean makes its clips seem unlike, whoever they show.
        for some in filter(np.any, (same := np.equal(*actions[pairs]), ~same)):
            likeness[:, some] -= likeness[:, some].mean(axis=1, keepdims=True)
        likeness /= np.linalg.norm(likeness, axis=1, keepdims=True) + 1e-6
        sameness = (np.equal(*row[pairs]) for row in permuted)
        return pairs, likeness, np.stack([likeness @ x / (x.sum() ** 0.5 + 1e-6) for x in sameness])

    folds, tested, chosen = design.folds(), [], []
    scores, merits = defaultdict[str, list[np.ndarray]](list), defaultdict[str, float](float)
    for fold in progress(folds, len(folds), "fold"):
        (_, known, fitness), (pairs, likeness, found) = side(fold.train), side(fold.test)
        products = np.broadcast_to(known @ known.T, (len(donors), len(known), len(known)))
        weights = np.stack([stacked(products, fitness * x) + TINY * x for x in own.values()])
        winners = np.sum(weights * fitness, axis=2).argmax(axis=0)
        weights = np.concatenate([weights, weights[None, winners, np.arange(len(donors))]])
        weights /= np.sqrt(np.sum(weights @ (likeness @ likeness.T) * weights, 2))[..., None] + 1e-9
        for name, each in zip([*own, STRONGEST], weights, strict=True):
            scores[name].append(each[0] @ likeness * pairs.shape[1] ** 0.5)
            merits[name] += np.sum(each * found, axis=1)
        tested.append(pairs.T)
        chosen.append(list(own)[winners[0]])
    members = people[np.concatenate(tested)]
    return Audit(
        ids=design.column("id"),
        classes=[],
        groups=names,
        p_values={name: p_value(np.asarray(merit)) for name, merit in merits.items()},
        chosen=chosen,
        values=members[:, 0] == members[:, 1],
        members=members,
        folds=np.concatenate([np.full(len(pairs), n) for n, pairs in enumerate(tested)]),
        guesses={name: np.concatenate(each) for name, each in scores.items()},
    )
