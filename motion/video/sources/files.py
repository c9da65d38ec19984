"""A clip on disk: a video, a folder or an archive of frames, an array, or a sensor's own file."""

import math
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import numpy as np

from motion.core.clips import Clip
from motion.core.errors import ClipError
from motion.core.flaws import Flaw
from motion.video.arrays.camera_events import TABLE_SUFFIXES, is_event_table
from motion.video.arrays.files import ARRAY_SUFFIXES, open_arrays
from motion.video.arrays.stacks import choose_stack
from motion.video.ffmpeg.videos import VideoReader, video_span, video_start
from motion.video.fingerprints import CHANGED, is_unchanged
from motion.video.folders.archives import is_archive, list_archive
from motion.video.folders.listing import archive_series, find_frames, is_frame_folder
from motion.video.folders.series import choose_frames
from motion.video.framing import Framing
from motion.video.logs.frames import FrameLog, LogTiming
from motion.video.logs.layout import refuse_thermal_log
from motion.video.picture import Picture, is_pause
from motion.video.sensors.base import NumberedFrames
from motion.video.sources.base import NO_RATE, FrameSource, read_errors_as_clip_errors
from motion.video.sources.images import FrameFiles
from motion.video.webp import Animation, open_animation


class FileSource(FrameSource):
    """A clip of a clip table, which may be a segment of its file."""

    def __init__(self, clip: Clip) -> None:
        super().__init__(clip.path)
        self.clip = clip
        if not clip.counts_frames:
            self.start = clip.start
            self.end = clip.end

    @classmethod
    def whole_file(cls, path: str) -> Self:
        """Return the source of all of a file or a folder."""
        return cls(Clip(path, path=path))

    def decode(self, framing: Framing) -> Iterator[Picture]:
        yield from super().decode(framing)
        if not is_unchanged(self.clip):  # a job may start days after its clips were identified
            raise ClipError(CHANGED)

    def raw_pictures(
        self, framing: Framing, any_length: bool = True
    ) -> Generator[Picture, None, None]:
        with open_numbered(Path(self.clip.path), framing) as numbered:
            if numbered is None:
                yield from self._video_pictures(framing, any_length)
                return
            self.flaws |= numbered.flaws
            if isinstance(numbered, FrameLog) and numbered.timing:
                yield from self._logged_pictures(numbered, numbered.timing)
            elif isinstance(numbered, Animation):
                pictures = numbered.frames(0, numbered.length)
                yield from self._count_off(pictures) if self.clip.counts_frames else pictures
            else:
                rate = framing.resolved_sensor.frame_rate(framing)
                yield from self._numbered_pictures(numbered, rate)

    def _video_pictures(self, framing: Framing, any_length: bool) -> Iterator[Picture]:
        if self.clip.counts_frames:
            video = VideoReader(Clip(self.clip.video, path=self.clip.path), framing)
            pictures = self._count_off(video.pictures(any_length=True))
        else:
            video = VideoReader(self.clip, framing)
            pictures = video.pictures(any_length)
        for picture in pictures:
            self.flaws |= video.flaws  # a segment is not read to the video's end
            yield picture
        self.flaws |= video.flaws

    def _count_off(self, pictures: Iterator[Picture]) -> Iterator[Picture]:
        """Yield the frames that the clip numbers, of all of a video's."""
        n_frames = 0
        for n_frames, picture in enumerate(pictures, 1):
            if n_frames > (self.clip.start or 0):
                yield picture
            if n_frames == self.clip.end:
                return
        self._frame_range(n_frames)

    def _frame_range(self, n_frames: int) -> tuple[int, int]:
        """Return the frames that the clip numbers, as far as footage of so many has them."""
        first = int(self.clip.start or 0)
        stop = int(self.clip.end or n_frames)
        if first >= n_frames:
            raise ClipError(f"it starts past the end of its footage, which has {n_frames:,} frames")
        if stop > n_frames + 1:  # one more is the last frame, as counted from 1
            self.flaws.add(Flaw.PAST_END)
        return first, min(stop, n_frames)

    def _numbered_pictures(self, numbered: NumberedFrames, rate: float | None) -> Iterator[Picture]:
        """Yield the frames from the clip's start to one past its end."""
        first = 0
        stop = numbered.length
        if self.clip.counts_frames:
            first, stop = self._frame_range(numbered.length)
        elif rate:
            first = max(int(min((self.start or 0) * rate, stop - 1)), 0)
            stop = int(min((self.end or math.inf) * rate + 2, stop))
        elif self.start or self.end is not None:
            raise ClipError(NO_RATE)
        period = 1 / rate if rate else 0.0
        for number, frame in enumerate(numbered.frames(first, stop), first):
            picture = frame if isinstance(frame, Picture) else Picture(frame)
            yield picture._replace(time=number * period, duration=period)

    def _logged_pictures(self, log: FrameLog, timing: LogTiming) -> Iterator[Picture]:
        """Yield the frames from one before the clip's start to one past its end, at their times."""
        self.steps = timing.steps
        start = self.start or 0
        end = self.end or math.inf
        first = max(int(np.searchsorted(timing.times, start)) - 1, 0)
        stop = min(int(np.searchsorted(timing.times, end)) + 1, log.length)
        before = None
        for time, frame in zip(timing.times[first:stop], log.frames(first, stop), strict=True):
            picture = Picture(frame, float(time), timing.period)
            is_inside = before and before.begun_by >= start and picture.begun_by < end
            if before and is_inside and is_pause(picture.time - before.time, timing.period):
                self.flaws.add(Flaw.PAUSED_LOG)
            yield picture
            before = picture


