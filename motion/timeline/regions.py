"""Find the regions that move in a step. Places and lengths are in shorter sides of the picture."""

from typing import NamedTuple

import cv2
import numpy as np

from motion.timeline.segments import Box

MIN_AREA = 0.001  # less change than this is stillness
JOINING_DISTANCE = 0.12  # changed pixels that are no further apart are one region
RIM_WIDTH = 1 / 16
FAR_FROM_EDGE = 0.5  # all places that are further from an edge count alike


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


class Grid:
    """The P pixels of a source's steps.

    Args:
        shape: Their height and width.
        size: The pixels in a side.

    Attributes:
        places: [2, P]. The x and y of each one's centre.
        rim: [P], bool. Those at the picture's edges.
    """

    def __init__(self, shape: tuple[int, ...], size: int) -> None:
        self.shape = shape
        self.pixel_area = 1 / size**2
        rows, columns = np.indices(shape).reshape(2, -1)
        self.places = (np.stack([columns, rows]) + 0.5) / size
        self._corner = np.array(shape[::-1]) / size
        self.rim = self.edge_distances(self.places.T).min(axis=1) < RIM_WIDTH
        side = 2 * round(JOINING_DISTANCE * size / 2) + 1
        self._joining_kernel = np.ones((side, side), np.uint8)

    def area(self, weights: np.ndarray) -> float:
        """Return the area of some pixels, each of which counts by its weight."""
        return float(weights.sum()) * self.pixel_area

    def spread(self, weights: np.ndarray) -> Spread:
        """Fit an ellipse to a weight for each pixel. If all are zero, so are its area and axes."""
        shares = weights.ravel() / max(float(weights.sum()), 1e-9)
        centre = self.places @ shares
        offsets = self.places - centre[:, None]
        variances, axes = np.linalg.eigh((offsets * shares) @ offsets.T)
        width, length = np.sqrt(variances.clip(0))
        return Spread(self.area(weights), centre, length, width, axes[:, 1])

    def edge_distances(self, places: np.ndarray) -> np.ndarray:
        """Return how far places [..., 2] are from the left, top, right and bottom edges."""
        return np.concatenate([places, self._corner - places], axis=-1)

    def distance_to_edge(self, place: np.ndarray) -> float:
        """Return how far the nearest edge is from a place, up to `FAR_FROM_EDGE`."""
        return min(self.edge_distances(place).min(), FAR_FROM_EDGE)

    def regions(self, change: np.ndarray) -> list[Region]:
        """Return the regions of a step's `change` [H, W], the largest first."""
        grown = cv2.dilate((change > 0).astype(np.uint8), self._joining_kernel)
        n_labels, labels = cv2.connectedComponents(grown)
        masks = [labels == label for label in range(1, n_labels)]
        regions = [Region(mask, self.spread(change * mask)) for mask in masks]
        return sorted(regions, key=lambda region: -region.spread.area)


def box_around(mask: np.ndarray) -> Box:
    """Return the smallest box that holds the pixels of a mask [H, W], which must have some."""
    height, width = mask.shape
    left, top, box_width, box_height = cv2.boundingRect(mask.astype(np.uint8))
    return Box(left / width, top / height, (left + box_width) / width, (top + box_height) / height)
