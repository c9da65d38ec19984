"""The settings that turn footage into frames. All of a recipe's streams share them."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from motion.errors import InputError
from motion.settings import Settings

Sensor = Literal["camera", "depth", "thermal", "events"]
# Two numbers are the values that become black and white.
Scaling = Literal["auto", "running", "log"] | tuple[float, float]
Rate = Annotated[float, Field(gt=0, le=1000)]
Pixels = Annotated[int, Field(ge=2, le=4096)]
# One number means a square.
SQUARE = BeforeValidator(lambda v: v if isinstance(v, list | tuple) else (v, v))

_SCALINGS: dict[Sensor, Scaling] = {
    "camera": "auto",
    "depth": "log",
    "thermal": "running",
    "events": (-6.0, 6.0),
}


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


class Framing(Reading):
    """That, and how frames are timed and fitted to a stream's size."""

    fps: Rate | None = None
    fit: Literal["crop", "pad"] = "crop"

    def at_source_rate(self, fps: float | None) -> Self:
        """Return these settings for footage that states no rate, if its rate is given."""
        if fps is None:
            return self
        if not 0 < fps <= 1000:
            raise InputError(f"the frame rate must be over 0 and at most 1000, not {fps}")
        return self.model_copy(update={"source_fps": float(fps)})

    def framing(self) -> dict[str, Any]:
        """Return these settings with the sensor's own spelt out, as a stream records them."""
        return {name: getattr(self, name) for name in Framing.model_fields} | {
            "scaling": _SCALINGS[self.sensor] if self.scaling == "auto" else self.scaling,
            "events": (self.events or Events()) if self.sensor == "events" else None,
        }
