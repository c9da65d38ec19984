"""The settings that turn footage into frames. All of a recipe's streams share them."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveFloat, field_validator, model_validator

from motion.core.errors import InputError
from motion.core.settings import Recorded, Settings

Sensor = Literal["camera", "depth", "thermal", "events"]
# Two numbers are the values that become black and white.
Scaling = Literal["auto", "running", "log"] | tuple[float, float]
Rate = Annotated[float, Field(gt=0, le=1000)]
Pixels = Annotated[int, Field(ge=2, le=4096)]
# One number means a square.
SQUARE = BeforeValidator(lambda v: v if isinstance(v, list | tuple) else (v, v))

# A scene's own colours; 8-bit grey, or a palette that stands for it; or a sensor's raw values.
Content = Literal["colour", "grey", "readings"]
SAME_RATE = 0.05  # rates that differ by no more than this share are one, as 24 and 25 are

SCALINGS: dict[Sensor, Scaling] = {
    "camera": "auto",
    "depth": "log",
    "thermal": "running",
    "events": (-6.0, 6.0),
}


def is_same_rate(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=SAME_RATE)


class Events(Settings):
    """Events are summed over `dt` seconds. `size` is the sensor's height and width."""

    dt: float = Field(default=0.04, ge=1e-6, le=60)
    size: Annotated[tuple[Pixels, Pixels], SQUARE] | None = None
    time_unit: Literal["s", "ms", "us", "ns"] | None = None


class Reading(Settings):
    """What the files hold, and how their values become grey.

    `key` chooses among a file's arrays or video streams, or a folder's series of frames.
    `source_fps` is the rate of footage that states none.
    """

    sensor: Sensor = "camera"
    scaling: Scaling = "auto"
    key: str | None = None
    time_axis: Literal["first", "last"] | None = None
    source_fps: Rate | None = None
    events: Events | None = None

    @field_validator("scaling", mode="wrap")
    @classmethod
    def _one_message(cls, value: Any, check: Any) -> Any:
        try:
            scaling = check(value)
        except ValueError:
            raise ValueError(f"{value!r} is not auto, running, log or [black, white]") from None
        if isinstance(scaling, tuple) and not 1e-30 < abs(scaling[1] - scaling[0]) < 1e30:
            raise ValueError("black and white must differ, and by less than 1e30")
        return scaling

    @model_validator(mode="after")
    def _log_is_for_depth(self) -> Self:
        if self.scaling == "log" and self.sensor != "depth":
            raise ValueError("`scaling: log` goes with `sensor: depth`")
        return self

    def reading(self) -> dict[str, Any]:
        """Return these settings with the sensor's own spelt out."""
        return {name: getattr(self, name) for name in Reading.model_fields} | {
            "scaling": SCALINGS[self.sensor] if self.scaling == "auto" else self.scaling,
            "events": (self.events or Events()) if self.sensor == "events" else None,
        }


class Footage(Recorded):
    """What the clips were like that a store began with. What is None was not known.

    `fps` is their usual rate, to which all others are brought, and `seconds` their usual length.
    `aspect` is the usual picture's width over its height, and `aspects` the least and the most.
    """

    format_1 = ""

    fps: Rate | None = None
    seconds: PositiveFloat | None = None
    aspect: PositiveFloat | None = None
    aspects: tuple[PositiveFloat, PositiveFloat] | None = None
    content: Content | None = None


class Framing(Reading):
    """That, and how frames are timed and fitted to a stream's size.

    With `footage`, frames are interpolated to `rate`. A recipe leaves it empty, to be measured.
    Without it they are taken as they come, or are dropped and repeated to make `fps`.
    """

    fps: Rate | None = None
    fit: Literal["crop", "pad"] = "crop"
    footage: Footage | None = None

    @property
    def rate(self) -> float | None:
        """The frames a second at which motion is measured, if all clips are brought to one."""
        return self.fps or (self.footage.fps if self.footage else None)

    @property
    def aspect(self) -> float | None:
        """The usual picture's width over its height, if it is known."""
        return self.footage.aspect if self.footage else None

    def with_footage(self, footage: Footage | None) -> Self:
        return self.model_copy(update={"footage": footage})

    def at_source_rate(self, fps: float | None) -> Self:
        """Return these settings for footage that states no rate, if its rate is given."""
        if fps is None:
            return self
        if not 0 < fps <= 1000:
            raise InputError(f"the frame rate must be over 0 and at most 1000, not {fps}")
        return self.model_copy(update={"source_fps": float(fps)})

    def framing(self) -> dict[str, Any]:
        """Return these settings as a stream records them."""
        says_nothing = self.footage == Footage() and not self.fps
        own = {"footage": None} if says_nothing else {}
        return {name: getattr(self, name) for name in Framing.model_fields} | self.reading() | own
