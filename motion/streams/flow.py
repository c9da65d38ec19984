"""Dense optical flow between pairs of frames, on any back end."""

from dataclasses import astuple

import numpy as np

from motion.kernels.filters import PRESETS, Farneback, bilinear_matrix

MOST_PIXELS = 4096 * 2304


def farneback(
    before: np.ndarray, after: np.ndarray, *, preset: str = "default", backend: str = "numba"
) -> np.ndarray:
    """Return the Farnebäck flow from each frame of `before` to the same frame of `after`.

    Both are uint8 [N, H, W]. The result is float32 [N, 2, H, W], x then y, in pixels.
    `preset` is `default`, `smooth` or `fast`; `backend` is `numba`, `opencv` or `torch`.
    """
    before, after = np.asarray(before), np.asarray(after)
    if before.dtype != np.uint8 or after.dtype != np.uint8:
        raise ValueError(f"frames must be uint8, not {before.dtype} and {after.dtype}")
    if before.ndim != 3 or before.shape != after.shape:
        raise ValueError(f"frames must share a shape [N, H, W], not {before.shape}, {after.shape}")
    if min(before.shape[1:]) < 2 or before.shape[1] * before.shape[2] > MOST_PIXELS:
        raise ValueError(f"frames must be from 2x2 to 4096x2304 pixels, not {before.shape[1:]}")
    if preset not in PRESETS:
        raise ValueError(f"preset must be one of {', '.join(PRESETS)}, not {preset!r}")
    pairs = np.arange(len(before)).repeat(2).reshape(-1, 2)
    return flow_between(before, after, pairs, PRESETS[preset], backend)


def quantised_flow(
    frames: np.ndarray,
    times: np.ndarray,
    preset: str,
    limit: float,
    backend: str,
    size: tuple[int, int],
) -> np.ndarray:
    """Return int8 flow into each of `times` (Eq. 1), enlarged to `size` if the frames are smaller.

    A repeated time's field is computed once.
    """
    distinct, slots = np.unique(times, return_inverse=True)
    pairs, gain = np.stack([distinct - 1, distinct], axis=1), 127 / limit
    if backend == "numba" and frames.shape[1:] == size:
        from motion.kernels.farneback import flow

        out = flow(frames, frames, pairs, PRESETS[preset], gain)
    else:
        fields = _enlarged(flow_between(frames, frames, pairs, PRESETS[preset], backend), size)
        out = np.rint((fields * np.float32(gain)).clip(-127, 127)).astype(np.int8)
    return out if len(out) == len(times) else out[slots]


def _enlarged(fields: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    if (small := fields.shape[2:]) == size:
        return fields
    down, across = (bilinear_matrix(*x).astype("f4") for x in zip(small, size, strict=True))
    zooms = np.divide(size, small, dtype="f4")[::-1, None, None]
    return down @ (fields * zooms) @ across.T


def flow_between(
    before: np.ndarray, after: np.ndarray, pairs: np.ndarray, settings: Farneback, backend: str
) -> np.ndarray:
    """Return float32 [N, 2, H, W]: the flow from `before[i]` to `after[j]` for each (i, j)."""
    if backend == "numba":
        from motion.kernels.farneback import flow

        return flow(before, after, pairs, settings)
    if backend == "torch":
        from motion.kernels.tensors import flow_of_arrays

        return flow_of_arrays(before[pairs[:, 0]], after[pairs[:, 1]], settings)
    if backend != "opencv":
        raise ValueError(f"backend must be numba, opencv or torch, not {backend!r}")
    import cv2

    fields = np.empty((len(pairs), 2, *before.shape[1:]), np.float32)
    for field, (i, j) in zip(fields, pairs, strict=True):
        found = cv2.calcOpticalFlowFarneback(before[i], after[j], None, *astuple(settings), 0)  # type: ignore[call-overload]
        field[:] = found.transpose(2, 0, 1)
    return fields
