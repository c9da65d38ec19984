"""Farnebäck's optical flow (2003) in Numba, equal to OpenCV's.

Both frames are expanded into quadratics. An iteration warps the second frame's by the flow so far,
forms each pixel's equations, sums them over a window and solves them, all a row at a time.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from motion.kernels import filters
from motion.kernels.expansion import Expansion, expand, plan_expansion
from motion.kernels.filters import DETERMINANT_FLOOR, Farneback
from motion.kernels.jit import LANES, kernel, step, working_memory
from motion.kernels.resample import Resampler, as_source, resample, resampler
from motion.kernels.rows import (
    TERMS,
    Runs,
    extend,
    load_terms,
    plan_runs,
    put_in_order,
    store_terms,
    with_margins,
)
from motion.kernels.vectors import (
    aligned,
    load,
    maximum,
    minimum,
    round_up,
    store,
    store_within,
)
from motion.kernels.warp import Warp, pack, plan_warp, warp

BAND_ROWS = 32
# Adding this and taking it away rounds flow to about 1e-12 px. In flat regions, such as black
# bars, it would otherwise shrink to subnormal numbers, with which Intel's CPUs are very slow.
ROUNDER = 2**-16


class _Level(NamedTuple):
    """The constants and working memory of one pyramid level. P is a row's number of places."""

    height: int
    runs: Runs
    expansion: Expansion
    warp: Warp
    enlarge: Resampler  # from the level below
    growth: float  # of flow, from the level below
    reach: tuple[int, ...]  # as long as the window's radius, which Numba so knows when it compiles
    border: np.ndarray  # [H, P], the weight of each pixel's equations
    quadratics: np.ndarray  # [2, H, 5P], of both frames
    rings: np.ndarray  # [iterations, window, 5P], the equations of the window's rows
    sums: np.ndarray  # [iterations, 5P + margins], of each ring's rows
    flow: np.ndarray  # [2, H, P]


@step
def _add(a: Any, b: Any, sign: int) -> Any:
    first = a[0] + b[0] * sign, a[1] + b[1] * sign, a[2] + b[2] * sign
    last = a[3] + b[3] * sign, a[4] + b[4] * sign
    return first + last


@step
def _enter(window: Any, x: int, equations: Any) -> None:
    """Slide a `window` down. It is the row that leaves, the new row's place, and the sums."""
    leaving, place, sums = window
    change = _add(equations, load_terms(leaving, x), -1)
    store_terms(place, x, equations)
    store_terms(sums, x, _add(load_terms(sums, x), change, 1))


@step
def _form_equations(level: _Level, y: int, terms: Any, window: Any) -> None:
    """Enter row `y`'s normal equations for its total flow: AᵀA (3 values) and Aᵀb (2)."""
    warp(level.warp, level.flow, y)
    for x in range(0, len(level.runs.columns), LANES):
        first = load_terms(terms, x)
        second = load_terms(level.warp.terms, x)
        # Where a pixel leaves the frame, the first frame's curvature stands for both.
        share = 2 - load(level.warp.inside, (x,))
        yy = first[2] * share + second[2]
        xx = first[3] * share + second[3]
        xy = first[4] * share + second[4]
        dx = load(level.flow, (0, y, x))
        dy = load(level.flow, (1, y, x))
        by = first[0] - second[0] + yy * dy + xy * dx
        bx = first[1] - second[1] + xy * dy + xx * dx
        weight = load(level.border, (y, x))
        wyy = yy * weight
        wxx = xx * weight
        wxy = xy * weight
        matrix = wyy * yy + wxy * xy, (wyy + wxx) * xy, wxx * xx + wxy * xy
        vector = wyy * by + wxy * bx, wxy * by + wxx * bx
        _enter(window, x, matrix + vector)


@step
def _solve(level: _Level, y: int, sums: Any) -> None:
    """Slide the window along the row, and solve its equations for row `y`'s flow."""
    radius = len(level.reach)
    determinant_floor = (
        DETERMINANT_FLOOR * (2 * radius + 1) ** 4
    )  # these are sums, where OpenCV has means
    extend(sums, level.runs, TERMS, radius)
    window = load_terms(sums, -radius * LANES)
    for k in range(1 - radius, radius):
        window = _add(window, load_terms(sums, k * LANES), 1)
    for x in range(0, len(level.runs.columns), LANES):
        window = _add(window, load_terms(sums, x + radius * LANES), 1)
        yy, xy, xx, by, bx = window
        window = _add(window, load_terms(sums, x - radius * LANES), -1)
        inverse = 1 / (maximum(yy * xx - xy * xy, 0) + determinant_floor)
        store(level.flow, (0, y, x), (yy * bx - xy * by) * inverse + ROUNDER - ROUNDER)
        store(level.flow, (1, y, x), (xx * by - xy * bx) * inverse + ROUNDER - ROUNDER)


