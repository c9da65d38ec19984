"""A labelled stretch of a recording, whether a person marked it or a model predicted it."""

from typing import NamedTuple

IDLE = "idle"  # the label of a time in which nothing moves, and no state is known to last
UNKNOWN = "unknown"  # the label of motion for which no class is probable enough
CROWDED = "crowded"  # the label of a time in which several people cannot be told apart


class Segment(NamedTuple):
    """One label, from `start` to `end` seconds."""

    start: float
    end: float
    label: str

    @property
    def seconds(self) -> float:
        """Its length."""
        return self.end - self.start


class Box(NamedTuple):
    """A rectangle in the picture, measured from the picture's top left corner.

    Attributes:
        left: The left edge, as a share of the picture's width.
        top: The top edge, as a share of the picture's height.
        right: The right edge, as a share of the width.
        bottom: The bottom edge, as a share of the height.
    """

    left: float
    top: float
    right: float
    bottom: float

    def joined_with(self, other: "Box") -> "Box":
        """Return the smallest box that holds both."""
        return Box(
            left=min(self.left, other.left),
            top=min(self.top, other.top),
            right=max(self.right, other.right),
            bottom=max(self.bottom, other.bottom),
        )
