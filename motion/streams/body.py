"""Find the moving body in a clip, and cut it out."""

from typing import NamedTuple

import cv2
import numpy as np

MOVES = 0.25  # of a clip's peak activity
BLUR = 1 / 56  # of the picture's longer side


class Body(NamedTuple):
    """Where a clip moves, `mask` [T, H, W], and each step's `box` [T, 2, 2] around that.

    A box is y then x, each from low to high, in pixels. A step with no motion has its neighbours'.
    """

    mask: np.ndarray
    box: np.ndarray

    @property
    def middles(self) -> np.ndarray:
        return self.box.mean(axis=2)

    @property
    def sides(self) -> np.ndarray:
        return self.box[..., 1] - self.box[..., 0]


def blurred(planes: np.ndarray, sigma: float) -> np.ndarray:
    """Blur each of the float32 pictures [..., H, W]."""
    flat = planes.reshape(-1, *planes.shape[-2:])
    return np.stack([cv2.GaussianBlur(x, (0, 0), sigma) for x in flat]).reshape(planes.shape)


def peak_of(activity: np.ndarray) -> float:
    """Return the usual peak of a step that moves. A flash in a few steps does not raise it."""
    peaks = activity.max(axis=(1, 2))
    return float(max(np.percentile(peaks, 75), peaks.max() / 4))


def find_body(activity: np.ndarray) -> Body:
    """`activity` [T, H, W] is how much each pixel moves, in any unit."""
    smooth = blurred(activity, BLUR * max(activity.shape[1:]))
    mask = smooth > MOVES * peak_of(smooth)
    steps, box = np.arange(len(mask)), np.empty((len(mask), 2, 2))
    moving = steps[mask.any(axis=(1, 2))]
    for axis, side in enumerate(mask.shape[1:]):
        shares = mask[moving].sum(axis=2 - axis).cumsum(axis=1)
        for end, share in enumerate((0.02, 0.98)):
            edges = (shares < share * shares[:, -1:]).sum(axis=1) + end
            box[:, axis, end] = np.interp(steps, moving, edges) if len(moving) else end * side
    return Body(mask, box)


def cut(planes: np.ndarray, middles: np.ndarray, sides: np.ndarray, size: int) -> np.ndarray:
    """Return [T, C, size, size] from `planes` [T, C, H, W], around each step's middle, y then x.

    `sides` [2, 2] maps the unit square to what is taken. What lies outside the picture is zero.
    """
    scale, out = sides / size, np.empty((*planes.shape[:2], size, size), np.float32)
    if (least := float(scale.diagonal().min())) > 1.5:
        planes = blurred(planes, least / 2)
    corners = middles - 0.5 - scale.sum(axis=1) * (size - 1) / 2
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for step, channel in np.ndindex(planes.shape[:2]):
        matrix = np.column_stack([scale[::-1, ::-1], corners[step, ::-1]])
        out[step, channel] = cv2.warpAffine(planes[step, channel], matrix, (size,) * 2, flags=flags)
    return out
