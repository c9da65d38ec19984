"""Cut footage into windows, each of which a model sees as one clip."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import dropwhile, takewhile
from typing import NamedTuple

import numpy as np

from motion.core.errors import ClipError
from motion.core.flaws import Flaw
from motion.predict.activity import Activity, is_still
from motion.streams.extractor import Extractor, StreamClip
from motion.streams.kinds import Stream
from motion.streams.sample import MEMORY_BYTES, frame_shape, sample_times
from motion.video.framing import Framing
from motion.video.picture import Picture
from motion.video.pixels.reduce import reduce_into
from motion.video.pixels.repeats import changed_pixels, often_repeats
from motion.video.sources.base import FrameSource


class Pace(NamedTuple):
    """In seconds. Footage that is no longer than `whole` is one window."""

    window: float
    stride: float
    whole: float

    def ended(self, seconds: float) -> int:
        """Return how many windows end before a time."""
        return math.ceil((seconds - self.window) / self.stride - 1e-6)

    def starts(self, seconds: float) -> list[float]:
        """Return those of the windows of a video that is longer than `whole`. The last ends it."""
        return [*(n * self.stride for n in range(self.ended(seconds))), seconds - self.window]


class Window(NamedTuple):
    """`stored` computes its streams, as a store would hold them. One without frames has none."""

    start: float
    end: float
    stored: Callable[[], list[StreamClip]] | None
    still: bool = False
    whole: bool = False  # it is all of its footage


def clip_window(source: FrameSource, extractor: Extractor, framing: Framing) -> Window:
    """Decode one clip on its own, as extraction does."""
    samples, activity = extractor.sample(source, framing), Activity()
    still = is_still([activity.moves(frame) for frame in samples[0].frames])

    def stored() -> list[StreamClip]:
        return list(map(extractor.from_sample, extractor.streams, samples))

    return Window(0, 0, stored, still, whole=True)


@dataclass(slots=True)
class Moment:
    """A frame, reduced for each stream, and the `outputs` that it makes with the one before it."""

    time: float
    duration: float
    surely: float  # a time by which it has begun
    frames: list[np.ndarray]
    moves: bool
    changed: int  # pixels, by which repeated frames are told
    outputs: dict[int, np.ndarray] = field(default_factory=dict)


def moments_of(pictures: Iterator[Picture], streams: Sequence[Stream]) -> Iterator[Moment]:
    """Streams that need the same frames share them."""
    sources, activity = [stream.source for stream in streams], Activity()
    shapes: list[tuple[int, int, int]] = []
    last = None
    for picture in pictures:
        shapes = shapes or [frame_shape(source, picture) for source in sources]
        frames = {shape: np.empty(shape, np.uint8) for shape in shapes}
        targets = [frame[None] for frame in frames.values()]
        reduce_into([picture], sources[0].fit, targets, sources[0].aspect)
        first = frames[shapes[0]]
        pair = np.stack([first if last is None else last, last := first])
        (changed,) = changed_pixels(pair, picture.scaled)
        times = picture.time, picture.duration, picture.begun_by
        yield Moment(*times, [frames[x] for x in shapes], activity.moves(first), changed)


class Cutter:
    """Holds the frames that windows still need, of footage that begins at `start`.

    A pair's flow is computed when the first window wants it, and kept for the others. For a
    protected stream it is computed at once, so that no picture is held but the latest.
    """

    def __init__(self, extractor: Extractor, pace: Pace, start: float) -> None:
        streams = extractor.streams
        self.start, self._streams, self._pace, self._extractor = start, streams, pace, extractor
        self._protects = all(stream.protected for stream in streams)
        self._held, self._number = deque[Moment](), 0

    def add(self, moment: Moment) -> None:
        if len(self._held) * sum(x.nbytes for x in moment.frames) > MEMORY_BYTES:
            raise ClipError("a window's frames pass the limit of 512 MB. Make the window shorter")
        if self._protects and self._held:
            for number in range(len(self._streams)):
                _shared(self._extractor, number, [self._held[-1], moment], np.array([1]))
            self._held[-1].frames = []
        self._held.append(moment)

    def due(self, until: float) -> Iterator[Window]:
        """Yield the windows that end before a time, up to which all frames have been added."""
        (window, stride, whole), seconds = self._pace, until - self.start
        if seconds <= whole:
            return
        while self._number < self._pace.ended(seconds):
            start = self.start + self._number * stride
            cut, self._number = self._cut(start, start + window), self._number + 1
            if not cut.stored:  # a gap may last for millions of windows
                resumes = next((x.time for x in self._held if x.surely >= cut.end), until)
                ahead = math.floor((min(resumes, until) - self.start - window) / stride)
                self._number = max(self._number, ahead)
                cut = cut._replace(end=self.start + (self._number - 1) * stride + window)
            yield cut
        needed = self.start + min(self._number * stride, seconds - window)
        while len(self._held) > 1 and self._held[0].surely < needed:
            self._held.popleft()

    def rest(self, end: float) -> Iterator[Window]:
        """Yield the windows that are left at the footage's end. The last ends with it."""
        if end - self.start <= self._pace.whole:
            yield self._cut(self.start, end)._replace(whole=True)
        else:
            yield from self.due(end)
            yield self._cut(end - self._pace.window, end)

    def _cut(self, start: float, end: float) -> Window:
        later = dropwhile(lambda x: x.surely < start, self._held)
        moments = list(takewhile(lambda x: x.surely < end, later))
        if len(moments) < 2:
            return Window(start, end, None)
        repeats = often_repeats(np.array([x.changed for x in moments[1:]]))
        flaws = frozenset({Flaw.REPEATED} if repeats else ())
        stored: Callable[[], list[StreamClip]] = partial(self._stored, moments, flaws)
        if self._protects:  # no raw flow waits to be scored
            stored = stored().copy
        return Window(start, end, stored, is_still([False, *(x.moves for x in moments[1:])]))

    def _stored(self, moments: list[Moment], flaws: frozenset[Flaw]) -> list[StreamClip]:
        found = []
        for number, stream in enumerate(self._streams):
            source, times = stream.source, sample_times(len(moments), stream.source)
            if source.pairwise:
                values = _shared(self._extractor, number, moments, times)
            else:
                values = self._extractor.compute(
                    stream, np.stack([x.frames[number] for x in moments]), times
                )
            found.append(self._extractor.finish(stream, values, flaws))
        return found


def _shared(
    extractor: Extractor, number: int, moments: list[Moment], times: np.ndarray
) -> np.ndarray:
    """Return a pairwise stream's outputs at `times`. Compute those that no window has needed."""
    if new := np.unique([t for t in times if number not in moments[t].outputs]).tolist():
        needed = np.union1d(new, np.subtract(new, 1))
        frames = np.stack([moments[t].frames[number] for t in needed])
        for t, output in zip(
            new,
            extractor.compute(extractor.streams[number], frames, needed.searchsorted(new)),
            strict=True,
        ):
            moments[t].outputs[number] = output
    return np.stack([moments[t].outputs[number] for t in times])
