"""Find the regions that move in a step. Places and lengths are in shorter sides of the picture."""

from typing import NamedTuple

import cv2
import numpy as np

from motion.timeline.segments import Box
from motion.timeline.steps import Step

MIN_AREA = 0.001  # less change than this is stillness
JOINING_DISTANCE = 0.12  # changed pixels that are no further apart are one region
JOINING_PIXELS = 3  # likewise, in the pixels of a sensor that has very few
MAX_BODY_LENGTH = 0.5  # between the front and the back of a body that shows only those
MIN_ALIGNMENT = 0.5  # the cosine between their flow and the line that joins them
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
    """Changed pixels that hang together.

    Attributes:
        mask: [H, W], bool. It has a margin around them.
        spread: Their ellipse.
        velocity: Their mean flow.
        is_new_sight: Whether any of them also differs from a second ago. After a flash, none does.
    """

    mask: np.ndarray
    spread: Spread
    velocity: np.ndarray
    is_new_sight: bool

    def is_in_file_with(self, other: "Region") -> bool:
        """Tell whether one closely follows the other, as a body's back does its front.

        A body of one colour, warmth or depth changes the picture only at those two edges.
        """
        offset = other.spread.centre - self.spread.centre
        distance = np.hypot(*offset)
        velocities = np.stack([self.velocity, other.velocity])
        least = MIN_ALIGNMENT * distance * np.hypot(*velocities.T)
        along = velocities @ offset
        return bool(distance < MAX_BODY_LENGTH and (all(along > least) or all(along < -least)))


class Grid:
    """The P pixels of a source's steps.

    Args:
        shape: Their height and width.
        size: The pixels in a side.
        zoom: As in `Step`.

    Attributes:
        resolution: The width of one of the source's own pixels.
        places: [2, P]. The x and y of each one's centre.
        rim: [P], bool. Those at the picture's edges.
    """

    def __init__(self, shape: tuple[int, ...], size: int, zoom: float = 1) -> None:
        self.shape = shape
        self.resolution = zoom / size
        self.pixel_area = 1 / size**2
        rows, columns = np.indices(shape).reshape(2, -1)
        self.places = (np.stack([columns, rows]) + 0.5) / size
        self._corner = np.array(shape[::-1]) / size
        self.rim = self.edge_distances(self.places.T).min(axis=1) < RIM_WIDTH
        joining_distance = max(JOINING_DISTANCE, JOINING_PIXELS * self.resolution)
        side = 2 * round(joining_distance * size / 2) + 1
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

    def regions(self, step: Step) -> list[Region]:
        """Return the regions that change in a step, the largest first."""
        grown = cv2.dilate((step.change > 0).astype(np.uint8), self._joining_kernel)
        n_labels, labels = cv2.connectedComponents(grown)
        regions = [self._region(step, labels == label) for label in range(1, n_labels)]
        return sorted(regions, key=lambda region: -region.spread.area)

    def _region(self, step: Step, mask: np.ndarray) -> Region:
        velocity = np.average(step.flow[:, mask], axis=1, weights=step.change[mask])
        is_new_sight = bool(step.slow_change[0, mask].any())
        return Region(mask, self.spread(step.change * mask), velocity, is_new_sight)


def box_around(mask: np.ndarray) -> Box:
    """Return the smallest box that holds the pixels of a mask [H, W], which must have some."""
    height, width = mask.shape
    left, top, box_width, box_height = cv2.boundingRect(mask.astype(np.uint8))
    return Box(left / width, top / height, (left + box_width) / width, (top + box_height) / height)
