"""Reduce a source's frames to small grey ones, in which faint motion shows as strong does."""

from collections import deque

import cv2
import numpy as np

from motion.timeline.settings import StepSettings
from motion.video.picture import Picture
from motion.video.pixels.convert import display_aspect
from motion.video.pixels.reduce import reduce_into

MAX_ASPECT = 16.0

# The grey levels beyond which contrast is taken on a log scale: from black for most sensors, so
# that a dim room moves as a lit one does, and from the scene's own level for a noisy one.
SHADOW_GREY = 16.0
FAINT_GREY = 8.0

FLICKER_FRAMES = 240  # over which each pixel's flicker is averaged
MIN_FLICKER = 0.1
NEW_FRAME_SHARE = 0.5
WARM_UP_FRAMES = 1
DEAD_BAND = 1.0


class FrameReducer:
    """Reduces the frames of one source, which begins with the picture `first`."""

    def __init__(self, first: Picture, settings: StepSettings) -> None:
        self._shape = grid_shape(display_aspect(first), settings)
        self._filter = None
        if settings.resolved_sensor.is_noisy:
            self._filter = _NoiseFilter(zoom=self._shape[0] / first.shape[0])

    def reduce(self, picture: Picture) -> np.ndarray:
        """Return the next frame as uint8 [H, W]."""
        height, width = self._shape
        doubled = np.empty((1, 1, 2 * height, 2 * width), np.uint8)
        reduce_into([picture], "crop", [doubled])
        # The last halving keeps fractions of a grey level, which the log scale then brings out.
        grey = doubled.reshape(height, 2, width, 2).mean(axis=(1, 3), dtype=np.float32)
        if self._filter is None:
            return np.rint(255 * _log_scale(grey, SHADOW_GREY)).astype(np.uint8)
        contrast = self._filter(grey - np.median(grey))
        stretched = np.sign(contrast) * _log_scale(np.abs(contrast), FAINT_GREY)
        return np.rint(128 + 160 * stretched).clip(0, 255).astype(np.uint8)


def grid_shape(aspect: float, settings: StepSettings) -> tuple[int, int]:
    """Return the height and width that a picture of some width over height is reduced to.

    It just covers the usual picture's. So a wider or a taller picture is taken to show more of the
    scene, and bodies keep their size in two pictures that are put side by side.
    """
    aspect = min(max(aspect, 1 / MAX_ASPECT), MAX_ASPECT)
    usual = settings.aspect or aspect
    usual_height = settings.size / min(usual, 1)
    height = usual_height * max(usual / aspect, 1)
    return round(height), round(height * aspect)


def _log_scale(grey: np.ndarray, knee: float) -> np.ndarray:
    return np.log1p(grey / knee) / np.log1p(255 / knee)


class _NoiseFilter:
    """Smooths a noisy sensor's frames in space and time, and holds what noise is left still.

    Each pixel counts by how little it flickers, since a small thermal sensor's corners flicker by
    as much as a person differs from the room.

    Args:
        zoom: How many pixels of the reduced frame lie along one of the sensor's.
    """

    def __init__(self, zoom: float) -> None:
        self._zoom = zoom
        self._recent = deque[np.ndarray](maxlen=3)
        self._n_frames = 0
        self._flicker = self._smooth = self._held = np.zeros(0)

    def __call__(self, grey: np.ndarray) -> np.ndarray:
        self._recent.append(grey)
        if len(self._recent) < 3:
            self._flicker = np.zeros_like(grey)
        else:
            # Flicker goes there and back, where a body that arrives stays.
            spike = np.abs(self._recent[1] - np.median(self._recent, axis=0))
            self._n_frames += 1
            self._flicker += (spike - self._flicker) / min(self._n_frames, FLICKER_FRAMES)
        noise = np.maximum(self._flicker, max(np.median(self._flicker), MIN_FLICKER))
        weights = noise**-2
        total_weights = self._blur(weights)
        blurred = self._blur(grey * weights) / total_weights
        if self._n_frames < WARM_UP_FRAMES:
            self._smooth = self._held = blurred
        self._smooth = self._smooth + NEW_FRAME_SHARE * (blurred - self._smooth)
        slack = DEAD_BAND / np.sqrt(total_weights)
        self._held = self._held.clip(self._smooth - slack, self._smooth + slack)
        return self._held

    def _blur(self, values: np.ndarray) -> np.ndarray:
        return cv2.GaussianBlur(values, (0, 0), self._zoom)
