"""Follow a source, and yield what a timeline model knows of it at each step."""

from collections.abc import Iterator
from typing import NamedTuple

from motion.core.errors import ClipError
from motion.predict.people.notices import CrowdingNotice, DelayNotice
from motion.predict.windows.window import Gap
from motion.streams.flow_methods.base import Backend
from motion.timeline.classifier import TimelineClassifier
from motion.timeline.following import Follower
from motion.timeline.labelling import Bout, Status
from motion.timeline.recording import follow_people
from motion.timeline.settings import STEP_SECONDS, StepSettings
from motion.video.sources.base import FrameSource


class Moment(NamedTuple):
    """One step of a source, from `start` to `end` seconds.

    Attributes:
        bouts: Those that are now known to have ended.
        statuses: Of everyone who is there.
    """

    start: float
    end: float
    bouts: list[Bout]
    statuses: list[Status]


def follow_moments(
    source: FrameSource, settings: StepSettings, classifier: TimelineClassifier, backend: Backend
) -> Iterator[Moment | Gap]:
    """Yield a source's steps and gaps. No step is ever dropped, so nobody's state is lost.

    The last moment has no length, and ends all open bouts. A source that fails has one too, and is
    left with its `error`.
    """
    follower = Follower(classifier)
    crowding = CrowdingNotice(source.name)
    delay = DelayNotice(source)
    seen_until = None
    try:
        for scene in follow_people(source, settings, backend):
            if seen_until is not None and scene.start > seen_until:
                yield Gap(seen_until, scene.start)
            seen_until = scene.end
            update = follower.add(scene)
            crowding.check(scene.end, update.statuses)
            delay.check()
            yield Moment(scene.start, scene.end, update.bouts, update.statuses)
    except ClipError as error:
        source.error = error
    crowding.close()
    if seen_until is not None:
        yield Moment(seen_until, seen_until, follower.finish(), statuses=[])
    elif not source.error and not source.stop.is_set():
        source.error = ClipError(f"it is shorter than one step of a timeline, {STEP_SECONDS:g} s")
