"""Score the windows of some sources as they arrive, and say what went wrong on the way."""

import math
import threading
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from motion.core.clips import Clip
from motion.core.errors import ClipError, NoFramesError
from motion.core.flaws import Flaw, describe_flaw
from motion.core.messages import log
from motion.predict.backlog import Backlog, Dropped, FeedEnd, Item
from motion.predict.blanks import BLANKS, BlankWindows
from motion.predict.bouts import BoutEnd, Bouts, Piece, Stillness
from motion.predict.joining import IDLE, Event, Joiner, event
from motion.predict.windows import Cutter, Pace, Window, clip_window, moments_of
from motion.streams.extractor import Extractor
from motion.streams.kinds import Stream
from motion.streams.sample import MEMORY_BYTES
from motion.video.picture import Picture
from motion.video.sources.base import Check, FrameSource, accept_all
from motion.video.sources.cameras import CameraSource
from motion.video.sources.files import FileSource, clip_duration
from motion.video.sources.memory import MemorySource
from motion.video.sources.pipes import PipeSource
from motion.video.suitable import require_known_sensor, require_known_sensor_and_shape

# Seconds.
WINDOW = 10.0  # for a model that does not know how long its training clips were
MOST_HELD = 30.0  # of a pipe, until it is known to be longer than one clip
FASTEST_FPS = 120  # that a file's windows leave room for
MOST_WINDOWS = 3  # that a video may last and get one answer, however long a training clip was
NOTHING_MOVES = "nothing moves in %s, so its scores mean nothing."


class Scorer(Protocol):
    """A model of any kind."""

    @property
    def config(self) -> Any: ...  # a `ModelConfig` with `classes`
    @property
    def streams(self) -> list[Stream]: ...
    def probabilities(self, stored: Sequence[np.ndarray]) -> np.ndarray: ...


def probabilities(scorer: Scorer, window: Window) -> tuple[np.ndarray, set[Flaw]]:
    """Return each class's, and the window's flaws."""
    assert window.stored is not None
    clips, flaws = window.stored(), set[Flaw]()
    for clip in clips:
        flaws |= (
            clip.footage_flaws if window.still else clip.all_flaws()
        )  # stillness has its own warning
    return scorer.probabilities([clip.stored for clip in clips]), flaws


def check_of(scorer: Scorer) -> Check:
    """Return what refuses unsuitable footage. Protection gives every body one size."""
    any_shape = scorer.config.any_shape or all(stream.protected for stream in scorer.streams)
    return require_known_sensor if any_shape else require_known_sensor_and_shape


class Scored(NamedTuple):
    """A window's probabilities. One that is a whole video has no `start` and `end`."""

    video: str
    start: float | None
    end: float | None
    probabilities: np.ndarray


