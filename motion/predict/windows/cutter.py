"""Cut frames into windows as they arrive, and compute each pair's flow only once."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import dropwhile, takewhile

import numpy as np

from motion.core.errors import ClipError
from motion.core.flaws import Flaw
from motion.predict.windows.activity import is_still
from motion.predict.windows.frames import ReducedFrame
from motion.predict.windows.spacing import WindowSpacing
from motion.predict.windows.window import Gap, Window
from motion.streams.extractor import Extractor, StreamClip
from motion.streams.sample import MEMORY_BYTES, sample_times
from motion.video.pixels.repeats import often_repeats


class WindowCutter:
    """Holds the frames that windows still need, of footage that begins at `start` seconds.

    A pair's flow is computed when the first window wants it, and kept for the others. For a
    protected stream it is computed at once, so that no picture is held but the latest.
    """

    def __init__(self, extractor: Extractor, spacing: WindowSpacing, start: float) -> None:
        self.start = start
        self._extractor = extractor
        self._spacing = spacing
        self._is_protected = all(stream.protected for stream in extractor.streams)
        self._held: deque[ReducedFrame] = deque()
        self._n_cut = 0  # windows so far, with those that fell into gaps

    def add(self, frame: ReducedFrame) -> None:
        """Hold the next frame.

        Raises:
            ClipError: The frames of one window do not fit in memory.
        """
        bytes_per_frame = sum(image.nbytes for image in frame.images)
        if len(self._held) * bytes_per_frame > MEMORY_BYTES:
            raise ClipError("a window's frames pass the limit of 512 MB. Make the window shorter")
        if self._is_protected and self._held:
            previous = self._held[-1]
            for stream_number in range(len(self._extractor.streams)):
                self._compute_pairs(stream_number, [previous, frame], positions=[1])
            previous.images = []
        self._held.append(frame)

    def cut_until(self, time: float) -> Iterator[Window | Gap]:
        """Yield the new windows that end before a time, up to which all frames have been added."""
        spacing = self._spacing
        seconds = time - self.start
        if seconds <= spacing.max_uncut:
            return
        while self._n_cut < spacing.n_ended(seconds):
            start = self.start + self._n_cut * spacing.stride
            self._n_cut += 1
            window = self._cut(start, start + spacing.window)
            yield self._skip_gap(window, time) if isinstance(window, Gap) else window

        # If the footage ends here, its last window may start before the next regular one.
        needed_from = self.start + min(self._n_cut * spacing.stride, seconds - spacing.window)
        while len(self._held) > 1 and self._held[0].begun_by < needed_from:
            self._held.popleft()

    def finish(self, end: float) -> Iterator[Window | Gap]:
        """Yield the windows that are left at the footage's end. The last ends with it."""
        if end - self.start <= self._spacing.max_uncut:
            window = self._cut(self.start, end)
            yield replace(window, is_whole=True) if isinstance(window, Window) else window
        else:
            yield from self.cut_until(end)
            yield self._cut(end - self._spacing.window, end)

    def _skip_gap(self, gap: Gap, until: float) -> Gap:
        """Extend a gap over the empty windows that follow it, of which there may be millions."""
        window = self._spacing.window
        stride = self._spacing.stride
        later_times = (frame.time for frame in self._held if frame.begun_by >= gap.end)
        resumes = min(next(later_times, until), until)
        n_empty = math.floor((resumes - self.start - window) / stride)
        self._n_cut = max(self._n_cut, n_empty)
        return Gap(gap.start, self.start + (self._n_cut - 1) * stride + window)

    def _cut(self, start: float, end: float) -> Window | Gap:
        from_start = dropwhile(lambda frame: frame.begun_by < start, self._held)
        frames = list(takewhile(lambda frame: frame.begun_by < end, from_start))
        if len(frames) < 2:
            return Gap(start, end)

        # The first frame's change is from a frame outside the window, and so does not count.
        moves = [False] + [frame.moves for frame in frames[1:]]
        n_changed_pixels = np.array([frame.n_changed_pixels for frame in frames[1:]])
        flaws = frozenset([Flaw.REPEATED] if often_repeats(n_changed_pixels) else [])

        compute_streams: Callable[[], list[StreamClip]]
        if self._is_protected:  # no raw flow may wait to be scored
            compute_streams = partial(list, self._compute_streams(frames, flaws))
        else:
            compute_streams = partial(self._compute_streams, frames, flaws)
        return Window(start, end, compute_streams, is_still(moves))

    def _compute_streams(
        self, frames: list[ReducedFrame], flaws: frozenset[Flaw]
    ) -> list[StreamClip]:
        clips = []
        for number, stream in enumerate(self._extractor.streams):
            positions = sample_times(len(frames), stream.source)
            if stream.source.pairwise:
                self._compute_pairs(number, frames, positions.tolist())
                outputs = np.stack([frames[at].pair_outputs[number] for at in positions])
            else:
                images = np.stack([frame.images[number] for frame in frames])
                outputs = self._extractor.compute(stream, images, positions)
            clips.append(self._extractor.finish(stream, outputs, flaws))
        return clips

    def _compute_pairs(
        self, stream_number: int, frames: list[ReducedFrame], positions: list[int]
    ) -> None:
        """Fill in a stream's `pair_outputs` at some positions, where no earlier window has."""
        missing = sorted({at for at in positions if stream_number not in frames[at].pair_outputs})
        if not missing:
            return
        needed = np.union1d(missing, np.subtract(missing, 1))
        images = np.stack([frames[at].images[stream_number] for at in needed])
        stream = self._extractor.streams[stream_number]
        outputs = self._extractor.compute(stream, images, needed.searchsorted(missing))
        for at, output in zip(missing, outputs, strict=True):
            frames[at].pair_outputs[stream_number] = output
