"""Tell motion from stillness, at a small share of the cost of flow."""

import numpy as np

from motion.descriptors.fields import shrunk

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
        cells = shrunk(frame, GRID)
        if self._last is None:
            self._last = cells
        change = np.abs(cells - self._last).ravel()
        if np.count_nonzero(change > LEAST_CHANGE) < LEAST_CELLS:
            return False
        # Padding is black, and so is all of a depth frame but the body.
        picture = change[cells.ravel() > 0]
        place = len(picture) * 9 // 10
        noise = np.partition(picture, place)[place] if len(picture) > len(change) / 3 else 0
        if moved := np.count_nonzero(change > min(NOISES * noise, MOST_CHANGE)) >= LEAST_CELLS:
            self._last = cells
        return bool(moved)


def is_still(moves: list[bool]) -> bool:
    """Judge a clip by whether each of its frames moved."""
    return sum(moves) < min(LEAST_FRAMES, (len(moves) - 1) / 2)
