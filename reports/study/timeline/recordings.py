"""Draw the truth above the prediction for each held-out recording, and find the worst errors."""

import heapq
from typing import NamedTuple

from motion.timeline.drawing import draw_timeline
from motion.timeline.scoring.recordings import ScoredRecording
from motion.timeline.scoring.segmental import Comparison, compare, pool
from reports.core.timelines import TimelineEvaluation
from reports.study.exposure import Pseudonyms

PSEUDONYM_PREFIX = "R"
MAX_DRAWN_SEGMENTS = 60_000  # of all recordings. They make a page of about 8 MB
MAX_ERRORS = 10


class DrawnRecording(NamedTuple):
    """A recording's pseudonym, its frame accuracy in percent if it has labels, and an `<svg>`."""

    pseudonym: str
    accuracy: float | None
    svg: str


def name_recordings(evaluation: TimelineEvaluation, pseudonyms: Pseudonyms) -> dict[str, str]:
    """Give each video a pseudonym, the least accurate first. The order of names would tell."""
    return {
        recording.video: pseudonyms.assign(recording.video, PSEUDONYM_PREFIX)
        for recording, _ in _worst_first(evaluation)
    }


def draw_recordings(
    evaluation: TimelineEvaluation, names: dict[str, str], colours: dict[str, str]
) -> list[DrawnRecording]:
    """Draw the recordings, the least accurate first, until `MAX_DRAWN_SEGMENTS` are passed."""
    drawn = []
    n_segments = 0
    for recording, accuracy in _worst_first(evaluation):
        if n_segments > MAX_DRAWN_SEGMENTS:
            break
        n_segments += len(recording.truth) + len(recording.predicted)
        rows = [("Truth", recording.truth), ("Predicted", recording.predicted)]
        svg = draw_timeline(rows, recording.seconds, colours)
        drawn.append(DrawnRecording(names[recording.video], accuracy, svg))
    return drawn


def worst_errors(
    evaluation: TimelineEvaluation, names: dict[str, str]
) -> list[tuple[str, Comparison]]:
    """Return the longest stretches of one wrong label, each after its recording's pseudonym."""
    errors = []
    for recording in evaluation.recordings:
        for piece in compare(recording.truth, recording.predicted):
            if piece.guess != piece.truth:
                errors.append((names[recording.video], piece))
    return heapq.nlargest(MAX_ERRORS, errors, key=lambda error: error[1].seconds)


def _worst_first(evaluation: TimelineEvaluation) -> list[tuple[ScoredRecording, float | None]]:
    """Return each recording with its frame accuracy. Those that have no label come last."""
    rated = []
    for recording, measures in zip(evaluation.recordings, evaluation.measures, strict=True):
        accuracy = pool([measures["frame_accuracy"]])
        rated.append((recording, None if accuracy is None else 100 * accuracy))
    return sorted(rated, key=lambda pair: (pair[1] is None, pair[1], pair[0].seconds))
