"""Run a model that scores clips: cut each source into windows, and score them in one thread."""

from collections.abc import Generator
from functools import partial

from motion.core.messages import log
from motion.predict.engines.base import Engine, RunOptions
from motion.predict.events import EventJoiner
from motion.predict.live.backlog import Dropped, SourceEnd
from motion.predict.live.watcher import Watcher
from motion.predict.results import Event
from motion.predict.windows.bouts import BoutEnd, Stillness, cut_into_bouts
from motion.predict.windows.sliding import SlidingWindows
from motion.predict.windows.spacing import ClipLengths, bout_spacing, video_spacing
from motion.predict.windows.window import (
    ScoredWindow,
    Scorer,
    Window,
    read_as_one_window,
    score_window,
)
from motion.streams.extractor import Extractor
from motion.timeline.segments import IDLE
from motion.video.framing import Framing
from motion.video.sources.base import Check, FrameSource


class WindowEngine(Engine):
    """Takes all that moves in a window for one action.

    Args:
        classes: The labels of the probabilities.
        scorer: It gives those, for the extractor's streams.
        extractor: It computes the model's streams.
        lengths: Those of the training clips.
        check: It refuses the footage that the model would misread.
    """

    def __init__(
        self,
        classes: list[str],
        scorer: Scorer,
        extractor: Extractor,
        lengths: ClipLengths,
        check: Check,
    ) -> None:
        self.classes = classes
        self.title = " + ".join(stream.title for stream in extractor.streams)
        self.framing = extractor.streams[0]
        self.check = check
        self._scorer = scorer
        self._extractor = extractor
        self._lengths = lengths

    def events(self, watcher: Watcher, options: RunOptions) -> Generator[Event, None, None]:
        if options.unknown_below is None:
            log.warning("no event will be unknown, as no study set a threshold for this model.")
        spacing = bout_spacing(self._lengths, options.window, options.stride)
        cut = partial(
            cut_into_bouts, extractor=self._extractor, framing=watcher.framing, spacing=spacing
        )
        joiners = {
            source: EventJoiner(source.name, self.classes, spacing, options.unknown_below or 0)
            for source in watcher.sources
        }

        for source, piece in watcher.follow(cut):
            joiner = joiners[source]
            if isinstance(piece, Window):
                scored = self._score(watcher, source, piece)
                yield from joiner.add(piece.start, piece.end, scored.probabilities)
            elif isinstance(piece, Stillness):
                yield Event(source.name, piece.start, piece.end, IDLE, 1.0).rounded()
            elif isinstance(piece, Dropped):
                joiner.miss_windows()
            elif isinstance(piece, BoutEnd | SourceEnd):
                yield from joiner.close()

    def _score_whole(self, source: FrameSource, framing: Framing) -> ScoredWindow:
        return score_window(self._scorer, read_as_one_window(source, self._extractor, framing))

    def _score_windows(
        self, watcher: Watcher, options: RunOptions
    ) -> Generator[tuple[FrameSource, ScoredWindow], None, None]:
        spacing = video_spacing(self._lengths, options.window, options.stride)
        must_cut = options.window is not None
        sliding = SlidingWindows(self._extractor, watcher.framing, spacing, must_cut)
        for source, piece in watcher.follow(sliding.cut):
            if isinstance(piece, Window):
                yield source, self._score(watcher, source, piece)

    def _score(self, watcher: Watcher, source: FrameSource, window: Window) -> ScoredWindow:
        scored = score_window(self._scorer, window)
        watcher.monitors[source].add_flaws(scored)
        return scored
