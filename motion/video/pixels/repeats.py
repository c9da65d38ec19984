"""Spot footage whose frames repeat, as they do once its rate has been raised."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from motion.kernels.pixels import count_changes

# A frame repeats if it differs from the last by this share of what those on either side do.
REPEAT_SHARE = 0.05
NEIGHBOURS = 12  # frames on each side
MIN_MOVING_PIXELS = 16
OFTEN = 0.12  # of the frames that have motion, or lie in the midst of it
CODEC_LEVELS = 8  # grey levels that a codec may change a repeated frame by


def changed_pixels(frames: np.ndarray, scaled: bool) -> np.ndarray:
    """Count what changes from each frame to the next, in some of their rows.

    Args:
        frames: uint8 [T, planes, H, W].
        scaled: Whether they come from a sensor's values, which no codec has changed.

    Returns:
        [T - 1] counts.
    """
    counts = np.zeros(max(len(frames) - 1, 0), np.int64)
    row_stride = max(frames.shape[2] // 32, 1)
    count_changes(frames, row_stride, 1 if scaled else CODEC_LEVELS, counts)
    return counts


def often_repeats(changed: np.ndarray) -> bool:
    """Tell from `changed_pixels` whether the picture often freezes in the midst of motion."""
    if len(changed) < 3:
        return False
    window_peaks = sliding_window_view(np.pad(changed, NEIGHBOURS), NEIGHBOURS).max(axis=1)
    around = np.minimum(window_peaks[: len(changed)], window_peaks[NEIGHBOURS + 1 :])
    amid_motion = around >= MIN_MOVING_PIXELS
    is_frozen = amid_motion & (changed <= REPEAT_SHARE * around)

    # A movement slows down before it stops. A repeat comes at once, and ends at once.
    edges = np.flatnonzero(np.diff(is_frozen, prepend=False, append=False))
    run_lengths = [
        stop - start
        for start, stop in edges.reshape(-1, 2)
        if min(changed[start - 1], changed[stop]) >= around[start] / 3
    ]
    n_active = int(np.count_nonzero(amid_motion | (changed >= MIN_MOVING_PIXELS)))
    return len(run_lengths) >= 3 and int(sum(run_lengths)) >= OFTEN * n_active
