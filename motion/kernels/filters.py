"""The linear filters of extraction, as matrices that every back end shares.

The constants and rounding rules are those of OpenCV's Farnebäck, which the results must equal.
"""

from dataclasses import dataclass

import numpy as np

SMALLEST_SIDE = 32
BORDER_WEIGHTS = (0.14, 0.14, 0.4472, 0.4472, 0.4472)
DETERMINANT_FLOOR = 1e-3


@dataclass(frozen=True)
class Farneback:
    """The arguments of `cv2.calcOpticalFlowFarneback`."""

    pyr_scale: float
    levels: int
    winsize: int
    iterations: int
    poly_n: int
    poly_sigma: float


PRESETS = {
    "default": Farneback(0.5, 3, 15, 3, 5, 1.2),
    "smooth": Farneback(0.5, 5, 21, 5, 7, 1.5),
    "fast": Farneback(0.5, 3, 9, 2, 5, 1.1),
}


def pyramid(height: int, width: int, settings: Farneback) -> list[tuple[float, int, int]]:
    """Return each level's (scale, height, width), coarsest first."""
    scales = [settings.pyr_scale**level for level in range(settings.levels, 0, -1)]
    kept = [scale for scale in scales if min(height, width) * scale >= SMALLEST_SIDE]
    return [(scale, round(height * scale), round(width * scale)) for scale in [*kept, 1.0]]


def area_matrix(source: int, target: int, offset: int, count: int) -> np.ndarray:
    """Return the [count, source] matrix that resizes by area averaging, then crops or pads.

    Row 0 is pixel `offset` of the `target` resized pixels. Rows outside them are zero.
    """
    edges = np.arange(offset, offset + count + 1)[:, None] * source
    pixels = np.arange(source) * target
    overlap = np.minimum(edges[1:], pixels + target) - np.maximum(edges[:-1], pixels)
    return overlap.clip(0) / source


def cubic_matrix(source: int, target: int, offset: int, count: int) -> np.ndarray:
    """As `area_matrix`, but enlarge by Catmull-Rom interpolation."""
    pixels = np.arange(offset, offset + count)
    centres = ((pixels + 0.5) * source / target - 0.5).clip(0, source - 1)
    x = np.abs(centres[:, None] - np.arange(source)).clip(0, 2)
    weights = np.where(x < 1, (1.5 * x - 2.5) * x * x + 1, ((2.5 - 0.5 * x) * x - 4) * x + 2)
    return weights / weights.sum(1, keepdims=True) * ((pixels >= 0) & (pixels < target))[:, None]


def bilinear_matrix(source: int, target: int) -> np.ndarray:
    """Return the [target, source] matrix of a bilinear resize."""
    centres = ((np.arange(target) + 0.5) * source / target - 0.5).clip(0, source - 1)
    return (1 - np.abs(centres[:, None] - np.arange(source))).clip(0)


def level_matrix(source: int, target: int, scale: float) -> np.ndarray:
    """Return the [target, source] matrix that blurs a full-size frame and shrinks it to a level."""
    sigma = (1 / scale - 1) / 2
    radius = max(round(sigma * 5) // 2, 1)
    taps = _gaussian(radius, sigma) if sigma else np.array([0.25, 0.5, 0.25])
    reflected = np.pad(np.arange(source), radius, mode="reflect")
    resize = bilinear_matrix(source, target)
    matrix = np.zeros((target, source))
    for shift, tap in enumerate(taps):
        np.add.at(matrix.T, reflected[shift : shift + source], tap * resize.T)
    return matrix


def polynomial_filters(settings: Farneback) -> tuple[np.ndarray, np.ndarray]:
    """Return what fits a quadratic to each pixel's neighbourhood (Farnebäck 2003).

    The taps [3, 2n+1] are a Gaussian times 1, x and x². The four gains are the entries of the
    inverse Gram matrix for the linear, constant, square and cross terms.
    """
    x = np.arange(-settings.poly_n, settings.poly_n + 1)
    weight = _gaussian(settings.poly_n, settings.poly_sigma)
    across, down = (grid.ravel() for grid in np.meshgrid(x, x))
    basis = np.stack([across**0, across, down, across**2, down**2, across * down])
    inverse = np.linalg.inv(basis * np.outer(weight, weight).ravel() @ basis.T)
    gains = np.array([inverse[1, 1], inverse[0, 3], inverse[3, 3], inverse[5, 5]])
    return np.stack([weight, weight * x, weight * x**2]), gains


def border_weights(height: int, width: int) -> np.ndarray:
    """Return [height, width] weights that play down the outer five pixels."""

    def along(size: int) -> tuple[np.ndarray, np.ndarray]:
        border = len(BORDER_WEIGHTS)
        ramp = np.concatenate([BORDER_WEIGHTS, np.ones(size)])[:size]
        # OpenCV's unsigned test for "near the border", which differs on sides under ten pixels.
        near = (np.arange(size) - border) % 2**32 >= (size - 2 * border) % 2**32
        return ramp * ramp[::-1], near

    rows, near_row = along(height)
    columns, near_column = along(width)
    return np.where(near_row[:, None] | near_column, np.outer(rows, columns), 1.0)


def _gaussian(radius: int, sigma: float) -> np.ndarray:
    taps = np.exp(-(np.arange(-radius, radius + 1) ** 2) / (2 * sigma**2))
    return taps / taps.sum()
