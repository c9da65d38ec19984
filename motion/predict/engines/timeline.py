"""Run a timeline model. Each source is labelled in its own thread, and only results are queued."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import cast

from motion.core.messages import log
from motion.predict.engines.base import Engine, RunOptions
from motion.predict.live.watcher import Watcher
from motion.predict.people.alerts import Alerter
from motion.predict.people.moments import Moment, follow_moments
from motion.predict.people.rules import AlertRequest, AlertRule, choose_rules
from motion.predict.people.windows import average_clip, average_windows
from motion.predict.results import Alert, Event
from motion.predict.windows.spacing import ClipLengths, video_spacing
from motion.predict.windows.window import Gap, ScoredWindow
from motion.streams.flow_methods.base import Backend
from motion.timeline.classifier import TimelineClassifier
from motion.timeline.labelling import Bout
from motion.timeline.segments import UNKNOWN
from motion.timeline.settings import StepSettings
from motion.video.framing import Framing
from motion.video.sources.base import FrameSource
from motion.video.suitable import require_known_sensor


class TimelineEngine(Engine):
    """Labels every moment of each person.

    Args:
        classifier: What the model has learnt.
        settings: How it reads footage.
        lengths: Those of its training intervals, which are the default for a window.
        alert_thresholds: Those of its study.
        backend: The library that computes flow.
    """

    def __init__(
        self,
        classifier: TimelineClassifier,
        settings: StepSettings,
        lengths: ClipLengths,
        alert_thresholds: Mapping[str, float],
        backend: Backend,
    ) -> None:
        self.classes = classifier.classes
        self.title = "each person's timeline"
        self.framing = settings
        self.check = require_known_sensor  # a picture of another shape shows more of the scene
        self.alert_thresholds = alert_thresholds
        self._classifier = classifier
        self._lengths = lengths
        self._backend = backend

    def events(self, watcher: Watcher, options: RunOptions) -> Generator[Event, None, None]:
        return (found for found in self._label(watcher, options, []) if isinstance(found, Event))

    def events_and_alerts(
        self, watcher: Watcher, options: RunOptions, request: AlertRequest
    ) -> Generator[Event | Alert, None, None]:
        rules = choose_rules(request, self._classifier, self.alert_thresholds)
        return self._label(watcher, options, rules)

    def _label(
        self, watcher: Watcher, options: RunOptions, rules: Sequence[AlertRule]
    ) -> Generator[Event | Alert, None, None]:
        if options.window or options.stride:
            log.warning("a timeline's events have no windows, so a window or a stride is not used.")

        def cut(source: FrameSource) -> Iterator[Event | Alert | Gap]:
            alerter = Alerter(source.name, rules, self.classes)
            for moment in self._moments(source, watcher.framing):
                if isinstance(moment, Gap):
                    alerter.add_gap(moment)
                    yield moment
                    continue
                yield from alerter.add(moment)
                for bout in moment.bouts:
                    yield _to_event(source.name, bout, options.unknown_below or 0)

        for _, piece in watcher.follow(cut):
            if isinstance(piece, Event | Alert):
                yield piece

    def _score_whole(self, source: FrameSource, framing: Framing) -> ScoredWindow:
        window = average_clip(self._moments(source, framing), len(self.classes))
        if source.error:
            raise source.error
        return window._replace(flaws=frozenset(source.flaws))

    def _score_windows(
        self, watcher: Watcher, options: RunOptions
    ) -> Generator[tuple[FrameSource, ScoredWindow], None, None]:
        spacing = video_spacing(self._lengths, options.window, options.stride)

        def cut(source: FrameSource) -> Iterator[ScoredWindow | Gap]:
            moments = self._moments(source, watcher.framing)
            return average_windows(source, moments, spacing, len(self.classes))

        for source, piece in watcher.follow(cut):
            if isinstance(piece, ScoredWindow):
                yield source, piece

    def _moments(self, source: FrameSource, framing: Framing) -> Iterator[Moment | Gap]:
        settings = cast(StepSettings, framing)  # it is a copy of `self.framing`
        return follow_moments(source, settings, self._classifier, self._backend)


def _to_event(video: str, bout: Bout, unknown_below: float) -> Event:
    event = Event(video, bout.start, bout.end, bout.label, bout.score, bout.person, bout.box)
    if bout.score < unknown_below:
        event = event._replace(label=UNKNOWN, score=1 - bout.score)
    return event.rounded()
