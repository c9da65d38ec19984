"""Farnebäck's optical flow (2003) in Numba, equal to OpenCV's.

Each pixel's neighbourhood is fitted with a quadratic, whose five coefficients are, in order, those
of y, x, y², x² and xy. Rows are padded to whole vectors and streamed through small buffers.
A row of terms is held in blocks: the five vectors of 16 pixels, then those of the next 16.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from motion.kernels import filters
from motion.kernels.filters import DETERMINANT_FLOOR, Farneback
from motion.kernels.jit import kernel, step, working_memory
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
    shifts,
    splat,
    store,
    store_interleaved,
    store_within,
    transpose,
    whole,
)

TERMS = 5
BLOCK = TERMS * LANES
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
    quadratics: np.ndarray  # [2, H, 5P], of both frames
    packed: np.ndarray  # the second frame's, flat, with a pixel's five terms side by side
    packed_below: np.ndarray  # the same, from the second row on
    corners: np.ndarray  # [P], where in `packed` each pixel of a row lands
    fractions: np.ndarray  # [3P], in blocks: x, y, and 1 where it lands inside the frame
    equations: np.ndarray  # [window, 5P], a ring of rows
    sums: np.ndarray  # [5P + two blocks], of `equations` down the window
    flow: np.ndarray  # [2, H, P]


@step
def _load_terms(row: Any, x: int) -> Any:
    at = x * TERMS
    first = load(row, (at,)), load(row, (at + LANES,)), load(row, (at + 2 * LANES,))
    last = load(row, (at + 3 * LANES,)), load(row, (at + 4 * LANES,))
    return first + last


@step
def _store_terms(row: Any, x: int, terms: Any) -> None:
    for term in range(TERMS):
        store(row, (x * TERMS + term * LANES,), terms[term])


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
    moments, end = level.moments, MARGIN + level.width
    for row in range(3):
        store(moments, (row, 0), splat(moments[row, MARGIN]))
        store(moments, (row, end), splat(moments[row, end - 1]))


@step
def _filter_across(level: _Level, terms: Any) -> None:
    """Turn a row's vertical moments into its quadratics, `terms`."""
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
        yy, xx = mean * gains[1] + of_yy * gains[2], mean * gains[1] + of_xx * gains[2]
        _store_terms(terms, x, (of_y * gains[0], of_x * gains[0], yy, xx, of_xy * gains[3]))


@kernel
def _expand(frame: Any, level: _Level, quadratics: Any) -> None:
    """Fit a quadratic around each pixel of a full-size frame, shrunk to this level."""
    # Centring leaves the five terms as they are, and halves their rounding error.
    resample(frame, level.shrink, level.image, (1.0, -128.0, -math.inf, math.inf))
    for y in range(level.height):
        _filter_down(level, y)
        _filter_across(level, quadratics[y])


