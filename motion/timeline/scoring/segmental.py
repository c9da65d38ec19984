"""The measures of Lea et al. 2017 for action segmentation, as MS-TCN's evaluation has them.

That evaluation counts frames. These count seconds, which is the same at any frame rate. Time with
no true label is cut out of both timelines first, and what then touches and has one label is joined.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from motion.timeline.scoring.truth import bounds_of, merge_neighbours
from motion.timeline.segments import Segment

F1_OVERLAPS = {"f1_10": 0.1, "f1_25": 0.25, "f1_50": 0.5}
_ROUNDING_ERROR = 1e-9  # of a time, or of an overlap that is exactly a half


class Ratio(NamedTuple):
    """A measure of one recording. That of several is all their parts over all their wholes."""

    part: float
    whole: float


class Comparison(NamedTuple):
    """A stretch of labelled time in which neither the truth nor the prediction changes."""

    start: float
    end: float
    truth: str
    guess: str

    @property
    def seconds(self) -> float:
        """Its length."""
        return self.end - self.start


def pool(ratios: Iterable[Ratio]) -> float | None:
    """Return the measure of several recordings, or None if they give nothing to measure."""
    part, whole = np.array(list(ratios), dtype=float).reshape(-1, 2).sum(axis=0)
    return float(part / whole) if whole > 0 else None


def segmental_measures(
    truth: Sequence[Segment], predicted: Sequence[Segment], background: str | None = None
) -> dict[str, Ratio]:
    """Score one recording.

    Args:
        truth: As in `ScoredRecording`.
        predicted: As in `ScoredRecording`.
        background: A class that counts in the frame accuracy, and is no segment for the others.

    Returns:
        `frame_accuracy`, `edit`, and each of `F1_OVERLAPS`. `pool` gives them from 0 to 1.
    """
    comparisons = list(compare(truth, predicted))
    scored_seconds = sum(piece.seconds for piece in comparisons)
    right_seconds = sum(piece.seconds for piece in comparisons if piece.truth == piece.guess)
    measures = {"frame_accuracy": Ratio(right_seconds, scored_seconds)}

    true_runs, predicted_runs = _without_masked_time(comparisons)
    true_runs = [run for run in true_runs if run.label != background]
    predicted_runs = [run for run in predicted_runs if run.label != background]
    # Each recording counts alike in the edit score, unless it has no labelled time.
    measures["edit"] = Ratio(edit_score(true_runs, predicted_runs), 1) if truth else Ratio(0, 0)

    best_overlaps = _best_overlaps(true_runs, predicted_runs)
    for name, overlap in F1_OVERLAPS.items():
        n_right = int(np.sum(best_overlaps >= overlap - _ROUNDING_ERROR))
        measures[name] = Ratio(2 * n_right, len(true_runs) + len(predicted_runs))
    return measures


def compare(truth: Sequence[Segment], predicted: Sequence[Segment]) -> Iterator[Comparison]:
    """Cut the labelled time wherever either timeline changes, and yield the pieces in order."""
    starts = np.array([segment.start for segment in predicted])
    ends = np.array([segment.end for segment in predicted])
    for true in truth:
        first = int(np.searchsorted(ends, true.start + _ROUNDING_ERROR))
        last = int(np.searchsorted(starts, true.end - _ROUNDING_ERROR))
        for guess in predicted[first:last]:
            start = max(true.start, guess.start)
            end = min(true.end, guess.end)
            yield Comparison(start, end, true.label, guess.label)


def edit_score(truth: Sequence[Segment], predicted: Sequence[Segment]) -> float:
    """Return 1 less the Levenshtein distance of two orders of labels, over the longer's length."""
    guesses = np.array([segment.label for segment in predicted], dtype=str)
    steps = np.arange(len(guesses) + 1)
    distances = steps  # from the truth so far, to each beginning of the guesses
    for segment in truth:
        replaced = distances[:-1] + (guesses != segment.label)
        distances = distances + 1
        distances[1:] = np.minimum(distances[1:], replaced)
        distances = np.minimum.accumulate(distances - steps) + steps  # allows for insertions
    return 1 - int(distances[-1]) / max(len(truth), len(predicted), 1)


def _without_masked_time(comparisons: list[Comparison]) -> tuple[list[Segment], list[Segment]]:
    """Lay the labelled time end to end, and return its true and its predicted segments."""
    truth = []
    predicted = []
    start = 0.0
    for piece in comparisons:
        end = start + piece.seconds
        truth.append(Segment(start, end, piece.truth))
        predicted.append(Segment(start, end, piece.guess))
        start = end
    return merge_neighbours(truth), merge_neighbours(predicted)


def _best_overlaps(truth: list[Segment], predicted: list[Segment]) -> np.ndarray:
    """Return each true segment's greatest intersection over union with a prediction.

    A prediction counts only for the true segment of its class that it overlaps most.
    """
    best_overlaps: list[float] = []
    for label in {segment.label for segment in truth}:
        starts, ends = bounds_of(truth, label)
        best = np.zeros(len(starts))
        for start, end in zip(*bounds_of(predicted, label), strict=True):
            intersections = np.minimum(ends, end) - np.maximum(starts, start)
            unions = np.maximum(ends, end) - np.minimum(starts, start)
            overlaps = intersections / unions
            match = np.argmax(overlaps >= overlaps.max() - _ROUNDING_ERROR)
            best[match] = max(best[match], overlaps[match])
        best_overlaps += best.tolist()
    return np.array(best_overlaps)
