"""Walk all of a source in sliding windows, whether anything moves in them or not."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from motion.core.errors import NoFramesError
from motion.core.flaws import Flaw
from motion.predict.windows.cutter import WindowCutter
from motion.predict.windows.frames import reduce_frames
from motion.predict.windows.spacing import WindowSpacing
from motion.predict.windows.window import Gap, Window, read_as_one_window
from motion.streams.extractor import Extractor
from motion.streams.sample import MEMORY_BYTES
from motion.video.framing import Framing
from motion.video.picture import Picture
from motion.video.sources.base import FrameSource
from motion.video.sources.cameras import CameraSource
from motion.video.sources.files import FileSource, clip_duration, picture_start
from motion.video.sources.pipes import PipeSource

MAX_HELD_SECONDS = 30.0  # of a pipe, until it is known to be longer than one clip
MAX_ASSUMED_FPS = 120  # that a file's windows leave room for, where the model has no rate


def one_pass_spacing(source: FrameSource, spacing: WindowSpacing) -> WindowSpacing:
    """Return the spacing for a source that is cut as its frames come, before its end is known."""
    max_uncut = spacing.window
    if isinstance(source, PipeSource):  # it may hold one clip, and then gets its file's answer
        max_uncut = max(min(spacing.max_uncut, MAX_HELD_SECONDS), max_uncut)
    return spacing._replace(max_uncut=max_uncut)


@dataclass(frozen=True)
class SlidingWindows:
    """Cuts sources into the windows of one model.

    Attributes:
        framing: How a source is read.
        must_cut: Whether the user asked for windows. A file that has no rate to cut by is then
            flawed, where otherwise it is just one clip.
    """

    extractor: Extractor
    framing: Framing
    spacing: WindowSpacing
    must_cut: bool

    def cut(self, source: FrameSource) -> Iterator[Window | Gap]:
        """Yield a source's windows in order, each as soon as its frames have been read."""
        if isinstance(source, FileSource):
            return self._cut_file(source)
        return self._cut_in_one_pass(source, length=None)

    def _cut_file(self, source: FileSource) -> Iterator[Window | Gap]:
        length = clip_duration(source.clip, self.framing)
        if length is None and self.must_cut:
            source.flaws.add(Flaw.NO_RATE)
        if length is None or length <= self.spacing.max_uncut:
            yield read_as_one_window(source, self.extractor, self.framing)
        elif self._suits_one_pass():
            yield from self._cut_in_one_pass(source, length)
        else:
            yield from self._cut_as_segments(source, length)

    def _suits_one_pass(self) -> bool:
        """Tell whether a file's windows can share one decoding, and leave none of it unused."""
        streams = self.extractor.streams
        bytes_per_frame = sum(stream.planes * math.prod(stream.source.size) for stream in streams)
        frames_per_window = self.spacing.window * (self.framing.rate or MAX_ASSUMED_FPS)
        if frames_per_window * bytes_per_frame > MEMORY_BYTES:
            return False
        # Where frames are dropped to make a rate, each window has a clock of its own.
        if self.framing.fps and not self.framing.footage:
            return False
        return self.spacing.stride <= self.spacing.window

    def _cut_as_segments(self, source: FileSource, length: float) -> Iterator[Window | Gap]:
        """Decode each window on its own, as extraction does a segment."""
        first = picture_start(source.clip.path, self.framing)
        for offset in self.spacing.starts(length):
            start = first + offset
            end = start + self.spacing.window
            segment = FileSource(source.clip._replace(start=start, end=end))
            if offset == 0:  # the footage is checked once, as in one pass
                segment.check = source.check
            try:
                window = read_as_one_window(segment, self.extractor, self.framing)
            except NoFramesError:
                yield Gap(start, end)
            else:
                yield replace(window, start=start, end=end, is_whole=False)

    def _cut_in_one_pass(self, source: FrameSource, length: float | None) -> Iterator[Window | Gap]:
        """Cut frames as they come. `length` is the source's in seconds, where that is known."""
        spacing = one_pass_spacing(source, self.spacing)
        for pictures in source.sessions(self.framing):
            yield from self._cut_session(source, pictures, spacing, length)

    def _cut_session(
        self,
        source: FrameSource,
        pictures: Iterator[Picture],
        spacing: WindowSpacing,
        length: float | None,
    ) -> Iterator[Window | Gap]:
        # A camera's session is only a part of its footage, and may begin at any time.
        is_camera = isinstance(source, CameraSource)
        cutter = None
        end = 0.0
        start = 0.0
        for frame in reduce_frames(pictures, self.extractor.streams):
            if cutter is None:
                if isinstance(source, FileSource):
                    start = picture_start(source.clip.path, self.framing)
                else:
                    start = frame.time
                cutter = WindowCutter(self.extractor, spacing, start)
            cutter.add(frame)
            yield from cutter.cut_until(min(frame.time, start + (length or math.inf)))
            end = frame.time + frame.duration
        if cutter is None or source.error or source.stop.is_set():
            return

        for window in cutter.finish(start + length if length else end):
            if is_camera and isinstance(window, Window):
                window = replace(window, is_whole=False)
            yield window
