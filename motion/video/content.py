"""Tell an ordinary camera's pictures from another sensor's."""

import numpy as np

from motion.video.framing import Content
from motion.video.picture import LUMA, Picture
from motion.video.pixels.convert import fills_its_range, is_deep, with_raw_values
from motion.video.sensors.base import Sensor

FIRST_FRAMES = 30  # among which one is not blank, even after a fade from black
SAMPLED_SIDE = 64
# Levels of 255. A pixel's chroma is the spread of its red, green and blue.
BLANK_DEVIATION = 4
TINTED_CHROMA = 5
VIVID_CHROMA = 110
MIN_COLOURED_SHARE = 0.2  # of the pixels; fewer are a logo or a marker
# A palette gives each brightness one colour, so that little of the colour varies at one brightness.
MAX_PALETTE_SCATTER = 0.1


def classify_content(picture: Picture, sensor: Sensor) -> Content | None:
    """Say what a decoded frame holds, or return None if it is too blank to tell."""
    values = np.asarray(with_raw_values(picture, colour=True).frame)
    if values.dtype == bool:
        return "grey"
    stride = max(max(values.shape[:2]) // SAMPLED_SIDE, 1)
    pixels = np.nan_to_num(values[::stride, ::stride].astype(np.float32), posinf=0, neginf=0)
    # NumPy sums and compares columns fastest where each lies in one piece.
    pixels = np.asfortranarray(pixels.reshape(pixels.shape[0] * pixels.shape[1], -1))
    chroma = np.ptp(pixels, axis=1)

    if is_deep(picture):
        if not pixels.any():
            return None
        if chroma.any():
            return "colour"
        return "grey" if sensor.sees_colour and fills_its_range(picture) else "readings"

    if pixels.std(axis=0).max() < BLANK_DEVIATION:
        return None
    if np.mean(chroma > TINTED_CHROMA) < MIN_COLOURED_SHARE:
        return "grey"
    is_palette = np.median(chroma) > VIVID_CHROMA or _colour_scatter(pixels) < MAX_PALETTE_SCATTER
    return "grey" if is_palette else "colour"


def _colour_scatter(pixels: np.ndarray) -> float:
    """Return the share of the colour of pixels [N, 3] that their brightness leaves unexplained."""
    brightness = pixels @ LUMA
    colour = pixels - brightness[:, None]
    n_groups = min(32, len(colour))
    sizes = (len(colour) + np.arange(n_groups)[::-1]) // n_groups
    in_order = colour[brightness.argsort()]
    means = np.add.reduceat(in_order, np.cumsum(sizes) - sizes) / sizes[:, None]
    within_groups = np.square(in_order - means.repeat(sizes, axis=0)).sum() / len(colour)
    return float(within_groups / max(colour.var(axis=0).sum(), 1e-6))
