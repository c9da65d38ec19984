"""Flow as OpenCV computes it, and motion history as its equations say."""

import cv2
import numpy as np

import motion
from tests.footage import texture

# The protocol's table, in the order of OpenCV's arguments.
PRESETS = {
    "default": (0.5, 3, 15, 3, 5, 1.2),
    "smooth": (0.5, 5, 21, 5, 7, 1.5),
    "fast": (0.5, 3, 9, 2, 5, 1.1),
}


def opencv_flow(before, after, preset="default"):
    """Return the flow [2, H, W] between two frames."""
    flow = cv2.calcOpticalFlowFarneback(before, after, None, *PRESETS[preset], 0)
    return flow.transpose(2, 0, 1)


def error_against_opencv(before, after, preset, backend):
    """Return the mean end-point error of our flow between frames [N, H, W], in pixels."""
    ours = motion.farneback(before, after, preset=preset, backend=backend)
    pairs = zip(before, after, strict=True)
    theirs = np.stack([opencv_flow(first, second, preset) for first, second in pairs])
    assert ours.dtype == np.float32
    assert ours.shape == theirs.shape
    return np.linalg.norm(ours - theirs, axis=1).mean()


def swirling(height, width):
    """Return two textures, and both turned and zoomed, so that their flow is not uniform."""
    before = [texture(height, width, seed, channels=1).reshape(height, width) for seed in (0, 1)]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), 3, 1.04)
    matrix[:, 2] += 0.7, -0.4
    size = width, height
    after = [cv2.warpAffine(image, matrix, size, borderMode=cv2.BORDER_REFLECT) for image in before]
    return np.stack(before), np.stack(after)


def history_by_the_equations(frames, delta, tau):
    """Return the motion history at each of some frames [T, H, W] (Eq. 2-3)."""
    history = [np.zeros(frames.shape[1:], int)]
    for t in range(1, len(frames)):
        moved = np.abs(frames[t].astype(int) - frames[t - 1]) > delta
        history.append(np.where(moved, tau, np.maximum(0, history[-1] - 1)))
    return np.stack(history)
