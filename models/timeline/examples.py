"""Give the steps of labelled recordings their classes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motion.timeline.recording import RecordingMotion
from motion.timeline.regions import MIN_AREA
from motion.timeline.segments import Segment

UNLABELLED = -1


class LabelledRecording(NamedTuple):
    """A recording's motion, and what `true_segments` makes of its intervals."""

    motion: RecordingMotion
    truth: list[Segment]


class Track(NamedTuple):
    """One person's steps in one recording.

    Attributes:
        classes: [steps]. Each one's class number, or `UNLABELLED`.
        areas: [steps]. How much they change in each.
        described: [steps], bool. The others are a pause, which the network does not see.
        may_have_left: [steps], bool. Whether their motion has ended at the picture's edge.
        features: [described steps, features].
    """

    classes: np.ndarray
    areas: np.ndarray
    described: np.ndarray
    may_have_left: np.ndarray
    features: np.ndarray


def label_tracks(recording: LabelledRecording, classes: Sequence[str]) -> list[Track]:
    """Return everyone's steps. A segment labels one person, and the others then have no label."""
    rows = recording.motion.rows
    middles = recording.motion.times.mean(axis=1)[rows["step"]]
    numbers = np.full(len(rows), UNLABELLED)
    actor = None
    for segment in recording.truth:
        first, stop = np.searchsorted(middles, [segment.start, segment.end])
        within = rows[first:stop]
        if len(within):
            actor = _choose_actor(within, actor)
            numbers[first:stop][within["person"] == actor] = classes.index(segment.label)

    tracks = []
    for person in np.unique(rows["person"]):
        own = rows["person"] == person
        features = recording.motion.features[own[rows["described"]]]
        steps = rows[own]
        tracks.append(
            Track(numbers[own], steps["area"], steps["described"], steps["may_have_left"], features)
        )
    return tracks


def _choose_actor(rows: np.ndarray, previous: int | None) -> int:
    """Return whom a segment is about: who moves most in it, or else who acted before."""
    moving = rows[(rows["area"] >= MIN_AREA) & rows["described"]]
    if len(moving):
        return int(np.bincount(moving["person"], moving["area"]).argmax())
    if previous is not None and previous in rows["person"]:
        return previous
    return int(rows["person"][0])
