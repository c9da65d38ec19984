"""Label everyone in one source. A study's held-out recordings and live cameras both go this way."""

import math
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
        self._idle = _IdleTime()

    def add(self, scene: Scene) -> Update:
        """Take the next scene."""
        bouts = []
        present = {seen.person for seen in scene.people}
        for person in sorted(set(self._labellers) - present):
            bouts += self._dismiss(person)
        statuses = []
        for seen in scene.people:
            if seen.person not in self._labellers:
                self._labellers[seen.person] = PersonLabeller(self._classifier, seen.person)
            labeller = self._labellers[seen.person]
            statuses.append(labeller.add(scene.start, scene.end, seen))
            bouts += labeller.take_bouts()

        self._idle.add(scene.start, scene.end)
        return Update(self._with_idle(bouts, now=scene.end), statuses)

    def finish(self) -> list[Bout]:
        """Return all the bouts that are still open, since the source has ended."""
        bouts = [bout for person in list(self._labellers) for bout in self._dismiss(person)]
        return self._with_idle(bouts, now=math.inf)

    def _dismiss(self, person: int) -> list[Bout]:
        labeller = self._labellers.pop(person)
        labeller.finish()
        return labeller.take_bouts()

    def _with_idle(self, ended: list[Bout], now: float) -> list[Bout]:
        """Add to people's bouts the idle ones that are now known to have ended."""
        labellers = self._labellers.values()
        for bout in [*ended, *(labeller.open_bout for labeller in labellers)]:
            if bout:
                self._idle.remove(bout)
        decided_until = min((labeller.waiting_since for labeller in labellers), default=now)
        idle = self._idle.take_bouts(decided_until, now)
        return sorted(idle + ended, key=lambda bout: bout.start)


class _IdleTime:
    """Joins the steps that nobody's bout covers. A step may get its label seconds later."""

    def __init__(self) -> None:
        self._undecided: list[Bout] = []  # one for each step
        self._open: Bout | None = None

    def add(self, start: float, end: float) -> None:
        """Take a step that may turn out to be idle."""
        self._undecided.append(Bout(start, end, IDLE, 1.0, person=None, box=None))

    def remove(self, bout: Bout) -> None:
        """Forget the steps that a person's bout covers."""
        self._undecided = [s for s in self._undecided if not bout.start <= s.start < bout.end]

    def take_bouts(self, decided_until: float, now: float) -> list[Bout]:
        """Return the bouts that have ended. No step before `decided_until` can get a label."""
        bouts = [self._open] if self._open else []
        while self._undecided and self._undecided[0].start < decided_until:
            step = self._undecided.pop(0)
            if bouts and bouts[-1].end == step.start:
                bouts[-1] = bouts[-1]._replace(end=step.end)
            else:
                bouts.append(step)
        next_start = self._undecided[0].start if self._undecided else now
        self._open = bouts.pop() if bouts and bouts[-1].end == next_start else None
        return bouts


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
