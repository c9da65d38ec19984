"""Spot footage whose frames repeat, as they do once its rate has been raised."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from motion.kernels.pixels import count_changes

# A frame repeats if it differs from the last by this share of what those on either side do.
REPEAT, REPEAT_WITHIN, OFTEN_REPEATED = 0.05, 12, 0.12
CODEC_STEP = 8  # grey levels that a codec may change a repeated frame by


def changed_pixels(frames: np.ndarray, scaled: bool) -> np.ndarray:
    """Count what changes from each of `frames` [T, planes, H, W] to the next, in some rows."""
    counts = np.zeros(max(len(frames) - 1, 0), np.int64)
    count_changes(frames, max(frames.shape[2] // 32, 1), 1 if scaled else CODEC_STEP, counts)
    return counts


def often_repeats(changed: np.ndarray) -> bool:
    """Tell whether the picture often stands still for a moment, in the midst of motion."""
    if len(changed) < 3:
        return False
    most = sliding_window_view(np.pad(changed, REPEAT_WITHIN), REPEAT_WITHIN).max(axis=1)
    around = np.minimum(most[: len(changed)], most[REPEAT_WITHIN + 1 :])
    amid = around >= 16
    # A movement slows down before it stops. A repeat comes at once, and ends at once.
    still = amid & (changed <= REPEAT * around)
    edges = np.flatnonzero(np.diff(still, prepend=False, append=False)).reshape(-1, 2)
    runs = [b - a for a, b in edges if min(changed[a - 1], changed[b]) >= around[a] / 3]
    active = int(np.count_nonzero(amid | (changed >= 16)))
    return len(runs) >= 3 and int(sum(runs)) >= OFTEN_REPEATED * active
