"""Pick the frames that each stream needs, in bounded memory, whatever the header claims."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from motion.core.clips import Clip
from motion.core.errors import ClipError
from motion.core.flaws import Flaw
from motion.streams.kinds import Stream
from motion.video.decode import decode
from motion.video.fingerprints import check_unchanged
from motion.video.picture import Picture, check_enough
from motion.video.reduce import reduce_into
from motion.video.repeats import changed_pixels, often_repeats

MEMORY_BYTES = 512 * 2**20
GROWTH_BYTES = 32 * 2**20
HELD_PIXELS = MEMORY_BYTES // 8  # which is the most bytes that a decoded pixel has
BUNCH_FRAMES, BUNCH_PIXELS = 16, 2**20

Shape = tuple[int, int, int]  # of a reduced frame: planes, height and width
# Yields footage from its first frame each time that it is called, as `decode` does.
Decoder = Callable[[set[Flaw]], Iterator[Picture]]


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


def sample(
    clip: Clip | Decoder,
    streams: Sequence[Stream],
    flaws: set[Flaw] | None = None,
    *,
    memory: int = MEMORY_BYTES,
) -> list[Sample]:
    """Decode a clip for streams that share their framing, and add to its `flaws`.

    Which frames matter is known only once all are counted. So all are kept, reduced, for as long
    as they fit in `memory`. A longer clip is counted to its end, and decoded again.
    """
    flaws = set() if flaws is None else flaws
    decoder = partial(_checked, clip, streams[0]) if isinstance(clip, Clip) else clip
    kept, count = _decode_all(decoder, streams, flaws, memory)
    if count > len(kept[0]):
        shapes = [frames.shape[1:] for frames in kept]
        del kept
        return _decode_again(decoder, streams, shapes, count, memory)
    return [Sample(frames, sample_times(count, x)) for frames, x in zip(kept, streams, strict=True)]


def computed(
    clip: Clip | Decoder,
    streams: Sequence[Stream],
    backend: str = "numba",
    flaws: set[Flaw] | None = None,
    secret: bytes = b"",
) -> list[np.ndarray]:
    """Return each stream of a clip as it is stored, and add to the footage's `flaws`."""
    flaws = set() if flaws is None else flaws
    if isinstance(clip, Clip) and not any(stream.is_motion for stream in streams):
        samples = _few_frames(partial(_checked, clip, streams[0]), streams, flaws)
    else:
        samples = sample(clip, [stream.source for stream in streams], flaws)
    return from_samples(streams, samples, flaws, backend, secret)


def from_samples(
    streams: Sequence[Stream],
    samples: list[Sample],
    flaws: set[Flaw],
    backend: str = "numba",
    secret: bytes = b"",
) -> list[np.ndarray]:
    return [
        stream.from_source(stream.source.compute(*sampled, backend), flaws, secret)
        for stream, sampled in zip(streams, samples, strict=True)
    ]


def _checked(clip: Clip, stream: Stream, flaws: set[Flaw]) -> Iterator[Picture]:
    """A job may start days after its clips were identified."""
    yield from decode(clip, stream, flaws)
    check_unchanged(clip)


def _bunches(pictures: Iterator[Picture]) -> Iterator[list[Picture]]:
    """Decoding and reducing are each faster when they go on for a few frames."""
    bunch, pixels = [], 0
    for picture in pictures:
        bunch.append(picture)
        pixels += math.prod(picture.shape)
        if len(bunch) == BUNCH_FRAMES or pixels >= BUNCH_PIXELS:
            yield bunch
            bunch, pixels = [], 0
    if bunch:
        yield bunch


def _decode_all(
    decoder: Decoder, streams: Sequence[Stream], flaws: set[Flaw], memory: int
) -> tuple[list[np.ndarray], int]:
    """Return each stream's reduced frames, as far as they fit, and the number of all frames."""
    kept: dict[Shape, np.ndarray] = {}  # streams that need the same frames share them
    count = 0
    for pictures in _bunches(decoder(flaws)):
        if not count:
            shapes = [frame_shape(stream, pictures[0]) for stream in streams]
            each = sum(map(math.prod, set(shapes)))
            room, growth = memory // each, max(min(GROWTH_BYTES // each, 1024), 1)
            kept = {shape: np.empty((min(growth, room), *shape), np.uint8) for shape in shapes}
        start, count = count, count + len(pictures)
        for shape, frames in kept.items():
            if len(frames) < min(count, room):  # in place, so that memory is not doubled
                frames.resize((min(count + growth, room), *shape), refcheck=False)
        if start < room:
            fitting = pictures[: room - start]
            targets = [x[start:count] for x in kept.values()]
            reduce_into(fitting, streams[0].fit, targets, streams[0].aspect)
    check_enough(count)
    if often_repeats(changed_pixels(kept[shapes[0]][: min(count, 1000)], pictures[-1].scaled)):
        flaws.add(Flaw.REPEATED)
    return [kept[shape][:count] for shape in shapes], count


def _few_frames(decoder: Decoder, streams: Sequence[Stream], flaws: set[Flaw]) -> list[Sample]:
    """Convert only the frames that are stored. The others wait as decoded, as long as they fit."""
    held, count, pixels = list[Picture](), 0, 0
    for count, picture in enumerate(decoder(flaws), 1):
        if count == 1:
            shapes = [frame_shape(stream, picture) for stream in streams]
        pixels += math.prod(picture.shape) * (2 if picture.between else 1)
        held.append(picture)
        if pixels > HELD_PIXELS:
            held.clear()
    check_enough(count)
    again = (lambda _: iter(held)) if held else decoder
    return _decode_again(again, streams, shapes, count, MEMORY_BYTES)


def _decode_again(
    decoder: Decoder,
    streams: Sequence[Stream],
    shapes: Sequence[tuple[int, ...]],
    count: int,
    memory: int,
) -> list[Sample]:
    times = [sample_times(count, stream) for stream in streams]
    needed = [frames_needed(at, stream) for at, stream in zip(times, streams, strict=True)]
    size = sum(len(each) * math.prod(shape) for each, shape in zip(needed, shapes, strict=True))
    if size > max(memory, MEMORY_BYTES):
        raise ClipError("the frames that this recipe needs of it pass the limit of 512 MB")
    samples, slots = [], []
    for at, numbers, shape in zip(times, needed, shapes, strict=True):
        frames = np.empty((len(numbers), *shape), np.uint8)
        samples.append(Sample(frames, np.searchsorted(numbers, at)))
        slots.append(dict(zip(numbers.tolist(), frames[:, None], strict=True)))
    number = -1
    for number, picture in enumerate(decoder(set())):
        targets = [slot[number] for slot in slots if number in slot]
        reduce_into([picture], streams[0].fit, targets, streams[0].aspect)
    if number + 1 != count:
        raise ClipError("it changed while it was being read")
    return samples


def frame_shape(stream: Stream, first: Picture) -> Shape:
    zooms = np.divide(stream.size, first.shape)
    zoom = (zooms.max() if stream.fit == "crop" else zooms.min()) if first.scaled else 1
    return (stream.planes, *stream.frame_size(float(zoom)))
