"""Polynomial expansion: fit a quadratic to the neighbourhood of each pixel (Farnebäck 2003).

Its five terms are the coefficients of y, x, y², x² and xy. They are kept halved, and the last
quartered, so that two frames' terms add up to the means that the flow's equations need.
"""

from typing import Any, NamedTuple

import numpy as np

from motion.kernels import filters
from motion.kernels.jit import LANES, kernel, step
from motion.kernels.resample import Resampler, resample, resampler
from motion.kernels.rows import Runs, extend, store_term, with_margins
from motion.kernels.vectors import aligned, constant, load, splat, store, store_all

# The filters that find a constant, a slope and a curvature along one axis.
FLAT, SLOPE, CURVE = range(3)


class Expansion(NamedTuple):
    """The constants and working memory of one pyramid level. P is a row's number of places."""

    runs: Runs
    shrink: Resampler  # from the full-size frame
    # Of the three filters, from the centre outwards. Numba knows a tuple's length when it
    # compiles, so loops over this one are unrolled.
    taps: tuple[tuple[float, float, float], ...]
    cross_gain: float
    image: np.ndarray  # [H, P]
    row: np.ndarray  # one of `image`, with margins
    across: np.ndarray  # flat, a ring of 2n + 1 rows [3P] that each filter has run along
    # [H + 2n], where each row starts in the ring, from row -n on. The edge rows stand for those
    # beyond the frame.
    starts: np.ndarray


def plan_expansion(
    size: tuple[int, int], scale: float, height: int, runs: Runs, settings: filters.Farneback
) -> Expansion:
    """Prepare the level that shrinks frames of `size` by `scale`, to `height` rows of `runs`."""
    polynomial_taps, gains = filters.polynomial_filters(settings)
    plain, linear, square = polynomial_taps
    slope, constant, curve, cross = gains
    taps = np.stack([plain, linear * slope, plain * constant + square * curve], axis=1)
    across = filters.level_matrix(size[1], runs.width, scale)[runs.columns.astype(int)]
    pitch = 3 * len(runs.columns)
    rows = np.pad(np.arange(height), settings.poly_n, "edge")
    return Expansion(
        runs=runs,
        shrink=resampler(filters.level_matrix(size[0], height, scale), across),
        taps=tuple(map(tuple, taps[settings.poly_n :].astype(np.float32))),
        cross_gain=np.float32(cross / slope**2 / 2),  # type: ignore[arg-type]
        image=aligned(height, len(runs.columns)),
        row=with_margins(1, runs, 1, settings.poly_n)[0],
        across=aligned(len(taps) * pitch),
        starts=rows % len(taps) * pitch,
    )


@step
def _filter_across(plan: Expansion, y: int) -> None:
    row = plan.row
    taps = plan.taps
    start = constant(plan.starts, y + len(taps) - 1)
    for x in range(0, plan.image.shape[1], LANES):
        store(row, (x,), load(plan.image, (y, x)))
    extend(row, plan.runs, len(taps) - 1)
    for x in range(0, plan.image.shape[1], LANES):
        centre = load(row, (x,))
        flat = centre * taps[0][FLAT]
        slope = splat(0)
        curve = centre * taps[0][CURVE]
        for k in range(1, len(taps)):
            left = load(row, (x - k * LANES,))
            right = load(row, (x + k * LANES,))
            flat += (right + left) * taps[k][FLAT]
            slope += (right - left) * taps[k][SLOPE]
            curve += (right + left) * taps[k][CURVE]
        store_all(plan.across, (start + 3 * x,), LANES, (flat, slope, curve))


@step
def _load_row(plan: Expansion, row: int, at: int) -> Any:
    return load(plan.across, (constant(plan.starts, row) + at,))


@step
def _filter_down(plan: Expansion, y: int, x: int, across: int, down: int) -> Any:
    """Run the even filter `down`, and the slope's, over what the filter `across` gave."""
    taps = plan.taps
    middle = y + len(taps) - 1
    at = 3 * x + across * LANES
    even = _load_row(plan, middle, at) * taps[0][down]
    slope = splat(0)
    for k in range(1, len(taps)):
        above = _load_row(plan, middle - k, at)
        below = _load_row(plan, middle + k, at)
        even += (below + above) * taps[k][down]
        slope += (below - above) * taps[k][SLOPE]
    return even, slope


@step
def _fit(plan: Expansion, y: int, terms: Any) -> None:
    """There are two loops so that the taps of each fit in the registers."""
    for x in range(0, plan.image.shape[1], LANES):
        yy, of_y = _filter_down(plan, y, x, FLAT, CURVE)
        store_term(terms, x, 0, of_y)
        store_term(terms, x, 2, yy)
    for x in range(0, plan.image.shape[1], LANES):
        of_x, xy = _filter_down(plan, y, x, SLOPE, FLAT)
        xx, _ = _filter_down(plan, y, x, CURVE, FLAT)
        store_term(terms, x, 1, of_x)
        store_term(terms, x, 3, xx)
        store_term(terms, x, 4, xy * plan.cross_gain)


@kernel
def expand(frame: Any, plan: Expansion, quadratics: Any) -> None:
    """Shrink a full-size frame to this level, and write its terms to `quadratics` [H, 5P]."""
    # Centring leaves the five terms as they are, and halves their rounding error.
    resample(frame, plan.shrink, plan.image, 0.5, -64.0)
    height = len(plan.image)
    reach = len(plan.taps) - 1
    for y in range(height + reach):
        if y < height:
            _filter_across(plan, y)
        if y >= reach:
            _fit(plan, y - reach, quadratics[y - reach])
