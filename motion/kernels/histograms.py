"""The descriptors' inner loops. A vector's 16 lanes are the eight directions of two fields."""

import math
from typing import Any

import numpy as np

from motion.kernels.jit import kernel, step
from motion.kernels.vectors import maximum, minimum, of_width, store

DIRECTIONS = 8
LANES = 2 * DIRECTIONS
load, splat = of_width(LANES)

# Its length is a block's side. Numba knows that when it compiles, and unrolls the loops over it.
Block = tuple[int, ...]


def direction_bins() -> np.ndarray:
    """Return [2, 4, 16]: two linear forms of both fields' x and y, for each bin.

    A vector is a sum of the two nearest of eight directions. Its part along one of them is the
    lesser of its distances from the two neighbouring ones, so binning needs no arctangent.
    """
    angles = np.arange(DIRECTIONS) * np.pi / 4
    forms = np.zeros((2, 4, LANES), np.float32)
    for form, turn in zip(forms, (np.pi / 4, -np.pi / 4), strict=True):
        normals = math.sqrt(2) * np.stack([np.cos(angles + turn), np.sin(angles + turn)])
        form[:2, :DIRECTIONS] = form[2:, DIRECTIONS:] = normals.round(7)
    return forms


@kernel
def block_means(planes: Any, block: Block, gain: float, out: Any) -> None:
    """Write `gain` times the mean of each block of `planes` [N, H, W]."""
    side = len(block)
    scale = np.float32(gain / side**2)
    for n in range(len(out)):
        plane = planes[n]
        for y in range(out.shape[1]):
            means = out[n, y]
            for x in range(len(means)):
                total = np.float32(0)
                for i in range(side):
                    for j in range(side):
                        total += np.float32(plane[np.uint64(y * side + i), np.uint64(x * side + j)])
                means[x] = total * scale


@step
def _load_form(forms: Any, side: int) -> Any:
    first = load(forms, (side, 0, 0)), load(forms, (side, 1, 0))
    second = load(forms, (side, 2, 0)), load(forms, (side, 3, 0))
    return first + second


@step
def _apply(form: Any, values: Any) -> Any:
    return form[0] * values[0] + form[1] * values[1] + form[2] * values[2] + form[3] * values[3]


@kernel
def integrate(fields: Any, forms: Any, block: Block, span: int, out: Any) -> None:
    """Write the integral images of two fields' histograms, each over `span` steps from its own.

    `fields` is four planes [T, H, W]; `out` is [T, H // side + 1, W // side + 1, 16].
    """
    steps, rows, columns, _ = out.shape
    first_x, first_y, second_x, second_y = fields
    side = len(block)
    before = _load_form(forms, 0)
    after = _load_form(forms, 1)
    for t in range(steps):
        for x in range(columns):
            store(out, (t, 0, x, 0), splat(0))
        for y in range(rows - 1):
            total = splat(0)
            store(out, (t, y + 1, 0, 0), total)
            for x in range(columns - 1):
                cell = splat(0)
                for i in range(side):
                    for j in range(side):
                        at = np.uint64(t), np.uint64(y * side + i), np.uint64(x * side + j)
                        values = first_x[at], first_y[at], second_x[at], second_y[at]
                        cell += maximum(minimum(_apply(before, values), _apply(after, values)), 0)
                total += cell
                store(out, (t, y + 1, x + 1, 0), total + load(out, (t, y, x + 1, 0)))
        first = t - span + 1  # of the steps that end with this one, and are still in the cache
        if first >= 0:
            for y in range(rows):
                for x in range(columns):
                    window = load(out, (first, y, x, 0))
                    for later in range(first + 1, t + 1):
                        window += load(out, (later, y, x, 0))
                    store(out, (first, y, x, 0), window)


@kernel
def patch_histograms(
    integrals: Any, starts: Any, ys: Any, xs: Any, sides: Any, bins: Any, out: Any
) -> None:
    """Write each patch's mean histograms to `out` [2, N, time, 2, 2, 8]. `bins` [16] is scratch.

    A patch is 2 x 2 cells of `sides` around (`ys`, `xs`), at each of its `starts` [N, time].
    """
    last_y = integrals.shape[1] - 1
    last_x = integrals.shape[2] - 1
    for n in range(len(ys)):
        side = sides[n]
        down = max(ys[n] - side, 0), ys[n], min(ys[n] + side, last_y)
        across = max(xs[n] - side, 0), xs[n], min(xs[n] + side, last_x)
        for k in range(starts.shape[1]):
            sums = integrals[starts[n, k]]
            for i in range(2):
                for j in range(2):
                    top = down[i]
                    bottom = down[i + 1]
                    left = across[j]
                    right = across[j + 1]
                    below = load(sums, (bottom, right, 0)) - load(sums, (bottom, left, 0))
                    above = load(sums, (top, right, 0)) - load(sums, (top, left, 0))
                    store(bins, (0,), maximum(below - above, 0) * (1 / side**2))
                    for lane in range(DIRECTIONS):
                        out[0, n, k, i, j, lane] = bins[lane]
                        out[1, n, k, i, j, lane] = bins[DIRECTIONS + lane]
