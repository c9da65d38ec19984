"""Find the holes that a depth sensor marks with its highest value, as a Kinect does with 2,047.

A file seldom says how many bits its sensor has, and 2,047 mm is also a real distance. So such a
value is the *code* for a hole only if nothing higher was ever read, and if it stands out from the
values just beneath it. A real surface is spread over neighbouring values. A value that is not the
highest of some bits, such as 10,000 or 1.0, has to stand out further. Floats are judged as
integers are.
"""

import cv2
import numpy as np

MAX_8_BITS = 255
MAX_16_BITS = 65_535  # always a code
# The highest values of 10 to 16 bits, and the same moved to the top of 16 bits.
_DEEP_CODES = [
    code for bits in range(10, 17) for code in (2**bits - 1, (2**bits - 1) << (16 - bits))
]
_CODES = np.array([*_DEEP_CODES, *np.divide(_DEEP_CODES, 1000)])  # also from mm to metres

NEIGHBOURHOOD = 0.02  # the share of a value by which its neighbours lie beneath it
MIN_PEAK = 4  # a code is so many times as frequent as its most frequent neighbour
ANY_CODE_GAP = 0.05  # the share of any other code by which all readings lie beneath it
MIN_HOLES = 5  # separate ones in one frame, for such a code


class HoleCode:
    """Learns one clip's code from its frames so far, so that it can follow a live stream."""

    def __init__(self) -> None:
        self._highest = 0.0
        self._highest_is_code = False

    def set_to_zero(self, frame: np.ndarray) -> np.ndarray:
        """Return the next frame [H, W], with 0 in the place of the code."""
        depth = frame if frame.dtype == np.float64 else frame.astype(np.float32)
        is_hole = depth == MAX_16_BITS
        depth = np.where(np.isfinite(depth) & ~is_hole, depth, 0)
        highest = float(depth.max())
        if highest > self._highest:
            self._highest = highest
            self._highest_is_code = False
        if highest == self._highest and not self._highest_is_code:
            self._highest_is_code = _is_code(highest, depth)

        if self._highest_is_code:
            is_hole |= depth == self._highest
        return np.where(is_hole, frame.dtype.type(0), frame)


def _is_code(highest: float, depth: np.ndarray) -> bool:
    """Tell whether the `highest` value of a frame marks its holes."""
    is_deep_code = bool(np.isclose(highest, _CODES, rtol=1e-6).any())
    is_highest = depth == highest
    if is_highest.all():  # the sensor is warming up
        return is_deep_code or highest == MAX_8_BITS
    others = depth[~is_highest & (depth > 0)]
    if not len(others):  # a flat body in empty space
        return False

    if is_deep_code:
        _, counts = np.unique(others[others > highest * (1 - NEIGHBOURHOOD)], return_counts=True)
        return bool(is_highest.sum() > MIN_PEAK * counts.max(initial=0))

    # A picture may be clipped to white. That fades into its neighbours, or is one whole body.
    gap = NEIGHBOURHOOD if highest == MAX_8_BITS else ANY_CODE_GAP
    if others.max() > highest * (1 - gap):
        return False
    n_regions, _ = cv2.connectedComponents(is_highest.view(np.uint8))
    return n_regions - 1 >= MIN_HOLES  # one region is the rest of the frame
