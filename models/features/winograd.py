"""A 3 x 3 convolution with a quarter of the multiplications: F(4, 3) of Lavin and Gray 2016.

An image is cut into overlapping tiles of 6 x 6. Once tiles and filters are transformed, each of the
36 places needs one product of matrices, and transforming back gives 4 x 4 outputs of each tile.
oneDNN does the products, through the operators that torch's own compiler uses for a frozen model.
"""

import math
from collections.abc import Sequence

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor

TILE = 6
PLACES = TILE * TILE
STEP = 4  # from one tile to the next
TILES_AT_ONCE = 100  # enough for a fast product, and few enough to stay in the cache

_GROUPS = {"padding": [0, 0], "stride": [1, 1], "dilation": [1, 1], "groups": PLACES}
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


class Convolution:
    """A convolution that is padded with zeros, for batches of one shape.

    oneDNN orders a weight to suit its input's size, and is ten times slower on any other size.

    Args:
        weight: Float32 [out, in, 3, 3].
        shape: That of each batch, [N, in, H, W].
    """

    def __init__(self, weight: Tensor, shape: Sequence[int]) -> None:
        n_images, n_inputs, height, width = shape
        self._n_outputs = len(weight)
        self._n_rows = math.ceil(height / STEP)
        self._n_columns = math.ceil(width / STEP)
        tiles_per_image = self._n_rows * self._n_columns
        n_parts = math.ceil(n_images * tiles_per_image / TILES_AT_ONCE)
        at_once = math.ceil(n_images / n_parts)
        padded_size = (STEP * self._n_rows + 2, STEP * self._n_columns + 2)
        self._padded = np.zeros((at_once, *padded_size, n_inputs), np.float32)

        # The products are a 1 x 1 convolution of a column of tiles, with a group for each place.
        taps = weight.numpy(force=True).reshape(self._n_outputs * n_inputs, -1)
        filters = torch.from_numpy(_along_both_axes(_OF_FILTERS) @ taps.T)
        self._filters = torch.ops.mkldnn._reorder_convolution_weight(
            filters.view(-1, n_inputs, 1, 1),
            input_size=[1, PLACES * n_inputs, at_once * tiles_per_image, 1],
            **_GROUPS,
        )

    def __call__(self, images: Tensor) -> Tensor:
        """Convolve images [N, in, H, W] to [N, out, H, W], with the channels last in memory."""
        n_images, _, height, width = images.shape
        pixels = images.permute(0, 2, 3, 1).numpy()
        at_once = len(self._padded)
        shape = (n_images, self._n_rows, STEP, self._n_columns, STEP, self._n_outputs)
        outputs = np.empty(shape, np.float32)
        for start in range(0, n_images, at_once):
            some = pixels[start : start + at_once]
            self._padded[: len(some), 1 : 1 + height, 1 : 1 + width] = some
            outputs[start : start + at_once] = self._convolve_padded()[: len(some)].swapaxes(2, 3)
        whole_tiles = outputs.reshape(n_images, STEP * self._n_rows, STEP * self._n_columns, -1)
        return torch.from_numpy(whole_tiles[:, :height, :width]).contiguous().permute(0, 3, 1, 2)

    def _convolve_padded(self) -> np.ndarray:
        """Return each tile's outputs, [images, rows, columns, STEP, STEP, out]."""
        windows = sliding_window_view(self._padded, (TILE, TILE), axis=(1, 2))[:, ::STEP, ::STEP]
        tiles = np.moveaxis(windows, 3, -1).reshape(-1, PLACES, self._padded.shape[-1])
        transformed = torch.from_numpy(_along_both_axes(_OF_INPUTS) @ tiles)
        column = transformed.view(1, len(tiles), 1, -1).permute(0, 3, 1, 2)
        products = torch.ops.mkldnn._convolution_pointwise(
            column, self._filters, None, attr="none", scalars=[], algorithm="", **_GROUPS
        )
        products = products.permute(0, 2, 3, 1).reshape(len(tiles), PLACES, -1).numpy()
        blocks = _along_both_axes(_OF_OUTPUTS) @ products
        return blocks.reshape(*windows.shape[:3], STEP, STEP, -1)


def _along_both_axes(matrix: np.ndarray) -> np.ndarray:
    """Return the matrix that applies `matrix` to the rows and the columns of a flattened tile."""
    return np.kron(matrix, matrix).astype(np.float32)
