"""Where the times of a table's row lie in its footage."""

from typing import NamedTuple


class Span(NamedTuple):
    """The bounds of a clip, as `Clip` has them. With neither, it is all of its video."""

    start: float | None = None
    end: float | None = None
    counts_frames: bool = False


class Placement(NamedTuple):
    """What a row's times can mean. A store keeps it, for when the footage is gone.

    Attributes:
        span: What they mean, unless other rows show that `other_span` is meant.
        is_on_own_clock: Whether `span` takes them for times of the footage's own clock, and not for
            times from its beginning. It is None if the row does not show which its table uses.
        other_span: What they mean the other way, if that too lies in the footage.
        is_uneven: Whether they number frames that do not come at the stated rate.
        version: Stands for the state of the file and for how it was read.
    """

    span: Span
    is_on_own_clock: bool | None = None
    other_span: Span | None = None
    is_uneven: bool = False
    version: str = ""
