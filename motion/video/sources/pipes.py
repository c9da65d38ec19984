"""A video in a pipe, or in any open binary file."""

import io
import math
import os
import select
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from stat import S_ISFIFO
from typing import Any

import av
from av.video.stream import VideoStream

from motion.core.errors import ClipError
from motion.core.messages import log
from motion.video.ffmpeg.containers import check_not_cut_off
from motion.video.ffmpeg.joins import Part
from motion.video.ffmpeg.streams import choice_flaws, open_part
from motion.video.ffmpeg.timeline import decode_packets, read_packets
from motion.video.framing import Framing
from motion.video.picture import Picture, is_pause
from motion.video.sources.base import STALL_SECONDS, FrameSource, require_frames
from motion.video.sources.live_clock import LiveClock

POLL_SECONDS = 0.25
# A pipe is filmed as it comes if for so long its times have kept pace with ours, within this
# share, and it has kept us waiting for this share of the time.
PACE_SECONDS = 1.0
PACE_TOLERANCE = 0.25
MIN_WAITING_SHARE = 0.1


class PipeSource(FrameSource):
    """It is live unless it can be rewound.

    Args:
        file: An open binary file, or the path of a named pipe.
        name: What messages call it.
    """

    def __init__(self, file: Any, name: str) -> None:
        super().__init__(name)
        self._file = file
        self._was_read = False
        self.live = not (hasattr(file, "seekable") and file.seekable())
        self._offset = 0 if self.live else file.tell()

    def raw_pictures(self, framing: Framing, any_length: bool = True) -> Iterator[Picture]:
        require_frames(framing)
        if self._was_read and self.live:
            raise ClipError("it is too long to hold as one clip, and a pipe is read once")
        self._was_read = True
        restarts = deque[float]()  # the times at which new clocks begin
        with self._open() as file, ExitStack() as opened:
            try:
                stream = opened.enter_context(open_part(Part(file), framing, self.live))
                self.flaws |= choice_flaws(stream, framing)
                packets = read_packets(stream, restarts.append)
                pictures = decode_packets(stream, packets, framing.source_fps, self.live)
                first = next(pictures)
            except (av.FFmpegError, StopIteration):
                raise ClipError(
                    "no video arrived. Pipe MPEG-TS or Matroska: most MP4 files must be named, "
                    "as their index comes last"
                ) from None
            pictures = chain([first], pictures)
            if isinstance(file, _UnbufferedPipe) and first.duration:
                pictures = self._without_jumps(pictures, restarts, file)
            for picture in pictures:
                yield picture
            self._warn_if_cut_off(stream, last=picture)

    def _without_jumps(
        self, pictures: Iterator[Picture], restarts: deque[float], pipe: "_UnbufferedPipe"
    ) -> Iterator[Picture]:
        """Mend the times of a pipe that is filmed as it comes. A recording keeps its file's."""
        clock = LiveClock(self.name)
        pace = _Pace(pipe)
        for stamped in pictures:
            has_restarted = bool(restarts) and stamped.begun_by >= restarts[0]
            if has_restarted:
                restarts.popleft()
            if self.live and pace.is_real_time:
                picture = clock.mend(stamped, pipe.longest_wait, restarts=has_restarted)
                if is_pause(picture.time - self.clock, picture.duration):  # it is not ahead of us
                    self.began = min(self.began, time.monotonic() - picture.time)
            else:
                picture = clock.accept(stamped)
                pace.add(picture)
            pipe.longest_wait = 0.0
            yield picture

    @contextmanager
    def _open(self) -> Iterator[Any]:
        """Yield the file that FFmpeg is to read."""
        if isinstance(self._file, str):
            with open(self._file, "rb", buffering=0, opener=_open_without_waiting) as pipe:
                yield _UnbufferedPipe(pipe, self)
        elif self.live:
            yield _UnbufferedPipe(self._file, self)
        else:
            check_not_cut_off(self._file)
            self._file.seek(self._offset)
            yield self._file

    def _warn_if_cut_off(self, stream: VideoStream, last: Picture) -> None:
        stated = float((stream.duration or 0) * (stream.time_base or 0))
        if not stated:
            stated = (stream.container.duration or 0) / av.time_base  # type: ignore[attr-defined]
        length = last.time + last.duration
        if last.duration and length < stated - 1 and not self.stop.is_set():
            text = "%s ended after %.1f s, but its header gives %.1f. It may be cut off."
            log.warning(text, self.name, length, stated)


def _open_without_waiting(path: str, flags: int) -> int:
    """Open a named pipe that has no writer yet, so that the wait for one can be ended."""
    descriptor = os.open(path, flags | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    return descriptor


class _UnbufferedPipe:
    """Hands FFmpeg whatever has arrived. A buffered `read` would wait for 32 KB of it.

    Attributes:
        waited: The seconds that all reads so far have taken.
        longest_wait: The most that one has taken, since this was last set to 0.
    """

    def __init__(self, file: Any, source: FrameSource) -> None:
        self._file = file
        self._source = source
        self._is_first_read = True
        self.waited = 0.0
        self.longest_wait = 0.0
        try:
            # A socket under a protocol may be silent, with all of a reply read.
            self._is_pipe = isinstance(file, io.FileIO) or S_ISFIFO(os.fstat(file.fileno()).st_mode)
        except (AttributeError, OSError):
            self._is_pipe = False

    def read(self, size: int) -> bytes:
        source = self._source
        asked = time.monotonic()
        n_polls = 0
        while self._is_pipe and not select.select([self._file], [], [], POLL_SECONDS)[0]:
            if source.stop.is_set():
                return b""
            n_polls += 1
            if n_polls == round(STALL_SECONDS / POLL_SECONDS):
                text = "%s has sent nothing for %g s. Waiting for it."
                log.warning(text, source.name, STALL_SECONDS)
        read = getattr(self._file, "read1", self._file.read)
        data = read(size)
        wait = time.monotonic() - asked
        self.waited += wait
        self.longest_wait = max(self.longest_wait, wait)
        if self._is_first_read or n_polls * POLL_SECONDS >= STALL_SECONDS:
            source.began = time.monotonic() - source.clock  # a late recording is still a recording
            self._is_first_read = False
        return data


class _Pace:
    """Finds out whether a pipe's frames come as they are filmed.

    Attributes:
        is_real_time: Whether they have done so for a while.
    """

    def __init__(self, pipe: _UnbufferedPipe) -> None:
        self.is_real_time = False
        self._pipe = pipe
        self._marks = deque[tuple[float, float, float]]()  # our clock, its clock, and the waiting

    def add(self, picture: Picture) -> None:
        """Take a frame that has just arrived."""
        now = time.monotonic()
        self._marks.append((now, picture.time, self._pipe.waited))
        while now - self._marks[0][0] >= PACE_SECONDS:
            then, time_then, waited_then = self._marks.popleft()
            seconds = now - then
            keeps_pace = math.isclose(picture.time - time_then, seconds, rel_tol=PACE_TOLERANCE)
            keeps_us_waiting = self._pipe.waited - waited_then >= MIN_WAITING_SHARE * seconds
            self.is_real_time |= keeps_pace and keeps_us_waiting
