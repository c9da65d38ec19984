"""Farnebäck's flow (2003), which the papers use, on three back ends that agree."""

from dataclasses import astuple, dataclass
from typing import Any, get_args

import numpy as np

from motion.core.errors import ArgumentError
from motion.kernels.filters import PRESETS
from motion.streams.flow_methods.base import FULL_SCALE, Backend, FlowMethod

MAX_PIXELS = 4096 * 2304


@dataclass(frozen=True)
class Farneback(FlowMethod):
    """Our Numba kernels are the fastest on a CPU, torch runs on a GPU, and OpenCV is the check.

    Attributes:
        preset: The name of its settings, which a recipe gives as `flow.farneback`.
    """

    name = "farneback"
    has_batches = True

    preset: str = "default"

    def between(self, before: np.ndarray, after: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        settings = PRESETS[self.preset]
        if self.backend == "numba":
            from motion.kernels.farneback import flow

            return flow(before, after, pairs, settings)
        if self.backend == "torch":
            from motion.kernels.tensors import flow_of_arrays

            return flow_of_arrays(before[pairs[:, 0]], after[pairs[:, 1]], settings)
        return self._by_opencv(before, after, pairs)

    def quantised(
        self, frames: np.ndarray, pairs: np.ndarray, limit: float, size: tuple[int, int]
    ) -> np.ndarray:
        if self.backend != "numba" or frames.shape[1:] != size:
            return super().quantised(frames, pairs, limit, size)
        from motion.kernels.farneback import flow

        return flow(frames, frames, pairs, PRESETS[self.preset], gain=FULL_SCALE / limit)

    def quantised_batch(self, frames: Any, times: np.ndarray, limit: float) -> Any:
        from motion.kernels.tensors import quantised_flow

        return quantised_flow(frames, times, self.preset, limit)

    def _by_opencv(self, before: np.ndarray, after: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        import cv2

        settings = astuple(PRESETS[self.preset])
        fields = np.empty((len(pairs), 2, *before.shape[1:]), np.float32)
        for field, (first, second) in zip(fields, pairs, strict=True):
            found = cv2.calcOpticalFlowFarneback(before[first], after[second], None, *settings, 0)  # type: ignore[call-overload]
            field[:] = found.transpose(2, 0, 1)
        return fields


def farneback(
    before: np.ndarray, after: np.ndarray, *, preset: str = "default", backend: Backend = "numba"
) -> np.ndarray:
    """Compute the Farnebäck flow from each frame of `before` to the same frame of `after`.

    Args:
        before: The first frame of each pair, in grey, as uint8 `[N, H, W]`.
        after: The second frame of each pair, in the same shape.
        preset: The name of the method's settings: `default`, `smooth` or `fast`.
        backend: The library that computes the flow: `numba`, `opencv` or `torch`.

    Returns:
        The flow in pixels, as float32 `[N, 2, H, W]`, with x before y.

    Raises:
        InputError: An argument has another type, shape or value. This error is a `ValueError` too.
    """
    before = np.asarray(before)
    after = np.asarray(after)
    if before.dtype != np.uint8 or after.dtype != np.uint8:
        raise ArgumentError(f"frames must be uint8, not {before.dtype} and {after.dtype}")
    if before.ndim != 3 or before.shape != after.shape:
        raise ArgumentError(
            f"frames must share a shape [N, H, W], not {before.shape}, {after.shape}"
        )
    if min(before.shape[1:]) < 2 or before.shape[1] * before.shape[2] > MAX_PIXELS:
        raise ArgumentError(f"frames must be from 2x2 to 4096x2304 pixels, not {before.shape[1:]}")
    if preset not in PRESETS:
        raise ArgumentError(f"preset must be one of {', '.join(PRESETS)}, not {preset!r}")
    if backend not in get_args(Backend):
        raise ArgumentError(f"backend must be numba, opencv or torch, not {backend!r}")
    numbers = np.arange(len(before))
    method = Farneback(backend=backend, preset=preset)
    return method.between(before, after, np.stack([numbers, numbers], axis=1))