@step
def _pack(quadratics: Any, packed: Any) -> None:
    """Interleave the terms, so that one load fetches all those of two neighbouring pixels."""
    height, length = quadratics.shape
    for y in range(height):
        for x in range(0, length // TERMS, LANES):
            store_interleaved(packed, (y * length + x * TERMS,), _load_terms(quadratics[y], x))


@step
def _locate(level: _Level, y: int) -> None:
    """Find where the current flow takes each pixel of row `y`."""
    for x in range(0, level.width, LANES):
        to_x = load(level.flow, (0, y, x)) + (lane_numbers() + x)
        to_y = load(level.flow, (1, y, x)) + y
        left = maximum(minimum(floor(to_x), level.width - 2), 0)
        top = maximum(minimum(floor(to_y), level.height - 2), 0)
        store(level.corners, (x,), top * level.flow.shape[2] + left)
        store(level.fractions, (3 * x,), to_x - left)
        store(level.fractions, (3 * x + LANES,), to_y - top)
        inside = equal(left, floor(to_x)) * equal(top, floor(to_y))
        store(level.fractions, (3 * x + 2 * LANES,), inside)


@step
def _between_rows(level: _Level, x: int, lane: int) -> Any:
    corner = np.int64(level.corners[np.uint64(x + lane)]) * TERMS
    upper, lower = load(level.packed, (corner,)), load(level.packed_below, (corner,))
    return upper + (lower - upper) * level.fractions[np.uint64(3 * x + LANES + lane)]


@step
def _four_pixels(level: _Level, x: int, lane: int) -> Any:
    first, second = _between_rows(level, x, lane), _between_rows(level, x, lane + 1)
    return first, second, _between_rows(level, x, lane + 2), _between_rows(level, x, lane + 3)


@step
def _warp(level: _Level, x: int) -> Any:
    """Sample the second frame's terms bilinearly for 16 pixels. This is faster than gathers."""
    pixels = _four_pixels(level, x, 0) + _four_pixels(level, x, 4)
    t = transpose(pixels + _four_pixels(level, x, 8) + _four_pixels(level, x, 12))
    share = load(level.fractions, (3 * x,))
    return (
        t[0] + (t[5] - t[0]) * share,
        t[1] + (t[6] - t[1]) * share,
        t[2] + (t[7] - t[2]) * share,
        t[3] + (t[8] - t[3]) * share,
        t[4] + (t[9] - t[4]) * share,
    )


@step
def _enter(level: _Level, place: Any, x: int, equations: Any) -> None:
    """Slide the window down: `equations` take the place in the ring of the row that leaves."""
    leaving, sums = _load_terms(place, x), _load_terms(level.sums, x)
    _store_terms(place, x, equations)
    for term in range(TERMS):
        change = equations[term] - leaving[term]
        store(level.sums, (x * TERMS + term * LANES,), sums[term] + change)


@step
def _form_equations(level: _Level, y: int, terms: Any, place: Any) -> None:
    """Enter row `y`'s normal equations for its total flow: AᵀA (3 values) and Aᵀb (2)."""
    _locate(level, y)
    for x in range(0, level.width, LANES):
        first, second = _load_terms(terms, x), _warp(level, x)
        inside, weight = load(level.fractions, (3 * x + 2 * LANES,)), load(level.border, (y, x))
        half = inside * 0.5
        yy = (first[2] + (second[2] - first[2]) * half) * weight
        xx = (first[3] + (second[3] - first[3]) * half) * weight
        xy = (first[4] + (second[4] - first[4]) * half) * (weight * 0.5)
        dx, dy = load(level.flow, (0, y, x)), load(level.flow, (1, y, x))
        by = (first[0] - second[0] * inside) * (weight * 0.5) + yy * dy + xy * dx
        bx = (first[1] - second[1] * inside) * (weight * 0.5) + xy * dy + xx * dx
        matrix = yy * yy + xy * xy, (yy + xx) * xy, xx * xx + xy * xy
        vector = yy * by + xy * bx, xy * by + xx * bx
        _enter(level, place, x, matrix + vector)


@step
def _repeat_equations(level: _Level, source: Any, place: Any) -> None:
    for x in range(0, level.width, LANES):
        _enter(level, place, x, _load_terms(source, x))


@step
def _pad_sums(level: _Level) -> None:
    """Replicate the last column, to the end of its block and over the next."""
    start, lane = divmod(level.width - 1, LANES)
    inside = equal(minimum(lane_numbers(), lane), lane_numbers())
    for term in range(TERMS):
        at = (start * TERMS + term) * LANES
        edge = splat(level.sums[np.uint64(at + lane)])
        store(level.sums, (at,), load(level.sums, (at,)) * inside + edge * (1 - inside))
        store(level.sums, (at + BLOCK,), edge)


@step
def _triples(left: Any, middle: Any, right: Any) -> Any:
    """Add to each pixel of `middle` its two neighbours."""
    near = shifts(left, middle, right)
    return near[-1] + near[0] + near[1]


@step
def _first_triples(sums: Any, term: int) -> Any:
    """Return a term's triples left of the frame, and those of the first 16 pixels."""
    edge, at = splat(sums[term * LANES]), term * LANES
    return edge * 3, _triples(edge, load(sums, (at,)), load(sums, (at + BLOCK,)))


@step
def _sum_across(level: _Level, term: int, x: int, triples: Any) -> Any:
    """Return a term's sum across the window, and the `triples` for the next 16 pixels.

    Every preset's window is a multiple of three, so it is summed three columns at a time.
    """
    sums, at = level.sums, x * TERMS + term * LANES
    left, middle = triples
    right = _triples(load(sums, (at,)), load(sums, (at + BLOCK,)), load(sums, (at + 2 * BLOCK,)))
    near, total = shifts(left, middle, right), middle
    for k in range(1, len(level.thirds) // 2 + 1):
        total += near[-3 * k] + near[3 * k]
    return total, (middle, right)


@step
def _solve(level: _Level, y: int) -> None:
    """Sum the equations across the window, and solve them for row `y`'s flow."""
    least = DETERMINANT_FLOOR * level.window**4  # these are sums, where OpenCV has means
    _pad_sums(level)
    sums = level.sums
    a, b, c = _first_triples(sums, 0), _first_triples(sums, 1), _first_triples(sums, 2)
    d, e = _first_triples(sums, 3), _first_triples(sums, 4)
    for x in range(0, level.width, LANES):
        yy, a = _sum_across(level, 0, x, a)
        xy, b = _sum_across(level, 1, x, b)
        xx, c = _sum_across(level, 2, x, c)
        by, d = _sum_across(level, 3, x, d)
        bx, e = _sum_across(level, 4, x, e)
        inverse = 1 / (maximum(yy * xx - xy * xy, 0) + least)
        store(level.flow, (0, y, x), (yy * bx - xy * by) * inverse)
        store(level.flow, (1, y, x), (xx * by - xy * bx) * inverse)


@kernel
def _refine(level: _Level, quadratics: Any) -> None:
    """Improve the flow once, in place: a row is replaced only after its equations are formed."""
    ring, size, radius = level.equations, level.window, level.window // 2
    for at in range(0, ring.shape[1], LANES):
        store(level.sums, (at,), splat(0))
        for row in range(size):
            store(ring, (row, at), splat(0))
    # The first and last rows also stand for those beyond the frame.
    for y in range(level.height + radius):
        if y < level.height:
            _form_equations(level, y, quadratics[y], ring[y % size])
        else:
            _repeat_equations(level, ring[(y - 1) % size], ring[y % size])
        for above in range(radius if y == 0 else 0):
            _repeat_equations(level, ring[0], ring[size - 1 - above])
        if y >= radius:
            _solve(level, y - radius)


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


@working_memory
def _levels(height: int, width: int, settings: Farneback) -> list[_Level]:
    """Prepare each level, coarsest first."""
    taps, gains = filters.polynomial_filters(settings)
    levels, below = [], (1, 1)
    for scale, h, w in filters.pyramid(height, width, settings):
        padded = whole(w)
        wide = padded + 3 * MARGIN
        border, packed = aligned(h, padded), aligned(h * padded * TERMS + LANES)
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
                quadratics=aligned(2, h, TERMS * padded),
                packed=packed,
                packed_below=packed[TERMS * padded :],
                corners=aligned(padded, dtype=np.int32),
                fractions=aligned(3 * padded),
                equations=aligned(settings.winsize, TERMS * padded),
                sums=aligned(TERMS * padded + 2 * BLOCK),
                flow=aligned(2, h, padded),
            )
        )
        below = (h, w)
    return levels


def flow(
    before: np.ndarray, after: np.ndarray, pairs: np.ndarray, settings: Farneback
) -> np.ndarray:
    """Return float32 [N, 2, H, W]: the flow from `before[i]` to `after[j]` for each (i, j)."""
    *lower, top = _levels(before.shape[1], before.shape[2], settings)
    sources = as_source(before), as_source(after), np.ascontiguousarray(pairs, np.int64)
    coarse = np.zeros((len(pairs), 2, 1, LANES), np.float32)
    for level in [*lower, top]:
        width = level.width if level is top else whole(level.width)
        fine = np.empty((len(pairs), 2, level.height, width), np.float32)
        _solve_level(*sources, level, coarse, fine)
        coarse = fine
    return coarse
