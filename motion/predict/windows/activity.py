"""Tell motion from stillness, at a small share of the cost of flow."""

import numpy as np

from motion.streams.fields import shrink

GRID_CELLS = 56  # along the longer side
MIN_CHANGED_CELLS = 2  # for a frame to move
MIN_MOVING_FRAMES = 3  # fewer are a cut, a key frame or a flash

# A cell has changed if its mean grey did by some times the noise.
NOISE_FACTOR = 4.0
MIN_THRESHOLD = 6.0  # grey levels
MAX_THRESHOLD = 16.0  # since in a pan all cells change, and would pass for noise

MIN_LIT_SHARE = 1 / 3  # of the cells, for noise and exposure to be estimated from them
# Of a change of exposure. Without bounds, a gain of zero would explain two unlike pictures.
MIN_GAIN = 2 / 3
MAX_GAIN = 3 / 2


class MotionDetector:
    """Compares each frame with the last one that moved, so that slow motion adds up."""

    def __init__(self) -> None:
        self._reference: np.ndarray | None = None

    def moves(self, frame: np.ndarray) -> bool:
        """Tell whether anything has moved in the next frame, which is uint8 [planes, H, W]."""
        cells = shrink(frame, GRID_CELLS).ravel()
        if self._reference is None:
            self._reference = cells
        moved = _has_moved(self._reference, cells)
        if moved:
            self._reference = cells
        return moved


def is_still(moves: list[bool]) -> bool:
    """Tell whether nothing moves in a clip, from whether each of its frames does."""
    n_pairs = len(moves) - 1
    return sum(moves) < min(MIN_MOVING_FRAMES, n_pairs / 2)


def _has_moved(before: np.ndarray, after: np.ndarray) -> bool:
    """Tell whether enough cells have changed by more than noise and exposure explain."""
    if not _enough_exceed(np.abs(after - before), MIN_THRESHOLD):
        return False
    # Padding is black, and so is all of a depth frame but the body.
    is_lit = (after > 0) | (before > 0)
    if np.mean(is_lit) <= MIN_LIT_SHARE:
        return True
    change = _change_beyond_exposure(before[is_lit], after[is_lit])
    threshold = min(max(NOISE_FACTOR * _noise_level(change), MIN_THRESHOLD), MAX_THRESHOLD)
    return _enough_exceed(change, threshold)


def _enough_exceed(change: np.ndarray, threshold: float) -> bool:
    return bool(np.count_nonzero(change > threshold) >= MIN_CHANGED_CELLS)


def _noise_level(change: np.ndarray) -> float:
    """Return the change that nine cells in ten stay under.

    A median would be too low: codecs leave most blocks as they were, and renew a few.
    """
    rank = len(change) * 9 // 10
    return np.partition(change, rank)[rank]


def _change_beyond_exposure(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Return each cell's change, less what one gain and one offset for all of them explain."""
    centred = before - before.mean()
    gain = np.sum(centred * after) / max(np.sum(centred * centred), 1e-6)
    gain = min(max(gain, MIN_GAIN), MAX_GAIN)
    expected = (after.mean() + gain * centred).clip(0, 255)
    return np.abs(after - expected)
