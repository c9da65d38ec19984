"""Farnebäck's optical flow (2003) in Numba, equal to OpenCV's.

Each pixel's neighbourhood is fitted with a quadratic, whose five coefficients are, in order, those
of y, x, y², x² and xy. Rows are padded to whole vectors and streamed through small buffers.
"""

import math
import threading
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from motion.kernels import filters
from motion.kernels.filters import DETERMINANT_FLOOR, Farneback
from motion.kernels.jit import kernel, step
from motion.kernels.resample import Resampler, as_source, resample, resampler
from motion.kernels.vectors import (
    LANES,
    aligned,
    equal,
    floor,
    lane_numbers,
    load,
    maximum,
    minimum,
    splat,
    store,
    store_interleaved,
    store_within,
    transpose,
    whole,
)

TERMS = 5
# Room on both sides of a row for replicated edges. No preset's radius is larger.
MARGIN = LANES


class _Level(NamedTuple):
    """The constants and working memory of one pyramid level. P is the padded width."""

    height: int
    width: int
    window: int
    # Numba knows a tuple's length when it compiles, so loops over these two are unrolled.
    thirds: tuple[int, ...]  # where each triple of the window starts
    taps: tuple[tuple[float, float, float], ...]  # times 1, x and x², from the centre outwards
    iterations: int
    growth: float  # of flow, from the level below
    shrink: Resampler  # from the full-size frame
    enlarge: Resampler  # from the level below
    gains: np.ndarray  # [4]
    border: np.ndarray  # [H, P]
    image: np.ndarray  # [H, P]
    moments: np.ndarray  # [3, P + margins]
    quadratics: np.ndarray  # [2, H, 5, P], of both frames
    packed: np.ndarray  # the second frame's, flat, with a pixel's five terms side by side
    corners: np.ndarray  # [P], where in `packed` each pixel of a row lands
    fractions: np.ndarray  # [3, P]: x, y, and 1 where it lands inside the frame
    equations: np.ndarray  # [window + 1, 5, P], a ring of rows
    sums: np.ndarray  # [5, P + margins], of `equations` down the window
    triples: np.ndarray  # [5, P + margins], of three neighbouring `sums`
    flow: np.ndarray  # [2, H, P]


@step
def _replicate_edges(rows: Any, width: int) -> None:
    for row in range(rows.shape[0]):
        store(rows, (row, 0), splat(rows[row, MARGIN]))
        store(rows, (row, MARGIN + width), splat(rows[row, MARGIN + width - 1]))


@step
def _filter_down(level: _Level, y: int) -> None:
    """Take the three vertical moments around row `y`."""
    image, taps = level.image, level.taps
    for x in range(0, level.width, LANES):
        plain, linear, square = load(image, (y, x)) * taps[0][0], splat(0), splat(0)
        for k in range(1, len(taps)):
            above = load(image, (max(y - k, 0), x))
            below = load(image, (min(y + k, level.height - 1), x))
            plain += (below + above) * taps[k][0]
            linear += (below - above) * taps[k][1]
            square += (below + above) * taps[k][2]
        store(level.moments, (0, MARGIN + x), plain)
        store(level.moments, (1, MARGIN + x), linear)
        store(level.moments, (2, MARGIN + x), square)
    _replicate_edges(level.moments, level.width)


@step
def _filter_across(level: _Level, terms: Any) -> None:
    """Turn a row's vertical moments into its quadratics, `terms` [5, P]."""
    moments, taps, gains = level.moments, level.taps, level.gains
    for x in range(0, level.width, LANES):
        at = MARGIN + x
        mean = load(moments, (0, at)) * taps[0][0]
        of_y = load(moments, (1, at)) * taps[0][0]
        of_yy = load(moments, (2, at)) * taps[0][0]
        of_x = of_xx = of_xy = splat(0)
        for k in range(1, len(taps)):
            left, right = load(moments, (0, at - k)), load(moments, (0, at + k))
            mean += (right + left) * taps[k][0]
            of_x += (right - left) * taps[k][1]
            of_xx += (right + left) * taps[k][2]
            left, right = load(moments, (1, at - k)), load(moments, (1, at + k))
            of_y += (right + left) * taps[k][0]
            of_xy += (right - left) * taps[k][1]
            of_yy += (load(moments, (2, at + k)) + load(moments, (2, at - k))) * taps[k][0]
        store(terms, (0, x), of_y * gains[0])
        store(terms, (1, x), of_x * gains[0])
        store(terms, (2, x), mean * gains[1] + of_yy * gains[2])
        store(terms, (3, x), mean * gains[1] + of_xx * gains[2])
        store(terms, (4, x), of_xy * gains[3])


@kernel
def _expand(frame: Any, level: _Level, quadratics: Any) -> None:
    """Fit a quadratic around each pixel of a full-size frame, shrunk to this level."""
    # Centring leaves the five terms as they are, and halves their rounding error.
    resample(frame, level.shrink, level.image, (1.0, -128.0, -math.inf, math.inf))
    for y in range(level.height):
        _filter_down(level, y)
        _filter_across(level, quadratics[y])


