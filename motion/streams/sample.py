"""Pick the frames that each stream needs, in bounded memory, whatever the header claims."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from motion.core.errors import ClipError
from motion.core.flaws import Flaw
from motion.streams.kinds import Stream
from motion.video.framing import Framing
from motion.video.picture import Picture, check_enough_frames
from motion.video.pixels.reduce import reduce_into
from motion.video.pixels.repeats import changed_pixels, often_repeats
from motion.video.sources.base import FrameSource

MEMORY_BYTES = 512 * 2**20
GROWTH_BYTES = 32 * 2**20  # by which the room for reduced frames grows
MAX_HELD_PIXELS = MEMORY_BYTES // 8  # which is the most bytes that a decoded pixel has
GROUP_FRAMES = 8
GROUP_PIXELS = 2**20
REPEAT_CHECK_FRAMES = 1000

Shape = tuple[int, int, int]  # of a reduced frame: planes, height and width


class Sample(NamedTuple):
    """The frames that one stream needs of a clip.

    Attributes:
        frames: uint8 [T, planes, H, W]. Those that an output looks back on lie directly before it.
        times: Where in `frames` each of the stream's outputs falls.
        flaws: Those of the footage.
    """

    frames: np.ndarray
    times: np.ndarray
    flaws: frozenset[Flaw] = frozenset()


def sample_times(n_frames: int, stream: Stream) -> np.ndarray:
    """Return the frame number of each output, for a clip of so many frames (Eq. 1)."""
    first = min(stream.reach, 1)  # motion needs a frame before it
    return np.linspace(first, n_frames - 1, stream.frames).round().astype(np.int64)


def frames_needed(times: np.ndarray, stream: Stream) -> np.ndarray:
    """Return the sorted frame numbers that the outputs at `times` depend on."""
    return np.unique((times[:, None] - np.arange(stream.reach + 1)).clip(0))


def frame_shape(stream: Stream, first: Picture) -> Shape:
    """Return the shape that a stream reduces a clip's frames to, from the first of them."""
    zoom = 1.0
    if first.scaled:
        zooms = np.divide(stream.size, first.shape)
        zoom = float(zooms.max() if stream.fit == "crop" else zooms.min())
    return (stream.planes, *stream.frame_size(zoom))


def sample_clip(
    source: FrameSource,
    streams: Sequence[Stream],
    framing: Framing | None = None,
    *,
    memory: int = MEMORY_BYTES,
) -> list[Sample]:
    """Decode a clip, and return what each of some streams needs of it.

    Which frames matter is known only once all are counted. So all are kept, reduced, for as long
    as they fit in memory. A longer clip is counted to its end, and decoded again.

    Args:
        source: The clip.
        streams: They share their framing.
        framing: How the clip is read, if not as the streams say.
        memory: The bytes of reduced frames that the first pass may keep.

    Raises:
        ClipError: The clip cannot be read.
    """
    framing = framing or streams[0]
    kept, n_frames, repeats = _reduce_all(source.decode(framing), streams, memory)
    if n_frames > len(kept[0]):
        shapes = [frames.shape[1:] for frames in kept]
        del kept
        samples = _reduce_needed(source.decode(framing), streams, shapes, n_frames, memory)
    else:
        times = [sample_times(n_frames, stream) for stream in streams]
        samples = list(map(Sample, kept, times))
    flaws = frozenset(source.flaws)
    if repeats:
        flaws |= {Flaw.REPEATED}
    return [sample._replace(flaws=flaws) for sample in samples]


