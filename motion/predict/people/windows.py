"""Give a clip, or each window of a source, the mean of its steps' probabilities."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from motion.predict.people.moments import Moment
from motion.predict.windows.sliding import one_pass_spacing
from motion.predict.windows.spacing import WindowSpacing
from motion.predict.windows.window import Gap, ScoredWindow
from motion.timeline.segments import CROWDED
from motion.video.sources.base import FrameSource
from motion.video.sources.cameras import CameraSource
from motion.video.sources.files import FileSource


class _Step(NamedTuple):
    start: float
    end: float
    total: np.ndarray  # of everyone's probabilities


def average_clip(moments: Iterable[Moment | Gap], n_classes: int) -> ScoredWindow:
    """Score all of a source as one clip. The window's `start` and `end` are 0."""
    total = np.zeros(n_classes)
    for moment in moments:
        if isinstance(moment, Moment):
            total += _add_up(moment, n_classes) * (moment.end - moment.start)
    return _to_window(0, 0, total, is_whole=True)


def average_windows(
    source: FrameSource, moments: Iterable[Moment | Gap], spacing: WindowSpacing, n_classes: int
) -> Iterator[ScoredWindow | Gap]:
    """Yield each window of a source as it ends. After a gap, the windows begin anew."""
    if not isinstance(source, FileSource):
        spacing = one_pass_spacing(source, spacing)
    may_be_whole = not isinstance(source, CameraSource)
    run = None
    for moment in moments:
        if isinstance(moment, Gap):
            if run and not (may_be_whole and run.is_uncut(moment.end)):
                yield from run.finish(may_be_whole=False)
                run = None
                may_be_whole = False
            yield moment
        else:
            run = run or _StepRun(spacing, moment.start)
            yield from run.add(_Step(moment.start, moment.end, _add_up(moment, n_classes)))
    if run and not source.error and not source.stop.is_set():
        yield from run.finish(may_be_whole=may_be_whole)


class _StepRun:
    """Holds the steps that windows still need, of footage that begins at `start` seconds."""

    def __init__(self, spacing: WindowSpacing, start: float) -> None:
        self._spacing = spacing
        self._start = start
        self._held = deque[_Step]()
        self._n_cut = 0

    def is_uncut(self, end: float) -> bool:
        """Tell whether the footage is one window, if it ends then."""
        return end - self._start <= self._spacing.max_uncut

    def add(self, step: _Step) -> Iterator[ScoredWindow]:
        """Take the next step, and yield the windows that end before it does."""
        spacing = self._spacing
        self._held.append(step)
        if self.is_uncut(step.end):
            return
        while self._n_cut < spacing.n_ended(step.end - self._start):
            start = self._start + self._n_cut * spacing.stride
            self._n_cut += 1
            yield self._average(start, start + spacing.window)
        while self._held[0].end < step.end - spacing.window:
            self._held.popleft()

    def finish(self, *, may_be_whole: bool) -> Iterator[ScoredWindow]:
        """Yield the last window, which ends with the footage."""
        end = self._held[-1].end
        if self.is_uncut(end):
            yield self._average(self._start, end)._replace(is_whole=may_be_whole)
        else:
            yield self._average(end - self._spacing.window, end)

    def _average(self, start: float, end: float) -> ScoredWindow:
        overlaps = [max(min(step.end, end) - max(step.start, start), 0) for step in self._held]
        total = np.array(overlaps) @ np.array([step.total for step in self._held])
        return _to_window(start, end, total, is_whole=False)


def _add_up(moment: Moment, n_classes: int) -> np.ndarray:
    """Add up the probabilities of everyone who is not hidden by another."""
    total = np.zeros(n_classes)
    for status in moment.statuses:
        if status.bout is None or status.bout.label != CROWDED:
            total += status.probabilities
    return total


def _to_window(start: float, end: float, total: np.ndarray, *, is_whole: bool) -> ScoredWindow:
    """Where nobody moves and nobody is in a state, all classes are equally probable."""
    is_still = not total.any()
    weights = np.ones_like(total) if is_still else total
    return ScoredWindow(start, end, weights / weights.sum(), is_still, is_whole)
