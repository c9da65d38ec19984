"""The stream of motion history images (MHI; Eq. 2-3): how recently each pixel changed."""

from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import Field

from motion.core.flaws import Flaw
from motion.core.settings import Settings
from motion.streams.base import BLANK_SHARE, BaseStream, Computer, Count, Size, Tensor
from motion.streams.flow_methods.base import Backend

if TYPE_CHECKING:
    from motion.streams.fields import Fields


class Mhi(Settings):
    """A recipe's settings of motion history.

    Attributes:
        frames: The number of images of each clip. They are evenly spaced over its length.
        size: The height and width of each image. One number means a square.
        delta: A pixel counts as moving if it has changed by more grey levels than this.
        tau: The number of frames that a change takes to fade.
    """

    frames: Count = 32
    size: Size = (224, 224)
    delta: int = Field(default=15, ge=0, le=254)
    tau: int = Field(default=25, ge=1, le=255)


class MhiStream(Mhi, BaseStream):
    """Motion history as uint8 [T, H, W], from 0 to `tau`."""

    title = "MHI"
    channels = 1
    dtype = "uint8"
    is_motion = True
    always_written = ("kind", "version", "fps", "fit", "frames", "size", "delta", "tau")

    kind: Literal["mhi"] = "mhi"
    version: int = 1

    @property
    def has_batches(self) -> bool:
        return True

    @property
    def reach(self) -> int:
        return self.tau

    @property
    def full_scale(self) -> int:
        return self.tau

    def computer(self, backend: Backend = "numba") -> Computer:
        return self._compute

    def _compute(self, frames: np.ndarray, times: np.ndarray) -> np.ndarray:
        from motion.kernels.pixels import motion_history

        history = np.zeros(self.shape, np.uint8)
        flat_frames = frames.reshape(len(frames), -1)
        motion_history(flat_frames, times, self.delta, self.tau, history.reshape(len(history), -1))
        return history

    def compute_batch(self, frames: Tensor, times: np.ndarray, starts: np.ndarray) -> Tensor:
        from motion.kernels.tensors import motion_history

        return motion_history(frames, times, starts, self.delta, self.tau)

    def flaws(self, stored: np.ndarray) -> set[Flaw]:
        return {Flaw.BLANK_MHI} if np.count_nonzero(stored) <= BLANK_SHARE * stored.size else set()

    def draw(self, stored: np.ndarray) -> np.ndarray:
        """Return grey pictures, in which the more recent is the darker."""
        grey = ((1 - self.values(stored)) * 255).astype(np.uint8)
        return grey[..., None].repeat(3, axis=-1)

    def fields(self, stored: np.ndarray) -> "Fields":
        from motion.streams.fields import history_fields

        return history_fields(stored, self.tau)
