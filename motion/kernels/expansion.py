"""Polynomial expansion: fit a quadratic to the neighbourhood of each pixel (Farnebäck 2003).

Its five terms are the coefficients of y, x, y², x² and xy. They are kept halved, and the last
quartered, so that two frames' terms add up to the means that the flow's equations need.
"""

from typing import Any, NamedTuple

import numpy as np

from motion.kernels import filters
from motion.kernels.jit import LANES, routine, step
from motion.kernels.resample import Resampler, resample, resampler
from motion.kernels.rows import Runs, extend, store_term, with_margins
from motion.kernels.vectors import aligned, constant, load, splat, store, store_all

# The filters that find a constant, a slope and a curvature along one axis.
FLAT, SLOPE, CURVE = range(3)
Taps = tuple[float, ...]


class Expansion(NamedTuple):
    """The constants and working memory of one pyramid level. P is a row's number of places."""

    runs: Runs
    shrink: Resampler  # from the full-size frame
    # Each filter's taps, from the centre outwards. Numba knows a tuple's length when it compiles,
    # so loops over these are unrolled.
    flat: Taps
    slope: Taps
    curve: Taps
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
    slope, offset, curve, cross = gains
    taps = np.stack([plain, linear * slope, plain * offset + square * curve])
    outwards = taps[:, settings.poly_n :].astype(np.float32)
    across = filters.level_matrix(size[1], runs.width, scale)[runs.columns.astype(int)]
    pitch = 3 * len(runs.columns)
    rows = np.pad(np.arange(height), settings.poly_n, "edge")
    return Expansion(
        runs=runs,
        shrink=resampler(filters.level_matrix(size[0], height, scale), across),
        flat=tuple(outwards[FLAT]),
        slope=tuple(outwards[SLOPE]),
        curve=tuple(outwards[CURVE]),
        cross_gain=np.float32(cross / slope**2 / 2),  # type: ignore[arg-type]
        image=aligned(height, len(runs.columns)),
        row=with_margins(1, runs, 1, settings.poly_n)[0],
        across=aligned(len(plain) * pitch),
        starts=rows % len(plain) * pitch,
    )


@step
def _filter_across(plan: Expansion, y: int) -> None:
    row = plan.row
    reach = len(plan.flat) - 1
    start = constant(plan.starts, y + reach)
    for x in range(0, plan.image.shape[1], LANES):
        store(row, (x,), load(plan.image, (y, x)))
    extend(row, plan.runs, reach)
    for x in range(0, plan.image.shape[1], LANES):
        centre = load(row, (x,))
        flat = centre * plan.flat[0]
        slope = splat(0)
        curve = centre * plan.curve[0]
        for k in range(1, reach + 1):
            left = load(row, (x - k * LANES,))
            right = load(row, (x + k * LANES,))
            flat += (right + left) * plan.flat[k]
            slope += (right - left) * plan.slope[k]
            curve += (right + left) * plan.curve[k]
        store_all(plan.across, (start + 3 * x,), LANES, (flat, slope, curve))


@step
def _filter_down(plan: Expansion, y: int, x: int, across: int, even_taps: Taps) -> Any:
    """Run an even filter, and the slope's, down over what the filter `across` gave."""
    reach = len(even_taps) - 1
    at = 3 * x + across * LANES
    even = load(plan.across, (constant(plan.starts, y + reach) + at,)) * even_taps[0]
    slope = splat(0)
    for k in range(1, reach + 1):
        above = load(plan.across, (constant(plan.starts, y + reach - k) + at,))
        below = load(plan.across, (constant(plan.starts, y + reach + k) + at,))
        even += (below + above) * even_taps[k]
        slope += (below - above) * plan.slope[k]
    return even, slope


@step
def _fit(plan: Expansion, y: int, terms: Any) -> None:
    """There are two loops so that the taps of each fit in the registers."""
    for x in range(0, plan.image.shape[1], LANES):
        yy, of_y = _filter_down(plan, y, x, FLAT, plan.curve)
        store_term(terms, x, 0, of_y)
        store_term(terms, x, 2, yy)
    for x in range(0, plan.image.shape[1], LANES):
        of_x, xy = _filter_down(plan, y, x, SLOPE, plan.flat)
        xx, _ = _filter_down(plan, y, x, CURVE, plan.flat)
        store_term(terms, x, 1, of_x)
        store_term(terms, x, 3, xx)
        store_term(terms, x, 4, xy * plan.cross_gain)


@routine
def expand(frame: Any, plan: Expansion, quadratics: Any) -> None:
    """Shrink a full-size frame to this level, and write its terms to `quadratics` [H, 5P]."""
    # Centring leaves the five terms as they are, and halves their rounding error.
    resample(frame, plan.shrink, plan.image, 0.5, -64.0)
    height = len(plan.image)
    reach = len(plan.flat) - 1
    for y in range(height + reach):
        if y < height:
            _filter_across(plan, y)
        if y >= reach:
            _fit(plan, y - reach, quadratics[y - reach])
