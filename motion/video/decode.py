"""Decode a clip, one frame at a time."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import av
from av.video.stream import VideoStream

from motion.clips import Clip
from motion.errors import ClipError
from motion.video.containers import missing_bytes
from motion.video.folders import numbered_frames

MOST_PIXELS = 8192 * 4352
MOST_FRAMES = 1_000_000
# Seconds. Matroska rounds times to milliseconds.
TIME_TOLERANCE = 0.001


class Picture(NamedTuple):
    """A decoded frame, when it is first shown and for how long, and its pixels' width/height."""

    frame: av.VideoFrame
    time: float = 0.0
    duration: float = 0.0
    pixel_aspect: float = 1.0


def decode(clip: Clip, fps: float | None = None) -> Iterator[Picture]:
    """Yield a clip's frames, at `fps` if it is set. Raise `ClipError` unless all can be read."""
    try:
        if Path(clip.path).is_dir():
            pictures = _from_folder(clip)
        else:
            pictures = _from_video(clip) if fps is None else _at_rate(_from_video(clip), fps)
        for count, picture in enumerate(pictures, 1):
            _check_limits(picture.frame.width * picture.frame.height, count)
            yield picture
    except (av.FFmpegError, OSError) as error:
        raise ClipError(f"cannot be read: {error.strerror}") from None


def duration(clip: Clip) -> float | None:
    """Return a clip's length in seconds, by its packets. A folder of frames has none."""
    if Path(clip.path).is_dir():
        return None
    if clip.end is not None:
        return clip.end - (clip.start or 0)
    try:
        with open_video(clip.path) as stream:
            base, origin = float(stream.time_base or 0), stream.start_time or 0
            step, end = 1 / float(stream.guessed_rate or stream.average_rate or 25), 0.0
            for packet in stream.container.demux(stream):  # type: ignore[attr-defined]
                if packet.size:
                    shown = end if packet.pts is None else (packet.pts - origin) * base
                    end = max(end, shown + step)
    except (av.FFmpegError, OSError) as error:
        raise ClipError(f"cannot be read: {error.strerror}") from None
    return end - (clip.start or 0)


@contextmanager
def open_video(path: str | Path) -> Iterator[VideoStream]:
    """Open a file's main video stream."""
    with open(path, "rb") as file:
        if not file.peek(1):
            raise ClipError("the file is empty")
        if lost := missing_bytes(file):
            raise ClipError(f"the file is cut off: {lost:,} bytes are missing")
        # FFmpeg gets our open file and no protocol, so a playlist can lead it nowhere.
        options = {"protocol_whitelist": "none", "max_pixels": str(2 * MOST_PIXELS)}
        with av.open(file, "r", options=options, metadata_errors="ignore") as container:
            stream = container.streams.best("video")
            if not isinstance(stream, VideoStream) or container.format.name == "tty":
                raise ClipError("the file has no video stream")
            if stream.codec_context is None:
                raise ClipError("FFmpeg has no decoder for this video")
            _check_limits(stream.width * stream.height, 0)
            stream.codec_context.thread_count = 1  # workers share out clips, not frames
            yield stream


def _check_limits(pixels: int, frames: int) -> None:
    if pixels > MOST_PIXELS:
        raise ClipError(f"{pixels:,} pixels a frame is past the limit of {MOST_PIXELS:,} (8K)")
    if frames > MOST_FRAMES:
        raise ClipError(f"it is past the limit of {MOST_FRAMES:,} frames; list it in segments")


def _from_folder(clip: Clip) -> Iterator[Picture]:
    if clip.start is not None or clip.end is not None:
        raise ClipError("a folder of frames has no times, so it cannot have a start or an end")
    paths = numbered_frames(Path(clip.path))
    _check_limits(0, len(paths))
    if len({re.sub(r"\d+", "", path.name) for path in paths}) > 1:
        raise ClipError("the folder holds more than one series of numbered frames")
    for path in paths:
        try:
            with open_video(path) as stream:
                stream.codec_context.options = {"err_detect": "explode"}
                yield next(_pictures(stream))
        except (ClipError, av.FFmpegError, StopIteration):
            raise ClipError(f"its frame {path.name} cannot be read") from None


def _from_video(clip: Clip) -> Iterator[Picture]:
    start = (clip.start or 0) - TIME_TOLERANCE
    end = math.inf if clip.end is None else clip.end - TIME_TOLERANCE
    for picture in _from_before(clip):
        if picture.time >= end:
            return
        if picture.time >= start or not clip.start:
            yield picture


def _from_before(clip: Clip) -> Iterator[Picture]:
    """Yield a video's frames, from some point that is not after the clip's start."""
    if clip.start:
        with open_video(clip.path) as stream:
            if stream.start_time is not None and stream.time_base:
                target = stream.start_time + int(clip.start / stream.time_base)
                stream.container.seek(target, stream=stream)  # type: ignore[attr-defined]
                pictures = _pictures(stream)
                first = next(pictures, None)
                # In a container with no index, a seek can overshoot.
                if first and first.time <= clip.start:
                    yield from chain([first], pictures)
                    return
    with open_video(clip.path) as stream:
        if clip.start is None and clip.end is None:
            _check_limits(0, stream.frames if stream.container.format.name != "avi" else 0)
        yield from _pictures(stream)


def _pictures(stream: VideoStream) -> Iterator[Picture]:
    base = float(stream.time_base or 0)
    duration = 1 / float(stream.guessed_rate or stream.average_rate or 25)
    pixel_aspect = float(stream.sample_aspect_ratio or 1)
    # AVI has no presentation times, and FFmpeg's guesses at them come out of order.
    in_decoding_time = stream.container.format.name == "avi"
    origin, time, started = stream.start_time or 0, -duration, False
    for packet in stream.container.demux(stream):  # type: ignore[attr-defined]
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            if started:
                raise ClipError(f"the video is damaged after {time:.1f} s") from None
            continue  # a recording may begin between key frames
        for frame in frames:
            stamp = frame.pts
            if in_decoding_time:
                stamp = (
                    None if frame.dts is None else frame.dts - stream.codec_context.reorder_depth
                )
            time = time + duration if stamp is None else (stamp - origin) * base
            started = True
            yield Picture(frame, time, duration, pixel_aspect)


def _at_rate(pictures: Iterator[Picture], fps: float) -> Iterator[Picture]:
    """Yield what is on screen at each tick of a clock that starts with the first frame."""
    shown = next(pictures, None)
    if shown is None:
        return
    origin, tick = shown.time + TIME_TOLERANCE, 0
    for following in chain(pictures, [None]):
        until = following.time if following else shown.time + shown.duration
        while origin + tick / fps < until:
            yield shown
            tick += 1
        shown = following or shown
