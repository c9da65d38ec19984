"""Pick the frames that each stream needs, in bounded memory, whatever the header claims."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motion.clips import Clip
from motion.errors import ClipError
from motion.streams import Stream
from motion.video.decode import MOST_FRAMES, Picture, decode
from motion.video.reduce import Planes, fit_into, grey_planes, rgb_planes

MEMORY_BYTES = 512 * 2**20
_PLANES = {1: grey_planes, 3: rgb_planes}


class Sample(NamedTuple):
    """Reduced frames [T, planes, H, W], and where in them each of a stream's outputs falls.

    The frames that an output looks back on lie directly before it.
    """

    frames: np.ndarray
    times: np.ndarray


def sample_times(count: int, stream: Stream) -> np.ndarray:
    """Return the frame number of each output, for a clip of `count` frames (Eq. 1)."""
    first = min(stream.reach, 1)  # motion needs a frame before it
    return np.linspace(first, count - 1, stream.frames).round().astype(np.int64)


def frames_needed(times: np.ndarray, stream: Stream) -> np.ndarray:
    """Return the sorted frame numbers that the outputs at `times` depend on."""
    return np.unique((times[:, None] - np.arange(stream.reach + 1)).clip(0))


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


def computed(clip: Clip, streams: Sequence[Stream], backend: str = "numba") -> list[np.ndarray]:
    """Return each stream of a clip as it is stored."""
    pairs = zip(streams, sample(clip, streams), strict=True)
    return [stream.compute(*sampled, backend) for stream, sampled in pairs]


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
    return (stream.planes, *stream.size)


def _reduce(
    picture: Picture, streams: Sequence[Stream], targets: Sequence[np.ndarray | None]
) -> None:
    planes: dict[int, Planes] = {}
    for stream, target in zip(streams, targets, strict=True):
        if target is not None:
            if stream.planes not in planes:
                planes[stream.planes] = _PLANES[stream.planes](picture)
            fit_into(planes[stream.planes], stream.fit, target)
