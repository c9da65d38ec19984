"""Raise the alerts of one source. Each person has triggers of their own."""

import math
from collections import deque
from collections.abc import Iterator, Sequence

from motion.predict.people.moments import Moment
from motion.predict.people.rules import AlertRule
from motion.predict.results import Alert
from motion.predict.windows.spacing import ROUNDING_ERROR
from motion.predict.windows.window import Gap
from motion.timeline.alerts import AlertTrigger
from motion.timeline.labelling import Bout, Status
from motion.timeline.segments import CROWDED

# Two bouts of a class count as one, unless more than this lies between them.
MAX_FLICKER_SECONDS = 5.0  # in which the person seemed to do something else
MAX_BREAK_SECONDS = 30.0  # in all, with gaps in the footage and crowded times
MAX_UNSEEN_TIMES = 64  # that are remembered, which is more than one break can hold


class Alerter:
    """Turns one source's moments into alerts.

    Args:
        video: The source's name.
        rules: When to alert.
        classes: The labels of a status's scores.
    """

    def __init__(self, video: str, rules: Sequence[AlertRule], classes: list[str]) -> None:
        self._video = video
        self._rules = rules
        self._classes = classes
        self._people: dict[int, _PersonAlerter] = {}

    def add_gap(self, gap: Gap) -> None:
        """Take a time without frames."""
        for person in self._people.values():
            person.add_gap(gap)

    def add(self, moment: Moment) -> Iterator[Alert]:
        """Take the next step, and yield the alerts that are due at its end."""
        for bout in moment.bouts:
            if bout.person in self._people:
                yield from self._people[bout.person].add_bout(moment.end, bout)

        known = self._people
        self._people = {}  # whoever has gone is forgotten, since another may get their number
        for status in moment.statuses:
            person = known.get(status.person)
            if person is None:
                person = _PersonAlerter(self._video, status.person, self._rules, self._classes)
            self._people[status.person] = person
            yield from person.add_status(moment.end, status)


class _PersonAlerter:
    """Has one person's trigger or timer for each rule."""

    def __init__(
        self, video: str, person: int, rules: Sequence[AlertRule], classes: list[str]
    ) -> None:
        self._video = video
        self._person = person
        self._classes = classes
        self._triggers = {
            rule.label: AlertTrigger(rule.threshold) for rule in rules if not rule.duration
        }
        self._timers = {rule.label: _BoutTimer(rule) for rule in rules if rule.duration}
        self._unseen = deque[Gap](maxlen=MAX_UNSEEN_TIMES)

    def add_gap(self, gap: Gap) -> None:
        self._unseen.append(gap)

    def add_status(self, now: float, status: Status) -> Iterator[Alert]:
        for label, trigger in self._triggers.items():
            score = float(status.scores[self._classes.index(label)])
            if trigger.fires(now, score):
                yield Alert(self._video, now, label, score, self._person, status.box).rounded()
        if status.bout:
            yield from self._time(now, status.bout, until=now)

    def add_bout(self, now: float, bout: Bout) -> Iterator[Alert]:
        """Take a bout that has ended. A short one may never have been in a status."""
        if bout.label == CROWDED:
            self.add_gap(Gap(bout.start, bout.end))
        yield from self._time(now, bout, until=bout.end)

    def _time(self, now: float, bout: Bout, until: float) -> Iterator[Alert]:
        timer = self._timers.get(bout.label)
        if timer and bout.box and timer.fires(bout, until, self._unseen):
            lasted = until - timer.start
            alert = Alert(self._video, now, bout.label, bout.score, self._person, bout.box, lasted)
            yield alert.rounded()


class _BoutTimer:
    """Fires once when one person's bouts of a class have lasted, with only short breaks.

    Attributes:
        start: When the first of those bouts began.
    """

    def __init__(self, rule: AlertRule) -> None:
        self.start = -math.inf
        self._rule = rule
        self._end = -math.inf  # up to which the latest of them is labelled
        self._has_fired = False

    def fires(self, bout: Bout, until: float, unseen: Sequence[Gap]) -> bool:
        """Take a bout of the class that goes on `until` some time, and tell whether to alert.

        Args:
            bout: An open one is given again at each step.
            until: Its end, or the present if it is open.
            unseen: The latest times in which the person could not be seen.
        """
        if not self._goes_on_at(bout.start, unseen):
            self.start = bout.start
            self._has_fired = False
        self._end = bout.end
        has_lasted = until - self.start >= self._rule.duration - ROUNDING_ERROR
        if self._has_fired or not has_lasted or bout.score < self._rule.threshold:
            return False
        self._has_fired = True
        return True

    def _goes_on_at(self, time: float, unseen: Sequence[Gap]) -> bool:
        pause = time - self._end
        hidden = sum(max(min(gap.end, time) - max(gap.start, self._end), 0) for gap in unseen)
        return pause <= MAX_BREAK_SECONDS and pause - hidden <= MAX_FLICKER_SECONDS
