"""Fill the holes in depth frames, and still their noise, from earlier frames alone.

A pixel with no reading is a dropout, or else empty space: a removed background, or one out of
range. A dropout keeps its last reading. Only near motion does it fall back to what lies behind.
"""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

EMPTY = np.float32(1e4)  # a log depth that is past any other
# Changes of log depth. Motion is three times the sensor's noise, within these bounds.
LEAST_MOVE, MOST_MOVE = 0.002, 0.03
PLAY = 1 / 6  # of that, which a moving pixel may change by unseen
GUESS = 0.15  # the most that is put down to a hole's having been filled wrongly
NEAR = 0.03  # of the frame's longer side
SMALL = 24  # pixels. In a frame with a shorter side, one pixel is a patch
LEAST_EMPTY = 1 / 3  # of the frame. Less is a hole in a room
# Frames.
MEMORY = 4  # over which motion is measured, and for which a place then counts as moving
BLINK = 2  # that an enclosed hole may last in the midst of motion
LONGEST_DROPOUT = 10  # beside empty space
_BOX = np.ones((3, 3), np.uint8)


def log_depth(values: np.ndarray) -> np.ndarray:
    """Return float32, with `EMPTY` for no reading: 0, NaN, or a 16-bit sensor's highest value."""
    wide = values if values.dtype == np.float64 else values.astype(np.float32)
    read = (wide > 0) & (wide < np.inf) & (wide != 65_535)
    return np.where(read, np.log(np.where(read, wide, 1)), EMPTY).astype(np.float32)


class HoleFiller:
    """Starts from a clip's `first` few frames of log depth."""

    def __init__(self, first: Sequence[np.ndarray]) -> None:
        self._last = shown = first[0]
        self._noise = max((_noise(*pair) or 0 for pair in pairwise(first)), default=0.0)
        self._never = np.logical_and.reduce([frame == EMPTY for frame in first])
        border = np.ones_like(self._never)
        border[1:-1, 1:-1] = False
        empty = _joined(_wide(self._never), border)
        empty &= empty.mean() >= LEAST_EMPTY
        # One frame's holes may be a dropout.
        lasting = (first[-1] != EMPTY) | (first[-2:][0] == EMPTY)
        if _wide((shown != EMPTY) & (np.abs(first[-1] - shown) > self._move) & lasting).any():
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

    @property
    def _move(self) -> float:
        return min(max(3 * self._noise, LEAST_MOVE), MOST_MOVE)

    def fill(self, frame: np.ndarray) -> np.ndarray:
        if (noise := _noise(self._last, frame)) is not None:
            self._noise += (noise - self._noise) / (2 if noise > self._noise else 20)
        self._last, hole, last = frame, frame == EMPTY, self._shown[-1]
        self._unread = (self._unread + 1) * hole
        self._calm = (self._calm + 1) * ~self._near_motion(frame, hole)
        moving, gap = self._calm < MEMORY, _wide(hole)
        outside = _joined(gap, last == EMPTY)
        left = gap & np.where(
            outside, moving | (self._unread > LONGEST_DROPOUT), moving & (self._unread > BLINK)
        )
        shown = np.where(left, np.where(outside, EMPTY, self._farthest), last)

        # Far from motion all stands still, since noise along an edge has flow.
        change, play = frame - last, PLAY * self._move
        steady = np.clip(last, frame - play, frame + play)
        np.copyto(shown, np.where(np.abs(change) > self._move, frame, steady), where=moving & ~hole)
        if (eased := self._guessed & ~hole & ~moving).any():
            for each in (shown, self._farthest, *self._shown):
                each[eased] += change[eased].clip(-PLAY * MOST_MOVE, PLAY * MOST_MOVE)
        self._guessed &= hole | ~(moving | (np.abs(change) <= PLAY * MOST_MOVE))

        np.copyto(self._left_at, last, where=(gone := left & (shown != last)))
        self._since_left = (self._since_left + 1) * ~gone
        np.maximum(self._farthest, shown, out=self._farthest)
        self._shown.append(shown)
        return shown

    def _near_motion(self, frame: np.ndarray, hole: np.ndarray) -> np.ndarray:
        """Motion is a patch of new readings. A hole alone is none, nor is its closing again."""
        before, least = self._shown[0], np.where(self._guessed, GUESS, self._move)
        new, lost = ~hole & (np.abs(frame - before) > least), hole & (before != EMPTY)
        uncovered = _wide(lost & (self._farthest - before > MOST_MOVE))
        if not uncovered.any():
            lately = self._since_left <= LONGEST_DROPOUT + MEMORY
            new &= ~(lately & (np.abs(frame - self._left_at) <= MOST_MOVE))
        if not (new := _wide(new)).any():
            return new
        # The far side of a body shows no new reading, in empty space or before a window.
        body = _joined(~hole | lost, new)
        new |= body & (_wide(lost) if body.mean() < 1 - LEAST_EMPTY else uncovered & self._never)
        side = 2 * max(round(NEAR * max(frame.shape)), 2) + 1
        return cv2.dilate(new.view(np.uint8), np.ones((side, side), np.uint8)).view(bool)


def _noise(before: np.ndarray, after: np.ndarray) -> float | None:
    """Return how rough the change is along rows, where they have readings and it is not nil."""
    rows = slice(None, None, max(len(before) // 32, 1))
    change = np.where(
        (before[rows] == EMPTY) | (after[rows] == EMPTY), np.nan, after[rows] - before[rows]
    )
    roughness = np.abs(np.diff(change, 4)) / 3  # a step then counts as its own height
    roughness = roughness[roughness >= 0]
    return float(np.percentile(roughness, 90)) if roughness.any() else None


def _wide(mask: np.ndarray) -> np.ndarray:
    """Return a mask without its specks and slivers."""
    if min(mask.shape) < SMALL:
        return mask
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
