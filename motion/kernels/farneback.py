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
from motion.kernels.pixels import are_equal
from motion.kernels.resample import Resampler, as_source, resample, resampler
from motion.kernels.rows import (
    TERMS,
    Runs,
    add_terms,
    load_terms,
    plan_runs,
    put_in_order,
    with_margins,
)
from motion.kernels.vectors import aligned, load, maximum, minimum, round_up, store, store_within
from motion.kernels.warp import Warp, pack, plan_warp, warp, warp_at_rest
from motion.kernels.window import entering, leaving, move_down, start_row

BATCH_PAIRS = 64  # go through the levels together, which bounds the memory for their coarse flow
BAND_ROWS = 32
# Adding this and taking it away rounds flow to about 1e-12 px. In flat regions, such as black
# bars, it would otherwise shrink to subnormal numbers, with which Intel's CPUs are very slow.
ROUNDER = 2**-16


class _Level(NamedTuple):
    """The constants and working memory of one pyramid level. P is a row's number of places."""

    height: int
    is_coarsest: bool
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
def _form_equations(level: _Level, y: int, terms: Any, rows: Any) -> None:
    """Enter warped row `y`'s normal equations for its total flow: AᵀA (3 values) and Aᵀb (2)."""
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
        move_down(rows, x, matrix + vector)


@step
def _solve(level: _Level, y: int, sums: Any) -> None:
    """Slide the window along the row, and solve its equations for row `y`'s flow."""
    radius = len(level.reach)
    places = len(level.runs.columns)
    # These are sums, where OpenCV has means.
    determinant_floor = DETERMINANT_FLOOR * (2 * radius + 1) ** 4
    edges, window = start_row(sums, level.runs, radius)
    for x in range(0, places, LANES):
        window = add_terms(window, entering(sums, x + radius * LANES, places, edges), 1)
        yy, xy, xx, by, bx = window
        window = add_terms(window, leaving(sums, x - radius * LANES, places, edges), -1)
        inverse = 1 / (maximum(yy * xx - xy * xy, 0) + determinant_floor)
        store(level.flow, (0, y, x), (yy * bx - xy * by) * inverse + ROUNDER - ROUNDER)
        store(level.flow, (1, y, x), (xx * by - xy * bx) * inverse + ROUNDER - ROUNDER)


@step
def _advance(level: _Level, first: Any, second: Any, iteration: int, y: int) -> None:
    """Take row `y` into an iteration's window, and improve the flow of the window's middle row."""
    radius = len(level.reach)
    size = 2 * radius + 1
    ring = level.rings[iteration]
    sums = level.sums[iteration]
    # The first and last rows also stand for those beyond the frame.
    rows = ring[max(y - size, 0) % size], ring[y % size], sums
    if y < level.height:
        if level.is_coarsest and iteration == 0:
            warp_at_rest(level.warp, second[y], y)
        else:
            warp(level.warp, level.flow, y)
        _form_equations(level, y, first[y], rows)
    else:
        for x in range(0, len(level.runs.columns), LANES):
            move_down(rows, x, load_terms(ring[(y - 1) % size], x))
    if y == 0:
        for at in range(0, ring.shape[1], LANES):
            store(sums, (at,), load(ring, (0, at)) * size)
    if y >= radius:
        _solve(level, y - radius, sums)


@step
def _iterate(level: _Level, first: Any, second: Any) -> None:
    """Improve the flow in place, between two frames' quadratics.

    Each iteration follows the one before down the frame, a band at a time, so that it finds the
    rows in the cache.
    """
    radius = len(level.reach)
    iterations = len(level.rings)
    for front in range(0, level.height + radius * iterations, BAND_ROWS):
        for iteration in range(iterations):
            top = front - iteration * radius
            for y in range(max(top, 0), min(top + BAND_ROWS, level.height + radius)):
                _advance(level, first, second, iteration, y)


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
    first = level.quadratics[0]
    second = level.quadratics[1]
    for n in range(len(pairs)):
        one = frames[0][pairs[n, 0]]
        other = frames[1][pairs[n, 1]]
        begins_where_last_ended = n > 0 and are_equal(one, frames[1][pairs[n - 1, 1]])
        if begins_where_last_ended:
            first, second = second, first
        expand(other, level.expansion, second)
        pack(second, level.warp)
        if not begins_where_last_ended:  # last, since all of it is read next
            expand(one, level.expansion, first)
        for axis in range(2):
            resample(coarse[n, axis], level.enlarge, level.flow[axis], level.growth, 0.0)
        _iterate(level, first, second)
        if len(fine):
            _write(level, fine[n], 1.0, math.inf)
        else:
            _write(level, quantised[n], gain, 127.0)


@working_memory
def _levels(height: int, width: int, settings: Farneback) -> list[_Level]:
    """Prepare each level, coarsest first."""
    levels: list[_Level] = []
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
                is_coarsest=not levels,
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
    size = before.shape[1:]
    exact = np.empty((0 if gain else len(pairs), 2, *size), np.float32)
    quantised = np.empty((len(pairs) if gain else 0, 2, *size), np.int8)
    for start in range(0, len(pairs), BATCH_PAIRS):
        part = slice(start, start + BATCH_PAIRS)
        batch = pairs[part]
        coarse: np.ndarray = np.zeros((len(batch), 2, 1, LANES), np.float32)
        for level in lower:
            fine = np.empty((len(batch), 2, level.height, round_up(level.runs.width)), np.float32)
            _solve_level(frames, batch, level, coarse, fine, 0.0, quantised)
            coarse = fine
        _solve_level(frames, batch, top, coarse, exact[part], float(gain), quantised[part])
    return quantised if gain else exact
