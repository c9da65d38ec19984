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
MIN_MOVE = 0.002
MAX_MOVE = 0.03
DEAD_BAND = 1 / 6  # of a move, by which a moving pixel may change unseen
MAX_GUESS_ERROR = 0.15  # the most that is put down to a hole's having been filled wrongly

NEAR_SHARE = 0.03  # of the frame's longer side
SMALL_SIDE = 24  # pixels. In a frame with a shorter side, one pixel is a patch
MIN_EMPTY_SHARE = 1 / 3  # of the frame. Less is a hole in a room

MOTION_FRAMES = 4  # over which motion is measured, and for which a place then counts as moving
BLINK_FRAMES = 2  # that an enclosed hole may last in the midst of motion
DROPOUT_FRAMES = 10  # that a hole may last beside empty space

_BOX = np.ones((3, 3), np.uint8)


def log_depth(values: np.ndarray) -> np.ndarray:
    """Return float32, with `EMPTY` for no reading: 0 or less, NaN or infinity."""
    depth = values if values.dtype == np.float64 else values.astype(np.float32)
    is_read = (depth > 0) & (depth < np.inf)
    return np.where(is_read, np.log(np.where(is_read, depth, 1)), EMPTY).astype(np.float32)


def linear_depth(log: np.ndarray) -> np.ndarray:
    """Undo `log_depth`. No reading becomes 0."""
    return np.exp(np.where(log == EMPTY, -np.inf, log))


