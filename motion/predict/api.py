"""`motion.load_model`, and what it returns."""

import math
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from motion.core.errors import InputError, named_errors
from motion.core.flaws import describe_flaw
from motion.core.messages import log
from motion.extraction.backends import BackendChoice, resolve_backend
from motion.predict.engines.base import RunOptions
from motion.predict.live.sources import gather_sources
from motion.predict.live.watcher import Watcher
from motion.predict.people.rules import AlertRequest
from motion.predict.results import Alert, Event
from motion.predict.saved.base import SavedModel
from motion.predict.saved.loader import open_model
from motion.predict.windows.spacing import MIN_WINDOW_SECONDS
from motion.predict.windows.window import NOTHING_MOVES
from motion.streams.flow_methods.base import Backend
from motion.video.sources.choose import source_for
from motion.video.sources.files import FileSource

Result = TypeVar("Result", Event, Alert)


def load_model(folder: str | os.PathLike[str], *, backend: BackendChoice = "numba") -> "Predictor":
    """Load a saved model. Loading runs no code from the model's folder.

    Args:
        folder: The model's folder, such as a study's `out/model`.
        backend: The library that computes Farnebäck's flow: `numba`, `opencv`, `torch` or `auto`.
            With `auto`, it is `torch` if there is a GPU, and otherwise `numba`. Only `torch` and
            `auto` import torch.

    Raises:
        InputError: The folder holds no model that runs without torch, or the library that `backend`
            names is missing.
    """
    model = open_model(Path(folder).expanduser())
    return Predictor(model, resolve_backend(backend))


