"""Decode a clip of any kind, one frame at a time."""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Protocol

import av
import numpy as np

from motion.core.clips import Clip
from motion.core.errors import ClipError
from motion.core.flaws import Flaw
from motion.video.arrays import ARRAY_SUFFIXES, open_arrays
from motion.video.event_files import TABLE_SUFFIXES, is_event_table
from motion.video.events import read_events
from motion.video.folders import numbered_frames
from motion.video.framing import Events, Framing
from motion.video.picture import Picture, check_limits
from motion.video.retiming import retimed
from motion.video.scaling import in_eight_bits
from motion.video.stacks import as_frame, chosen_stack, frame_size
from motion.video.timeline import packets, pictures
from motion.video.videos import open_video, video_pictures, video_seconds

# Seconds. An end that is rounded up by this, or by a frame, is not worth a warning.
ROUNDING = 0.1
_WHOLE = Clip("")
_NO_RATE = "it states no frame rate, so seconds cannot be placed; give the recipe's `source_fps`"

# Passes frames on as they are decoded, unless it refuses them.
Check = Callable[[Iterator[Picture], Framing], Iterator[Picture]]


class _Counted(Protocol):
    """Footage whose frames have numbers, and no times."""

    @property
    def length(self) -> int: ...

    def frames(self, start: int, stop: int) -> Iterator[Picture | np.ndarray]: ...


class _Folder(NamedTuple):
    paths: list[Path]

    @property
    def length(self) -> int:
        return len(self.paths)

    def frames(self, start: int, stop: int) -> Iterator[Picture]:
        check_limits(0, stop - start)
        return map(read_image, self.paths[start:stop])


def unchecked(found: Iterator[Picture], _: Framing) -> Iterator[Picture]:
    return found


def decode(
    clip: Clip, framing: Framing, flaws: set[Flaw], check: Check = unchecked
) -> Iterator[Picture]:
    """Yield a clip's frames in 8 bits, and add to `flaws`. Raise `ClipError` if any fails."""
    found = check(_from_before(clip, framing, flaws), framing)
    return limited(prepared(found, framing, flaws, clip))


def prepared(
    found: Iterator[Picture], framing: Framing, flaws: set[Flaw], clip: Clip = _WHOLE
) -> Iterator[Picture]:
    """Yield decoded frames in 8 bits, at the recipe's rate."""
    with _as_clip_error():
        yield from _at_rate(in_eight_bits(_segment(found, clip, flaws), framing), framing, flaws)


def limited(found: Iterator[Picture]) -> Iterator[Picture]:
    for count, picture in enumerate(found, 1):
        check_limits(0, count)
        yield picture


def file_pictures(path: str, framing: Framing, flaws: set[Flaw]) -> Generator[Picture, None, None]:
    """Yield all of a file's frames as they are decoded. A video may be of any length."""
    return _from_before(_WHOLE._replace(path=path), framing, flaws, any_length=True)


def duration(clip: Clip, framing: Framing) -> float | None:
    """Return a clip's length in seconds, if it has a rate."""
    if clip.end is not None:
        return clip.end - (clip.start or 0)
    with _as_clip_error(), _counted(clip, framing, set()) as footage:
        if footage is None:
            whole = video_seconds(clip.path, framing)
        else:
            whole = footage.length / rate if (rate := _rate(framing)) else None
    return None if whole is None else whole - (clip.start or 0)


def read_image(path: Path) -> Picture:
    try:
        if path.suffix.lower() in ARRAY_SUFFIXES:
            with open_arrays(path) as (array,):
                if array.dtype.kind not in "biuf" or not (size := frame_size(array.shape)):
                    raise ClipError(f"{array} is not one picture")
                check_limits(math.prod(size), 0)
                return Picture(as_frame(array.whole()))
        with open_video(path) as stream:
            stream.codec_context.options = {"err_detect": "explode"}
            return next(pictures(stream, packets(stream), None))
    except (ClipError, av.FFmpegError, StopIteration) as error:
        cause = f": {error}".replace(": cannot be read", "") * isinstance(error, ClipError)
        raise ClipError(f"its frame {path.name} cannot be read{cause}") from None


