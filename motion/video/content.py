"""Tell an ordinary camera's pictures from another sensor's."""

import numpy as np

from motion.video.framing import Content, Sensor
from motion.video.picture import Picture
from motion.video.reduce import LUMA, is_deep, values_of
from motion.video.scaling import fills_its_range

FIRST_FRAMES = 30  # among which one is not blank, even after a fade from black
SAMPLED_SIDE = 64
# Levels of 255. A pixel's chroma is the spread of its red, green and blue.
BLANK, TINTED, VIVID = 4, 5, 110
COLOURED_SHARE = 0.2  # of the pixels; fewer are a logo or a marker
# A palette gives each brightness one colour, so that little of the colour varies at one brightness.
PALETTE_SCATTER = 0.1


def content_of(picture: Picture, sensor: Sensor) -> Content | None:
    """Say what a decoded frame holds, or None if it is too blank to tell."""
    values = np.asarray(values_of(picture, colour=True).frame)
    step = max(max(values.shape[:2]) // SAMPLED_SIDE, 1)
    pixels = np.nan_to_num(values[::step, ::step].astype(np.float32), posinf=0, neginf=0)
    pixels = pixels.reshape(pixels.shape[0] * pixels.shape[1], -1)
    if values.dtype == bool:
        return "grey"
    if is_deep(picture):
        if not pixels.any():
            return None
        if np.ptp(pixels, axis=1).any():
            return "colour"
        return "grey" if sensor == "camera" and fills_its_range(picture) else "readings"
    if pixels.std(axis=0).max() < BLANK:
        return None
    chroma = np.ptp(pixels, axis=1)
    if np.mean(chroma > TINTED) < COLOURED_SHARE:
        return "grey"
    return "grey" if np.median(chroma) > VIVID or _scatter(pixels) < PALETTE_SCATTER else "colour"


def _scatter(pixels: np.ndarray) -> float:
    """Return the share of the colour of pixels [N, 3] that their brightness leaves unexplained."""
    brightness = pixels @ LUMA
    colour = pixels - brightness[:, None]
    groups = np.array_split(colour[brightness.argsort()], min(32, len(colour)))
    within = sum(group.var(axis=0).sum() * len(group) for group in groups) / len(colour)
    return float(within / max(colour.var(axis=0).sum(), 1e-6))
