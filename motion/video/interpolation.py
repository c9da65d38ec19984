"""Move two frames along their optical flow, so that they blend into one that lies between."""

from typing import NamedTuple, Self

import cv2
import numpy as np

from motion.kernels.dis import dis_flow

STILL_LEVELS = 8  # where no pixel changes by more grey levels, flow is not worth computing


class Interpolator(NamedTuple):
    """Two grey frames [H, W], and the flow [2, 2, H, W] from each to the other.

    With no flows, the two stay as they are.
    """

    before: np.ndarray
    after: np.ndarray
    flows: np.ndarray | None = None

    @classmethod
    def of(cls, before: np.ndarray, after: np.ndarray) -> Self:
        """Compute the flows, unless nothing moves. DIS follows a limb further than Farnebäck."""
        if cv2.absdiff(before, after).max() <= STILL_LEVELS:
            return cls(before, after)
        return cls(before, after, np.stack([dis_flow(before, after), dis_flow(after, before)]))

    def moved_to(self, share: float) -> tuple[np.ndarray, np.ndarray]:
        """Return both frames as they look at a `share` of the time from the first to the second."""
        if self.flows is None:
            return self.before, self.after
        forward, backward = self.flows
        # Each pixel's way back to the first frame, and on to the second (Jiang et al. 2018).
        to_before = share * (share * backward - (1 - share) * forward)
        to_after = (1 - share) * ((1 - share) * forward - share * backward)
        return _warp(self.before, to_before), _warp(self.after, to_after)


def _warp(frame: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Give each pixel the value that lies at its offset [2, H, W], x then y."""
    rows, columns = np.indices(frame.shape, np.float32)
    x = columns + offsets[0]
    y = rows + offsets[1]
    return cv2.remap(frame, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
