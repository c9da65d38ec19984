"""What prediction gives its user. Times are seconds from the start of a source."""

from typing import NamedTuple

from motion.timeline.segments import Box

TIME_DECIMALS = 3
SCORE_DECIMALS = 6
BOX_DECIMALS = 3


class Prediction(NamedTuple):
    """The best classes of one window of a source.

    Attributes:
        video: The source's name.
        start: None, like `end`, if the window is the whole video.
        top: Labels with their probabilities, the most probable first.
    """

    video: str
    start: float | None
    end: float | None
    top: list[tuple[str, float]]


class Event(NamedTuple):
    """Something that happened in a source, as `Predictor.watch` yields it.

    Attributes:
        video: The name of the source.
        start: When the event began, in seconds from the start of the source.
        end: When the event ended, in the same seconds.
        label: A class of the model, or `idle`, `unknown` or `crowded`.
        score: The mean probability of the class during the event. For `unknown` it is 1 minus that
            of the best class, and for `idle` and `crowded` it is 1.
        person: The number of the person whose event it is. Only a timeline model follows people,
            and with any other model it is None. People are numbered from 1 in each source, and one
            person's events never overlap. A number is free again once its person has gone.
        box: Where that person moved during the event. It is None if `person` is None.
    """

    video: str
    start: float
    end: float
    label: str
    score: float
    person: int | None = None
    box: Box | None = None

    def rounded(self) -> "Event":
        """Return the event with as many decimals as users are given."""
        return self._replace(
            start=round(self.start, TIME_DECIMALS),
            end=round(self.end, TIME_DECIMALS),
            score=round(self.score, SCORE_DECIMALS),
            box=_round_box(self.box) if self.box else None,
        )


class Alert(NamedTuple):
    """A class that has just begun, or has lasted long enough, as `Predictor.alerts` yields it.

    Attributes:
        video: The name of the source.
        time: When the alert was raised, in seconds from the start of the source.
        label: The class that raised the alert.
        score: The class's probability at that time. If the alert waited for the class to last, it
            is the mean probability since the class began.
        person: The number of the person whom the alert is about, as in their events.
        box: Where that person last moved. If the alert waited, it is where they moved since the
            class began.
        lasted: The seconds for which the class has lasted. It is 0 unless the alert waited.
    """

    video: str
    time: float
    label: str
    score: float
    person: int
    box: Box
    lasted: float = 0.0

    def rounded(self) -> "Alert":
        """Return the alert with as many decimals as users are given."""
        return self._replace(
            time=round(self.time, TIME_DECIMALS),
            score=round(self.score, SCORE_DECIMALS),
            box=_round_box(self.box),
            lasted=round(self.lasted, TIME_DECIMALS),
        )


def _round_box(box: Box) -> Box:
    return Box(*(round(side, BOX_DECIMALS) for side in box))
