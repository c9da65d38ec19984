"""Score the windows of some sources as they arrive, and yield predictions or events."""

import threading
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial

import numpy as np

from motion.core.messages import log
from motion.predict.events import EventJoiner
from motion.predict.live.backlog import Dropped, SourceEnd, SourcePiece
from motion.predict.live.monitor import SourceMonitor
from motion.predict.live.sources import Cut, read_together
from motion.predict.results import SCORE_DECIMALS, TIME_DECIMALS, Event, Prediction
from motion.predict.saved.base import SavedModel
from motion.predict.windows.bouts import BoutEnd, Stillness, cut_into_bouts
from motion.predict.windows.sliding import SlidingWindows
from motion.predict.windows.spacing import bout_spacing, video_spacing
from motion.predict.windows.window import Window, WindowScores, read_as_one_window, score_window
from motion.streams.extractor import Extractor
from motion.timeline.segments import IDLE
from motion.video.sources.base import FrameSource
from motion.video.sources.memory import MemorySource

WARM_UP_SHAPE = (8, 48, 64)  # frames, height and width


class Watcher:
    """Runs one model over some sources, once.

    A source that fails is left with its `error`, and the others go on. Each one's `flaws` gain
    those of its windows.

    Args:
        model: It scores the windows.
        extractor: It computes the model's streams.
        sources: Files, frames, pipes and cameras.
        window: The length of a window in seconds, or None for the model's own.
        stride: The seconds from one window to the next, or None for the default.
        fps: The rate of footage that states none.

    Attributes:
        stop: Setting this ends all sources, and their open events are still yielded.
    """

    def __init__(
        self,
        model: SavedModel,
        extractor: Extractor,
        sources: Sequence[FrameSource],
        *,
        window: float | None = None,
        stride: float | None = None,
        fps: float | None = None,
    ) -> None:
        self.sources = sources
        self.stop = threading.Event()
        self._model = model
        self._extractor = extractor
        self._window = window
        self._stride = stride
        self._framing = model.streams[0].at_source_rate(fps)
        self._monitors = {source: SourceMonitor(source) for source in sources}

    def predictions(self, n_top: int) -> Generator[Prediction, None, None]:
        """Yield the `n_top` best classes of every window of the sources."""
        spacing = video_spacing(self._model.config, self._window, self._stride)
        must_cut = self._window is not None
        sliding = SlidingWindows(self._extractor, self._framing, spacing, must_cut)

        for source, piece in self._follow(sliding.cut):
            if isinstance(piece, Window):
                self._monitors[source].warn_if_still(piece)
                ranked = self._score(source, piece).ranked(self._model.classes)
                yield _to_prediction(source, piece, ranked[:n_top])

    def events(self, unknown_below: float | None = None) -> Generator[Event, None, None]:
        """Yield the sources' events, each as it ends.

        Args:
            unknown_below: The threshold for `unknown`, or None for the model's own.
        """
        threshold = self._unknown_threshold(unknown_below)
        spacing = bout_spacing(self._model.config, self._window, self._stride)
        cut = partial(
            cut_into_bouts, extractor=self._extractor, framing=self._framing, spacing=spacing
        )
        joiners = {
            source: EventJoiner(source.name, self._model.classes, spacing, threshold)
            for source in self.sources
        }

        for source, piece in self._follow(cut):
            joiner = joiners[source]
            if isinstance(piece, Window):
                scores = self._score(source, piece)
                yield from joiner.add(piece.start, piece.end, scores.probabilities)
            elif isinstance(piece, Stillness):
                yield Event(source.name, piece.start, piece.end, IDLE, 1.0).rounded()
            elif isinstance(piece, Dropped):
                joiner.miss_windows()
            elif isinstance(piece, BoutEnd | SourceEnd):
                yield from joiner.close()

    def _unknown_threshold(self, chosen: float | None) -> float:
        if chosen is not None:
            return chosen
        if self._model.config.unknown_below is None:
            log.warning("no event will be unknown, as no study set a threshold for this model.")
            return 0
        return self._model.config.unknown_below

    def _follow(self, cut: Cut) -> Generator[SourcePiece, None, None]:
        """Yield the pieces of all sources, and report on each once the caller is done with it."""
        for source in self.sources:
            source.check = self._model.footage_check
        if any(source.live for source in self.sources):
            self._warm_up()
        with closing(read_together(self.sources, cut, self.stop)) as pieces:
            for source, piece in pieces:
                yield SourcePiece(source, piece)
                self._monitors[source].report(piece)

    def _score(self, source: FrameSource, window: Window) -> WindowScores:
        scores = score_window(self._model, window)
        self._monitors[source].add_flaws(window, scores.flaws)
        return scores

    def _warm_up(self) -> None:
        """Load or compile all kernels, before a source that cannot wait for that is opened."""
        noise = np.random.default_rng(0).integers(0, 256, WARM_UP_SHAPE, np.uint8)
        any_rate = self._framing.model_copy(update={"fps": None, "footage": None})
        window = read_as_one_window(MemorySource(noise), self._extractor, any_rate)
        score_window(self._model, window)


def _to_prediction(source: FrameSource, window: Window, top: list[tuple[str, float]]) -> Prediction:
    rounded = [(label, round(score, SCORE_DECIMALS)) for label, score in top]
    if window.is_whole:
        return Prediction(source.name, start=None, end=None, top=rounded)
    start = round(window.start, TIME_DECIMALS)
    end = round(window.end, TIME_DECIMALS)
    return Prediction(source.name, start, end, rounded)
