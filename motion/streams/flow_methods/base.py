"""The interface of a flow method."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Literal

import numpy as np

from motion.core.plugins import find_subclasses, index_by_name
from motion.kernels.filters import bilinear_matrix

# The library that computes. It changes the result only by rounding, so no stream records it.
Backend = Literal["numba", "torch", "opencv"]
FULL_SCALE = 127  # the stored value of flow at its limit


@dataclass(frozen=True)
class FlowMethod(ABC):
    """One way to compute flow, on one back end. Threads may share it.

    Attributes:
        backend: Chooses among a method's implementations, if it has several.
    """

    name: ClassVar[str]
    has_batches: ClassVar[bool] = False  # whether it has `quantised_batch`

    backend: Backend = "numba"

    @abstractmethod
    def between(self, before: np.ndarray, after: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        """Return the flow from `before[i]` to `after[j]`, for each (i, j) of `pairs`.

        Args:
            before: uint8 frames [T, H, W].
            after: Frames of the same size.
            pairs: Frame numbers [N, 2].

        Returns:
            float32 [N, 2, H, W], x then y, in pixels.
        """

    def quantised(
        self, frames: np.ndarray, pairs: np.ndarray, limit: float, size: tuple[int, int]
    ) -> np.ndarray:
        """Return the flow between `pairs` of `frames` as a store holds it: int8 [N, 2, *size].

        It is enlarged to `size` if the frames are smaller, and clipped to ±`limit` pixels.
        """
        flow = _enlarge(self.between(frames, frames, pairs), size)
        scaled = flow * np.float32(FULL_SCALE / limit)
        return np.rint(scaled.clip(-FULL_SCALE, FULL_SCALE)).astype(np.int8, order="C")

    def quantised_batch(self, frames: Any, times: np.ndarray, limit: float) -> Any:
        """Return the int8 flow into each of `times`, from a tensor of frames, on its device."""
        raise NotImplementedError(f"{self.name} has no torch back end")


@cache
def flow_methods() -> dict[str, type[FlowMethod]]:
    """Return every flow method, by its name."""
    return index_by_name(find_subclasses("motion.streams.flow_methods", FlowMethod))


def _enlarge(flow: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Resize flow [N, 2, H, W] bilinearly, and measure it in the new pixels."""
    height, width = flow.shape[2:]
    if (height, width) == size:
        return flow
    down = bilinear_matrix(height, size[0]).astype(np.float32)
    across = bilinear_matrix(width, size[1]).astype(np.float32)
    zoom_x_y = np.divide(size, (height, width), dtype=np.float32)[::-1, None, None]
    return down @ (flow * zoom_x_y) @ across.T
