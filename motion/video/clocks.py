"""What some footage knows of time: its length, when each frame is shown, and its own clock.

Our seconds count from the footage's beginning. Its own clock is what a user's tool may show in
their place: a camera's timecode, a log's time of day, or the count of an event camera.
"""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from av.video.stream import VideoStream

from motion.video.ffmpeg.frame_times import frame_times
from motion.video.ffmpeg.streams import open_video
from motion.video.ffmpeg.timeline import stated_rate
from motion.video.ffmpeg.videos import announced_seconds, video_duration
from motion.video.framing import Framing
from motion.video.logs.frames import FrameLog, open_log
from motion.video.logs.layout import is_thermal_log
from motion.video.sensors.base import Reading
from motion.video.sensors.events import EventFrames
from motion.video.sources.base import read_errors_as_clip_errors
from motion.video.sources.files import open_numbered

_TIMECODE = re.compile(r"(\d+):(\d\d):(\d\d)([:;.])(\d+)")  # as FFmpeg writes it


class Counts(Enum):
    """What a sensor's own clock counts."""

    SECONDS = auto()
    TIME_OF_DAY = auto()


class SensorClock(NamedTuple):
    """A sensor's own clock, and the seconds that it shows at the footage's beginning.

    Attributes:
        dates: The `date_numbers` of the days that it shows, if any.
    """

    counts: Counts
    origin: float
    dates: frozenset[tuple[int, ...]] = frozenset()


class Timecode(NamedTuple):
    """A frame's name, such as 14:09:42:10.

    Attributes:
        seconds: Its hours, minutes and seconds together.
        frames: Its last number.
        is_drop_frame: Whether it is written with a semicolon.
    """

    seconds: float
    frames: int = 0
    is_drop_frame: bool = False

    def frame_number(self, nominal_fps: int) -> float:
        """Return the number of frames since 00:00:00:00."""
        number = self.seconds * nominal_fps + self.frames
        if self.is_drop_frame:
            # At 30 frames a second it skips 2 numbers, in each minute but every tenth.
            minutes = self.seconds // 60
            number -= (minutes - minutes // 10) * nominal_fps // 15
        return number


class Timing(NamedTuple):
    """The times of one file or folder. What is None, it does not have.

    Attributes:
        fps: The rate that it states, or else the recipe's `source_fps`.
        seconds: Its length.
        frame_times: Gives the seconds of its first so many frames, or of all if it has fewer.
        first_timecode: The timecode of a video's first frame.
    """

    fps: float | None = None
    seconds: float | None = None
    frame_times: Callable[[int], np.ndarray] | None = None
    first_timecode: Timecode | None = None
    sensor_clock: SensorClock | None = None


def read_timing(path: str, reading: Reading) -> Timing:
    """Return the times of a video, a folder of frames, an array, or a sensor's file.

    Raises:
        ClipError: It cannot be read.
    """
    framing = Framing(**reading.resolved_reading())
    with read_errors_as_clip_errors():
        if is_thermal_log(path):  # whatever the sensor, of which `motion info` is not told
            return _log_timing(open_log(Path(path)), framing)
        with open_numbered(Path(path), framing) as numbered:
            if numbered is None:
                return _video_timing(path, framing)
            timing = _numbered_timing(numbered.length, framing)
            if isinstance(numbered, EventFrames):
                return timing._replace(sensor_clock=SensorClock(Counts.SECONDS, numbered.origin))
            return timing


def _numbered_timing(n_frames: int, framing: Framing) -> Timing:
    fps = framing.resolved_sensor.frame_rate(framing)
    return Timing(fps, n_frames / fps if fps else None)


def _log_timing(log: FrameLog, framing: Framing) -> Timing:
    logged = log.timing
    if not logged:
        return _numbered_timing(log.length, framing)
    clock = None
    if logged.origin is not None:
        counts = Counts.TIME_OF_DAY if logged.is_time_of_day else Counts.SECONDS
        clock = SensorClock(counts, logged.origin, logged.dates)
    return Timing(
        fps=1 / logged.period,
        seconds=logged.duration,
        frame_times=lambda n_frames: logged.times[:n_frames],
        sensor_clock=clock,
    )


def _video_timing(path: str, framing: Framing) -> Timing:
    with open_video(path, framing) as stream:
        fps = stated_rate(stream)
        announced = announced_seconds(stream)
        first_timecode = _first_timecode(stream)
    if not fps:
        return Timing(framing.source_fps)
    return Timing(
        fps=fps,
        seconds=announced or video_duration(path, framing),
        frame_times=partial(_video_frame_times, path, framing),
        first_timecode=first_timecode,
    )


def _video_frame_times(path: str, reading: Reading, n_frames: int) -> np.ndarray:
    with read_errors_as_clip_errors():
        return frame_times(path, reading, n_frames)


def _first_timecode(stream: VideoStream) -> Timecode | None:
    """Formats keep it with the video, with the whole file, or in a track of its own."""
    container = stream.container
    for holder in [stream, container, *container.streams]:
        tags = {key.lower(): value for key, value in holder.metadata.items()}  # type: ignore[attr-defined]
        found = _TIMECODE.fullmatch(tags.get("timecode", ""))
        if found:
            hours, minutes, seconds, separator, frames = found.groups()
            whole_seconds = 3600 * int(hours) + 60 * int(minutes) + int(seconds)
            return Timecode(whole_seconds, int(frames), is_drop_frame=separator != ":")
    return None