@step
def _load_terms(rows: Any, x: int) -> Any:
    first = load(rows, (0, x)), load(rows, (1, x)), load(rows, (2, x))
    return first + (load(rows, (3, x)), load(rows, (4, x)))  # noqa: RUF005  # Numba has no `*`


@step
def _pack(quadratics: Any, packed: Any) -> None:
    """Interleave the terms, so that one load fetches all those of two neighbouring pixels."""
    height, _, padded = quadratics.shape
    for y in range(height):
        for x in range(0, padded, LANES):
            store_interleaved(packed, ((y * padded + x) * TERMS,), _load_terms(quadratics[y], x))


@step
def _locate(level: _Level, y: int) -> None:
    """Find where the current flow takes each pixel of row `y`."""
    for x in range(0, level.width, LANES):
        to_x = load(level.flow, (0, y, x)) + (lane_numbers() + x)
        to_y = load(level.flow, (1, y, x)) + y
        left = maximum(minimum(floor(to_x), level.width - 2), 0)
        top = maximum(minimum(floor(to_y), level.height - 2), 0)
        store(level.corners, (x,), top * level.flow.shape[2] + left)
        store(level.fractions, (0, x), to_x - left)
        store(level.fractions, (1, x), to_y - top)
        store(level.fractions, (2, x), equal(left, floor(to_x)) * equal(top, floor(to_y)))


@step
def _between_rows(level: _Level, x: int) -> Any:
    corner = np.int64(level.corners[np.uint64(x)]) * TERMS
    upper = load(level.packed, (corner,))
    lower = load(level.packed, (corner + level.flow.shape[2] * TERMS,))
    return upper + (lower - upper) * level.fractions[1, np.uint64(x)]


@step
def _four_pixels(level: _Level, x: int) -> Any:
    first, second = _between_rows(level, x), _between_rows(level, x + 1)
    return first, second, _between_rows(level, x + 2), _between_rows(level, x + 3)


@step
def _warp(level: _Level, x: int) -> Any:
    """Sample the second frame's terms bilinearly for 16 pixels. This is faster than gathers."""
    pixels = _four_pixels(level, x) + _four_pixels(level, x + 4)
    t = transpose(pixels + _four_pixels(level, x + 8) + _four_pixels(level, x + 12))
    share = load(level.fractions, (0, x))
    return (
        t[0] + (t[5] - t[0]) * share,
        t[1] + (t[6] - t[1]) * share,
        t[2] + (t[7] - t[2]) * share,
        t[3] + (t[8] - t[3]) * share,
        t[4] + (t[9] - t[4]) * share,
    )


@step
def _form_equations(level: _Level, y: int, terms: Any, out: Any) -> None:
    """Write row `y`'s normal equations for its total flow: AᵀA (3 values) and Aᵀb (2)."""
    _locate(level, y)
    for x in range(0, level.width, LANES):
        first, second = _load_terms(terms, x), _warp(level, x)
        inside, weight = load(level.fractions, (2, x)), load(level.border, (y, x))
        half = inside * 0.5
        yy = (first[2] + (second[2] - first[2]) * half) * weight
        xx = (first[3] + (second[3] - first[3]) * half) * weight
        xy = (first[4] + (second[4] - first[4]) * half) * (weight * 0.5)
        dx, dy = load(level.flow, (0, y, x)), load(level.flow, (1, y, x))
        by = (first[0] - second[0] * inside) * (weight * 0.5) + yy * dy + xy * dx
        bx = (first[1] - second[1] * inside) * (weight * 0.5) + xy * dy + xx * dx
        store(out, (0, x), yy * yy + xy * xy)
        store(out, (1, x), (yy + xx) * xy)
        store(out, (2, x), xx * xx + xy * xy)
        store(out, (3, x), yy * by + xy * bx)
        store(out, (4, x), xy * by + xx * bx)


@step
def _slide_window(level: _Level, entering: Any, leaving: Any) -> None:
    for x in range(0, level.width, LANES):
        for term in range(TERMS):
            change = load(entering, (term, x)) - load(leaving, (term, x))
            store(level.sums, (term, MARGIN + x), load(level.sums, (term, MARGIN + x)) + change)
    _replicate_edges(level.sums, level.width)


@step
def _sum_triples(level: _Level) -> None:
    """Every preset's window is a multiple of three, so this saves `_solve` two loads in three."""
    sums, start = level.sums, MARGIN - level.window // 2
    for x in range(0, level.width + level.window - 3, LANES):
        at = start + x
        for term in range(TERMS):
            three = load(sums, (term, at)) + load(sums, (term, at + 1)) + load(sums, (term, at + 2))
            store(level.triples, (term, x), three)


