"""The transforms of Winograd's 3 x 3 convolution: F(4, 3) of Lavin and Gray 2016.

An image is cut into overlapping tiles of 6 x 6, each of which gives 4 x 4 outputs. Tiles are
numbered row by row, and on through the images. Channels come last, and fill whole vectors.
"""

from typing import Any

import numpy as np

from motion.kernels.jit import LANES, kernel, step
from motion.kernels.vectors import load, splat, store

TILE = 6
PLACES = TILE * TILE
STEP = 4  # from one tile to the next
# The paper's matrix G, which transforms a filter along one axis.
OF_FILTERS = (
    np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
)


@step
def _line(places: Any, first: int, stride: int, channel: int) -> Any:
    """Read a row or a column of one tile's `places` [PLACES, channels]."""
    return (
        load(places, (first, channel)),
        load(places, (first + stride, channel)),
        load(places, (first + 2 * stride, channel)),
        load(places, (first + 3 * stride, channel)),
        load(places, (first + 4 * stride, channel)),
        load(places, (first + 5 * stride, channel)),
    )


@step
def _transform_input_line(places: Any, first: int, stride: int, channel: int) -> None:
    """Multiply a row or a column by the paper's matrix Bᵀ, in place."""
    a, b, c, d, e, f = _line(places, first, stride, channel)
    store(places, (first, channel), a * 4 - c * 5 + e)
    store(places, (first + stride, channel), (e - c * 4) + (d - b * 4))
    store(places, (first + 2 * stride, channel), (e - c * 4) - (d - b * 4))
    store(places, (first + 3 * stride, channel), (e - c) + (d - b) * 2)
    store(places, (first + 4 * stride, channel), (e - c) - (d - b) * 2)
    store(places, (first + 5 * stride, channel), b * 4 - d * 5 + f)


@step
def _transform_output_line(places: Any, first: int, stride: int, channel: int) -> None:
    """Multiply a row or a column by the paper's matrix Aᵀ, into its first four places."""
    a, b, c, d, e, f = _line(places, first, stride, channel)
    store(places, (first, channel), a + (b + c) + (d + e))
    store(places, (first + stride, channel), (b - c) + (d - e) * 2)
    store(places, (first + 2 * stride, channel), (b + c) + (d + e) * 4)
    store(places, (first + 3 * stride, channel), (b - c) + (d - e) * 8 + f)


@step
def _locate(tile: int, height: int, width: int) -> Any:
    """Return a tile's image, and the row and the column of its first output."""
    n_columns = (width + STEP - 1) // STEP
    n_rows = (height + STEP - 1) // STEP
    row = tile // n_columns
    return row // n_rows, row % n_rows * STEP, tile % n_columns * STEP


@kernel
def transform_inputs(images: Any, first_tile: int, tiles: Any) -> None:
    """Fill `tiles` [T, PLACES, C] from float32 `images` [N, H, W, C], padded with zeros."""
    _, height, width, n_channels = images.shape
    for number in range(len(tiles)):
        image, top, left = _locate(first_tile + number, height, width)
        places = tiles[number]
        for place in range(PLACES):
            y = top - 1 + place // TILE
            x = left - 1 + place % TILE
            is_inside = 0 <= y < height and 0 <= x < width
            for channel in range(0, n_channels, LANES):
                values = load(images, (image, y, x, channel)) if is_inside else splat(0)
                store(places, (place, channel), values)
        for row in range(TILE):
            for channel in range(0, n_channels, LANES):
                _transform_input_line(places, row * TILE, 1, channel)
        for column in range(TILE):
            for channel in range(0, n_channels, LANES):
                _transform_input_line(places, column, TILE, channel)


@kernel
def transform_outputs(tiles: Any, first_tile: int, images: Any) -> None:
    """Transform the products `tiles` [T, PLACES, C] in place, and fill `images` [N, H, W, C]."""
    _, height, width, n_channels = images.shape
    for number in range(len(tiles)):
        image, top, left = _locate(first_tile + number, height, width)
        places = tiles[number]
        for row in range(TILE):
            for channel in range(0, n_channels, LANES):
                _transform_output_line(places, row * TILE, 1, channel)
        for x in range(min(STEP, width - left)):
            for channel in range(0, n_channels, LANES):
                _transform_output_line(places, x, TILE, channel)
                for y in range(min(STEP, height - top)):
                    values = load(places, (y * TILE + x, channel))
                    store(images, (image, top + y, left + x, channel), values)