@dataclass
class Watcher:
    """`window` and `stride` are in seconds, and `fps` is the rate of footage that states none.

    A source that fails is left with its `error`, and the others go on. Setting `stop` ends all.
    """

    scorer: Scorer
    window: float | None = None
    stride: float | None = None
    fps: float | None = None
    stop: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self._streams = self.scorer.streams
        self._extractor = Extractor(self._streams)
        self._framing = self._streams[0].at_source_rate(self.fps)
        self._blanks = defaultdict[FrameSource, BlankWindows](BlankWindows)

    def windows(self, feeds: Sequence[FrameSource]) -> Iterator[Scored]:
        still = set[FrameSource]()
        for feed, piece in self._pieces(feeds, self._walked):
            if isinstance(piece, Window) and piece.stored:
                if piece.still and feed not in still:
                    since = "" if piece.whole else f" from {piece.start:.1f} s"
                    log.warning(NOTHING_MOVES, feed.name + since)
                (still.add if piece.still else still.discard)(feed)
                start, end = (None if piece.whole else round(t, 3) for t in piece[:2])
                yield Scored(feed.name, start, end, self._scores(feed, piece))

    def events(
        self, feeds: Sequence[FrameSource], unknown_below: float | None
    ) -> Generator[Event, None, None]:
        if unknown_below is None:
            log.warning("no event will be unknown, as no study set a threshold for this model.")
        classes, pace = self.scorer.config.classes, self._bout_pace
        joiners = {feed: Joiner(feed.name, classes, pace, unknown_below or 0) for feed in feeds}
        for feed, piece in self._pieces(feeds, self._in_bouts):
            joiner = joiners[feed]
            if isinstance(piece, Window) and piece.stored:
                scores = self._scores(feed, piece)
                yield from joiner.add(piece.start, piece.end, scores)
            elif isinstance(piece, Stillness):
                yield event(feed.name, *piece, IDLE, 1.0)
            elif isinstance(piece, Dropped):
                joiner.missed()
            elif isinstance(piece, BoutEnd | FeedEnd):
                yield from joiner.close()

    def _scores(self, feed: FrameSource, window: Window) -> np.ndarray:
        scores, flaws = probabilities(self.scorer, window)
        feed.flaws |= flaws - BLANKS
        if not window.still:
            self._blanks[feed].add(flaws)
        if not isinstance(feed, FileSource):
            feed.flaws |= self._blanks[feed].flaws(ended=False)
        return scores

    @property
    def _pace(self) -> Pace:
        """A video is cut if it is longer than every training clip, or far longer than most."""
        known = self.scorer.config
        window = self.window or known.usual_seconds or WINDOW
        whole = window
        if known.usual_seconds and not self.window:
            whole = min(known.longest_seconds or math.inf, MOST_WINDOWS * window)
        return Pace(window, self.stride or window, whole)

    @property
    def _bout_pace(self) -> Pace:
        window, _, whole = self._pace
        return Pace(window, self.stride or window / 3, min(whole, 2 * window))

    def _pieces(
        self, feeds: Sequence[FrameSource], cut: Callable[[FrameSource], Iterator[Piece]]
    ) -> Iterator[Item]:
        """Files take turns. Every other source is read at the same time as they are."""

        def items(feed: FrameSource) -> Generator[Item, None, None]:
            feed.stop, feed.check = self.stop, check_of(self.scorer)
            try:
                yield from ((feed, piece) for piece in cut(feed))
            except ClipError as error:
                feed.error = error
            yield feed, FeedEnd()

        files = [feed for feed in feeds if isinstance(feed, FileSource)]
        lanes = [items(feed) for feed in feeds if not isinstance(feed, FileSource)]
        lanes += (
            [(item for x in files if not self.stop.is_set() for item in items(x))] if files else []
        )
        if any(feed.live for feed in feeds):
            self._warm_up()
        elif len(lanes) == 1:
            return self._reported(lanes[0])
        return self._reported(Backlog().merged(lanes, self.stop))

    def _reported(self, items: Generator[Item, None, None]) -> Iterator[Item]:
        said = set[tuple[FrameSource, Flaw]]()
        with closing(items):
            for feed, piece in items:
                if isinstance(piece, Dropped):
                    text = "%s outruns us: dropped %d window(s), from %.1f to %.1f s."
                    log.warning(text, feed.name, *piece)
                elif isinstance(piece, Window) and not piece.stored:
                    log.warning("%s has no frames from %.2f to %.2f s.", feed.name, *piece[:2])
                yield feed, piece
                if isinstance(piece, FeedEnd):
                    feed.flaws |= self._blanks.pop(feed, BlankWindows()).flaws(ended=True)
                if not isinstance(feed, FileSource):  # it may never end
                    for flaw in sorted(x for x in feed.flaws.copy() if (feed, x) not in said):
                        log.warning("%s", describe_flaw(flaw, feed.name))
                        said.add((feed, flaw))
                if isinstance(piece, FeedEnd) and feed.error:
                    log.error("skipped %s: %s", feed.name, feed.error)

    def _warm_up(self) -> None:
        """Load or compile all kernels, before a source that cannot wait for that is opened."""
        frames = np.random.default_rng(0).integers(0, 256, (8, 48, 64), np.uint8)
        framing = self._framing.model_copy(update={"fps": None, "footage": None})
        window = clip_window(MemorySource(frames), self._extractor, framing)
        probabilities(self.scorer, window)

    def _in_bouts(self, feed: FrameSource) -> Iterator[Piece]:
        for pictures in feed.sessions(self._framing):
            bouts = Bouts(partial(Cutter, self._extractor, self._bout_pace))
            for moment in moments_of(pictures, self._streams):
                yield from bouts.add(moment)
            yield from bouts.close()

    def _walked(self, feed: FrameSource) -> Iterator[Window]:
        pace, seconds = self._pace, None
        if isinstance(feed, FileSource):
            seconds = clip_duration(clip := Clip(feed.name, path=feed.name), self._framing)
            if self.window and seconds is None:
                feed.flaws.add(Flaw.NO_RATE)
            if seconds is None or seconds <= pace.whole:
                yield clip_window(feed, self._extractor, self._framing)
                return
            if not self._in_one_pass(pace):
                yield from self._one_by_one(clip, pace.starts(seconds), feed)
                return
        # A pipe may hold one clip, and then gets the answer of its file.
        held = min(pace.whole, MOST_HELD) if isinstance(feed, PipeSource) else 0
        pace = pace._replace(whole=max(held, pace.window))
        for pictures in feed.sessions(self._framing):
            yield from self._sliding(feed, pictures, pace, seconds)

    def _in_one_pass(self, pace: Pace) -> bool:
        """Where frames are dropped to make a rate, each window has a clock of its own."""
        each = sum(x.planes * math.prod(x.source.size) for x in self._streams)
        fits = pace.window * (self._framing.rate or FASTEST_FPS) * each <= MEMORY_BYTES
        drops_frames = self._framing.fps and not self._framing.footage
        return fits and pace.stride <= pace.window and not drops_frames

    def _one_by_one(self, clip: Clip, starts: list[float], feed: FrameSource) -> Iterator[Window]:
        for start in starts:
            end = start + self._pace.window
            segment = FileSource(clip._replace(start=start, end=end))
            segment.check = accept_all if start else feed.check  # once, as in one pass
            try:
                window = clip_window(segment, self._extractor, self._framing)
                yield window._replace(start=start, end=end, whole=False)
            except NoFramesError:
                yield Window(start, end, None)

    def _sliding(
        self, feed: FrameSource, pictures: Iterator[Picture], pace: Pace, seconds: float | None
    ) -> Iterator[Window]:
        cutter, end = None, 0.0
        for moment in moments_of(pictures, self._streams):
            start = moment.time if isinstance(feed, CameraSource) else 0
            cutter = cutter or Cutter(self._extractor, pace, start)
            cutter.add(moment)
            yield from cutter.due(min(moment.time, seconds or math.inf))
            end = moment.time + moment.duration
        if cutter and not feed.error and not self.stop.is_set():
            for window in cutter.rest(seconds or end):
                yield window._replace(whole=False) if isinstance(feed, CameraSource) else window
