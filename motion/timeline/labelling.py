"""Label one person's steps as they come, and join those of one label into bouts."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from motion.timeline.classifier import TimelineClassifier
from motion.timeline.decoding import Smoother
from motion.timeline.network import LOOKAHEAD, RunningNetwork
from motion.timeline.person import MAX_FLASH_STEPS, PersonStep
from motion.timeline.segments import CROWDED, Box
from motion.timeline.settings import STEP_SECONDS

SETTLING_STEPS = round(1.5 / STEP_SECONDS)  # of a pause, which still belong to the last action
# Between two pauses, so little motion neither ends a state nor begins one, unless it looks like an
# action. A flash does not, whatever it looks like.
MAX_STIRRING_STEPS = round(1.5 / STEP_SECONDS)


class Bout(NamedTuple):
    """A time in which one person did one thing.

    Attributes:
        label: A class, or `crowded` or `idle`.
        score: The mean probability of that class. It is 1 for the other two.
        person: Their number. It is None for `idle`, which means that nobody has a label.
        box: All that they moved in during that time, or else where they last moved.
    """

    start: float
    end: float
    label: str
    score: float
    person: int | None
    box: Box | None


class Status(NamedTuple):
    """What is known of a person in the latest step, before it has its label.

    Attributes:
        box: Where they last moved.
        probabilities: Of each class now. In a pause, only the state that lasts has one.
        scores: Those, or the ones of `LOOKAHEAD` steps ago where they are higher. An
            `AlertTrigger` is given these.
        bout: The bout that they still seem to be in, if any. One is known some seconds after its
            start, and its `end` is that far behind.
    """

    person: int
    box: Box
    probabilities: np.ndarray
    scores: np.ndarray
    bout: Bout | None


class _Waiting(NamedTuple):
    """A step that has no label yet. `n_still` counts the still steps that end with it."""

    start: float
    end: float
    box: Box
    n_still: int


class _Choice(NamedTuple):
    label: str
    score: float


class PersonLabeller:
    """Labels one person. While they pause, time stands still for the network and the grammar."""

    def __init__(self, classifier: TimelineClassifier, person: int) -> None:
        self._classifier = classifier
        self._person = person
        self._network = RunningNetwork(classifier.weights)
        self._smoother = Smoother(classifier.grammar)
        self._waiting = deque[_Waiting]()
        self._first_guesses = deque[np.ndarray]()  # for those that the network cannot yet label
        self._probabilities = np.zeros(len(classifier.classes))
        self._resting: _Choice | None = None  # the state that lasts through their pause
        self._n_still = 0
        self._n_moving = 0  # since their last pause
        self._open: Bout | None = None
        self._ended: list[Bout] = []

    @property
    def open_bout(self) -> Bout | None:
        """The bout of their latest step with a label, unless that has ended."""
        return self._open

    @property
    def waiting_since(self) -> float:
        """The start of their oldest step that is yet to be labelled, or infinity."""
        return self._waiting[0].start if self._waiting else math.inf

    def add(self, start: float, end: float, seen: PersonStep) -> Status:
        """Take the person's next step. `take_bouts` has the bouts that it ends."""
        self._n_still = 0 if seen.moves else self._n_still + 1
        self._n_moving += seen.moves
        step = _Waiting(start, end, seen.box, self._n_still)
        if seen.features is not None:
            self._score(step, seen.features)
        else:
            self._pause(step, seen)

        scores = self._probabilities
        if len(self._waiting) > len(self._first_guesses):
            # What the first guess has missed still alerts, once the steps after it have been seen.
            scores = np.maximum(scores, self._smoother.beliefs)
        return Status(self._person, seen.box, self._probabilities, scores, self._present_bout())

    def finish(self) -> None:
        """Label all steps, and end the last bout, since the person or their source has gone."""
        for beliefs in self._flush():
            self._label_oldest(beliefs)
        self._end_bout()

    def take_bouts(self) -> list[Bout]:
        """Return the bouts that have ended since this was last called."""
        bouts = self._ended
        self._ended = []
        return bouts

    def _score(self, step: _Waiting, features: np.ndarray) -> None:
        scores = self._network.score(features)
        self._probabilities = scores.now
        self._waiting.append(step)
        self._first_guesses.append(scores.now)
        if len(self._first_guesses) > LOOKAHEAD:
            self._first_guesses.popleft()
            for beliefs in self._smoother.add(scores.earlier):
                self._label_oldest(beliefs)

    def _pause(self, step: _Waiting, seen: PersonStep) -> None:
        """Label a step that has no features. Hiding someone who has no label hides nothing."""
        if self._waiting:
            self._come_to_rest(may_have_left=seen.may_have_left)
        self._n_moving = 0
        has_label = self._resting is not None or self._open is not None
        is_crowded = seen.hidden and (has_label or seen.moves)
        self._extend(step, _Choice(CROWDED, 1.0) if is_crowded else self._resting)

    def _come_to_rest(self, *, may_have_left: bool) -> None:
        """Choose the label of a pause that has just been noticed, and label all before it."""
        n_still = self._waiting[-1].n_still
        all_beliefs = self._flush()
        was_at_rest = self._resting is not None or self._open is None
        if was_at_rest and self._has_only_stirred(all_beliefs):
            n_resting = len(all_beliefs)
        else:
            n_resting = max(n_still - SETTLING_STEPS, 0)
            last_move = all_beliefs[max(len(all_beliefs) - 1 - n_still, 0)]
            has_left = may_have_left and self._classifier.grammar.leaving[last_move.argmax()]
            self._resting = None if has_left else self._choose_state()

        self._probabilities = np.zeros_like(self._probabilities)
        if self._resting:
            number = self._classifier.classes.index(self._resting.label)
            self._probabilities[number] = self._resting.score
        for beliefs in all_beliefs:
            if len(self._waiting) > n_resting:
                self._label_oldest(beliefs)
            else:
                self._extend(self._waiting.popleft(), self._resting)

    def _has_only_stirred(self, all_beliefs: list[np.ndarray]) -> bool:
        has_acted = not self._classifier.grammar.lasting[np.argmax(all_beliefs, axis=1)].all()
        return self._n_moving <= (MAX_FLASH_STEPS if has_acted else MAX_STIRRING_STEPS)

    def _choose_state(self) -> _Choice | None:
        number, score = self._classifier.grammar.resting_class(self._smoother.beliefs)
        return None if number is None else _Choice(self._classifier.classes[number], score)

    def _flush(self) -> list[np.ndarray]:
        """Return the beliefs of all waiting steps, without the steps that would have followed."""
        decided = []
        while self._first_guesses:
            decided += self._smoother.add(self._first_guesses.popleft())
        return decided + self._smoother.flush()

    def _label_oldest(self, beliefs: np.ndarray) -> None:
        best = int(beliefs.argmax())
        choice = _Choice(self._classifier.classes[best], float(beliefs[best]))
        self._extend(self._waiting.popleft(), choice)

    def _extend(self, step: _Waiting, choice: _Choice | None) -> None:
        """Add a step to the open bout, or begin a new one. No bout covers a gap in the footage."""
        if choice is None:
            self._end_bout()
            return
        label, score = choice
        if self._open and (self._open.label != label or self._open.end != step.start):
            self._end_bout()
        bout = self._open or Bout(step.start, step.start, label, score, self._person, step.box)
        share = (step.end - step.start) / (step.end - bout.start)
        self._open = bout._replace(
            end=step.end,
            score=bout.score + share * (score - bout.score),
            box=step.box.joined_with(bout.box or step.box),
        )

    def _end_bout(self) -> None:
        if self._open:
            self._ended.append(self._open)
        self._open = None

    def _present_bout(self) -> Bout | None:
        if not self._waiting or self._open is None:
            return self._open
        believed = self._classifier.classes[self._smoother.beliefs.argmax()]
        return self._open if believed == self._open.label else None
