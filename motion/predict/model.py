"""`motion.load_model`, and what it returns."""

import math
import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from motion.core.errors import InputError, named_errors
from motion.core.flaws import describe_flaw
from motion.core.messages import log
from motion.predict.descriptors import DescriptorsModel
from motion.predict.graph import GraphModel
from motion.predict.joining import Event
from motion.predict.settings import saved_values
from motion.predict.watcher import NOTHING_MOVES, Scorer, Watcher, check_of, probabilities
from motion.predict.windows import clip_window
from motion.streams.extractor import Extractor
from motion.video.sources.base import FrameSource
from motion.video.sources.cameras import CameraSource
from motion.video.sources.choose import source_for
from motion.video.sources.files import FileSource


class SavedModel:
    """Names actions, through the extraction code and the recipe of its training.

    Attributes:
        classes: The labels that it chooses among.
        unknown_below: The probability under which an event is `unknown`, if its study set one.
    """

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self.classes: list[str] = list(scorer.config.classes)
        self.unknown_below: float | None = scorer.config.unknown_below

    def predict(self, video_or_frames: Any, *, fps: float | None = None) -> dict[str, float]:
        """Return each label's probability for one clip, the most probable first.

        The clip is a path, an open binary file, or uint8 frames: [H, W] grey or [H, W, 3] RGB, in
        an array or any iterable. `fps` is the rate of footage that states none.
        """
        feed, streams = source_for(video_or_frames), self._scorer.streams
        feed.check = check_of(self._scorer)
        framing = streams[0].at_source_rate(fps)
        with named_errors(feed.name):
            window = clip_window(feed, Extractor(streams), framing)
        scores, flaws = probabilities(self._scorer, window)
        if window.still:
            warnings.warn(NOTHING_MOVES % feed.name, stacklevel=2)
        for flaw in sorted(flaws):
            warnings.warn(describe_flaw(flaw, feed.name), stacklevel=2)
        return {self.classes[n]: float(scores[n]) for n in (-scores).argsort(kind="stable")}

    def watch(
        self,
        *sources: Any,
        camera: str | Iterable[str] | None = None,
        fps: float | None = None,
        window: float | None = None,
        stride: float | None = None,
        unknown_below: float | None = None,
    ) -> Iterator[Event]:
        """Yield the events of some sources, each as it ends. Stalls and drops are logged.

        A source is whatever `predict` takes, and may be endless. `camera` names RTSP addresses
        or devices. `window` and `stride` are in seconds. If a source fails the others go on, and
        `InputError` is raised once they have ended.
        """
        for name, value in {"window": window, "stride": stride}.items():
            if value is not None and not 0.05 <= value < math.inf:
                raise InputError(f"{name} must be a number of seconds from 0.05 up, not {value}")
        if unknown_below is not None and not 0 <= unknown_below <= 1:
            raise InputError(f"unknown_below must be from 0 to 1, not {unknown_below}")
        if isinstance(camera, str) or not isinstance(camera, Iterable):
            camera = [] if camera is None else [camera]
        feeds = feeds_of(map(source_for, sources), camera)
        least = self.unknown_below if unknown_below is None else unknown_below
        return _events(Watcher(self._scorer, window, stride, fps), feeds, least)

    def __repr__(self) -> str:
        reads = " + ".join(stream.title for stream in self._scorer.streams)
        return f"<motion model: {len(self.classes):,} classes, from {reads}>"


def _events(
    watcher: Watcher, feeds: list[FrameSource], unknown_below: float | None
) -> Iterator[Event]:
    yield from watcher.events(feeds, unknown_below)
    for feed in (feed for feed in feeds if isinstance(feed, FileSource)):
        for flaw in sorted(feed.flaws):
            log.warning("%s", describe_flaw(flaw, feed.name))
    if failed := [(feed.name, feed.error) for feed in feeds if feed.error]:
        text = "; ".join(f"{name}: {error}" for name, error in failed)
        raise InputError(text) from failed[0][1].__cause__


def feeds_of(given: Iterable[FrameSource], addresses: Iterable[str]) -> list[FrameSource]:
    """Add cameras to other feeds. Any but files that have one name are numbered."""
    feeds, addresses = list(given), list(addresses)
    feeds += [CameraSource(x, patient=len(feeds) + len(addresses) > 1) for x in addresses]
    if not feeds:
        raise InputError("name a video, a pipe or a camera")
    names, seen = Counter(x.name for x in feeds if not isinstance(x, FileSource)), Counter[str]()
    for feed in (feed for feed in feeds if names[feed.name] > 1):
        seen[feed.name] += 1
        feed.name += f" {seen[feed.name]}"
    return feeds


def load_scorer(folder: Path) -> Scorer:
    if saved_values(folder).get("kind") == "descriptors":
        return DescriptorsModel.load(folder)
    return GraphModel(folder)


def load_model(folder: str | os.PathLike[str]) -> SavedModel:
    """Load the model that a study saved. This imports no torch, and runs no code of the folder."""
    return SavedModel(load_scorer(Path(folder).expanduser()))
