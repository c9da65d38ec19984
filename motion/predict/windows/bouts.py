"""Find the bouts of motion in a source, and cut each into windows as if it were a video."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from motion.predict.windows.activity import MIN_MOVING_FRAMES
from motion.predict.windows.cutter import WindowCutter
from motion.predict.windows.frames import ReducedFrame, reduce_frames
from motion.predict.windows.spacing import WindowSpacing
from motion.predict.windows.window import Gap, Window
from motion.streams.extractor import Extractor
from motion.video.framing import Framing
from motion.video.picture import is_pause
from motion.video.sources.base import FrameSource

MIN_MOTION_SECONDS = 0.25  # that motion must last before it counts
MAX_BREAK_SECONDS = 0.2  # between two of its moving frames, in that time
PAUSE_SECONDS = 0.8  # of stillness, which ends a bout


@dataclass(frozen=True)
class Stillness:
    """A time between bouts, in seconds."""

    start: float
    end: float


class BoutEnd:
    """Follows a bout's last window."""


BoutPiece = Window | Gap | Stillness | BoutEnd


def cut_into_bouts(
    source: FrameSource, extractor: Extractor, framing: Framing, spacing: WindowSpacing
) -> Iterator[BoutPiece]:
    """Yield the windows of each bout of motion in a source, and the stillness between bouts."""
    for pictures in source.sessions(framing):
        finder = BoutFinder(extractor, spacing)
        for frame in reduce_frames(pictures, extractor.streams):
            yield from finder.add(frame)
        yield from finder.close()


@dataclass
class _Burst:
    """Moving frames with hardly a break between them, from the time `first` to `latest`."""

    n_frames: int = 0
    first: float = -math.inf
    latest: float = -math.inf

    @property
    def has_lasted(self) -> bool:
        return self.n_frames >= MIN_MOVING_FRAMES and self.latest - self.first >= MIN_MOTION_SECONDS


class BoutFinder:
    """Splits frames into bouts and stillness as they arrive.

    Frames are held from the first that moves, but a bout begins only once a burst of motion has
    lasted. It leaves out its first and its last change, either of which may be a cut.
    """

    def __init__(self, extractor: Extractor, spacing: WindowSpacing) -> None:
        self._extractor = extractor
        self._spacing = spacing
        self._cutter: WindowCutter | None = None  # of the bout, or of motion that may become one
        self._burst = _Burst()
        self._moved_until: float | None = None  # None outside a bout
        self._still_since: float | None = None  # None before the first frame, and after `close`
        self._seen_until = 0.0
        self._had_a_bout = False

    def add(self, frame: ReducedFrame) -> Iterator[BoutPiece]:
        """Take the next frame, and yield the pieces that it completes."""
        now = frame.time
        if self._follows_a_gap(frame):
            yield from self.close()
            yield Gap(self._seen_until, now)
        if self._still_since is None:
            self._still_since = now
        self._seen_until = now + frame.duration

        if now - self._burst.latest > max(MAX_BREAK_SECONDS, 1.5 * frame.duration):
            self._burst = _Burst(first=now)
            if self._moved_until is None or now - self._moved_until > PAUSE_SECONDS:
                yield from self._end_bout()
        if frame.moves:
            self._burst.n_frames += 1
            self._burst.latest = now
            if self._cutter is None:
                self._cutter = WindowCutter(self._extractor, self._spacing, start=now)
        if self._cutter is None:
            return

        self._cutter.add(frame)
        if frame.moves and self._burst.has_lasted:
            if self._moved_until is None:  # the bout begins
                yield from self._end_stillness(self._cutter.start, min_seconds=PAUSE_SECONDS)
            self._moved_until = now
            self._had_a_bout = True
            yield from self._cutter.cut_until(now)

    def close(self) -> Iterator[BoutPiece]:
        """Yield what is still open, since no frame follows."""
        yield from self._end_bout()
        min_seconds = PAUSE_SECONDS if self._had_a_bout else 0
        yield from self._end_stillness(self._seen_until, min_seconds)
        self._still_since = None
        self._burst = _Burst()

    def _follows_a_gap(self, frame: ReducedFrame) -> bool:
        if self._still_since is None:
            return False
        return is_pause(frame.time - self._seen_until, frame.duration)

    def _end_bout(self) -> Iterator[BoutPiece]:
        """Yield the rest of the bout, or forget motion that never became one."""
        if self._cutter is not None and self._moved_until is not None:
            yield from self._cutter.finish(self._moved_until)
            yield BoutEnd()
            self._still_since = self._moved_until
        self._cutter = None
        self._moved_until = None

    def _end_stillness(self, end: float, min_seconds: float) -> Iterator[Stillness]:
        if self._still_since is not None and end - self._still_since > min_seconds:
            yield Stillness(self._still_since, end)
