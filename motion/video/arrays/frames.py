"""Take an array for one frame."""

import math

import numpy as np

# What is smaller is coordinates, colours or a pose.
MIN_SIDE = 4
MIN_PIXELS = 64
_COLOUR_CHANNELS = (3, 4)


def frame_size(shape: tuple[int, ...]) -> tuple[int, ...] | None:
    """Return the height and width of a grey or colour frame of this shape, if it can be one."""
    shape = tuple(side for side in shape if side != 1)
    if len(shape) == 3 and shape[2] in _COLOUR_CHANNELS:
        shape = shape[:2]
    elif len(shape) == 3 and shape[0] in _COLOUR_CHANNELS:
        shape = shape[1:]
    is_frame = len(shape) == 2 and min(shape) >= MIN_SIDE and math.prod(shape) >= MIN_PIXELS
    return shape if is_frame else None


def as_frame(values: np.ndarray) -> np.ndarray:
    """Return [H, W] or [H, W, 3], contiguous, from an array that has a `frame_size`."""
    frame = values.squeeze()
    if frame.ndim == 3:
        if frame.shape[2] not in _COLOUR_CHANNELS:
            frame = np.moveaxis(frame, 0, 2)
        frame = frame[..., :3]
    if frame.dtype == bool:
        return frame * np.uint8(255)
    return np.ascontiguousarray(frame, frame.dtype.newbyteorder("="))
