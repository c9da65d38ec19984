"""Read several sources at once, each in a thread, and hand their windows to one scorer."""

import threading
import time
from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple

from motion.predict.bouts import Piece
from motion.predict.windows import Window
from motion.video.sources.base import FrameSource
from motion.video.sources.cameras import CameraSource
from motion.video.sources.pipes import POLL_SECONDS

# Seconds. A live source's window is dropped once it has waited too long, or the source has gone
# too far past it. Any other source waits for the scorer.
MOST_WAIT, MOST_PAST = 5.0, 15.0
AHEAD = 8.0  # a pipe that gets so far ahead of the clock holds a recording, and can wait


class Dropped(NamedTuple):
    windows: int
    start: float
    end: float


class FeedEnd(NamedTuple):
    """Follows a source's last piece."""


Item = tuple[FrameSource, Piece | Dropped | FeedEnd]


class _Waiting(NamedTuple):
    feed: FrameSource
    piece: Piece | Dropped | FeedEnd
    since: float
    clock: float  # of its source then


class Backlog:
    def __init__(self) -> None:
        self._waiting, self._changed = list[_Waiting](), threading.Condition()
        self._faults: list[BaseException] = []
        self._running, self._closed = 0, False

    def merged(
        self, lanes: Iterable[Iterator[Item]], stop: threading.Event
    ) -> Generator[Item, None, None]:
        """Yield all lanes' items as they come. Leaving this early sets `stop`."""
        threads = [threading.Thread(target=self._read, args=[x], daemon=True) for x in lanes]
        self._running = len(threads)
        for thread in threads:
            thread.start()
        try:
            while item := self._take():
                yield item
        finally:
            self._closed = True
            stop.set()
            deadline = time.monotonic() + 4 * POLL_SECONDS
            for thread in threads:
                thread.join(max(deadline - time.monotonic(), 0))

    def _take(self) -> Item | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._faults or not self._running)
            if self._faults:
                raise self._faults[0]
            self._changed.notify_all()
            return self._waiting.pop(0)[:2] if self._waiting else None

    def _read(self, lane: Iterator[Item]) -> None:
        try:
            for feed, piece in lane:
                with self._changed:
                    self._make_room(feed)
                    if self._closed:
                        return
                    self._waiting.append(_Waiting(feed, piece, time.monotonic(), feed.clock))
                    self._changed.notify_all()
        except BaseException as fault:  # it is raised where the items are read
            self._faults.append(fault)
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def _make_room(self, feed: FrameSource) -> None:
        if feed.clock - (time.monotonic() - feed.began) > AHEAD and not isinstance(
            feed, CameraSource
        ):
            feed.live = False
        while not self._closed:
            own = [n for n, x in enumerate(self._waiting) if x.feed is feed]
            oldest = next((n for n in own if _has_frames(self._waiting[n].piece)), None)
            if oldest is None:
                return
            waited = time.monotonic() - self._waiting[oldest].since
            past = feed.clock - self._waiting[oldest].clock
            if feed.live and (waited > MOST_WAIT or past > MOST_PAST):
                self._drop(oldest, [n for n in own if n < oldest])
            elif not feed.live and past > MOST_WAIT:
                self._changed.wait(POLL_SECONDS)
            else:
                return

    def _drop(self, place: int, earlier: list[int]) -> None:
        window = self._waiting[place].piece
        assert isinstance(window, Window)
        dropped = Dropped(1, window.start, window.end)
        if earlier and isinstance(last := self._waiting[earlier[-1]].piece, Dropped):
            dropped = Dropped(last.windows + 1, last.start, window.end)
            del self._waiting[place]
            place = earlier[-1]
        self._waiting[place] = self._waiting[place]._replace(piece=dropped)


def _has_frames(piece: object) -> bool:
    return isinstance(piece, Window) and piece.stored is not None
