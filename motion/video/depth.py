"""Fill the holes in depth frames, from earlier frames alone.

A pixel with no reading is a dropout, or else empty space: a removed background, or one out of
range. A dropout keeps its last reading. Only near motion does it fall back to what lies behind.
"""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

EMPTY = np.float32(1e4)  # a log depth that is past any other
# Changes of log depth. A sensor's noise is about 0.01.
MOVE = 0.015  # the least that counts as motion, over a patch
JUMP = 0.04  # the most that a lone pixel may make
GUESS = 0.15  # the most that is put down to a hole's having been filled wrongly
NEAR = 0.1  # of the frame's longer side
# Frames.
MEMORY = 4  # over which motion is measured, and for which a place then counts as moving
BLINK = 2  # that an enclosed hole may last in the midst of motion
LONGEST_DROPOUT = 10  # beside empty space
_BOX = np.ones((3, 3), np.uint8)


def log_depth(values: np.ndarray) -> np.ndarray:
    """Return float32, with `EMPTY` for no reading: 0, NaN, or a 16-bit sensor's highest value."""
    read = (values > 0) & (values < (65_535 if values.dtype == np.uint16 else np.inf))
    wide = values if values.dtype == np.float64 else values.astype(np.float32)
    return np.where(read, np.log(np.where(read, wide, 1)), EMPTY).astype(np.float32)


class HoleFiller:
    """Starts from a clip's `first` few frames of log depth."""

    def __init__(self, first: Sequence[np.ndarray]) -> None:
        shown, never = first[0], np.logical_and.reduce([frame == EMPTY for frame in first])
        border = np.ones_like(never)
        border[1:-1, 1:-1] = False
        empty = _joined(_wide(never), border)
        # One frame's holes may be a dropout.
        lasting = (first[-1] != EMPTY) | (first[-2:][0] == EMPTY)
        if _wide((shown != EMPTY) & (np.abs(first[-1] - shown) > JUMP) & lasting).any():
            # Something moves, so what is read later may not have been there yet.
            empty = _wide(_joined(shown == EMPTY, empty))
        else:
            for frame in first[1:]:
                shown = np.where(shown == EMPTY, frame, shown)
        self._guessed = (shown == EMPTY) & ~empty
        guess = np.where(empty, EMPTY, _nearest(min(first, key=lambda x: (x == EMPTY).all())))
        self._shown = deque([np.where(self._guessed, guess, shown)], MEMORY)
        self._farthest = np.maximum(self._shown[0], guess)
        self._left_at = np.full_like(shown, EMPTY)
        # For each pixel, the frames since it was read, since it was left, and since motion.
        self._unread, self._since_left, self._calm = np.zeros((3, *shown.shape), np.int32)
        self._calm += MEMORY

    def fill(self, frame: np.ndarray) -> np.ndarray:
        hole, last = frame == EMPTY, self._shown[-1]
        self._unread = (self._unread + 1) * hole
        self._calm = (self._calm + 1) * ~self._near_motion(frame, hole)
        moving, gap = self._calm < MEMORY, _wide(hole)
        outside = _joined(gap, last == EMPTY)
        left = np.where(
            outside, moving | (self._unread > LONGEST_DROPOUT), moving & (self._unread > BLINK)
        )
        behind = np.where(outside, EMPTY, self._farthest)
        shown = np.where(left & gap, behind, last)

        # Far from motion, a speck that leaps is an edge that flickers, and a guess is eased out.
        change = frame - last
        read = ~hole & (moving | (np.abs(change) <= np.where(self._guessed, MOVE, JUMP)))
        eased = self._guessed & ~hole & ~read
        shown[eased] += MOVE / 2 * np.sign(change[eased])
        np.copyto(shown, frame, where=read)
        if (corrected := self._guessed & ~hole & ~moving).any():
            for earlier in (*self._shown, self._farthest):
                np.copyto(earlier, shown, where=corrected)
        self._guessed &= ~read

        np.copyto(self._left_at, last, where=(gone := left & gap & (shown != last)))
        self._since_left = (self._since_left + 1) * ~gone
        np.maximum(self._farthest, shown, out=self._farthest)
        self._shown.append(shown)
        return shown

    def _near_motion(self, frame: np.ndarray, hole: np.ndarray) -> np.ndarray:
        """Motion is a patch of new readings. A hole alone is none, nor is its closing again."""
        before, least = self._shown[0], np.where(self._guessed, GUESS, MOVE)
        new = ~hole & (np.abs(frame - before) > least)
        if not _wide(hole & (before != EMPTY) & (self._farthest != before)).any():
            lately = self._since_left <= LONGEST_DROPOUT + MEMORY
            new &= ~(lately & (np.abs(frame - self._left_at) <= MOVE))
        if not (new := _wide(new)).any():
            return new
        side = 2 * max(round(NEAR * max(frame.shape)), 2) + 1
        near = cv2.dilate(new.view(np.uint8), np.ones((side, side), np.uint8)).view(bool)
        # A body in empty space moves as one, though its far side shows no new reading.
        body = _joined(~hole | (self._shown[-1] != EMPTY), new)
        return near | body if body.mean() < 0.5 else near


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