class HoleFiller:
    """Fills each frame of log depth of one clip in turn. It starts from the `first_frames`."""

    def __init__(self, first_frames: Sequence[np.ndarray]) -> None:
        self._last_input = first_frames[0]
        noises = [_noise_between(*pair) or 0 for pair in pairwise(first_frames)]
        self._noise = max(noises, default=0.0)
        self._never_read = np.logical_and.reduce([frame == EMPTY for frame in first_frames])

        start, empty_space = self._starting_frame(first_frames)
        first_read = min(first_frames, key=lambda frame: (frame == EMPTY).all())
        guess = np.where(empty_space, EMPTY, _fill_from_nearest(first_read))
        self._is_guessed = (start == EMPTY) & ~empty_space
        self._outputs = deque([np.where(self._is_guessed, guess, start)], MOTION_FRAMES)
        self._background = np.maximum(self._outputs[0], guess)  # the farthest that was seen
        self._vacated_depth = np.full_like(start, EMPTY)  # of what has last left each pixel

        # Each pixel's count of frames.
        self._since_read = np.zeros(start.shape, np.int32)
        self._since_vacated = np.zeros(start.shape, np.int32)
        self._since_motion = np.full(start.shape, MOTION_FRAMES, np.int32)

    def fill(self, frame: np.ndarray) -> np.ndarray:
        """Return the next frame [H, W] with its dropouts filled, and its noise stilled."""
        self._follow_noise(frame)
        hole = frame == EMPTY
        last = self._outputs[-1]
        self._since_read = (self._since_read + 1) * hole
        self._since_motion = (self._since_motion + 1) * ~self._near_motion(frame, hole)
        moving = self._since_motion < MOTION_FRAMES

        # A hole that something has left shows what lies behind. Any other keeps its last value.
        gap = _remove_specks(hole)
        outside = _regions_with(gap, seeds=last == EMPTY)
        vacated_outside = moving | (self._since_read > DROPOUT_FRAMES)
        vacated_inside = moving & (self._since_read > BLINK_FRAMES)
        vacated = gap & np.where(outside, vacated_outside, vacated_inside)
        output = np.where(vacated, np.where(outside, EMPTY, self._background), last)

        # Far from motion all stands still, since noise along an edge has flow.
        change = frame - last
        slack = DEAD_BAND * self._move_threshold
        steadied = np.clip(last, frame - slack, frame + slack)
        followed = np.where(np.abs(change) > self._move_threshold, frame, steadied)
        np.copyto(output, followed, where=moving & ~hole)
        self._correct_guesses(output, change, hole, moving)

        just_vacated = vacated & (output != last)
        np.copyto(self._vacated_depth, last, where=just_vacated)
        self._since_vacated = (self._since_vacated + 1) * ~just_vacated
        np.maximum(self._background, output, out=self._background)
        self._outputs.append(output)
        return output

    @property
    def _move_threshold(self) -> float:
        return min(max(3 * self._noise, MIN_MOVE), MAX_MOVE)

    def _starting_frame(self, first_frames: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Return the first frame, filled from the next if nothing moves, and its empty space."""
        border = np.ones_like(self._never_read)
        border[1:-1, 1:-1] = False
        empty_space = _regions_with(_remove_specks(self._never_read), seeds=border)
        empty_space &= empty_space.mean() >= MIN_EMPTY_SHARE

        start = first_frames[0]
        latest = first_frames[-1]
        before_latest = first_frames[-2:][0]
        is_no_dropout = (latest != EMPTY) | (before_latest == EMPTY)  # as one frame's hole may be
        changed = (start != EMPTY) & (np.abs(latest - start) > self._move_threshold)
        if _remove_specks(changed & is_no_dropout).any():
            # Something moves, so what is read later may not have been there yet.
            return start, _remove_specks(_regions_with(start == EMPTY, seeds=empty_space))
        for frame in first_frames[1:]:
            start = np.where(start == EMPTY, frame, start)
        return start, empty_space

    def _follow_noise(self, frame: np.ndarray) -> None:
        noise = _noise_between(self._last_input, frame)
        if noise is not None:
            self._noise += (noise - self._noise) / (2 if noise > self._noise else 20)
        self._last_input = frame

    def _correct_guesses(
        self, output: np.ndarray, change: np.ndarray, hole: np.ndarray, moving: np.ndarray
    ) -> None:
        """Ease a guessed pixel that is read at last to its reading, too slowly to be motion."""
        max_step = DEAD_BAND * MAX_MOVE
        easing = self._is_guessed & ~hole & ~moving
        if easing.any():
            for depth in (output, self._background, *self._outputs):
                depth[easing] += change[easing].clip(-max_step, max_step)
        self._is_guessed &= hole | ~(moving | (np.abs(change) <= max_step))

    def _near_motion(self, frame: np.ndarray, hole: np.ndarray) -> np.ndarray:
        """Motion is a patch of new readings. A hole alone is none, nor is its closing again."""
        before = self._outputs[0]
        threshold = np.where(self._is_guessed, MAX_GUESS_ERROR, self._move_threshold)
        new = ~hole & (np.abs(frame - before) > threshold)
        lost = hole & (before != EMPTY)
        uncovered = _remove_specks(lost & (self._background - before > MAX_MOVE))
        if not uncovered.any():
            lately_vacated = self._since_vacated <= DROPOUT_FRAMES + MOTION_FRAMES
            new &= ~(lately_vacated & (np.abs(frame - self._vacated_depth) <= MAX_MOVE))
        new = _remove_specks(new)
        if not new.any():
            return new

        # The far side of a body shows no new reading, in empty space or before a window.
        body = _regions_with(~hole | lost, seeds=new)
        in_empty_space = body.mean() < 1 - MIN_EMPTY_SHARE
        far_side = _remove_specks(lost) if in_empty_space else uncovered & self._never_read
        new |= body & far_side
        side = 2 * max(round(NEAR_SHARE * max(frame.shape)), 2) + 1
        return cv2.dilate(new.view(np.uint8), np.ones((side, side), np.uint8)).view(bool)


def _noise_between(before: np.ndarray, after: np.ndarray) -> float | None:
    """Return how rough the change is along rows, where they have readings and it is not nil."""
    rows = slice(None, None, max(len(before) // 32, 1))
    unread = (before[rows] == EMPTY) | (after[rows] == EMPTY)
    change = np.where(unread, np.nan, after[rows] - before[rows])
    roughness = np.abs(np.diff(change, 4)) / 3  # a step then counts as its own height
    roughness = roughness[roughness >= 0]
    return float(np.percentile(roughness, 90)) if roughness.any() else None


def _remove_specks(mask: np.ndarray) -> np.ndarray:
    """Return a mask without its specks and slivers."""
    if min(mask.shape) < SMALL_SIDE:
        return mask
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, _BOX).view(bool)


def _regions_with(mask: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """Return the connected regions of a mask that hold a seed."""
    n_regions, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    regions = np.asarray(labels, np.intp)
    is_seeded = np.zeros(n_regions, bool)
    is_seeded[regions[seeds & mask]] = True
    return np.take(is_seeded, regions)


def _fill_from_nearest(frame: np.ndarray) -> np.ndarray:
    """Give each hole the nearest reading."""
    hole = frame == EMPTY
    if hole.all():
        return frame
    _, nearest = cv2.distanceTransformWithLabels(
        hole.view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    return frame[~hole][nearest - 1]
