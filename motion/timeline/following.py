"""Label everyone in one source. A study's held-out recordings and live cameras both go this way."""

from typing import NamedTuple

import numpy as np

from motion.timeline.classifier import TimelineClassifier
from motion.timeline.held_out import PredictedRecording
from motion.timeline.labelling import Bout, PersonLabeller, Status
from motion.timeline.recording import RecordingMotion
from motion.timeline.scoring.truth import true_segments
from motion.timeline.segments import IDLE, Segment
from motion.timeline.tracking import Scene


class Update(NamedTuple):
    """What one more scene tells: the bouts that are now known to have ended, and who is there."""

    bouts: list[Bout]
    statuses: list[Status]


class Follower:
    """Gives each person a labeller, and calls the time `idle` in which nobody has a label."""

    def __init__(self, classifier: TimelineClassifier) -> None:
        self._classifier = classifier
        self._labellers: dict[int, PersonLabeller] = {}
        self._reported_until = 0.0  # the latest end of any bout so far
        self._clock: float | None = None  # the end of the latest scene

    def add(self, scene: Scene) -> Update:
        """Take the next scene."""
        bouts = []
        if scene.start != self._clock:  # the footage begins here, or has had a gap
            bouts += self._end_idle()
            self._reported_until = scene.start
        if any(seen.features is not None for seen in scene.people):
            bouts += self._end_idle()
        self._clock = scene.end

        present = {seen.person for seen in scene.people}
        for person in set(self._labellers) - present:
            bouts += self._dismiss(person)
        statuses = []
        for seen in scene.people:
            if seen.person not in self._labellers:
                self._labellers[seen.person] = PersonLabeller(self._classifier, seen.person)
            labeller = self._labellers[seen.person]
            statuses.append(labeller.add(scene.start, scene.end, seen))
            bouts += self._collect(labeller)
        return Update(bouts, statuses)

    def finish(self) -> list[Bout]:
        """Return all the bouts that are still open, since the source has ended."""
        bouts = self._end_idle()
        for person in list(self._labellers):
            bouts += self._dismiss(person)
        return bouts

    def _dismiss(self, person: int) -> list[Bout]:
        labeller = self._labellers.pop(person)
        labeller.finish()
        return self._collect(labeller)

    def _collect(self, labeller: PersonLabeller) -> list[Bout]:
        bouts = labeller.take_bouts()
        self._reported_until = max([self._reported_until, *(bout.end for bout in bouts)])
        return bouts

    def _end_idle(self) -> list[Bout]:
        """Return the idle time that reaches up to now, if there is any."""
        is_idle = all(labeller.is_idle for labeller in self._labellers.values())
        if not is_idle or self._clock is None or self._clock <= self._reported_until:
            return []
        idle = Bout(self._reported_until, self._clock, IDLE, 1.0, person=None, box=None)
        self._reported_until = self._clock
        return [idle]


def predict_recording(
    classifier: TimelineClassifier, video: str, motion: RecordingMotion
) -> PredictedRecording:
    """Follow a whole recording, just as `motion-predict` does, and keep what a study scores."""
    follower = Follower(classifier)
    bouts = []
    alert_scores = np.zeros((len(motion.times), len(classifier.classes)), np.float32)
    for scores, scene in zip(alert_scores, motion.scenes(), strict=True):
        update = follower.add(scene)
        bouts += update.bouts
        for status in update.statuses:
            np.maximum(scores, status.scores, out=scores)
    bouts += follower.finish()

    overlapping = [Segment(bout.start, bout.end, bout.label) for bout in bouts]
    return PredictedRecording(
        video=video,
        seconds=motion.seconds,
        segments=true_segments(overlapping, motion.seconds),
        alert_times=motion.times[:, 1],
        alert_scores=alert_scores,
    )
