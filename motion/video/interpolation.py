"""Make the frame that lies between two others, by moving both along their optical flow."""

from typing import NamedTuple, Self

import cv2
import numpy as np

from motion.kernels.dis import dis_flow

STILL_LEVELS = 8  # where no pixel changes by more grey levels, flow is not worth computing


class Interpolator(NamedTuple):
    """Two grey frames [H, W], and the flow [2, 2, H, W] from each to the other.

    With no flows, the two are only blended.
    """

    before: np.ndarray
    after: np.ndarray
    flows: np.ndarray | None = None

    @classmethod
    def with_flow(cls, before: np.ndarray, after: np.ndarray) -> Self:
        """Compute the flows, unless nothing moves. DIS follows a limb further than Farnebäck."""
        if cv2.absdiff(before, after).max() <= STILL_LEVELS:
            return cls(before, after)
        return cls(before, after, np.stack([dis_flow(before, after), dis_flow(after, before)]))

    def frame_at(self, share: float) -> np.ndarray:
        """Return the frame at a `share` of the time from the first to the second."""
        before = self.before
        after = self.after
        if self.flows is not None:
            forward, backward = self.flows
            # Each pixel's way back to the first frame, and on to the second (Jiang et al. 2018).
            to_before = share * (share * backward - (1 - share) * forward)
            to_after = (1 - share) * ((1 - share) * forward - share * backward)
            before = _warp(before, to_before)
            after = _warp(after, to_after)
        return cv2.addWeighted(before, 1 - share, after, share, 0)


def _warp(frame: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Give each pixel the value that lies at its offset [2, H, W], x then y."""
    rows, columns = np.indices(frame.shape, np.float32)
    x = columns + offsets[0]
    y = rows + offsets[1]
    return cv2.remap(frame, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
