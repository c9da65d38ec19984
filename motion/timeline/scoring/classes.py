"""Count the segments of one class that were found, and those that were predicted falsely."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motion.timeline.scoring.truth import bounds_of
from motion.timeline.segments import Segment


class ClassMatches(NamedTuple):
    """What became of one class in one recording.

    Attributes:
        n_true: Its true segments.
        n_predicted: Its predicted segments.
        missed: The true ones that no predicted one overlaps.
        false: The predicted ones that overlap no true one, also in time that has no label.
    """

    n_true: int
    n_predicted: int
    missed: list[Segment]
    false: list[Segment]

    @property
    def n_found(self) -> int:
        """The true segments that a predicted one overlaps."""
        return self.n_true - len(self.missed)


def match_class(truth: Sequence[Segment], predicted: Sequence[Segment], label: str) -> ClassMatches:
    """Match one class's segments in two timelines, which are as in `ScoredRecording`."""
    return ClassMatches(
        n_true=sum(segment.label == label for segment in truth),
        n_predicted=sum(segment.label == label for segment in predicted),
        missed=_overlapping_none(truth, predicted, label),
        false=_overlapping_none(predicted, truth, label),
    )


def _overlapping_none(
    segments: Sequence[Segment], others: Sequence[Segment], label: str
) -> list[Segment]:
    starts, ends = bounds_of(segments, label)
    other_starts, other_ends = bounds_of(others, label)
    n_begun = np.searchsorted(other_starts, ends, side="left")
    n_over = np.searchsorted(other_ends, starts, side="right")
    alone = n_begun == n_over
    bounds = zip(starts[alone].tolist(), ends[alone].tolist(), strict=True)
    return [Segment(start, end, label) for start, end in bounds]
