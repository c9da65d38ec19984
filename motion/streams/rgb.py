"""The stream of plain frames, for the RGB baselines. Those of other sensors are grey."""

from typing import TYPE_CHECKING, Literal

import numpy as np

from motion.core.settings import Settings
from motion.streams.base import BaseStream, Computer, Count, Size
from motion.streams.flow_methods.base import Backend

if TYPE_CHECKING:
    from motion.streams.fields import Fields


class Rgb(Settings):
    """The settings of the frames that RGB baselines see.

    Attributes:
        frames: The number of frames of each clip. They are evenly spaced over its length.
        size: The height and width of each frame. One number means a square.
    """

    frames: Count = 16
    size: Size = (224, 224)


class RgbStream(Rgb, BaseStream):
    """Frames as uint8 [T, 3, H, W]."""

    title = "RGB"
    channels = 3
    dtype = "uint8"
    is_motion = False
    planes = 3
    always_written = ("kind", "version", "fps", "fit", "frames", "size")

    kind: Literal["rgb"] = "rgb"
    version: int = 1

    @property
    def reach(self) -> int:
        return 0

    @property
    def full_scale(self) -> int:
        return 255

    def computer(self, backend: Backend = "numba") -> Computer:
        return self._compute

    def _compute(self, frames: np.ndarray, times: np.ndarray) -> np.ndarray:
        return frames[times]

    def draw(self, stored: np.ndarray) -> np.ndarray:
        return stored.transpose(0, 2, 3, 1)

    def fields(self, stored: np.ndarray) -> "Fields":
        from motion.streams.fields import colour_fields

        return colour_fields(stored)
