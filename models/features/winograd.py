"""A 3 x 3 convolution with a quarter of the multiplications (Lavin and Gray 2016).

Once an image's tiles and the filters are transformed, each of a tile's 36 places needs one product
of matrices. oneDNN does those, by the operators that torch's own compiler uses for a frozen model.
"""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from motion.kernels.winograd import OF_FILTERS, PLACES, STEP, transform_inputs, transform_outputs

CHANNEL_MULTIPLE = 16  # the widest vector that the transforms may use
TILES_AT_ONCE = 128  # enough for a fast product, and few enough to stay in the cache

# The products are a 1 x 1 convolution of a column of tiles, with a group for each place.
_GROUPS = {"padding": [0, 0], "stride": [1, 1], "dilation": [1, 1], "groups": PLACES}


class Convolution:
    """A convolution that is padded with zeros, for batches of one shape.

    oneDNN orders a weight to suit its input's size, and is ten times slower on any other size.

    Args:
        weight: Float32 [out, in, 3, 3]. Both counts are multiples of `CHANNEL_MULTIPLE`.
        shape: That of each batch, [N, in, H, W].
    """

    def __init__(self, weight: Tensor, shape: Sequence[int]) -> None:
        n_images, n_inputs, height, width = shape
        self._output_shape = (n_images, height, width, len(weight))
        self._n_tiles = n_images * math.ceil(height / STEP) * math.ceil(width / STEP)
        n_parts = math.ceil(self._n_tiles / TILES_AT_ONCE)
        self._tiles = torch.zeros(math.ceil(self._n_tiles / n_parts), PLACES, n_inputs)

        along_both_axes = torch.from_numpy(np.kron(OF_FILTERS, OF_FILTERS)).float()
        filters = along_both_axes @ weight.detach().reshape(-1, 9).T
        self._filters = torch.ops.mkldnn._reorder_convolution_weight(
            filters.view(-1, n_inputs, 1, 1), input_size=self._column().shape, **_GROUPS
        )

    def __call__(self, images: Tensor) -> Tensor:
        """Convolve images [N, in, H, W] to [N, out, H, W], with the channels last in memory."""
        pixels = images.permute(0, 2, 3, 1).contiguous().numpy()
        outputs = torch.empty(self._output_shape)
        at_once = len(self._tiles)
        for start in range(0, self._n_tiles, at_once):
            count = min(at_once, self._n_tiles - start)
            transform_inputs(pixels, start, self._tiles.numpy()[:count])
            transform_outputs(self._multiply().numpy()[:count], start, outputs.numpy())
        return outputs.permute(0, 3, 1, 2)

    def _column(self) -> Tensor:
        """Return the tiles as one image, [1, PLACES * in, tiles, 1]."""
        return self._tiles.view(1, len(self._tiles), 1, -1).permute(0, 3, 1, 2)

    def _multiply(self) -> Tensor:
        """Multiply each place of the tiles by its own matrix, to [tiles, PLACES, out]."""
        products: Tensor = torch.ops.mkldnn._convolution_pointwise(
            self._column(), self._filters, None, attr="none", scalars=[], algorithm="", **_GROUPS
        )
        return products.permute(0, 2, 3, 1).contiguous().view(len(self._tiles), PLACES, -1)
