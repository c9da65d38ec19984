"""Filter frames, so that a faint body moves and noise does not."""

from collections import deque

import cv2
import numpy as np

FLICKER_FRAMES = 240  # over which each pixel's flicker is averaged
MIN_FLICKER = 0.1  # grey levels
NEW_FRAME_SHARE = 0.5  # of the smoothed frame
DEAD_BAND = 0.8  # times a pixel's flicker, by which it may change unseen
SETTLING_FRAMES = 16  # for about so many, the flicker is not yet known, and the band is wider

GRAIN_FRAMES = 16  # grain is what all of so many frames have, which a flash is not
GRAIN_BAND = 3.0  # times the median change, by which a pixel may change unseen
MAX_GRAIN_BAND = 16.0  # grey levels. A body that fills the picture must still move
HARMLESS_GRAIN = 0.04  # of a pixel's grey, which is too little to count as change


class GrainFilter:
    """Holds still the grain of an ordinary camera. Footage that has none passes unchanged.

    The log scale would magnify it in the dark parts of a picture, until those seemed to move.
    """

    def __init__(self) -> None:
        self._changes = deque[float](maxlen=GRAIN_FRAMES)
        self._last: np.ndarray | None = None
        self._held = np.zeros(())

    def __call__(self, grey: np.ndarray) -> np.ndarray:
        """Return the next frame [H, W], filtered."""
        if self._last is not None:
            exposure = np.median((grey + 1) / (self._last + 1))
            self._changes.append(float(np.median(np.abs(grey + 1 - exposure * (self._last + 1)))))
        self._last = grey
        band = min(GRAIN_BAND * min(self._changes, default=0), MAX_GRAIN_BAND)
        slack = np.where(band > HARMLESS_GRAIN * grey, band, 0)
        self._held = self._held.clip(grey - slack, grey + slack)
        return self._held


class NoiseFilter:
    """Smooths a noisy sensor's frames in space and in time, and holds still what noise is left.

    Each pixel counts by how little it flickers, since a small thermal sensor's corners flicker by
    as much as a person differs from the room.

    Args:
        zoom: How many pixels of a frame lie along one of the sensor's own.
    """

    def __init__(self, zoom: float) -> None:
        self._zoom = zoom
        self._recent = deque[np.ndarray](maxlen=3)
        self._n_frames = 0
        self._flicker = np.zeros(())
        self._smooth = np.zeros(())
        self._held = np.zeros(())

    def __call__(self, grey: np.ndarray) -> np.ndarray:
        """Return the next frame [H, W], filtered."""
        self._n_frames += 1
        weights = self._measure_flicker(grey) ** -2
        total_weights = self._blur(weights)
        blurred = self._blur(grey * weights) / total_weights
        if self._n_frames == 1:
            self._smooth = blurred
            self._held = blurred
        self._smooth = self._smooth + NEW_FRAME_SHARE * (blurred - self._smooth)

        slack = DEAD_BAND * (1 + SETTLING_FRAMES / self._n_frames) / np.sqrt(total_weights)
        self._held = self._held.clip(self._smooth - slack, self._smooth + slack)
        return self._held

    def _measure_flicker(self, grey: np.ndarray) -> np.ndarray:
        """Return by how much each pixel goes there and back. A body that arrives stays."""
        self._recent.append(grey)
        middle = self._recent[len(self._recent) // 2]
        spike = np.abs(middle - np.median(self._recent, axis=0))
        self._flicker = self._flicker + (spike - self._flicker) / min(
            self._n_frames, FLICKER_FRAMES
        )
        return np.maximum(self._flicker, max(np.median(self._flicker), MIN_FLICKER))

    def _blur(self, values: np.ndarray) -> np.ndarray:
        return cv2.GaussianBlur(values, (0, 0), self._zoom)