@step
def _advance(level: _Level, quadratics: Any, y: int, ring: Any, sums: Any) -> None:
    """Take row `y` into an iteration's window, and improve the flow of the window's middle row."""
    radius = len(level.reach)
    size = 2 * radius + 1
    # The first and last rows also stand for those beyond the frame.
    window = ring[max(y - size, 0) % size], ring[y % size], sums
    if y < level.height:
        _form_equations(level, y, quadratics[y], window)
    else:
        for x in range(0, len(level.runs.columns), LANES):
            _enter(window, x, load_terms(ring[(y - 1) % size], x))
    if y == 0:
        for at in range(0, ring.shape[1], LANES):
            store(sums, (at,), load(ring, (0, at)) * size)
    if y >= radius:
        _solve(level, y - radius, sums)


@step
def _iterate(level: _Level, quadratics: Any) -> None:
    """Improve the flow in place.

    Each iteration follows the one before down the frame, a band at a time, so that it finds the
    rows in the cache.
    """
    radius = len(level.reach)
    iterations = len(level.rings)
    for front in range(0, level.height + radius * iterations, BAND_ROWS):
        for n in range(iterations):
            top = front - n * radius
            for y in range(max(top, 0), min(top + BAND_ROWS, level.height + radius)):
                _advance(level, quadratics, y, level.rings[n], level.sums[n])


@step
def _write(level: _Level, out: Any, gain: float, bound: float) -> None:
    """Write the level's flow to `out` [2, H, W], times `gain`, and clipped to ±`bound`."""
    ordered = level.expansion.image  # which is free by now
    for axis in range(2):
        for y in range(level.height):
            put_in_order(level.flow[axis, y], ordered[y])
        for y in range(level.height):
            for x in range(0, out.shape[2], LANES):
                value = load(ordered, (y, x)) * gain
                store_within(out, (axis, y, x), minimum(maximum(value, -bound), bound))


@kernel
def _solve_level(
    frames: Any, pairs: Any, level: _Level, coarse: Any, fine: Any, gain: float, quantised: Any
) -> None:
    """Write each pair's flow at this level, starting from its flow in `coarse`.

    It goes to `fine` or, times `gain`, to `quantised`: to the one that is not empty.
    """
    first = 0  # which of `level.quadratics` is the earlier frame's
    expanded = np.uintp(0)  # the address of the last frame that was expanded
    for n in range(len(pairs)):
        one = frames[0][pairs[n, 0]]
        other = frames[1][pairs[n, 1]]
        if one.ctypes.data == expanded:  # this pair begins where the last one ended
            first = 1 - first
        else:
            expand(one, level.expansion, level.quadratics[first])
        expand(other, level.expansion, level.quadratics[1 - first])
        expanded = other.ctypes.data
        pack(level.quadratics[1 - first], level.warp)
        for axis in range(2):
            resample(coarse[n, axis], level.enlarge, level.flow[axis], level.growth, 0.0)
        _iterate(level, level.quadratics[first])
        if len(fine):
            _write(level, fine[n], 1, math.inf)
        else:
            _write(level, quantised[n], gain, 127)


@working_memory
def _levels(height: int, width: int, settings: Farneback) -> list[_Level]:
    """Prepare each level, coarsest first."""
    levels = []
    below = (1, 1)
    radius = settings.winsize // 2
    for scale, h, w in filters.pyramid(height, width, settings):
        runs = plan_runs(w)
        columns = runs.columns.astype(int)
        places = len(runs.columns)
        border = aligned(h, places)
        border[:] = filters.border_weights(h, w)[:, columns] ** 2
        down = filters.bilinear_matrix(below[0], h)
        across = filters.bilinear_matrix(below[1], w)
        levels.append(
            _Level(
                height=h,
                runs=runs,
                expansion=plan_expansion((height, width), scale, h, runs, settings),
                warp=plan_warp(h, runs),
                enlarge=resampler(down, across[columns]),
                growth=1 / settings.pyr_scale,
                reach=tuple(range(radius)),
                border=border,
                quadratics=aligned(2, h, TERMS * places),
                rings=aligned(settings.iterations, settings.winsize, TERMS * places),
                sums=with_margins(settings.iterations, runs, TERMS, radius),
                flow=aligned(2, h, places),
            )
        )
        below = (h, w)
    return levels


def flow(
    before: np.ndarray, after: np.ndarray, pairs: np.ndarray, settings: Farneback, gain: float = 0
) -> np.ndarray:
    """Return float32 [N, 2, H, W]: the flow from `before[i]` to `after[j]` for each (i, j).

    Args:
        before: uint8 frames [T, H, W].
        after: Frames of the same size.
        pairs: Frame numbers [N, 2].
        settings: The pyramid's and the window's.
        gain: If it is given, that multiple of the flow is returned as int8, clipped to ±127.
    """
    *lower, top = _levels(before.shape[1], before.shape[2], settings)
    frames = (as_source(before), as_source(after))
    pairs = np.ascontiguousarray(pairs, np.int64)
    count = len(pairs)
    size = before.shape[1:]
    coarse: np.ndarray = np.zeros((count, 2, 1, LANES), np.float32)
    quantised = np.empty((count if gain else 0, 2, *size), np.int8)
    for level in [*lower, top]:
        if level is top:
            fine = np.empty((count - len(quantised), 2, *size), np.float32)
        else:
            fine = np.empty((count, 2, level.height, round_up(level.runs.width)), np.float32)
        _solve_level(frames, pairs, level, coarse, fine, float(gain), quantised)
        coarse = fine
    return quantised if gain else coarse
