"""Find the bouts of motion in footage, and cut each into windows as if it were a video."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from motion.predict.activity import LEAST_FRAMES
from motion.predict.windows import Cutter, Moment, Window

# Seconds. Motion counts once it has lasted, with no longer break than a blink. A pause ends a bout.
BLINK, LASTED, PAUSE = 0.2, 0.25, 0.8
GAP = 1.0  # without frames, after which nothing is known of what happened


class Stillness(NamedTuple):
    start: float
    end: float


class BoutEnd(NamedTuple):
    """Follows a bout's last window."""


Piece = Window | Stillness | BoutEnd


class Bouts:
    """A bout leaves out its first and its last change, either of which may be a cut."""

    def __init__(self, cutter: Callable[[float], Cutter]) -> None:
        self._new_cutter = cutter
        self._cutter: Cutter | None = None
        self._moved_until: float | None = None  # of a bout that counts
        self._run = (0, -math.inf, -math.inf)  # of frames that move: how many, the first, the last
        self._still_since: float | None = None
        self._now, self._any = 0.0, False

    def add(self, moment: Moment) -> Iterator[Piece]:
        now, last = moment.time, self._now
        if self._still_since is not None and now - last > max(GAP, 2 * moment.duration):
            yield from self.close()
            yield Window(last, now, None)
        if self._still_since is None:
            self._still_since = now
        self._now = now + moment.duration

        count, first, latest = self._run
        if now - latest > max(BLINK, 1.5 * moment.duration):
            count, first = 0, now
            if self._moved_until is None or now - self._moved_until > PAUSE:
                yield from self._end_bout()
        self._run = count + moment.moves, first, now if moment.moves else latest
        if moment.moves and not self._cutter:
            self._cutter = self._new_cutter(now)
        if not self._cutter:
            return
        self._cutter.add(moment)
        if moment.moves and count + 1 >= LEAST_FRAMES and now - first >= LASTED:
            if self._moved_until is None:
                yield from self._stillness(self._cutter.start)
            self._moved_until, self._any = now, True
            yield from self._cutter.due(now)

    def close(self) -> Iterator[Piece]:
        """Yield what is still open, since no frame follows."""
        yield from self._end_bout()
        yield from self._stillness(self._now, PAUSE if self._any else 0)
        self._still_since, self._run = None, (0, -math.inf, -math.inf)

    def _end_bout(self) -> Iterator[Piece]:
        if self._cutter and self._moved_until is not None:
            yield from self._cutter.rest(self._moved_until)
            yield BoutEnd()
            self._still_since = self._moved_until
        self._cutter = self._moved_until = None

    def _stillness(self, end: float, least: float = PAUSE) -> Iterator[Stillness]:
        if self._still_since is not None and end - self._still_since > least:
            yield Stillness(self._still_since, end)