@step
def _solve(level: _Level, y: int) -> None:
    """Sum the equations across the window, and solve them for row `y`'s flow."""
    least = DETERMINANT_FLOOR * level.window**4  # these are sums, where OpenCV has means
    for x in range(0, level.width, LANES):
        yy, xy, xx, by, bx = _load_terms(level.triples, x)
        for k in range(1, len(level.thirds)):
            more = _load_terms(level.triples, x + 3 * k)
            yy += more[0]
            xy += more[1]
            xx += more[2]
            by += more[3]
            bx += more[4]
        inverse = 1 / (maximum(yy * xx - xy * xy, 0) + least)
        store(level.flow, (0, y, x), (yy * bx - xy * by) * inverse)
        store(level.flow, (1, y, x), (xx * by - xy * bx) * inverse)


@kernel
def _refine(level: _Level, quadratics: Any) -> None:
    """Improve the flow once, in place: a row is replaced only after its equations are formed."""
    ring, radius, last = level.equations, level.window // 2, level.height - 1
    size = ring.shape[0]
    _form_equations(level, 0, quadratics[0], ring[0])
    for term in range(TERMS):
        for x in range(0, level.width, LANES):
            store(level.sums, (term, MARGIN + x), load(ring, (0, term, x)) * level.window)
    for y in range(1 - radius, level.height):
        entering, leaving = min(y + radius, last), max(y - radius - 1, 0)
        if y + radius <= last:
            _form_equations(level, entering, quadratics[entering], ring[entering % size])
        _slide_window(level, ring[entering % size], ring[leaving % size])
        if y >= 0:
            _sum_triples(level)
            _solve(level, y)


@kernel
def _solve_level(before: Any, after: Any, pairs: Any, level: _Level, coarse: Any, out: Any) -> None:
    """Write each pair's flow at this level to `out`, starting from its flow in `coarse`."""
    first, expanded = 0, np.uintp(0)
    for n in range(len(pairs)):
        one, other = before[pairs[n, 0]], after[pairs[n, 1]]
        if one.ctypes.data == expanded:
            first = 1 - first
        else:
            _expand(one, level, level.quadratics[first])
        _expand(other, level, level.quadratics[1 - first])
        expanded = other.ctypes.data
        _pack(level.quadratics[1 - first], level.packed)
        for axis in range(2):
            growth = (level.growth, 0.0, -math.inf, math.inf)
            resample(coarse[n, axis], level.enlarge, level.flow[axis], growth)
        for _ in range(level.iterations):
            _refine(level, level.quadratics[first])
        for axis in range(2):
            for y in range(level.height):
                for x in range(0, level.width, LANES):
                    store_within(out, (n, axis, y, x), load(level.flow, (axis, y, x)))


@lru_cache(maxsize=4)
def _levels(height: int, width: int, settings: Farneback, thread: int) -> list[_Level]:
    """Prepare each level, coarsest first. They hold working memory, so each thread has its own."""
    taps, gains = filters.polynomial_filters(settings)
    levels, below = [], (1, 1)
    for scale, h, w in filters.pyramid(height, width, settings):
        padded = whole(w)
        wide = padded + 3 * MARGIN
        border = aligned(h, padded)
        border[:, :w] = filters.border_weights(h, w)
        levels.append(
            _Level(
                height=h,
                width=w,
                window=settings.winsize,
                iterations=settings.iterations,
                growth=1 / settings.pyr_scale,
                shrink=resampler(
                    filters.level_matrix(height, h, scale), filters.level_matrix(width, w, scale)
                ),
                enlarge=resampler(
                    filters.bilinear_matrix(below[0], h), filters.bilinear_matrix(below[1], w)
                ),
                taps=tuple(map(tuple, taps[:, settings.poly_n :].T.astype(np.float32))),
                thirds=tuple(range(0, settings.winsize, 3)),
                gains=gains.astype(np.float32),
                border=border,
                image=aligned(h, padded),
                moments=aligned(3, wide),
                quadratics=aligned(2, h, TERMS, padded),
                packed=aligned(h * padded * TERMS + LANES),
                corners=aligned(padded, dtype=np.int32),
                fractions=aligned(3, padded),
                equations=aligned(settings.winsize + 1, TERMS, padded),
                sums=aligned(TERMS, wide),
                triples=aligned(TERMS, wide),
                flow=aligned(2, h, padded),
            )
        )
        below = (h, w)
    return levels


def flow(
    before: np.ndarray, after: np.ndarray, pairs: np.ndarray, settings: Farneback
) -> np.ndarray:
    """Return float32 [N, 2, H, W]: the flow from `before[i]` to `after[j]` for each (i, j)."""
    *lower, top = _levels(before.shape[1], before.shape[2], settings, threading.get_ident())
    sources = as_source(before), as_source(after), np.ascontiguousarray(pairs, np.int64)
    coarse = np.zeros((len(pairs), 2, 1, LANES), np.float32)
    for level in [*lower, top]:
        width = level.width if level is top else whole(level.width)
        fine = np.empty((len(pairs), 2, level.height, width), np.float32)
        _solve_level(*sources, level, coarse, fine)
        coarse = fine
    return coarse
