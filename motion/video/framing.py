"""The settings that turn footage into frames. All of a recipe's streams share them."""

import math
from collections.abc import Collection
from typing import Any, Literal, Self

from pydantic import PositiveFloat

from motion.core.errors import InputError
from motion.core.settings import Recorded
from motion.video.sensors.base import MAX_FPS, Rate, Reading

# A scene's own colours; 8-bit grey, or a palette that stands for it; or a sensor's raw values.
Content = Literal["colour", "grey", "readings"]
RATE_TOLERANCE = 0.05  # rates that differ by no more than this share are one, as 24 and 25 are


def is_same_rate(one: float, other: float) -> bool:
    """Tell whether two frame rates are so close that their motion looks the same."""
    return math.isclose(one, other, rel_tol=RATE_TOLERANCE)


def are_one_rate(rates: Collection[float]) -> bool:
    """Tell whether no two of some frame rates differ by enough to matter."""
    return not rates or is_same_rate(min(rates), max(rates))


class FootageStats(Recorded):
    """What the clips were like that a store began with. What is None was not known.

    Attributes:
        fps: The clips' median frame rate, to which all clips are brought.
        seconds: The clips' median length, in seconds.
        aspect: The median of the pictures' width divided by their height.
        aspects: The least and the greatest of those ratios.
        content: What the pictures hold: a scene's own colours, 8-bit grey, or a sensor's raw
            readings.
    """

    always_written = ()

    fps: Rate | None = None
    seconds: PositiveFloat | None = None
    aspect: PositiveFloat | None = None
    aspects: tuple[PositiveFloat, PositiveFloat] | None = None
    content: Content | None = None

    @property
    def is_empty(self) -> bool:
        """Whether nothing is known."""
        return self == FootageStats()


class Framing(Reading):
    """How footage is read, and how its frames are then timed and fitted to a stream's size.

    Attributes:
        fps: The frame rate to which all clips are brought before motion is measured. With `null`,
            the key `footage` decides.
        fit: How a picture of another shape is fitted to a stream's size. `pad` keeps the whole
            picture. `crop` cuts its edges off, and a square crop loses 44% of a 16:9 frame.
        footage: What the clips are like. With `{}`, a new store measures its clips and fills this
            in, and all frames are then interpolated to one rate. With `null`, frames are taken as
            they come, or are dropped and repeated to make `fps`.
    """

    fps: Rate | None = None
    fit: Literal["crop", "pad"] = "crop"
    footage: FootageStats | None = None

    @property
    def rate(self) -> float | None:
        """The frames a second at which motion is measured, if all clips are brought to one."""
        if self.fps:
            return self.fps
        return self.footage.fps if self.footage else None

    @property
    def aspect(self) -> float | None:
        """The usual picture's width over its height, if it is known."""
        return self.footage.aspect if self.footage else None

    @property
    def needs_measuring(self) -> bool:
        """Whether `footage` is left empty, to be filled in from the clips or from a store."""
        return self.footage is not None and self.footage.is_empty

    def with_footage(self, footage: FootageStats | None) -> Self:
        """Return these settings for other footage."""
        return self.model_copy(update={"footage": footage})

    def at_source_rate(self, fps: float | None) -> Self:
        """Return these settings with `fps`, if given, as the rate of footage that has none."""
        if fps is None:
            return self
        if not 0 < fps <= MAX_FPS:
            raise InputError(f"the frame rate must be over 0 and at most {MAX_FPS}, not {fps}")
        return self.model_copy(update={"source_fps": float(fps)})

    def resolved_framing(self) -> dict[str, Any]:
        """Return these settings as a stream records them."""
        values = {name: getattr(self, name) for name in Framing.model_fields}
        values |= self.resolved_reading()
        if self.needs_measuring and not self.fps:
            values["footage"] = None  # nothing was measured, and nothing is asked for
        return values
