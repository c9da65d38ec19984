"""A 3 x 3 convolution with a quarter of the multiplications: F(4, 3) of Lavin and Gray 2016.

An image is cut into overlapping tiles of 6 x 6. Once tiles and filters are transformed, each of the
36 places needs one product of matrices, and transforming back gives 4 x 4 outputs of each tile.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

TILE = 6
STEP = 4  # from one tile to the next
TILES_AT_ONCE = 200  # enough for a fast product, and few enough to stay in the cache

_OF_INPUTS = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ]
)
_OF_FILTERS = (
    np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
)
_OF_OUTPUTS = np.array(
    [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]]
)


def transform_filters(weight: np.ndarray) -> np.ndarray:
    """Turn a convolution's float32 `weight` [out, in, 3, 3] into [36, in, out]."""
    return _transform(_OF_FILTERS, weight.transpose(2, 3, 1, 0))


def convolve(images: np.ndarray, filters: np.ndarray) -> np.ndarray:
    """Convolve float32 images [N, H, W, in], padded with zeros, to [N, H, W, out].

    Args:
        images: Channels come last.
        filters: From `transform_filters`.
    """
    n_images, height, width, n_inputs = images.shape
    n_rows = math.ceil(height / STEP)
    n_columns = math.ceil(width / STEP)
    at_once = min(math.ceil(TILES_AT_ONCE / (n_rows * n_columns)), n_images)
    padded = np.zeros((at_once, STEP * n_rows + 2, STEP * n_columns + 2, n_inputs), np.float32)
    outputs = np.empty((n_images, n_rows, STEP, n_columns, STEP, filters.shape[2]), np.float32)
    for start in range(0, n_images, at_once):
        some = images[start : start + at_once]
        padded[: len(some), 1 : 1 + height, 1 : 1 + width] = some
        windows = sliding_window_view(padded[: len(some)], (TILE, TILE), axis=(1, 2))
        tiles = windows[:, ::STEP, ::STEP].transpose(4, 5, 0, 1, 2, 3)
        products = _transform(_OF_INPUTS, tiles).reshape(TILE**2, -1, n_inputs) @ filters
        blocks = _transform(_OF_OUTPUTS, products.reshape(TILE, TILE, -1))
        blocks = blocks.reshape(STEP, STEP, len(some), n_rows, n_columns, -1)
        outputs[start : start + at_once] = blocks.transpose(2, 3, 0, 4, 1, 5)
    return outputs.reshape(n_images, STEP * n_rows, STEP * n_columns, -1)[:, :height, :width]


def _transform(matrix: np.ndarray, tiles: np.ndarray) -> np.ndarray:
    """Multiply the first two axes of `tiles` by a matrix each, and join them into one axis."""
    both_axes = np.kron(matrix, matrix).astype(np.float32)
    transformed = both_axes @ tiles.reshape(both_axes.shape[1], -1)
    return transformed.reshape(-1, *tiles.shape[2:])