class Predictor:
    """A loaded model, which `load_model` returns. Several threads may share it.

    It extracts motion with the same code and the same settings as in its training.

    Attributes:
        classes: The names of the classes that the model chooses among.
        unknown_below: The probability below which an event is called `unknown`, as the model's
            study chose it. It is None if no study chose one.
        alert_thresholds: The score at which each class raises an alert, as the model's study chose
            it. Only a timeline model has any.
    """

    def __init__(self, model: SavedModel, backend: Backend) -> None:
        self._engine = model.engine(backend)
        self.classes = list(model.classes)
        self.unknown_below = model.config.unknown_below
        self.alert_thresholds = dict(self._engine.alert_thresholds)

    def predict(self, video_or_frames: Any, *, fps: float | None = None) -> dict[str, float]:
        """Classify one clip as a whole. It warns if nothing moves in the clip.

        Args:
            video_or_frames: The clip. It is a path, an open binary file of video, or frames in an
                array or any iterable. A frame is uint8, and either grey `[H, W]` or RGB `[H, W,
                3]`.
            fps: The frame rate of footage that states none.

        Returns:
            A dict from each class to its probability, with the most probable class first.

        Raises:
            InputError: The clip cannot be read, or does not suit the model.
        """
        source = source_for(video_or_frames)
        with named_errors(source.name):
            window = self._engine.score_clip(source, fps)

        if window.is_still:
            warnings.warn(NOTHING_MOVES % source.name, stacklevel=2)
        for flaw in sorted(window.flaws):
            warnings.warn(describe_flaw(flaw, source.name), stacklevel=2)
        return dict(window.ranked(self.classes))

    def watch(
        self,
        *sources: Any,
        camera: str | Iterable[str] | None = None,
        fps: float | None = None,
        window: float | None = None,
        stride: float | None = None,
        unknown_below: float | None = None,
    ) -> Iterator[Event]:
        """Yield the events in long recordings or live sources, each as soon as it has ended.

        Stalls and dropped windows are reported to the logger `motion`.

        Args:
            sources: Any number of inputs of the kinds that `predict` takes. They may be endless. An
                event's `video` says which one it is from.
            camera: The RTSP address or the device of a live camera, or a list of them.
            fps: The frame rate of footage that states none. Without it, such footage is taken to
                have the model's rate, or 25 if the model has none, with a warning.
            window: The seconds that are scored at a time. The default is the usual length of a
                training clip. A timeline model uses neither `window` nor `stride`.
            stride: The seconds from the start of one window to the start of the next. The default
                is a third of a window.
            unknown_below: The probability below which an event is called `unknown`, in place of the
                study's threshold. 0 turns `unknown` off.

        Raises:
            InputError: An argument is wrong, or a source has failed. If a source fails, the others
                go on, and the error is raised once they have ended.
        """
        _check_seconds("window", window)
        _check_seconds("stride", stride)
        if unknown_below is None:
            unknown_below = self.unknown_below
        elif not 0 <= unknown_below <= 1:
            raise InputError(f"unknown_below must be from 0 to 1, not {unknown_below}")

        watcher = self._watcher(sources, camera, fps)
        events = self._engine.events(watcher, RunOptions(window, stride, unknown_below))
        return _results_then_failures(events, watcher)

    def alerts(
        self,
        *sources: Any,
        classes: str | Iterable[str],
        camera: str | Iterable[str] | None = None,
        fps: float | None = None,
        threshold: float | Mapping[str, float] | None = None,
        after: float | Mapping[str, float] | None = None,
    ) -> Iterator[Alert]:
        """Yield an alert as soon as one of some classes begins. It needs a timeline model.

        This is no medical device. It misses events, so nobody's safety may rest on it.

        Args:
            sources: The inputs, as in `watch`.
            classes: The class that raises an alert, or a list of such classes.
            camera: The live cameras, as in `watch`.
            fps: The frame rate of footage that states none, as in `watch`.
            threshold: The score that raises an alert, in place of the study's. A dict gives a score
                for each class that it names.
            after: The seconds for which a class must last before it raises an alert. A dict gives
                the seconds for each class that it names.

        Raises:
            InputError: An argument is wrong, a source has failed, or the model cannot give these
                alerts.
        """
        labels = [classes] if isinstance(classes, str) else list(classes)
        request = AlertRequest(labels, _by_class(threshold), _by_class(after))
        watcher = self._watcher(sources, camera, fps)
        found = self._engine.events_and_alerts(watcher, RunOptions(), request)
        alerts = (result for result in found if isinstance(result, Alert))
        return _results_then_failures(alerts, watcher)

    def _watcher(
        self, sources: Iterable[Any], camera: str | Iterable[str] | None, fps: float | None
    ) -> Watcher:
        videos = [source_for(video) for video in sources]
        return self._engine.watcher(gather_sources(videos, _as_addresses(camera)), fps)

    def __repr__(self) -> str:
        return f"<motion model: {len(self.classes):,} classes, from {self._engine.title}>"


def _check_seconds(name: str, seconds: float | None) -> None:
    if seconds is not None and not MIN_WINDOW_SECONDS <= seconds < math.inf:
        raise InputError(
            f"{name} must be a number of seconds from {MIN_WINDOW_SECONDS} up, not {seconds}"
        )


def _as_addresses(camera: str | Iterable[str] | None) -> list[str]:
    if camera is None:
        return []
    if isinstance(camera, str) or not isinstance(camera, Iterable):  # a device may be a `Path`
        return [camera]
    return list(camera)


def _by_class(values: float | Mapping[str, float] | None) -> dict[str | None, float]:
    if values is None:
        return {}
    return dict(values.items()) if isinstance(values, Mapping) else {None: values}


def _results_then_failures(results: Iterator[Result], watcher: Watcher) -> Iterator[Result]:
    """Yield all results, then log the flaws of files, and raise the errors of failed sources."""
    yield from results
    for source in watcher.sources:
        if isinstance(source, FileSource):
            for flaw in sorted(source.flaws):
                log.warning("%s", describe_flaw(flaw, source.name))

    failures = [(source.name, source.error) for source in watcher.sources if source.error]
    if failures:
        _, first_error = failures[0]
        message = "; ".join(f"{name}: {error}" for name, error in failures)
        raise InputError(message) from first_error.__cause__
