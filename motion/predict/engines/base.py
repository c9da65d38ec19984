"""The interface of a model that is ready to run."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np

from motion.core.errors import InputError
from motion.predict.live.watcher import Watcher
from motion.predict.people.rules import AlertRequest
from motion.predict.results import SCORE_DECIMALS, TIME_DECIMALS, Alert, Event, Prediction
from motion.predict.windows.window import ScoredWindow
from motion.video.framing import Framing
from motion.video.sources.base import DEFAULT_FPS, Check, FrameSource
from motion.video.sources.memory import MemorySource

WARM_UP_SHAPE = (8, 48, 64)  # frames, height and width


class RunOptions(NamedTuple):
    """What a user has chosen. None leaves the choice to the model.

    Attributes:
        window: The length of a window, in seconds.
        stride: The seconds from one window to the next.
        unknown_below: An event whose class is less probable than this is `unknown`.
    """

    window: float | None = None
    stride: float | None = None
    unknown_below: float | None = None


class Engine(ABC):
    """Runs one model on one back end. It is made once, and threads may share it.

    Attributes:
        classes: The labels that it chooses among.
        title: What it works from, as in "flow + MHI".
        framing: How it reads footage.
        check: Refuses the footage that it would misread.
        alert_thresholds: For each class, the score at which its study chose to alert.
    """

    classes: list[str]
    title: str
    framing: Framing
    check: Check
    alert_thresholds: Mapping[str, float] = {}

    def score_clip(self, source: FrameSource, fps: float | None) -> ScoredWindow:
        """Score all of a source as one clip. `fps` is the rate of footage that states none.

        Raises:
            ClipError: It cannot be read, or does not suit the model.
        """
        source.check = self.check
        return self._score_whole(source, self.framing.at_source_rate(fps))

    def watcher(self, sources: Sequence[FrameSource], fps: float | None) -> Watcher:
        """Return what reads some sources for one of the methods below. It opens none yet."""
        for source in sources:
            source.check = self.check
        return Watcher(sources, self.framing.at_source_rate(fps), self._warm_up)

    def predictions(
        self, watcher: Watcher, options: RunOptions, n_top: int
    ) -> Generator[Prediction, None, None]:
        """Yield the `n_top` best classes of every window of the sources."""
        with closing(self._score_windows(watcher, options)) as windows:
            for source, window in windows:
                watcher.monitors[source].warn_if_still(window)
                yield _to_prediction(source, window, window.ranked(self.classes)[:n_top])

    @abstractmethod
    def events(self, watcher: Watcher, options: RunOptions) -> Generator[Event, None, None]:
        """Yield the sources' events, each as it ends."""

    def events_and_alerts(
        self, watcher: Watcher, options: RunOptions, request: AlertRequest
    ) -> Generator[Event | Alert, None, None]:
        """Yield the same events, and among them each alert as soon as it is due.

        Raises:
            InputError: The model cannot give these alerts. This is raised at once.
        """
        raise InputError(
            "alerts need a timeline model, and this one scores windows once they have ended. "
            "`motion study` trains a timeline on intervals of longer recordings."
        )

    @abstractmethod
    def _score_whole(self, source: FrameSource, framing: Framing) -> ScoredWindow:
        """Score all of a source as one clip, or raise `ClipError`."""

    @abstractmethod
    def _score_windows(
        self, watcher: Watcher, options: RunOptions
    ) -> Generator[tuple[FrameSource, ScoredWindow], None, None]:
        """Yield every window of the sources, whether anything moves in it or not."""

    def _warm_up(self) -> None:
        """Load or compile all kernels, by scoring some noise."""
        noise = np.random.default_rng(0).integers(0, 256, WARM_UP_SHAPE, np.uint8)
        as_it_comes = self.framing.model_copy(update={"fps": None, "footage": None})
        self._score_whole(MemorySource(noise), as_it_comes.at_source_rate(DEFAULT_FPS))


def _to_prediction(
    source: FrameSource, window: ScoredWindow, top: list[tuple[str, float]]
) -> Prediction:
    rounded = [(label, round(score, SCORE_DECIMALS)) for label, score in top]
    if window.is_whole:
        return Prediction(source.name, start=None, end=None, top=rounded)
    start = round(window.start, TIME_DECIMALS)
    end = round(window.end, TIME_DECIMALS)
    return Prediction(source.name, start, end, rounded)
