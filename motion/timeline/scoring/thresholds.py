"""Choose the threshold of each class's alert, on recordings that the model did not train on.

A threshold is rated by the F1 of its alerts, in which a late alert counts for less: one that comes
twice as late as `PROMPT_SECONDS` counts half. The ratings of neighbouring thresholds are averaged,
so that the luck of a few events does not decide, and the best is chosen.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from motion.timeline.held_out import TimelineScores
from motion.timeline.scoring.alert_curves import THRESHOLDS, AlertCurve, AlertPoint, alert_curve
from motion.timeline.scoring.recordings import ScoredRecording, join_truth
from motion.timeline.segments import Segment

PROMPT_SECONDS = 3.0  # after a true start, within which an alert counts in full
NEIGHBOURHOOD = 0.1  # the distance at which another threshold's rating no longer counts
DEFAULT_THRESHOLD = 0.5  # of a class that no threshold finds


def choose_alert_thresholds(
    folds: Sequence[TimelineScores],
    intervals: Mapping[str, Sequence[Segment]],
    background: str | None = None,
) -> dict[str, float]:
    """Return a threshold for each class that any fold knows. The arguments are `join_truth`'s."""
    recordings = join_truth(folds, intervals, background)
    thresholds = {}
    for label in sorted({label for scores in folds for label in scores.classes}):
        curves = [alert_curve(recording, label) for recording in recordings]
        thresholds[label] = choose_threshold(curves)
    return thresholds


def choose_threshold(curves: Sequence[AlertCurve]) -> float:
    """Return the best threshold for one class, from its curve in each of some recordings."""
    return _best_threshold(_f1_terms(curves))


def held_out_alerts(
    recordings: Sequence[ScoredRecording], curves: Sequence[AlertCurve]
) -> list[AlertPoint]:
    """Score each recording's alerts at a threshold that was chosen without it.

    That is the threshold of the other folds, or of the other recordings if there is only one fold.

    Args:
        recordings: Those of all folds.
        curves: One class's curve in each of them.
    """
    folds = [recording.fold for recording in recordings]
    if len(set(folds)) == 1:
        folds = list(range(len(recordings)))
    curves_by_fold = defaultdict(list)
    for fold, curve in zip(folds, curves, strict=True):
        curves_by_fold[fold].append(curve)

    all_terms = _f1_terms(curves)
    thresholds = {
        fold: _best_threshold(all_terms - _f1_terms(own_curves))
        for fold, own_curves in curves_by_fold.items()
    }
    return [curve.at(thresholds[fold]) for fold, curve in zip(folds, curves, strict=True)]


def _f1_terms(curves: Sequence[AlertCurve]) -> np.ndarray:
    """Return [2, thresholds]: the numerator and the denominator of each threshold's F1."""
    terms = np.zeros((2, len(THRESHOLDS)))
    for curve in curves:
        credits = PROMPT_SECONDS / np.maximum(curve.delays, PROMPT_SECONDS)
        n_true = curve.delays.shape[1]
        n_found = np.isfinite(curve.delays).sum(axis=1)
        terms += [2 * credits.sum(axis=1), n_true + n_found + curve.n_false]
    return terms


def _best_threshold(terms: np.ndarray) -> float:
    numerators, denominators = terms
    distances = np.abs(THRESHOLDS[:, None] - THRESHOLDS)
    weights = np.maximum(NEIGHBOURHOOD - distances, 0)
    ratings = weights @ (numerators / np.maximum(denominators, 1)) / weights.sum(axis=1)
    if np.allclose(ratings, 0):
        return DEFAULT_THRESHOLD
    # Of several that are equally good, the middle one leaves most room on both sides.
    best = THRESHOLDS[np.isclose(ratings, ratings.max())]
    return float(best[len(best) // 2])
