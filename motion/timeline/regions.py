"""Find the regions that move in a step. Places and lengths are in shorter sides of the picture."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from motion.timeline.steps import Step

JOINING_SHARE = 0.06  # changed pixels that are no further apart than twice this are one region


class Spread(NamedTuple):
    """The ellipse that some weighted pixels fill.

    Attributes:
        area: The sum of their weights, in square sides.
        centre: x and y.
        length: Their standard deviation along the ellipse.
        width: And across it.
        along: The unit vector along it. Its sign means nothing.
    """

    area: float
    centre: np.ndarray
    length: float
    width: float
    along: np.ndarray


class Region(NamedTuple):
    """Changed pixels that hang together. `mask` [H, W] has a margin around them."""

    mask: np.ndarray
    spread: Spread


@cache
def pixel_places(shape: tuple[int, int], size: int) -> np.ndarray:
    """Return the x and y of each pixel's centre, [2, H * W], where a side has `size` pixels."""
    rows, columns = np.indices(shape).reshape(2, -1)
    return (np.stack([columns, rows]) + 0.5) / size


def measure_spread(weights: np.ndarray, size: int) -> Spread:
    """Fit an ellipse to weights [H, W]. If all are zero, so are its area and its axes."""
    places = pixel_places(weights.shape, size)
    total = float(weights.sum())
    shares = weights.ravel() / max(total, 1e-9)
    centre = places @ shares
    offsets = places - centre[:, None]
    variances, axes = np.linalg.eigh((offsets * shares) @ offsets.T)
    width, length = np.sqrt(variances.clip(0))
    return Spread(total / size**2, centre, length, width, axes[:, 1])


def find_regions(step: Step, size: int) -> list[Region]:
    """Return a step's regions of change, the largest first."""
    changed = step.change > 0
    if not changed.any():
        return []
    side = 2 * round(JOINING_SHARE * size) + 1
    grown = cv2.dilate(changed.astype(np.uint8), np.ones((side, side), np.uint8))
    n_labels, labels = cv2.connectedComponents(grown)
    masks = [labels == label for label in range(1, n_labels)]
    regions = [Region(mask, measure_spread(step.change * mask, size)) for mask in masks]
    return sorted(regions, key=lambda region: -region.spread.area)
