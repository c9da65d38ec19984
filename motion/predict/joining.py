"""Join the scored windows of a bout of motion into events."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from motion.predict.windows import Pace

IDLE, UNKNOWN = "idle", "unknown"


class Event(NamedTuple):
    """Something that happened in a source, from `start` to `end` seconds.

    `score` is the mean probability of the class in its windows. For `unknown` it is 1 less that
    of the best class, and for `idle` it is 1.
    """

    video: str
    start: float
    end: float
    label: str
    score: float


class _Windows(NamedTuple):
    """Some windows in a row: their span, and the sum of their probabilities."""

    start: float
    end: float
    total: np.ndarray
    size: int = 1

    def then(self, later: Self) -> "_Windows":
        return _Windows(self.start, later.end, self.total + later.total, self.size + later.size)


class Joiner:
    """One window does not end an event. Those that start within half a window must all agree."""

    def __init__(self, video: str, classes: list[str], pace: Pace, unknown_below: float) -> None:
        self._video, self._classes, self._unknown_below = video, classes, unknown_below
        self._enough = int(pace.window / pace.stride / 2 + 1e-6) + 1
        self._event: _Windows | None = None
        self._others: _Windows | None = None  # the latest windows, if they name something else
        self._missed = False

    def missed(self) -> None:
        """Windows were dropped. No event goes on across a time that was not seen."""
        self._missed = True

    def add(self, start: float, end: float, probabilities: np.ndarray) -> Iterator[Event]:
        latest = self._others or self._event
        if self._missed and latest and latest.end < start - 1e-6:
            yield from self.close()
        self._missed, window = False, _Windows(start, end, probabilities.astype(np.float64))
        label = self._verdict(window)[0]
        if self._others and self._verdict(self._others)[0] != label:
            self._take_in_others()
        if not self._event:
            self._event = window
            return
        self._others = others = self._others.then(window) if self._others else window
        if label == self._verdict(self._event)[0]:
            self._take_in_others()
        elif others.size >= self._enough:
            if self._event.size < self._enough:
                self._take_in_others()
                return
            change = (others.start + self._event.end) / 2
            yield self._said(self._event._replace(end=change))
            self._event, self._others = others._replace(start=change), None

    def close(self) -> Iterator[Event]:
        self._take_in_others()
        if self._event:
            yield self._said(self._event)
        self._event = None

    def _take_in_others(self) -> None:
        if self._event and self._others:
            self._event, self._others = self._event.then(self._others), None

    def _verdict(self, windows: _Windows) -> tuple[str, float]:
        best = float(windows.total.max() / windows.size)
        if best < self._unknown_below:
            return UNKNOWN, 1 - best
        return self._classes[windows.total.argmax()], best

    def _said(self, windows: _Windows) -> Event:
        return event(self._video, windows.start, windows.end, *self._verdict(windows))


def event(video: str, start: float, end: float, label: str, score: float) -> Event:
    return Event(video, round(start, 3), round(end, 3), label, round(score, 6))
