"""How footage is read for a timeline."""

from typing import Literal, Self

from pydantic import Field

from motion.core.settings import Recorded
from motion.video.framing import Framing
from motion.video.sensors.base import Sensor

STEP_SECONDS = 0.25  # a timeline has a label for each step
DEFAULT_SIZE = 48


class StepSettings(Framing, Recorded):
    """What a timeline model records of its input. Steps go by the frames' times, at any rate.

    Attributes:
        version: Raise it whenever steps, tracking or features give another result.
        size: The pixels that the shorter side of the usual picture is reduced to. All lengths of
            tracking and of the features are in shares of that side.
    """

    always_written = ("version", "size")

    version: Literal[1] = 1
    size: int = Field(default=DEFAULT_SIZE, ge=32, le=256)

    @classmethod
    def like(cls, framing: Framing, size: int = DEFAULT_SIZE) -> Self:
        """Return the settings that read the same footage as a recipe or a stream does."""
        footage = framing.footage
        if footage:
            footage = footage.model_copy(update={"seconds": None, "aspects": None})
        return cls(**framing.resolved_reading(), footage=footage, size=size)

    @property
    def rate(self) -> None:
        """No rate is forced on the frames. That of `footage` only serves those that state none."""
        return None

    @property
    def resolved_sensor(self) -> Sensor:
        """The sensor, whose noise `frames.py` filters in a way that keeps fainter motion."""
        return super().resolved_sensor.unfiltered()
