"""Follow the people in a source, and keep what their motion was like for training and testing."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

import numpy as np

from motion.streams.flow_methods.base import Backend
from motion.timeline.features import N_FEATURES
from motion.timeline.person import PersonStep
from motion.timeline.segments import Box
from motion.timeline.settings import StepSettings
from motion.timeline.steps import measure_steps
from motion.timeline.tracking import Scene, Tracker
from motion.video.sources.base import FrameSource

_ROW = np.dtype(
    [
        ("step", np.int32),
        ("person", np.uint8),
        ("described", bool),
        ("area", float),
        ("hidden", bool),
        ("may_have_left", bool),
        ("box", np.float32, 4),
    ]
)


def follow_people(
    source: FrameSource, settings: StepSettings, backend: Backend = "numba"
) -> Iterator[Scene]:
    """Yield the scenes of a source as its frames come. People outlast a camera's hanging up.

    A source that fails ends there, and is left with its `error`.

    Raises:
        ClipError: The footage has too few frames a second.
    """
    tracker = Tracker(settings.size)
    for pictures in source.sessions(settings):
        for step in measure_steps(pictures, settings, backend):
            yield tracker.follow(step)


class RecordingMotion(NamedTuple):
    """All the scenes of a recording, as arrays. An hour of one person's motion takes 7 MB.

    Attributes:
        times: [steps, 2], each one's start and end.
        rows: One for each person in each step, in the order of time, with the fields of a
            `PersonStep`. `step` is its number, and `described` tells whether it has features.
        features: [described rows, N_FEATURES].
    """

    times: np.ndarray
    rows: np.ndarray
    features: np.ndarray

    @classmethod
    def measure(cls, source: FrameSource, settings: StepSettings) -> Self:
        """Read all of a source.

        Raises:
            ClipError: It cannot be read to its end.
        """
        motion = cls.from_scenes(follow_people(source, settings))
        if source.error:
            raise source.error
        return motion

    @classmethod
    def from_scenes(cls, scenes: Iterable[Scene]) -> Self:
        """Gather some scenes."""
        times: list[tuple[float, float]] = []
        rows = []
        features = []
        for scene in scenes:
            for seen in scene.people:
                described = seen.features is not None
                flags = (seen.hidden, seen.may_have_left)
                rows.append((len(times), seen.person, described, seen.area, *flags, seen.box))
                if described:
                    features.append(seen.features)
            times.append((scene.start, scene.end))
        return cls(
            times=np.array(times).reshape(-1, 2),
            rows=np.array(rows, _ROW),
            features=np.array(features, np.float32).reshape(-1, N_FEATURES),
        )

    @property
    def seconds(self) -> float:
        """The time at which its last step ends."""
        return float(self.times[-1, 1]) if len(self.times) else 0.0

    def scenes(self) -> Iterator[Scene]:
        """Yield the scenes again."""
        features = iter(self.features)
        bounds = np.searchsorted(self.rows["step"], np.arange(len(self.times) + 1))
        for number, (start, end) in enumerate(self.times.tolist()):
            people = []
            for row in self.rows[bounds[number] : bounds[number + 1]].tolist():
                _, person, described, area, hidden, may_have_left, corners = row
                own_features = next(features) if described else None
                box = Box(*corners.tolist())
                people.append(PersonStep(person, own_features, area, hidden, may_have_left, box))
            yield Scene(start, end, people)
