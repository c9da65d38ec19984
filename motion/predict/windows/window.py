"""A window of footage, which a model scores as one clip. Times are in seconds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from motion.core.flaws import Flaw
from motion.predict.windows.activity import MotionDetector, is_still
from motion.streams.extractor import Extractor, StreamClip
from motion.video.framing import Framing
from motion.video.sources.base import FrameSource

NOTHING_MOVES = "nothing moves in %s, so its scores mean nothing."

# Gives each class's probability, for one clip's array of each stream as a store would hold it.
Scorer = Callable[[Sequence[np.ndarray]], np.ndarray]


@dataclass(frozen=True)
class Window:
    """A time of some footage that has at least two frames.

    Attributes:
        compute_streams: Returns its streams. The work waits for this call, so that a window that
            is dropped costs no flow.
        is_still: Whether nothing moves in it.
        is_whole: Whether it is all of its footage.
    """

    start: float
    end: float
    compute_streams: Callable[[], list[StreamClip]]
    is_still: bool
    is_whole: bool = False


@dataclass(frozen=True)
class Gap:
    """A time that has too few frames to be a window."""

    start: float
    end: float


class ScoredWindow(NamedTuple):
    """A window with each class's probability, and the flaws that were found on the way."""

    start: float
    end: float
    probabilities: np.ndarray
    is_still: bool
    is_whole: bool
    flaws: frozenset[Flaw] = frozenset()

    def ranked(self, classes: list[str]) -> list[tuple[str, float]]:
        """Return each label with its probability, the most probable first."""
        order = (-self.probabilities).argsort(kind="stable")
        return [(classes[number], float(self.probabilities[number])) for number in order]


def read_as_one_window(source: FrameSource, extractor: Extractor, framing: Framing) -> Window:
    """Decode a source as one clip, as extraction does. The window's `start` and `end` are 0.

    Raises:
        ClipError: It cannot be read.
    """
    samples = extractor.sample(source, framing)
    detector = MotionDetector()
    moves = [detector.moves(frame) for frame in samples[0].frames]

    def compute_streams() -> list[StreamClip]:
        return extractor.from_samples(extractor.streams, samples)

    return Window(0, 0, compute_streams, is_still(moves), is_whole=True)


def score_window(scorer: Scorer, window: Window) -> ScoredWindow:
    """Compute a window's streams, and have a model score them."""
    clips = window.compute_streams()
    flaws: frozenset[Flaw] = frozenset()
    for clip in clips:
        # Stillness has its own warning, so a still window's blank streams are no flaw.
        flaws |= clip.footage_flaws if window.is_still else clip.all_flaws()
    probabilities = scorer([clip.stored for clip in clips])
    return ScoredWindow(
        window.start, window.end, probabilities, window.is_still, window.is_whole, flaws
    )
