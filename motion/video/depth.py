"""Fill the holes in depth frames, from earlier frames alone.

A pixel with no reading is a dropout, or else empty space: a removed background, or one out of
range. A dropout keeps its last reading. Only near motion does it fall back to what lies behind.
"""

from collections.abc import Sequence

import cv2
import numpy as np

EMPTY = np.float32(1e4)  # a log depth that is past any other
JUMP = 0.04  # of log depth. A sensor's noise is about a quarter of this
MOVE = 0.015
NEAR = 0.1  # of the frame's longer side
LINGER = 3  # frames for which a place counts as moving
LONGEST_DROPOUT = 10  # frames, beside empty space
_BOX = np.ones((3, 3), np.uint8)


def log_depth(values: np.ndarray) -> np.ndarray:
    """Return float32, with `EMPTY` for no reading: 0, NaN, or a 16-bit sensor's highest value."""
    read = (values > 0) & (values < (65_535 if values.dtype == np.uint16 else np.inf))
    wide = values if values.dtype == np.float64 else values.astype(np.float32)
    return np.where(read, np.log(np.where(read, wide, 1)), EMPTY).astype(np.float32)


class HoleFiller:
    """Starts from a clip's `first` few frames of log depth."""

    def __init__(self, first: Sequence[np.ndarray]) -> None:
        shown, unread = first[0], np.logical_and.reduce([frame == EMPTY for frame in first])
        border = np.ones_like(unread)
        border[1:-1, 1:-1] = False
        wide = _wide(unread)
        empty = _wide(_joined(shown == EMPTY, _joined(wide, border)))
        for frame in first[1:]:
            shown = np.where((shown == EMPTY) & ~empty, frame, shown)
        self._shown = np.where(empty, EMPTY, _nearest(shown))
        self._farthest = self._shown.copy()
        self._unread, self._calm = np.zeros((2, *shown.shape), np.int32)
        self._calm += LINGER
        side = 2 * max(round(NEAR * max(shown.shape)), 2) + 1
        self._near = np.ones((side, side), np.uint8)

    def fill(self, frame: np.ndarray) -> np.ndarray:
        hole, change = frame == EMPTY, np.abs(frame - self._shown)
        moves = cv2.dilate(_wide(~hole & (change > MOVE)).view(np.uint8), self._near).view(bool)
        self._calm = (self._calm + 1) * ~moves
        self._unread = (self._unread + 1) * hole
        moving, open_hole = self._calm < LINGER, _wide(hole)
        outside = _joined(open_hole, self._farthest == EMPTY)
        left = open_hole & (moving | (outside & (self._unread > LONGEST_DROPOUT)))
        # A speck that leaps, far from any motion, is an edge that flickers.
        read = ~hole & (moving | (change <= JUMP))
        behind = np.where(outside, EMPTY, self._farthest)
        self._shown = np.where(read, frame, np.where(left, behind, self._shown))
        np.maximum(self._farthest, self._shown, out=self._farthest)
        return self._shown


def _wide(mask: np.ndarray) -> np.ndarray:
    """Return a mask without its specks and slivers."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, _BOX).view(bool)


def _joined(mask: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """Return the regions of a mask that hold a seed."""
    count, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    regions = np.asarray(labels, np.intp)
    seeded = np.zeros(count, bool)
    seeded[regions[seeds & mask]] = True
    return np.take(seeded, regions)


def _nearest(frame: np.ndarray) -> np.ndarray:
    """Give each hole the nearest reading."""
    if (hole := frame == EMPTY).all():
        return frame
    _, nearest = cv2.distanceTransformWithLabels(
        hole.view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    return frame[~hole][nearest - 1]
