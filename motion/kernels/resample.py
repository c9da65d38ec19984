"""Separable resampling: area resizing of frames, and the flow pyramid's blurs and resizes."""

from typing import Any, NamedTuple

import numpy as np

from motion.kernels.jit import kernel, step
from motion.kernels.vectors import (
    LANES,
    aligned,
    load,
    maximum,
    minimum,
    splat,
    store,
    store_within,
    transpose,
    whole,
)


class Band(NamedTuple):
    """A banded matrix: output i is `weights[i]` times the inputs from `first[i]` on."""

    first: np.ndarray
    weights: np.ndarray


class Resampler(NamedTuple):
    """The two bands of a resampling, the source columns that it reads, and its working memory."""

    down: Band
    across: Band
    left: int
    right: int
    columns: np.ndarray
    tile: np.ndarray


def _band(matrix: np.ndarray) -> Band:
    used = matrix != 0
    first = used.argmax(axis=1)
    last = matrix.shape[1] - 1 - used[:, ::-1].argmax(axis=1)
    taps = int((last - first)[used.any(axis=1)].max()) + 1
    first = np.minimum(first, matrix.shape[1] - taps)
    weights = np.take_along_axis(matrix, first[:, None] + np.arange(taps), axis=1)
    extra = (0, whole(len(matrix)) - len(matrix))
    return Band(np.pad(first, extra, "edge"), np.pad(weights, (extra, (0, 0))).astype(np.float32))


def resampler(down: np.ndarray, across: np.ndarray) -> Resampler:
    """Prepare `down @ image @ across.T`."""
    band = _band(across)
    left, right = int(band.first.min()), int(band.first.max()) + band.weights.shape[1]
    columns = aligned(right + LANES, LANES)
    return Resampler(_band(down), band, left, right, columns, aligned(LANES, LANES))


def as_source(images: np.ndarray) -> np.ndarray:
    """Return images [..., H, W] in the one form that kernels are compiled for.

    That is contiguous, read-only, and at least a vector wide.
    """
    if images.shape[-1] < LANES:
        images = np.pad(images, [(0, 0)] * (images.ndim - 1) + [(0, LANES - images.shape[-1])])
    view = np.ascontiguousarray(images).view()
    view.flags.writeable = False
    return view


@step
def _four_rows(tile: Any, row: int) -> Any:
    first, second = load(tile, (row, 0)), load(tile, (row + 1, 0))
    return first, second, load(tile, (row + 2, 0)), load(tile, (row + 3, 0))


@step
def _transpose_into(tile: Any, target: Any, row: int) -> None:
    rows = _four_rows(tile, 0) + _four_rows(tile, 4) + _four_rows(tile, 8) + _four_rows(tile, 12)
    for column in transpose(rows):
        store(target, (row, 0), column)
        row += 1


@step
def _mix_rows(source: Any, x: int, band: Band, start: int, tile: Any) -> None:
    """Fill `tile` with 16 outputs of `band`, from `start` on, for 16 columns of `source`."""
    first, weights = band
    for row in range(0, LANES, 4):
        i = np.uint64(start + row)
        a = b = c = d = splat(0)
        for tap in range(weights.shape[1]):
            a += load(source, (first[i] + tap, x)) * weights[i, tap]
            b += load(source, (first[i + 1] + tap, x)) * weights[i + 1, tap]
            c += load(source, (first[i + 2] + tap, x)) * weights[i + 2, tap]
            d += load(source, (first[i + 3] + tap, x)) * weights[i + 3, tap]
        store(tile, (row, 0), a)
        store(tile, (row + 1, 0), b)
        store(tile, (row + 2, 0), c)
        store(tile, (row + 3, 0), d)


@kernel
def resample(source: Any, plan: Resampler, out: Any, levels: tuple[float, ...]) -> None:
    """Resample `source` into `out`. `levels` is a gain, an offset, and the bounds of the result.

    Strips of 16 rows are transposed between the two passes, so both mix whole vectors.
    """
    gain, offset, lowest, highest = levels
    for y in range(0, out.shape[0], LANES):
        for start in range(plan.left, plan.right, LANES):
            x = min(start, source.shape[1] - LANES)
            _mix_rows(source, x, plan.down, y, plan.tile)
            _transpose_into(plan.tile, plan.columns, x)
        for x in range(0, out.shape[1], LANES):
            _mix_rows(plan.columns, 0, plan.across, x, plan.tile)
            _transpose_into(plan.tile, plan.tile, 0)
            for row in range(min(LANES, out.shape[0] - y)):
                value = load(plan.tile, (row, 0)) * gain + offset
                store_within(out, (y + row, x), minimum(maximum(value, lowest), highest))
