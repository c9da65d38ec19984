"""Separable resampling: area resizing of frames, and the flow pyramid's blurs and resizes."""

from typing import Any, NamedTuple

import numpy as np

from motion.kernels.jit import LANES, kernel, step
from motion.kernels.shuffles import transpose
from motion.kernels.vectors import (
    aligned,
    load,
    maximum,
    minimum,
    splat,
    store_all,
    store_within,
    whole,
)


class Band(NamedTuple):
    """A banded matrix: output i is `weights[:, i]` times the inputs from `first[i]` on."""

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
    weights = np.ascontiguousarray(np.pad(weights, (extra, (0, 0))).T, np.float32)
    return Band(np.pad(first, extra, "edge"), weights)


def resampler(down: np.ndarray, across: np.ndarray) -> Resampler:
    """Prepare `down @ image @ across.T`."""
    band = _band(across)
    left, right = int(band.first.min()), int(band.first.max()) + len(band.weights)
    columns = aligned((right + LANES) * LANES)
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
def _mix_eight(source: Any, x: int, pitch: int, band: Band, start: int) -> Any:
    """Return eight outputs of `band`, from `start` on. Input i is `source[x + i * pitch]`."""
    first, weights = band.first[start:], band.weights
    a = b = c = d = e = f = g = h = splat(0)
    for tap in range(len(weights)):
        at, w = x + tap * pitch, weights[tap, start:]
        a += load(source, (first[0] * pitch + at,)) * w[0]
        b += load(source, (first[1] * pitch + at,)) * w[1]
        c += load(source, (first[2] * pitch + at,)) * w[2]
        d += load(source, (first[3] * pitch + at,)) * w[3]
        e += load(source, (first[4] * pitch + at,)) * w[4]
        f += load(source, (first[5] * pitch + at,)) * w[5]
        g += load(source, (first[6] * pitch + at,)) * w[6]
        h += load(source, (first[7] * pitch + at,)) * w[7]
    return a, b, c, d, e, f, g, h


@step
def _mix_sixteen(source: Any, x: int, pitch: int, band: Band, start: int) -> Any:
    return _mix_eight(source, x, pitch, band, start) + _mix_eight(source, x, pitch, band, start + 8)


_mix = _mix_eight if LANES == 8 else _mix_sixteen


@kernel
def resample(source: Any, plan: Resampler, out: Any, levels: tuple[float, ...]) -> None:
    """Resample `source` into `out`. `levels` is a gain, an offset, and the bounds of the result.

    Strips of rows are transposed between the two passes, so both mix whole vectors.
    """
    gain, offset, lowest, highest = levels
    flat, pitch = source[0], source.shape[1]
    for y in range(0, out.shape[0], LANES):
        for start in range(plan.left, plan.right, LANES):
            x = min(start, pitch - LANES)
            store_all(plan.columns, (x * LANES,), transpose(_mix(flat, x, pitch, plan.down, y)))
        for x in range(0, out.shape[1], LANES):
            store_all(plan.tile, (0, 0), transpose(_mix(plan.columns, 0, LANES, plan.across, x)))
            for row in range(min(LANES, out.shape[0] - y)):
                value = load(plan.tile, (row, 0)) * gain + offset
                store_within(out, (y + row, x), minimum(maximum(value, lowest), highest))
