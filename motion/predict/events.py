"""Join the scored windows of a source's bouts of motion into events."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from motion.predict.results import Event
from motion.predict.windows.spacing import ROUNDING_ERROR, WindowSpacing
from motion.timeline.segments import UNKNOWN


class _WindowRun(NamedTuple):
    """Some windows in a row: their span in seconds, and the sum of their probabilities."""

    start: float
    end: float
    total: np.ndarray
    n_windows: int = 1

    def followed_by(self, later: "_WindowRun") -> "_WindowRun":
        n_windows = self.n_windows + later.n_windows
        return _WindowRun(self.start, later.end, self.total + later.total, n_windows)


class EventJoiner:
    """Joins the windows of one source that agree.

    One window that names something else does not end an event. All those that start within half a
    window of it must agree with it first.

    Args:
        video: The source's name.
        classes: The labels of the probabilities.
        spacing: That of the windows.
        unknown_below: An event whose best class is less probable than this is `unknown`.
    """

    def __init__(
        self, video: str, classes: list[str], spacing: WindowSpacing, unknown_below: float
    ) -> None:
        self._video = video
        self._classes = classes
        self._unknown_below = unknown_below
        self._min_windows = int(spacing.window / spacing.stride / 2 + ROUNDING_ERROR) + 1
        self._current: _WindowRun | None = None  # the open event
        self._candidate: _WindowRun | None = None  # the latest windows, if they name something else
        self._has_missed_windows = False

    def miss_windows(self) -> None:
        """Note that windows were dropped, so that no event spans a time that was not seen."""
        self._has_missed_windows = True

    def add(self, start: float, end: float, probabilities: np.ndarray) -> Iterator[Event]:
        """Take the next window, and yield the event that it ends, if any."""
        if self._follows_unseen_time(start):
            yield from self.close()
        self._has_missed_windows = False

        window = _WindowRun(start, end, probabilities.astype(np.float64))
        if self._current is None:
            self._current = window
            return
        label = self._label(window)
        if self._candidate is not None and self._label(self._candidate) != label:
            self._absorb_candidate()
        candidate = window if self._candidate is None else self._candidate.followed_by(window)
        self._candidate = candidate

        if label == self._label(self._current):
            self._absorb_candidate()
        elif candidate.n_windows < self._min_windows:
            return
        elif self._current.n_windows < self._min_windows:  # too few to be an event of their own
            self._absorb_candidate()
        else:
            boundary = (candidate.start + self._current.end) / 2
            yield self._to_event(self._current._replace(end=boundary))
            self._current = candidate._replace(start=boundary)
            self._candidate = None

    def close(self) -> Iterator[Event]:
        """Yield the open event, if any, since its bout or its source has ended."""
        self._absorb_candidate()
        if self._current is not None:
            yield self._to_event(self._current)
        self._current = None

    def _follows_unseen_time(self, start: float) -> bool:
        latest = self._candidate or self._current
        if latest is None or not self._has_missed_windows:
            return False
        return latest.end < start - ROUNDING_ERROR

    def _absorb_candidate(self) -> None:
        if self._current is not None and self._candidate is not None:
            self._current = self._current.followed_by(self._candidate)
            self._candidate = None

    def _classify(self, run: _WindowRun) -> tuple[str, float]:
        """Return the label and the score of some windows together."""
        best = float(run.total.max() / run.n_windows)
        if best < self._unknown_below:
            return UNKNOWN, 1 - best
        return self._classes[run.total.argmax()], best

    def _label(self, run: _WindowRun) -> str:
        label, _ = self._classify(run)
        return label

    def _to_event(self, run: _WindowRun) -> Event:
        label, score = self._classify(run)
        return Event(self._video, run.start, run.end, label, score).rounded()
