"""A room that a box crosses, as a sensor reads it."""

import numpy as np

from tests.footage import sliding

T, Y, X = np.ogrid[:24, :48, :64]
# A box of 14 by 20 pixels that goes right by one a frame, and the ground that it covers.
BOX = (X >= 10 + T) & (X < 24 + T) & (Y >= 14) & (Y < 34)
PATH = BOX.any(axis=0)
ROOM = np.broadcast_to(3000.0 + 10 * X - 15 * Y, BOX.shape)
BODY = 1500 + sliding(24, channels=1).astype(float)


def dropouts(kind):
    """Return where a depth camera has no reading, in the shape of `BOX`."""
    rng = np.random.default_rng(0)
    if kind == "specks":
        return rng.random(BOX.shape) < 0.1
    holes = np.zeros(BOX.shape, bool)
    times = T.ravel()
    match kind:
        case "whole frames":
            holes[[0, 7, 15]] = True
        case "warming up":
            holes[:6] = True
        case "an edge":
            holes[times % 6 < 5, :, :12] = True
        case "corner":
            holes[times % 3 < 2, :20, :12] = True
        case "blinking":
            holes[times % 2 == 0, 10:30, 20:40] = True
        case "slow":
            holes[times // 6 % 2 == 0, 10:30, 20:40] = True
        case "wandering":
            for frame in holes:
                y, x = rng.integers(0, 40, 2)
                frame[y : y + 10, x : x + 14] = True
        case _:
            raise ValueError(kind)
    return holes
