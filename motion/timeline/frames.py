"""Reduce a source's frames to small grey ones, in which faint motion shows as strong does."""

import numpy as np

from motion.timeline.noise import GrainFilter, NoiseFilter
from motion.timeline.settings import StepSettings
from motion.video.picture import Picture
from motion.video.pixels.convert import display_aspect
from motion.video.pixels.reduce import reduce_into

MAX_ASPECT = 16.0

# The grey levels beyond which contrast is taken on a log scale: from black for most sensors, so
# that a dim room moves as a lit one does, and from the scene's own level for a noisy one.
SHADOW_GREY = 16.0
FAINT_GREY = 8.0
FAINT_RANGE = 260  # at which the faintest contrast is about nine times as strong as it was


class FrameReducer:
    """Reduces the frames of one source, which begins with the picture `first`.

    Attributes:
        zoom: How many pixels of a reduced frame lie along one of the source's own.
    """

    def __init__(self, first: Picture, settings: StepSettings) -> None:
        self._settings = settings
        self._shape = grid_shape(display_aspect(first), settings)
        self.zoom = self._shape[0] / first.shape[0]
        self._grain_filter = GrainFilter()
        self._noise_filter = None
        if settings.resolved_sensor.is_noisy:
            self._noise_filter = NoiseFilter(self.zoom)

    def suits(self, picture: Picture) -> bool:
        """Tell whether a later picture has the first one's shape, at whatever resolution."""
        return grid_shape(display_aspect(picture), self._settings) == self._shape

    def reduce(self, picture: Picture) -> np.ndarray:
        """Return the next frame as uint8 [H, W]."""
        height, width = self._shape
        doubled = np.empty((1, 1, 2 * height, 2 * width), np.uint8)
        reduce_into([picture], "crop", [doubled])
        # The last halving keeps fractions of a grey level, which the log scale then brings out.
        grey = doubled.reshape(height, 2, width, 2).mean(axis=(1, 3), dtype=np.float32)
        if self._noise_filter is None:
            steady = self._grain_filter(grey)
            return np.rint(255 * _log_scale(steady, SHADOW_GREY)).astype(np.uint8)
        contrast = self._noise_filter(grey - np.median(grey))
        stretched = np.sign(contrast) * _log_scale(np.abs(contrast), FAINT_GREY)
        return np.rint(128 + FAINT_RANGE * stretched).clip(0, 255).astype(np.uint8)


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
