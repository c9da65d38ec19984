"""A video in a pipe, or in any open binary file."""

import io
import os
import select
import time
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
from motion.video.ffmpeg.streams import choice_flaws, choose_stream, open_container
from motion.video.ffmpeg.timeline import decode_packets, read_packets
from motion.video.framing import Framing
from motion.video.picture import Picture
from motion.video.sources.base import STALL_SECONDS, FrameSource, require_frames

POLL_SECONDS = 0.25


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
        with self._open() as file, ExitStack() as opened:
            try:
                container = opened.enter_context(open_container(file, self.live))
                stream = choose_stream(container, framing)
                self.flaws |= choice_flaws(stream, framing)
                packets = read_packets(stream)
                pictures = decode_packets(stream, packets, framing.source_fps, self.live)
                first = next(pictures)
            except (av.FFmpegError, StopIteration):
                raise ClipError(
                    "no video arrived. Pipe MPEG-TS or Matroska: most MP4 files must be named, "
                    "as their index comes last"
                ) from None
            for picture in chain([first], pictures):
                yield picture
            self._warn_if_cut_off(stream, last=picture)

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
    """Hands FFmpeg whatever has arrived. A buffered `read` would wait for 32 KB of it."""

    def __init__(self, file: Any, source: FrameSource) -> None:
        self._file = file
        self._source = source
        self._is_first_read = True
        try:
            # A socket under a protocol may be silent, with all of a reply read.
            self._is_pipe = isinstance(file, io.FileIO) or S_ISFIFO(os.fstat(file.fileno()).st_mode)
        except (AttributeError, OSError):
            self._is_pipe = False

    def read(self, size: int) -> bytes:
        source = self._source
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
        if self._is_first_read or n_polls * POLL_SECONDS >= STALL_SECONDS:
            source.began = time.monotonic() - source.clock  # a late recording is still a recording
            self._is_first_read = False
        return data
