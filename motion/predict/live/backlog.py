"""Queue the pieces of several sources, each read in its own thread, for one scoring thread."""

import threading
import time
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from motion.predict.results import Alert, Event
from motion.predict.windows.bouts import BoutPiece
from motion.predict.windows.window import ScoredWindow, Window
from motion.video.sources.base import FrameSource
from motion.video.sources.cameras import CameraSource
from motion.video.sources.pipes import POLL_SECONDS

# A live source's window is dropped once it has waited too long, or the source has gone too far
# past it. Any other source waits for the scorer.
MAX_WAIT_SECONDS = 5.0
MAX_LAG_SECONDS = 15.0
MAX_READ_AHEAD_SECONDS = 5.0  # of a source that can wait
MAX_LIVE_LEAD_SECONDS = 8.0  # a pipe that gets further ahead of the clock holds a recording
MAX_QUEUED = 256  # pieces of one source. Only windows can be dropped, so it then waits
JOIN_SECONDS = 4 * POLL_SECONDS  # for all threads to end, once they have been told to

# What a source's thread makes of it: work for the scorer, or a timeline's finished results.
Piece = BoutPiece | ScoredWindow | Event | Alert


@dataclass(frozen=True)
class Dropped:
    """Takes the place of windows in a row that were not scored, from `start` to `end` seconds."""

    n_windows: int
    start: float
    end: float


class SourceEnd:
    """Follows a source's last piece."""


class SourcePiece(NamedTuple):
    """A piece, and the source that it is of."""

    source: FrameSource
    piece: Piece | Dropped | SourceEnd


@dataclass(eq=False)
class _Entry:
    source: FrameSource
    piece: Piece | Dropped | SourceEnd
    queued_at: float  # by `time.monotonic`
    source_clock: float  # how far its source had been read then


class Backlog:
    """The pieces that have been read and not yet scored, the oldest first."""

    def __init__(self) -> None:
        self._entries: list[_Entry] = []
        self._changed = threading.Condition()
        self._errors: list[BaseException] = []
        self._n_running = 0
        self._is_closed = False

    def merge(
        self, readers: Iterable[Iterator[SourcePiece]], stop: threading.Event
    ) -> Generator[SourcePiece, None, None]:
        """Run each reader in a thread, and yield their pieces as they come.

        Args:
            readers: What one of them raises is raised here.
            stop: Ends the readers' sources. It is set at the end, or if the caller leaves early.
        """
        threads = [
            threading.Thread(target=self._run_reader, args=[reader], daemon=True)
            for reader in readers
        ]
        self._n_running = len(threads)
        for thread in threads:
            thread.start()
        try:
            while entry := self._take():
                yield SourcePiece(entry.source, entry.piece)
        finally:
            self._is_closed = True
            stop.set()
            deadline = time.monotonic() + JOIN_SECONDS
            for thread in threads:
                thread.join(max(deadline - time.monotonic(), 0))

    def _take(self) -> _Entry | None:
        """Wait for the oldest entry, or return None once all readers have ended."""
        with self._changed:
            self._changed.wait_for(lambda: self._entries or self._errors or not self._n_running)
            if self._errors:
                raise self._errors[0]
            self._changed.notify_all()
            return self._entries.pop(0) if self._entries else None

    def _run_reader(self, reader: Iterator[SourcePiece]) -> None:
        try:
            for source, piece in reader:
                with self._changed:
                    if _is_a_recording(source):
                        source.live = False
                    self._make_room(source)
                    if self._is_closed:
                        return
                    self._entries.append(_Entry(source, piece, time.monotonic(), source.clock))
                    self._changed.notify_all()
        except BaseException as error:  # `_take` raises it in the scoring thread
            self._errors.append(error)
        finally:
            with self._changed:
                self._n_running -= 1
                self._changed.notify_all()

    def _make_room(self, source: FrameSource) -> None:
        """Drop a live source's stale windows, or make any other source wait for the scorer."""
        while not self._is_closed:
            queued = [entry for entry in self._entries if entry.source is source]
            if len(queued) >= MAX_QUEUED:
                self._changed.wait(POLL_SECONDS)
                continue
            windows = [entry for entry in queued if isinstance(entry.piece, Window)]
            if not windows:
                return
            oldest = windows[0]
            waited = time.monotonic() - oldest.queued_at
            lag = source.clock - oldest.source_clock
            if source.live and (waited > MAX_WAIT_SECONDS or lag > MAX_LAG_SECONDS):
                self._drop(oldest, earlier=queued[: queued.index(oldest)])
            elif not source.live and lag > MAX_READ_AHEAD_SECONDS:
                self._changed.wait(POLL_SECONDS)
            else:
                return

    def _drop(self, entry: _Entry, earlier: list[_Entry]) -> None:
        """Put `Dropped` in a window's place, or extend the one that its source has before it."""
        window = entry.piece
        assert isinstance(window, Window)
        previous = earlier[-1].piece if earlier else None
        if isinstance(previous, Dropped):
            earlier[-1].piece = Dropped(previous.n_windows + 1, previous.start, window.end)
            self._entries.remove(entry)
        else:
            entry.piece = Dropped(1, window.start, window.end)


def _is_a_recording(source: FrameSource) -> bool:
    """Tell whether a source has sent so much more than real time allows that it can wait."""
    if isinstance(source, CameraSource):
        return False
    elapsed = time.monotonic() - source.began
    return source.clock - elapsed > MAX_LIVE_LEAD_SECONDS
