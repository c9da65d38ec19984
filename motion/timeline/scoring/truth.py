"""Turn the intervals that were marked in a recording into its true timeline."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from motion.core.clips import Clip
from motion.timeline.segments import Segment

MAX_GAP_SECONDS = 0.002  # between neighbours. Times that were rounded to milliseconds leave one


def intervals_by_video(clips: Iterable[Clip]) -> dict[str, list[Segment]]:
    """Return the labelled intervals of each video. One that runs to the end ends at infinity."""
    intervals = defaultdict(list)
    for clip in clips:
        if clip.label:
            end = math.inf if clip.end is None else clip.end
            intervals[clip.video].append(Segment(clip.start or 0.0, end, clip.label))
    return dict(intervals)


def true_segments(
    intervals: Iterable[Segment], seconds: float, background: str | None = None
) -> list[Segment]:
    """Give each moment of a recording at most one label.

    Where intervals overlap, the shorter wins, so a fall that is marked within a long walk is a
    fall. Of two that are equally long, the later wins.

    Args:
        intervals: What was marked, in any order. What lies outside the recording is cut off.
        seconds: The recording's length.
        background: The class of all time that has no label. With None, such time has no segment.

    Returns:
        Segments in order, which never overlap. Neighbours of one label are one segment.
    """
    clipped = [Segment(max(start, 0), min(end, seconds), label) for start, end, label in intervals]
    within = [marked for marked in clipped if marked.seconds > 0]
    longest_first = sorted(within, key=lambda marked: (-round(marked.seconds, 6), marked))
    bounds = np.array([(marked.start, marked.end) for marked in longest_first]).reshape(-1, 2)
    edges = np.unique([0.0, seconds, *bounds.ravel()])

    labels = np.full(len(edges) - 1, None, dtype=object)
    for marked, (first, last) in zip(longest_first, np.searchsorted(edges, bounds), strict=True):
        labels[first:last] = marked.label

    pieces = []
    for start, end, label in zip(edges[:-1].tolist(), edges[1:].tolist(), labels, strict=True):
        if label is not None:
            pieces.append(Segment(start, end, label))
        elif background is not None and end - start > MAX_GAP_SECONDS:
            pieces.append(Segment(start, end, background))
    return merge_neighbours(pieces)


def merge_neighbours(segments: Iterable[Segment]) -> list[Segment]:
    """Join the segments of one label that touch. They must be in order, and not overlap."""
    merged: list[Segment] = []
    for segment in segments:
        touches = bool(merged) and segment.start - merged[-1].end <= MAX_GAP_SECONDS
        if touches and segment.label == merged[-1].label:
            merged[-1] = merged[-1]._replace(end=segment.end)
        else:
            merged.append(segment)
    return merged


def bounds_of(segments: Iterable[Segment], label: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the starts and the ends of the segments that have one label."""
    bounds = [(segment.start, segment.end) for segment in segments if segment.label == label]
    starts, ends = np.array(bounds, dtype=float).reshape(-1, 2).T
    return starts, ends