@contextmanager
def _as_clip_error() -> Iterator[None]:
    try:
        yield
    except (av.FFmpegError, OSError) as error:
        raise ClipError(f"cannot be read: {error.strerror or error}") from None


@contextmanager
def _counted(clip: Clip, framing: Framing, flaws: set[Flaw]) -> Iterator[_Counted | None]:
    """Open anything but a video."""
    path = Path(clip.path)
    if framing.sensor == "events":
        yield read_events(path, framing, flaws)
    elif path.is_dir():
        yield _Folder(numbered_frames(path, framing.key, flaws))
    elif path.suffix.lower() in ARRAY_SUFFIXES:
        with open_arrays(path) as arrays:
            yield chosen_stack(arrays, framing, flaws)
    elif path.suffix.lower() in TABLE_SUFFIXES and is_event_table(path):
        raise ClipError("it is a table of events; give `--sensor events`")
    else:
        yield None


def _rate(framing: Framing) -> float | None:
    return 1 / (framing.events or Events()).dt if framing.sensor == "events" else framing.source_fps


def _from_before(
    clip: Clip, framing: Framing, flaws: set[Flaw], any_length: bool = False
) -> Generator[Picture, None, None]:
    """Yield frames from some point that is not after the clip's start, to one past its end."""
    with _counted(clip, framing, flaws) as footage:
        if footage is None:
            yield from video_pictures(clip, framing, flaws, any_length)
            return
        start, stop, rate = 0, footage.length, _rate(framing)
        if not rate and (clip.start or clip.end is not None):
            raise ClipError(_NO_RATE)
        if rate:
            start = max(int(min((clip.start or 0) * rate, stop - 1)), 0)
            stop = int(min((clip.end or math.inf) * rate + 2, stop))
        step = 1 / rate if rate else 0.0
        for number, frame in enumerate(footage.frames(start, stop), start):
            picture = frame if isinstance(frame, Picture) else Picture(frame)
            yield picture._replace(time=number * step, duration=step)


def _segment(found: Iterator[Picture], clip: Clip, flaws: set[Flaw]) -> Iterator[Picture]:
    start, end, picture = clip.start or 0, clip.end or math.inf, None
    for picture in found:
        if not picture.duration and (clip.start or clip.end is not None):
            raise ClipError(_NO_RATE)
        if picture.surely >= end:
            return
        if picture.surely >= start or not start:
            check_limits(math.prod(picture.shape), 0)
            if picture.concealed:
                flaws.add(Flaw.CONCEALED)
            yield picture
    if picture is None:
        return
    length = picture.time + picture.duration
    if start and picture.surely < start:
        raise ClipError(
            f"it starts past the end of its video, which lasts {length:.1f} s. Times are seconds, "
            "unless the heading names a unit, as `start_ms` and `start_frame` do"
        )
    if length + max(picture.duration, ROUNDING) < end < math.inf:
        flaws.add(Flaw.PAST_END)


def _at_rate(found: Iterator[Picture], framing: Framing, flaws: set[Flaw]) -> Iterator[Picture]:
    """Bring frames to the recipe's rate. Those that state none are taken to be at it."""
    first, rate = next(found, None), framing.rate
    if first is None:
        return
    if rate and first.duration:
        yield from (retimed if framing.footage else _on_screen)(first, found, rate)
        return
    if rate:
        flaws.add(Flaw.NO_RATE)
    yield from chain([first], found)


def _on_screen(shown: Picture, found: Iterator[Picture], fps: float) -> Iterator[Picture]:
    """Yield what is on screen at each tick of a clock that starts with the first frame."""
    origin, tick = shown.surely, 0
    for following in chain(found, [None]):
        until = following.time if following else shown.time + shown.duration
        while origin + tick / fps < until:
            yield shown
            tick += 1
        shown = following or shown
