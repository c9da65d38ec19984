"""Choose the threshold of each class's alert, on recordings that the model did not train on.

A threshold is rated by the F1 of its alerts, in which a late alert counts for less: one that comes
twice as late as `PROMPT_SECONDS` counts half. The ratings of neighbouring thresholds are averaged,
so that the luck of a few events does not decide, and the best is chosen. If most alerts come late
at that one, it is lowered until they do not, for as long as it rates nearly as well.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from motion.timeline.held_out import TimelineScores
from motion.timeline.scoring.alert_curves import THRESHOLDS, AlertCurve, AlertPoint, alert_curve
from motion.timeline.scoring.recordings import ScoredRecording, join_truth
from motion.timeline.segments import Segment

# After a true start, within which an alert counts in full. With a pipe's delay it makes under 3 s.
PROMPT_SECONDS = 2.75
MIN_RATING_SHARE = 0.75  # of the best rating, which a lowered threshold keeps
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
    return _best_threshold(_rating_terms(curves))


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

    all_terms = _rating_terms(curves)
    thresholds = {
        fold: _best_threshold(all_terms - _rating_terms(own_curves))
        for fold, own_curves in curves_by_fold.items()
    }
    return [curve.at(thresholds[fold]) for fold, curve in zip(folds, curves, strict=True)]


def _rating_terms(curves: Sequence[AlertCurve]) -> np.ndarray:
    """Return [3, thresholds], which add up over recordings.

    They are the numerator and the denominator of F1, and the prompt alerts less the late ones.
    """
    terms = np.zeros((3, len(THRESHOLDS)))
    for curve in curves:
        credits = PROMPT_SECONDS / np.maximum(curve.delays, PROMPT_SECONDS)
        n_true = curve.delays.shape[1]
        n_found = np.isfinite(curve.delays).sum(axis=1)
        n_prompt = np.sum(curve.delays <= PROMPT_SECONDS, axis=1)
        terms += [2 * credits.sum(axis=1), n_true + n_found + curve.n_false, 2 * n_prompt - n_found]
    return terms


def _best_threshold(terms: np.ndarray) -> float:
    numerators, denominators, prompt_margins = terms
    distances = np.abs(THRESHOLDS[:, None] - THRESHOLDS)
    weights = np.maximum(NEIGHBOURHOOD - distances, 0)
    ratings = weights @ (numerators / np.maximum(denominators, 1)) / weights.sum(axis=1)
    if np.allclose(ratings, 0):
        return DEFAULT_THRESHOLD
    # Of several that are equally good, the middle one leaves most room on both sides.
    best = np.flatnonzero(np.isclose(ratings, ratings.max()))
    chosen = best[len(best) // 2]
    is_near_best = ratings >= MIN_RATING_SHARE * ratings.max()
    is_mostly_late = weights @ prompt_margins < 0
    while is_mostly_late[chosen] and chosen > 0 and is_near_best[chosen - 1]:
        chosen -= 1
    return float(THRESHOLDS[chosen])
