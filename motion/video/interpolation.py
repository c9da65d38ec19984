"""Make the frame that lies between two others, by moving both along their optical flow."""

from typing import NamedTuple, Self

import cv2
import numpy as np

QUIET = 8  # grey levels. Where no pixel changes by more, flow is not worth computing
LEAST_SIDE = 64


class Motion(NamedTuple):
    """Two grey frames [H, W], and the flow [2, H, W] from each to the other, if that is needed."""

    before: np.ndarray
    after: np.ndarray
    flows: np.ndarray | None

    @classmethod
    def of(cls, before: np.ndarray, after: np.ndarray) -> Self:
        if cv2.absdiff(before, after).max() <= QUIET:
            return cls(before, after, None)
        return cls(before, after, np.stack([_flow(before, after), _flow(after, before)]))

    def frame_at(self, share: float) -> np.ndarray:
        """Return the frame at a `share` of the time from the first to the second."""
        before, after = self.before, self.after
        if self.flows is not None:
            forward, backward = self.flows
            # Each pixel's way back to the first frame, and on to the second (Jiang et al. 2018).
            to_before = share * (share * backward - (1 - share) * forward)
            to_after = (1 - share) * ((1 - share) * forward - share * backward)
            before, after = _fetched(before, to_before), _fetched(after, to_after)
        return cv2.addWeighted(before, 1 - share, after, share, 0)


def _flow(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Dense inverse search (Kroeger et al. 2016) follows a limb further than Farnebäck does."""
    height, width = source.shape
    side = max(height, width, LEAST_SIDE)  # OpenCV's crashes on small or narrow pictures
    margins = ((0, side - height), (0, side - width))
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    flow = search.calc(np.pad(source, margins, "edge"), np.pad(target, margins, "edge"), None)  # type: ignore[call-overload]
    return flow[:height, :width].transpose(2, 0, 1)


def _fetched(frame: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Give each pixel the value that lies at its offset [2, H, W], x then y."""
    rows, columns = np.indices(frame.shape, np.float32)
    x, y = columns + offsets[0], rows + offsets[1]
    return cv2.remap(frame, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
