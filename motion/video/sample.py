"""Pick the frames that each stream needs, in bounded memory, whatever the header claims."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motion.clips import Clip
from motion.errors import ClipError
from motion.recipe import MhiStream, RgbStream, Stream
from motion.video.decode import MOST_FRAMES, Picture, decode
from motion.video.reduce import fit_into, grey_planes, rgb_planes

MEMORY_BYTES = 512 * 2**20


class Sample(NamedTuple):
    """Reduced frames [T, planes, H, W], and where in them each of a stream's outputs falls.

    The frames that an output looks back on lie directly before it.
    """

    frames: np.ndarray
    times: np.ndarray


def sample_times(count: int, stream: Stream) -> np.ndarray:
    """Return the frame number of each output, for a clip of `count` frames (Eq. 1)."""
    first = 0 if isinstance(stream, RgbStream) else 1
    return np.linspace(first, count - 1, stream.frames).round().astype(np.int64)


def frames_needed(times: np.ndarray, stream: Stream) -> np.ndarray:
    """Return the sorted frame numbers that the outputs at `times` depend on."""
    reach = stream.tau if isinstance(stream, MhiStream) else int(stream.kind == "flow")
    return np.unique((times[:, None] - np.arange(reach + 1)).clip(0))


def sample(clip: Clip, streams: Sequence[Stream], *, memory: int = MEMORY_BYTES) -> list[Sample]:
    """Decode a clip for streams that share an `fps`.

    Which frames matter is known only once all are counted. So all are kept, reduced, for as long
    as they fit in `memory`. A longer clip is counted to its end, and decoded again.
    """
    room = min(memory // sum(int(np.prod(_frame_shape(s))) for s in streams), MOST_FRAMES)
    # Pages that are never written take no memory.
    kept = [np.empty((room, *_frame_shape(stream)), np.uint8) for stream in streams]
    count = 0
    for count, picture in enumerate(decode(clip, streams[0].fps), 1):
        if count <= room:
            _reduce(picture, streams, [frames[count - 1] for frames in kept])
        else:
            kept = []
    if count < 2:
        raise ClipError(f"it has {count} frame{'' if count else 's'}, and motion needs two")
    times = [sample_times(count, stream) for stream in streams]
    if kept:
        return [Sample(frames[:count], at) for frames, at in zip(kept, times, strict=True)]
    return _decode_again(clip, streams, times, count, memory)


def rgb_frames(clip: Clip, stream: Stream) -> np.ndarray:
    """Return uint8 [frames, 3, H, W]."""
    ((frames, times),) = sample(clip, [stream])
    return frames[times]


def _decode_again(
    clip: Clip, streams: Sequence[Stream], times: list[np.ndarray], count: int, memory: int
) -> list[Sample]:
    samples, slots = [], []
    for stream, at in zip(streams, times, strict=True):
        needed = frames_needed(at, stream)
        frames = np.empty((len(needed), *_frame_shape(stream)), np.uint8)
        samples.append(Sample(frames, np.searchsorted(needed, at)))
        slots.append(dict(zip(needed.tolist(), frames, strict=True)))
    if sum(frames.nbytes for frames, _ in samples) > max(memory, MEMORY_BYTES):
        raise ClipError("the frames that this recipe needs of it pass the limit of 512 MB")
    number = -1
    for number, picture in enumerate(decode(clip, streams[0].fps)):
        _reduce(picture, streams, [slot.get(number) for slot in slots])
    if number + 1 != count:
        raise ClipError("it changed while it was being read")
    return samples


def _frame_shape(stream: Stream) -> tuple[int, int, int]:
    return (3 if stream.kind == "rgb" else 1, *stream.size)


def _reduce(
    picture: Picture, streams: Sequence[Stream], targets: Sequence[np.ndarray | None]
) -> None:
    planes = None
    for stream, target in zip(streams, targets, strict=True):
        if target is not None:
            planes = planes or (rgb_planes if stream.kind == "rgb" else grey_planes)(picture)
            fit_into(planes, stream.fit, target)
