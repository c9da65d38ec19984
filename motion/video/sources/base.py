"""The interface of a source of frames, and the steps that the frames of every source go through."""

import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain

import av

from motion.core.errors import ClipError, NoFramesError
from motion.core.flaws import Flaw
from motion.core.messages import log
from motion.video.framing import Framing
from motion.video.picture import (
    Picture,
    Steps,
    check_enough_frames,
    check_frame_limit,
    check_pixel_limit,
)
from motion.video.retiming import drop_or_repeat, interpolate
from motion.video.sources.eight_bits import to_eight_bits

DEFAULT_FPS = 25.0  # of endless footage that states no rate, where nothing else gives one
STALL_SECONDS = 5.0  # for which a live source may send nothing
END_TOLERANCE = 0.1  # seconds. An end that is rounded up by this, or by a frame, is no flaw
NO_RATE = "it states no frame rate, so seconds cannot be placed; give the recipe's `source_fps`"

# Passes frames on as they are decoded, or raises `ClipError` to refuse them.
Check = Callable[[Iterator[Picture], Framing], Iterator[Picture]]


def accept_all(pictures: Iterator[Picture], framing: Framing) -> Iterator[Picture]:
    """The `Check` that refuses nothing."""
    return pictures


class FrameSource(ABC):
    """Footage that can be read as one clip, by `decode`, or followed as it goes, by `sessions`.

    Attributes:
        name: What messages call it.
        live: Whether it goes on without waiting for its reader.
        start: The second at which the wanted frames begin, if they are a segment.
        end: The second at which they end.
        steps: What is known of the steps between its frames, once the first has been read.
        flaws: What has been found wrong with it so far.
        check: Its frames pass through this as they are decoded.
        stop: Setting this ends its sessions.
        began: When its times count from, by `time.monotonic`.
        clock: The time of the latest frame of its sessions.
        error: What ended its last session, if that failed.
    """

    live = False
    start: float | None = None
    end: float | None = None
    steps = Steps.STATED

    def __init__(self, name: str) -> None:
        self.name = name
        self.flaws: set[Flaw] = set()
        self.check: Check = accept_all
        self.stop = threading.Event()
        self.began = time.monotonic()
        self.clock = 0.0
        self.error: Exception | None = None

    @abstractmethod
    def raw_pictures(self, framing: Framing, any_length: bool = True) -> Iterator[Picture]:
        """Yield frames as they are decoded, from some point that is not after `start`.

        Args:
            framing: How to read the footage.
            any_length: If not, footage that says it is too long for a clip may be refused at once.
        """

    def decode(self, framing: Framing) -> Iterator[Picture]:
        """Yield all frames as one clip, in 8 bits and at the recipe's rate, from the first again.

        Raises:
            ClipError: A frame cannot be read, or the clip is past a limit.
        """
        pictures = self.check(self.raw_pictures(framing, any_length=False), framing)
        for n_frames, picture in enumerate(self._prepare(pictures, framing), 1):
            check_frame_limit(n_frames)
            yield picture

    def sessions(self, framing: Framing) -> Iterator[Iterator[Picture]]:
        """Yield each unbroken run of frames. A failure ends the last one, and becomes `error`."""
        self.began = time.monotonic()
        yield self._session(framing)

    def _session(self, framing: Framing) -> Iterator[Picture]:
        pictures = self.check(self.raw_pictures(framing), framing)
        pictures = self._assume_a_rate(pictures, framing)
        n_frames = 0
        try:
            for picture in self._prepare(pictures, framing):
                if self.stop.is_set():
                    return
                self.clock = picture.time
                n_frames += 1
                yield picture
            check_enough_frames(n_frames)
        except ClipError as error:
            self.error = None if self.stop.is_set() else error

    def _assume_a_rate(self, pictures: Iterator[Picture], framing: Framing) -> Iterator[Picture]:
        """Give times to frames that have none, since windows and events are told in seconds."""
        usual_rate = (framing.fps or framing.footage.fps) if framing.footage else None
        rate = usual_rate or DEFAULT_FPS
        for number, picture in enumerate(pictures):
            if not picture.duration:
                if number == 0:
                    text = "%s states no frame rate, so it is taken for %g. Give --rate, or `fps=`."
                    log.warning(text, self.name, rate)
                picture = picture._replace(time=number / rate, duration=1 / rate)
            yield picture

    def _prepare(self, pictures: Iterator[Picture], framing: Framing) -> Iterator[Picture]:
        with read_errors_as_clip_errors():
            pictures = self._cut_segment(pictures)
            pictures = to_eight_bits(pictures, framing)
            yield from self._retime(pictures, framing)

    def _cut_segment(self, pictures: Iterator[Picture]) -> Iterator[Picture]:
        """Yield the frames from `start` to `end`."""
        start = self.start or 0
        end = self.end or math.inf
        picture = None
        for number, picture in enumerate(pictures):
            if not picture.duration and (start or self.end is not None):
                raise ClipError(NO_RATE)
            begun_by = picture.begun_by
            if begun_by >= end and number == 0:
                raise NoFramesError(f"it ends before the picture begins, at {picture.time:.1f} s")
            if begun_by >= end:
                return
            if begun_by >= start or not start:
                check_pixel_limit(math.prod(picture.shape))
                if picture.concealed:
                    self.flaws.add(Flaw.CONCEALED)
                yield picture
        if picture is None:
            return

        length = picture.time + picture.duration
        if start and picture.begun_by < start:
            raise ClipError(
                f"it starts past the end of its video, which lasts {length:.1f} s. Times are "
                "seconds, unless the heading names a unit, as `start_ms` and `start_frame` do"
            )
        if length + max(picture.duration, END_TOLERANCE) < end < math.inf:
            self.flaws.add(Flaw.PAST_END)

    def _retime(self, pictures: Iterator[Picture], framing: Framing) -> Iterator[Picture]:
        """Bring frames to the recipe's rate. Those that state none are taken to be at it."""
        first = next(pictures, None)
        if first is None:
            return
        rate = framing.rate
        if rate and first.duration:
            retime = interpolate if framing.footage else drop_or_repeat
            yield from retime(first, pictures, rate, self.steps)
            return
        if rate:
            self.flaws.add(Flaw.NO_RATE)
        yield from chain([first], pictures)


def require_frames(framing: Framing) -> None:
    """Raise `ClipError` for a sensor whose output no pipe or camera can carry."""
    if not framing.resolved_sensor.records_frames:
        raise ClipError(f"{framing.resolved_sensor.title}'s recording must be named as a file")


@contextmanager
def read_errors_as_clip_errors() -> Iterator[None]:
    """Turn what FFmpeg or the system raises in this block into a `ClipError`."""
    try:
        yield
    except (av.FFmpegError, OSError) as error:
        raise ClipError(f"cannot be read: {error.strerror or error}") from None
