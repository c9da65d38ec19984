"""What prediction gives its user. Times are seconds from the start of a source."""

from typing import NamedTuple

IDLE = "idle"  # the label of a time in which nothing moves
UNKNOWN = "unknown"  # the label of motion for which no class is probable enough

TIME_DECIMALS = 3
SCORE_DECIMALS = 6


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
    """Something that happened in a source, from `start` to `end`.

    Attributes:
        video: The source's name.
        label: A class of the model, or `idle` or `unknown`.
        score: The mean probability of the class in the event's windows. For `unknown` it is 1 less
            that of the best class, and for `idle` it is 1.
    """

    video: str
    start: float
    end: float
    label: str
    score: float

    def rounded(self) -> "Event":
        """Return the event with as many decimals as users are given."""
        return self._replace(
            start=round(self.start, TIME_DECIMALS),
            end=round(self.end, TIME_DECIMALS),
            score=round(self.score, SCORE_DECIMALS),
        )
