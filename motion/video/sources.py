"""Where frames come from: a file, a pipe or memory. Cameras are in `cameras`."""

import io
import os
import select
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from stat import S_ISFIFO
from typing import Any

import av
import numpy as np

from motion.core.addresses import without_secrets
from motion.core.clips import Clip
from motion.core.errors import ClipError, InputError
from motion.core.flaws import Flaw
from motion.core.messages import log
from motion.video.containers import missing_bytes
from motion.video.decode import Check, decode, file_pictures, limited, prepared, unchecked
from motion.video.framing import Framing
from motion.video.picture import Picture, check_enough
from motion.video.stacks import as_frame, frame_size
from motion.video.timeline import packets, pictures
from motion.video.videos import open_container, video_stream

USUAL_FPS = 25.0
# Seconds.
STALL, POLL = 5.0, 0.25

Pictures = Iterator[Picture]


class Feed(ABC):
    """A source of frames. `live` ones do not wait for us. Setting `stop` ends it.

    Its frames pass through `check` as they are decoded.
    """

    live = False

    def __init__(self, name: str) -> None:
        self.name, self.flaws, self.stop = name, set[Flaw](), threading.Event()
        self.began = time.monotonic()
        self.clock = 0.0  # the time of its latest frame
        self.error: Exception | None = None
        self.check: Check = unchecked

    def whole(self, framing: Framing, flaws: set[Flaw]) -> Pictures:
        """Yield all frames, as one clip."""
        found = self.check(self._pictures(framing, flaws), framing)
        return limited(prepared(found, framing, flaws))

    def sessions(self, framing: Framing) -> Iterator[Pictures]:
        """Yield each unbroken run of frames. A failure ends the last one, and becomes `error`."""
        self.began = time.monotonic()
        yield self._timed(framing)

    @abstractmethod
    def _pictures(self, framing: Framing, flaws: set[Flaw]) -> Pictures: ...

    def _timed(self, framing: Framing) -> Pictures:
        checked = self.check(self._pictures(framing, self.flaws), framing)
        found, count = self._at_some_rate(checked, framing), 0
        try:
            for picture in prepared(found, framing, self.flaws):
                if self.stop.is_set():
                    return
                self.clock, count = picture.time, count + 1
                yield picture
            check_enough(count)
        except ClipError as error:
            self.error = None if self.stop.is_set() else error

    def _at_some_rate(self, found: Pictures, framing: Framing) -> Pictures:
        rate = (framing.footage and framing.rate) or USUAL_FPS
        for number, picture in enumerate(found):
            if not picture.duration:
                if not number:
                    text = "%s states no frame rate, so it is taken for %g. Give --rate, or `fps=`."
                    log.warning(text, self.name, rate)
                picture = picture._replace(time=number / rate, duration=1 / rate)
            yield picture


class FileFeed(Feed):
    """Anything that extraction reads."""

    def whole(self, framing: Framing, flaws: set[Flaw]) -> Pictures:
        return decode(Clip(self.name, path=self.name), framing, flaws, self.check)

    def _pictures(self, framing: Framing, flaws: set[Flaw]) -> Pictures:
        return file_pictures(self.name, framing, flaws)


class MemoryFeed(Feed):
    def __init__(self, frames: Iterable[Any]) -> None:
        super().__init__("frames")
        self._frames, self._used = frames, False

    def _pictures(self, framing: Framing, flaws: set[Flaw]) -> Pictures:
        if self._used and isinstance(self._frames, Iterator):
            raise ClipError("it is too long to hold as one clip, and an iterator is read once")
        self._used, step = True, 1 / framing.source_fps if framing.source_fps else 0.0
        unscaled = framing.framing()["scaling"] == "auto"
        try:
            for number, frame in enumerate(self._frames):
                yield Picture(_values_of(frame, number, unscaled), number * step, step)
        except ClipError:
            raise
        except Exception as error:  # the user's own, which ends this source alone
            raise ClipError(f"reading them raised {error!r}") from error


def _values_of(frame: Any, number: int, unscaled: bool) -> np.ndarray:
    """Return a copy, since a camera's loop may fill one array again."""
    if isinstance(frame, str | os.PathLike):
        raise ClipError("a list must hold frames. Give each path as an argument of its own")
    values = np.asarray(frame.convert("RGB") if getattr(frame, "palette", None) else frame)
    found = f"frame {number} is {values.dtype} {list(values.shape)}"
    if values.dtype.kind not in "biuf" or not frame_size(values.shape):
        raise ClipError(f"{found}, and no picture. Give [T, H, W] or [T, H, W, 3], or each in turn")
    if unscaled and values.dtype not in (np.uint8, np.uint16, bool):
        raise ClipError(f"{found}. A camera's must be uint8, from 0 to 255")
    return as_frame(values.copy())


