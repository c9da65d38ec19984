"""OpenCV's optical flow by dense inverse search (DIS; Kroeger et al. 2016)."""

import cv2
import numpy as np

MIN_SIDE = 64


def dis_flow(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Return float32 [2, H, W], x then y, in pixels, between two uint8 frames [H, W]."""
    height, width = before.shape
    side = max(height, width, MIN_SIDE)  # OpenCV crashes on small or narrow pictures
    margins = ((0, side - height), (0, side - width))
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    flow = search.calc(np.pad(before, margins, "edge"), np.pad(after, margins, "edge"), None)  # type: ignore[call-overload]
    return flow[:height, :width].transpose(2, 0, 1)