def picture_start(path: str, framing: Framing) -> float:
    """Return the second at which footage begins. Only a video's sound can come before that."""
    with read_errors_as_clip_errors(), open_numbered(Path(path), framing) as numbered:
        return video_start(path, framing) if numbered is None else 0.0


def clip_duration(clip: Clip, framing: Framing) -> float | None:
    """Return a clip's length in seconds, or None if its footage has no rate."""
    if clip.counts_frames:
        rate = framing.resolved_sensor.frame_rate(framing)
        if not rate:
            return None
        clip = clip.in_seconds(rate)
    start = clip.start or 0
    if clip.end is not None:
        return clip.end - start
    with read_errors_as_clip_errors(), open_numbered(Path(clip.path), framing) as numbered:
        if numbered is None:
            picture_begins, end = video_span(clip.path, framing)
            start = max(start, picture_begins)
        elif isinstance(numbered, FrameLog) and numbered.timing:
            end = numbered.timing.duration
        elif isinstance(numbered, Animation):
            end = sum(picture.duration for picture in numbered.frames(0, numbered.length)) or None
        else:
            rate = framing.resolved_sensor.frame_rate(framing)
            end = numbered.length / rate if rate else None
    return None if end is None else end - start


@contextmanager
def open_numbered(path: Path, framing: Framing) -> Iterator[NumberedFrames | None]:
    """Open footage whose frames can be read by their numbers. Yield None for a video."""
    in_sensors_format = framing.resolved_sensor.open(path, framing)
    suffix = path.suffix.lower()
    if in_sensors_format is not None:
        yield in_sensors_format
    elif is_frame_folder(path):
        yield FrameFiles(*find_frames(path, framing.key))
    elif is_archive(path):
        archive = list_archive(path)
        names, flaws = choose_frames(archive_series(archive, framing.key))
        yield FrameFiles([Path(name) for name in names], flaws, archive)
    elif suffix in ARRAY_SUFFIXES:
        with open_arrays(path) as arrays:
            yield choose_stack(arrays, framing.key, framing.time_axis)
    else:
        refuse_thermal_log(path)
        if suffix in TABLE_SUFFIXES and is_event_table(path):
            raise ClipError("it is a table of events; give `--sensor events`")
        yield open_animation(path)
