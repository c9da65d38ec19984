"""Count how long each class lasts, what follows it, and whether it outlasts motion."""

from collections.abc import Sequence

import numpy as np

from models.timeline.examples import UNLABELLED, Track
from motion.timeline.decoding import Grammar

UNSEEN_SUCCESSOR = 0.1  # the count of an order of classes that training does not have
MIN_STILL_SHARE = 1 / 3  # of a class's time, for it to be a state that lasts through stillness


def count_grammar(tracks: Sequence[Track], n_classes: int) -> Grammar:
    """Count over some tracks. Time with no label is passed over, and so are pauses."""
    n_steps = np.ones(n_classes)
    n_bouts = np.zeros(n_classes)
    successors = np.full((n_classes, n_classes), UNSEEN_SUCCESSOR)
    for track in tracks:
        seen = track.classes[track.described & (track.classes != UNLABELLED)]
        bouts = seen[np.diff(seen, prepend=UNLABELLED) != 0]
        np.add.at(n_steps, seen, 1)
        np.add.at(n_bouts, bouts, 1)
        np.add.at(successors, (bouts[:-1], bouts[1:]), 1)
    np.fill_diagonal(successors, 0)
    return Grammar(
        shares=n_steps / n_steps.sum(),
        mean_steps=n_steps / np.maximum(n_bouts, 1),
        successors=successors / successors.sum(axis=1, keepdims=True),
        lasting=_still_shares(tracks, n_classes) >= MIN_STILL_SHARE,
    )


def _still_shares(tracks: Sequence[Track], n_classes: int) -> np.ndarray:
    classes = np.concatenate([track.classes for track in tracks])
    is_still = ~np.concatenate([track.moves for track in tracks])
    labelled = classes != UNLABELLED
    n_still = np.bincount(classes[labelled], is_still[labelled], n_classes)
    return n_still / np.maximum(np.bincount(classes[labelled], minlength=n_classes), 1)
