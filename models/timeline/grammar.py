"""Count how long each class lasts, what follows it, and whether it outlasts motion."""

from collections.abc import Sequence

import numpy as np

from models.timeline.examples import UNLABELLED, Track
from motion.timeline.decoding import Grammar
from motion.timeline.regions import MIN_AREA

UNSEEN_SUCCESSOR = 0.1  # the count of an order of classes that training does not have

# A step is quiet if it has less than a share of the area of lively motion. A class that is quiet
# for half of its time is a state, which lasts through stillness.
QUIET_SHARE = 0.1
LIVELY_PERCENTILE = 75
MIN_QUIET_TIME = 0.5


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
    lasting = _quiet_shares(tracks, n_classes) >= MIN_QUIET_TIME
    return Grammar(
        shares=n_steps / n_steps.sum(),
        mean_steps=n_steps / np.maximum(n_bouts, 1),
        successors=successors / successors.sum(axis=1, keepdims=True),
        lasting=lasting,
        leaving=_find_exits(tracks, n_classes) & ~lasting,
    )


def _find_exits(tracks: Sequence[Track], n_classes: int) -> np.ndarray:
    """Tell of each class whether it was ever the last before an unlabelled pause at the edge."""
    is_exit = np.zeros(n_classes, bool)
    for track in tracks:
        labelled = np.flatnonzero(track.classes != UNLABELLED)
        away = np.flatnonzero(
            track.may_have_left & ~track.described & (track.classes == UNLABELLED)
        )
        n_before = np.searchsorted(labelled, away)
        is_exit[track.classes[labelled[n_before[n_before > 0] - 1]]] = True
    return is_exit


def _quiet_shares(tracks: Sequence[Track], n_classes: int) -> np.ndarray:
    """Return the share of each class's steps that have hardly any motion."""
    classes = np.concatenate([track.classes for track in tracks])
    areas = np.concatenate([track.areas for track in tracks])
    is_quiet = areas < QUIET_SHARE * np.percentile(areas[areas >= MIN_AREA], LIVELY_PERCENTILE)
    labelled = classes != UNLABELLED
    n_quiet = np.bincount(classes[labelled], is_quiet[labelled], n_classes)
    return n_quiet / np.maximum(np.bincount(classes[labelled], minlength=n_classes), 1)