class PipeFeed(Feed):
    """A video in an open binary file, or in a named pipe. It is live unless it can be rewound."""

    def __init__(self, file: Any, name: str) -> None:
        super().__init__(name)
        self._file, self._used = file, False
        self._start = file.tell() if hasattr(file, "seekable") and file.seekable() else None
        self.live = self._start is None

    def _pictures(self, framing: Framing, flaws: set[Flaw]) -> Pictures:
        if framing.sensor == "events":
            raise ClipError("an event camera's recording must be named as a file")
        if self._used and self._start is None:
            raise ClipError("it is too long to hold as one clip, and a pipe is read once")
        self._used, file = True, self._file
        with ExitStack() as opened:
            if isinstance(file, str):
                file = opened.enter_context(open(file, "rb", 0, opener=_without_waiting))
            if self._start is None:
                file = _Arrivals(file, self)
            else:
                file.seek(self._start)
                if lost := missing_bytes(file):
                    raise ClipError(f"the file is cut off: {lost:,} bytes are missing")
                file.seek(self._start)
            try:
                container = opened.enter_context(open_container(file))
                stream = video_stream(container, framing, flaws)
                found = pictures(stream, packets(stream), framing.source_fps, self._start is None)
                first = next(found)
            except (av.FFmpegError, StopIteration):
                raise ClipError(
                    "no video arrived. Pipe MPEG-TS or Matroska: most MP4 files must be named, "
                    "as their index comes last"
                ) from None
            for last in chain([first], found):
                yield last
            stated = float((stream.duration or 0) * (stream.time_base or 0))
            stated = stated or (container.duration or 0) / av.time_base
            if last.duration and last.time + last.duration < stated - 1 and not self.stop.is_set():
                text = "%s ended after %.1f s, but its header gives %.1f. It may be cut off."
                log.warning(text, self.name, last.time + last.duration, stated)


def _without_waiting(path: str, flags: int) -> int:
    """Open a named pipe that has no writer yet, so that the wait for one can be ended."""
    os.set_blocking(descriptor := os.open(path, flags | os.O_NONBLOCK), True)
    return descriptor


class _Arrivals:
    """Hands FFmpeg whatever has arrived. A buffered `read` would wait for 32 KB of it."""

    def __init__(self, file: Any, feed: Feed) -> None:
        self._file, self._feed, self._first = file, feed, True
        try:
            # A socket under a protocol may be silent, with all of a reply read.
            self._is_pipe = isinstance(file, io.FileIO) or S_ISFIFO(os.fstat(file.fileno()).st_mode)
        except (AttributeError, OSError):
            self._is_pipe = False

    def read(self, size: int) -> bytes:
        polls, name = 0, self._feed.name
        while self._is_pipe and not select.select([self._file], [], [], POLL)[0]:
            if self._feed.stop.is_set():
                return b""
            if (polls := polls + 1) == round(STALL / POLL):
                log.warning("%s has sent nothing for %g s. Waiting for it.", name, STALL)
        data = getattr(self._file, "read1", self._file.read)(size)
        if self._first or polls * POLL >= STALL:  # a recording that is late is still a recording
            self._first, self._feed.began = False, time.monotonic() - self._feed.clock
        return data


def feed_of(source: Any) -> Feed:
    """Return the feed of a path, an open binary file, or frames. None of those is a camera."""
    if isinstance(source, io.TextIOBase | bytes) or getattr(source, "closed", False):
        raise InputError("give a video as a path, or as a file that is open in binary mode")
    if hasattr(source, "readinto"):
        return PipeFeed(source, "pipe")
    if not isinstance(source, str | os.PathLike):
        if not isinstance(source, Iterable):
            raise InputError(f"{source!r} is no path, binary file or frames")
        return MemoryFeed(source)
    path = Path(name := os.fspath(source))
    if "://" in name or path.is_char_device():
        raise InputError(
            f"{without_secrets(name)} is no file. A camera is opened only if it is named with "
            "--camera, or `camera=`."
        )
    if not path.exists():
        raise InputError(f"{path} does not exist")
    return PipeFeed(name, name) if path.is_fifo() else FileFeed(name)