def sample_few_frames(
    source: FrameSource, streams: Sequence[Stream], framing: Framing | None = None
) -> list[Sample]:
    """Do as `sample_clip` does, for streams that show no motion, and so need few of the frames.

    Only those are converted. The others wait as they were decoded, for as long as they fit. A
    longer clip is decoded again, so the source must be one that can be read twice.
    """
    framing = framing or streams[0]
    held: list[Picture] = []
    n_frames = 0
    n_pixels = 0
    for n_frames, picture in enumerate(source.decode(framing), 1):
        if n_frames == 1:
            shapes = [frame_shape(stream, picture) for stream in streams]
        n_pixels += math.prod(picture.shape) * (2 if picture.between else 1)
        held.append(picture)
        if n_pixels > MAX_HELD_PIXELS:
            held.clear()
    check_enough_frames(n_frames)
    pictures = held if held else source.decode(framing)
    samples = _reduce_needed(pictures, streams, shapes, n_frames, MEMORY_BYTES)
    return [sample._replace(flaws=frozenset(source.flaws)) for sample in samples]


def _in_groups(pictures: Iterator[Picture]) -> Iterator[list[Picture]]:
    """Decoding and reducing are each faster when they go on for a few frames."""
    group = []
    n_pixels = 0
    for picture in pictures:
        group.append(picture)
        n_pixels += math.prod(picture.shape)
        if len(group) == GROUP_FRAMES or n_pixels >= GROUP_PIXELS:
            yield group
            group = []
            n_pixels = 0
    if group:
        yield group


def _reduce_all(
    pictures: Iterator[Picture], streams: Sequence[Stream], memory: int
) -> tuple[list[np.ndarray], int, bool]:
    """Reduce the frames for each stream, as far as they fit in `memory`.

    Returns:
        Each stream's reduced frames, the number of all frames, and whether they often repeat.
    """
    kept: dict[Shape, np.ndarray] = {}  # streams that need the same frames share them
    n_frames = 0
    for group in _in_groups(pictures):
        if not n_frames:
            shapes = [frame_shape(stream, group[0]) for stream in streams]
            bytes_per_frame = sum(map(math.prod, set(shapes)))
            capacity = memory // bytes_per_frame
            growth = max(min(GROWTH_BYTES // bytes_per_frame, 1024), 1)
            kept = {shape: np.empty((min(growth, capacity), *shape), np.uint8) for shape in shapes}
        start = n_frames
        n_frames += len(group)
        for shape, frames in kept.items():
            if len(frames) < min(n_frames, capacity):  # in place, so that memory is not doubled
                frames.resize((min(n_frames + growth, capacity), *shape), refcheck=False)
        if start < capacity:
            targets = [frames[start:n_frames] for frames in kept.values()]
            reduce_into(group[: capacity - start], streams[0].fit, targets, streams[0].aspect)
    check_enough_frames(n_frames)

    first_frames = kept[shapes[0]][: min(n_frames, REPEAT_CHECK_FRAMES)]
    repeats = often_repeats(changed_pixels(first_frames, group[-1].scaled))
    return [kept[shape][:n_frames] for shape in shapes], n_frames, repeats


def _reduce_needed(
    pictures: Iterable[Picture],
    streams: Sequence[Stream],
    shapes: Sequence[tuple[int, ...]],
    n_frames: int,
    memory: int,
) -> list[Sample]:
    """Reduce only the frames that each stream needs, of a clip whose length is known."""
    samples = []
    slots = []  # for each stream, where each frame that it needs goes
    n_bytes = 0
    for stream, shape in zip(streams, shapes, strict=True):
        times = sample_times(n_frames, stream)
        needed = frames_needed(times, stream)
        n_bytes += len(needed) * math.prod(shape)
        if n_bytes > max(memory, MEMORY_BYTES):
            raise ClipError("the frames that this recipe needs of it pass the limit of 512 MB")
        frames = np.empty((len(needed), *shape), np.uint8)
        samples.append(Sample(frames, np.searchsorted(needed, times)))
        slots.append(dict(zip(needed.tolist(), frames[:, None], strict=True)))

    number = -1
    for number, picture in enumerate(pictures):
        targets = [slot[number] for slot in slots if number in slot]
        reduce_into([picture], streams[0].fit, targets, streams[0].aspect)
    if number + 1 != n_frames:
        raise ClipError("it changed while it was being read")
    return samples
