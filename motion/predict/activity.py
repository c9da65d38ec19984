"""Tell motion from stillness, at a small share of the cost of flow."""

import numpy as np

from motion.streams.fields import shrink

GRID = 56  # cells along the longer side
# A cell has changed if its mean grey did by some times the noise, which nine cells in ten stay
# under. A median would be too low: codecs leave most blocks as they were, and renew a few.
NOISES, LEAST_CHANGE = 4.0, 6.0
MOST_CHANGE = 16.0  # that is asked for, since in a pan all cells change
LEAST_CELLS = 2
LEAST_FRAMES = 3  # fewer are a cut, a key frame or a flash


class Activity:
    """Compares each frame with the last one that moved, so that slow motion adds up."""

    def __init__(self) -> None:
        self._last: np.ndarray | None = None

    def moves(self, frame: np.ndarray) -> bool:
        """`frame` is uint8 [planes, H, W]."""
        cells = shrink(frame, GRID).ravel()
        if self._last is None:
            self._last = cells
        change, least = np.abs(cells - self._last), LEAST_CHANGE
        if np.count_nonzero(change > least) < LEAST_CELLS:
            return False
        # Padding is black, and so is all of a depth frame but the body.
        if np.mean(picture := (cells > 0) | (self._last > 0)) > 1 / 3:
            change = _beyond_exposure(self._last[picture], cells[picture])
            noise = np.partition(change, place := len(change) * 9 // 10)[place]
            least = min(max(NOISES * noise, LEAST_CHANGE), MOST_CHANGE)
        if moved := np.count_nonzero(change > least) >= LEAST_CELLS:
            self._last = cells
        return bool(moved)


def _beyond_exposure(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Return each cell's change, less what one gain and one offset for all of them explain."""
    centred, level = before - before.mean(), after.mean()
    gain = np.sum(centred * after) / max(np.sum(centred * centred), 1e-6)
    # Unlike pictures would be explained by no gain at all.
    expected = (level + min(max(gain, 2 / 3), 3 / 2) * centred).clip(0, 255)
    return np.abs(after - expected)


def is_still(moves: list[bool]) -> bool:
    """Judge a clip by whether each of its frames moved."""
    return sum(moves) < min(LEAST_FRAMES, (len(moves) - 1) / 2)
