"""Separable resampling: area resizing of frames, and the flow pyramid's blurs and resizes."""

from typing import Any, NamedTuple

import numpy as np

from motion.kernels.jit import LANES, kernel, routine, step
from motion.kernels.shuffles import transpose
from motion.kernels.vectors import (
    aligned,
    load,
    of_width,
    round_up,
    splat,
    store,
    store_all,
    store_within,
)

# Floats become bytes fastest this many at a time, on any CPU.
_WIDE = 16
_load_wide, _splat_wide = of_width(_WIDE)
# The images that one call takes, since calling costs a third as much as resampling a small one. The
# number is fixed, because Numba compiles again for each length of a tuple.
_AT_ONCE = 8


class Band(NamedTuple):
    """A banded matrix: output i is `weights[:, i]` times the inputs from `first[i]` on."""

    first: np.ndarray
    weights: np.ndarray


class Resampler(NamedTuple):
    """The two bands of a resampling, the parts of them that are not zero, and its working memory.

    Attributes:
        top: The first row of the output that shows the source. Padding lies above it.
        bottom: The row at which padding begins again.
        left: The first column of the source that is read.
        right: The first that is not.
    """

    down: Band
    across: Band
    top: int
    bottom: int
    left: int
    right: int
    columns: np.ndarray
    strip: np.ndarray


def _band(matrix: np.ndarray) -> Band:
    used = matrix != 0
    first = used.argmax(axis=1)
    last = matrix.shape[1] - 1 - used[:, ::-1].argmax(axis=1)
    taps = int((last - first)[used.any(axis=1)].max()) + 1
    first = np.minimum(first, matrix.shape[1] - taps)
    weights = np.take_along_axis(matrix, first[:, None] + np.arange(taps), axis=1)
    extra = (0, LANES)  # for the vector that overhangs the end
    weights = np.ascontiguousarray(np.pad(weights, (extra, (0, 0))).T, np.float32)
    return Band(np.pad(first, extra, "edge"), weights)


def resampler(down: np.ndarray, across: np.ndarray) -> Resampler:
    """Prepare `down @ image @ across.T`."""
    band = _band(across)
    left = int(band.first.min())
    right = int(band.first.max()) + len(band.weights)
    columns = aligned((right + LANES) * LANES)
    strip = aligned(LANES, round_up(len(across), _WIDE))
    top, bottom = np.flatnonzero(down.any(axis=1))[[0, -1]].tolist()
    return Resampler(_band(down), band, top, bottom + 1, left, right, columns, strip)


def as_source(images: np.ndarray) -> np.ndarray:
    """Return images [..., H, W] in the one form that kernels are compiled for.

    That is contiguous, read-only, and at least a vector wide.
    """
    if images.shape[-1] < LANES:
        images = np.pad(images, [(0, 0)] * (images.ndim - 1) + [(0, LANES - images.shape[-1])])
    view = np.ascontiguousarray(images).view()
    view.setflags(write=False)
    return view


@step
def _mix_eight(source: Any, x: int, pitch: int, band: Band, start: int) -> Any:
    """Return eight outputs of `band`, from `start` on. Input i is `source[x + i * pitch]`."""
    a = b = c = d = e = f = g = h = splat(0)
    for tap in range(len(band.weights)):
        at = x + tap * pitch
        first = band.first
        weights = band.weights[tap]
        a += load(source, (first[start] * pitch + at,)) * weights[start]
        b += load(source, (first[start + 1] * pitch + at,)) * weights[start + 1]
        c += load(source, (first[start + 2] * pitch + at,)) * weights[start + 2]
        d += load(source, (first[start + 3] * pitch + at,)) * weights[start + 3]
        e += load(source, (first[start + 4] * pitch + at,)) * weights[start + 4]
        f += load(source, (first[start + 5] * pitch + at,)) * weights[start + 5]
        g += load(source, (first[start + 6] * pitch + at,)) * weights[start + 6]
        h += load(source, (first[start + 7] * pitch + at,)) * weights[start + 7]
    return a, b, c, d, e, f, g, h


@step
def _mix_sixteen(source: Any, x: int, pitch: int, band: Band, start: int) -> Any:
    return _mix_eight(source, x, pitch, band, start) + _mix_eight(source, x, pitch, band, start + 8)


_mix = _mix_eight if LANES == 8 else _mix_sixteen


@step
def _fill_strip(source: Any, plan: Resampler, y: int, width: int) -> None:
    """Resample `LANES` rows from `y` on. They are transposed twice, so both passes mix vectors."""
    flat = source[0]
    pitch = source.shape[1]
    for start in range(plan.left, plan.right, LANES):
        x = min(start, pitch - LANES)
        columns = transpose(_mix(flat, x, pitch, plan.down, np.uint32(y)))
        store_all(plan.columns, (x * LANES,), LANES, columns)
    for x in range(0, width, LANES):
        rows = transpose(_mix(plan.columns, 0, LANES, plan.across, np.uint32(x)))
        store_all(plan.strip, (0, x), plan.strip.shape[1], rows)


@routine
def resample(source: Any, plan: Resampler, out: Any, gain: float, offset: float) -> None:
    """Resample `source` into `out`, then scale and shift it."""
    height, width = out.shape
    for y in range(height):
        row = (y - plan.top) % LANES
        is_shown = plan.top <= y < plan.bottom
        if is_shown and row == 0:
            _fill_strip(source, plan, y, width)
        row_gain = gain if is_shown else 0.0
        for x in range(0, width, _WIDE):
            store_within(out, (y, x), _load_wide(plan.strip, (row, x)) * row_gain + offset)


@kernel
def _resample_some(sources: Any, plan: Resampler, out: Any, gain: float, offset: float) -> None:
    for n in range(len(out)):
        resample(sources[n], plan, out[n], gain, offset)


def resample_each(
    sources: list[np.ndarray], plan: Resampler, out: np.ndarray, gain: float, offset: float
) -> None:
    """Do as `resample` does, for each of some `sources` and the same image of `out` [N, H, W]."""
    for start in range(0, len(sources), _AT_ONCE):
        some = sources[start : start + _AT_ONCE]
        filler = some[:1] * (_AT_ONCE - len(some))
        _resample_some((*some, *filler), plan, out[start : start + _AT_ONCE], gain, offset)


@kernel
def blend(one: Any, other: Any, share: float, out: Any) -> None:
    """Write `one` with a `share` of `other` to `out`, rounded as OpenCV's `addWeighted` does.

    All three are uint8 [pixels].
    """
    in_vectors = len(out) // _WIDE * _WIDE
    for x in range(0, in_vectors, _WIDE):
        total = _splat_wide(0) + _load_wide(other, (x,)) * share
        store(out, (x,), total + _load_wide(one, (x,)) * (1 - share))
    for x in range(in_vectors, len(out)):
        total = _splat_wide(0) + _splat_wide(other[x]) * share
        store_within(out[: x + 1], (x,), total + _splat_wide(one[x]) * (1 - share))
