"""The interface of a sensor, and the settings that choose one."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Protocol, Self

import numpy as np
from pydantic import AfterValidator, Field, field_validator, model_validator

from motion.core.flaws import Flaw
from motion.core.plugins import find_subclasses, index_by_name
from motion.core.settings import SQUARE, Settings, check_choice
from motion.video.picture import Picture
from motion.video.pixels.scales import FixedScale, RunningScale, Scale

MAX_FPS = 1000

# Two numbers are the values that become black and white. `auto` is the sensor's own scaling.
Scaling = Literal["auto", "running", "log"] | tuple[float, float]
Rate = Annotated[float, Field(gt=0, le=MAX_FPS)]
Pixels = Annotated[int, Field(ge=2, le=4096)]


class NumberedFrames(Protocol):
    """Footage whose frames are read by their numbers: images, arrays, a log, or summed events."""

    @property
    def length(self) -> int:
        """The number of frames."""

    @property
    def flaws(self) -> frozenset[Flaw]:
        """What was found wrong when it was opened."""

    def frames(self, start: int, stop: int) -> Iterator[Picture | np.ndarray]:
        """Yield the frames from number `start` up to `stop`."""


class Sensor:
    """What is particular to one kind of sensor. The defaults suit any that records pictures."""

    name: ClassVar[str]
    title: ClassVar[str]  # in a message, as in "a depth camera"
    default_scaling: ClassVar[Scaling] = "running"
    has_log_scaling: ClassVar[bool] = False
    sees_colour: ClassVar[bool] = False  # it is an ordinary camera
    is_noisy: ClassVar[bool] = False  # its pixels may flicker by as much as a body stands out
    starts_blank: ClassVar[bool] = False  # it may send empty frames while it warms up
    # If not, its frames are made from something else, so they have no rate and size of their own,
    # and no pipe or live camera can carry them.
    records_frames: ClassVar[bool] = True

    def unfiltered(self) -> "Sensor":
        """Return this sensor with all its noise left in, for a reader that filters that itself."""
        return self

    def zero_holes(self, pictures: Iterator[Picture]) -> Iterator[Picture]:
        """Return a clip's frames with 0 for any value that is the sensor's code for no reading."""
        return pictures

    def make_scale(self, scaling: Scaling, first_frames: list[np.ndarray]) -> Scale:
        """Return what turns each frame of a clip into grey levels.

        Args:
            scaling: The recipe's, or else `default_scaling`.
            first_frames: The clip's first few, [H, W], in the sensor's own values.
        """
        if isinstance(scaling, tuple):
            return FixedScale(*scaling)
        return RunningScale(first_frames)

    def open(self, path: Path, reading: "Reading") -> NumberedFrames | None:
        """Read a file in the sensor's own format. None leaves it to be read as pictures."""
        return None

    def frame_rate(self, reading: "Reading") -> float | None:
        """Return the rate of this sensor's `NumberedFrames`, if it is known."""
        return reading.source_fps

    def event_settings(self, reading: "Reading") -> "EventCameraSettings | None":
        """Return the recipe's `events` as a stream records them. Most sensors read none."""
        return None


@cache
def sensors() -> dict[str, Sensor]:
    """Return every sensor, by its name."""
    classes = index_by_name(find_subclasses("motion.video.sensors", Sensor))
    return {name: sensor_class() for name, sensor_class in classes.items()}


SensorName = Annotated[str, AfterValidator(lambda name: check_choice(name, sensors()))]


class EventCameraSettings(Settings):
    """How an event camera's events become frames.

    Attributes:
        dt: The seconds over which events are summed into one frame.
        size: The sensor's height and width, in pixels. With `null`, it is the size that the file
            states, or else the area that the events cover.
        time_unit: The unit of the events' timestamps. With `null`, it is inferred from the file.
            Set it if you know it.
    """

    dt: float = Field(default=0.04, ge=1e-6, le=60)
    size: Annotated[tuple[Pixels, Pixels], SQUARE] | None = None
    time_unit: Literal["s", "ms", "us", "ns"] | None = None


class Reading(Settings):
    """What the files hold, and how their values become grey.

    Attributes:
        sensor: What recorded the footage: `camera`, `depth`, `thermal` or `events`.
        scaling: How the sensor's values become grey levels. `auto` is the sensor's own way.
            `running` follows the level of the scene, as suits a thermal camera. `log` makes nearer
            things brighter, and is for depth. A pair gives the values of black and of white in the
            files' own unit, such as `[15, 40]` for °C. With `auto`, depth gets `log`, thermal gets
            `running`, and events get `[-6, 6]`.
        key: Which data to read, where there is a choice. It is the name of one of a file's arrays,
            the title or the number (from 0) of one of its video streams, or a part of the names of
            one series of frames in a folder.
        time_axis: Which axis of an array is time. With `null`, it is the last in MATLAB's files,
            and the first in all others.
        source_fps: The frame rate of footage that states none, such as arrays, folders of images
            and logs with no time column. It is needed for segments in seconds, for a change of
            rate, and for prediction in windows.
        events: How an event camera's events become frames. With `null`, the defaults below apply.
    """

    sensor: SensorName = "camera"
    scaling: Scaling = "auto"
    key: str | None = None
    time_axis: Literal["first", "last"] | None = None
    source_fps: Rate | None = None
    events: EventCameraSettings | None = None

    @property
    def resolved_sensor(self) -> Sensor:
        """The sensor that `sensor` names."""
        return sensors()[self.sensor]

    @property
    def resolved_scaling(self) -> Scaling:
        """The scaling, with the sensor's own in place of `auto`. A camera's own is `auto`."""
        return self.resolved_sensor.default_scaling if self.scaling == "auto" else self.scaling

    def resolved_reading(self) -> dict[str, Any]:
        """Return these settings with the sensor's defaults spelt out."""
        values = {name: getattr(self, name) for name in Reading.model_fields}
        values["scaling"] = self.resolved_scaling
        values["events"] = self.resolved_sensor.event_settings(self)
        return values

    @field_validator("scaling", mode="wrap")
    @classmethod
    def _check_scaling(cls, value: Any, validate: Any) -> Any:
        try:
            scaling = validate(value)
        except ValueError:  # pydantic would give a message for each side of the union
            raise ValueError(f"{value!r} is not auto, running, log or [black, white]") from None
        if isinstance(scaling, tuple) and not 1e-30 < abs(scaling[1] - scaling[0]) < 1e30:
            raise ValueError("black and white must differ, and by less than 1e30")
        return scaling

    @model_validator(mode="after")
    def _check_log_scaling(self) -> Self:
        if self.scaling == "log" and not self.resolved_sensor.has_log_scaling:
            names = [name for name, sensor in sensors().items() if sensor.has_log_scaling]
            raise ValueError(f"`scaling: log` goes with `sensor: {' or '.join(names)}`")
        return self
