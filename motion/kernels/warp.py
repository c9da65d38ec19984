"""Sample a frame's five terms, bilinearly, where the flow takes each pixel of a row.

A CPU's gather instructions would fetch a pixel's 20 values one by one. Here the terms are first
packed so that three loads fetch them all, and are then transposed back into planes.
"""

from typing import Any, NamedTuple

import numpy as np

from motion.kernels.jit import LANES, step
from motion.kernels.rows import TERMS, Runs, load_term, load_terms, store_term
from motion.kernels.shuffles import gather_eights, gather_fours, scatter, splat_eights, transpose
from motion.kernels.vectors import aligned, floor, load, maximum, minimum, store, where_equal


class Warp(NamedTuple):
    """A packed frame, and the working memory for one row. P is a row's number of places."""

    height: int
    runs: Runs
    fours: np.ndarray  # flat, column after column: each pixel's first four terms
    fours_below: np.ndarray  # the same, from the second row on
    fifths: np.ndarray  # likewise: each pixel's last term, and that of the pixel below
    corners: np.ndarray  # [P], where in `fifths` each pixel lands
    right: np.ndarray  # [P], how far it lands from that corner, or 0 if outside the frame
    down: np.ndarray  # [P]
    inside: np.ndarray  # [P], 1 or 0
    terms: np.ndarray  # [5P], the result, which is 0 outside the frame


def plan_warp(height: int, runs: Runs) -> Warp:
    """Allocate the working memory for frames of `height` rows of `runs`."""
    places = len(runs.columns)
    fours = aligned(4 * height * places)
    fifths = aligned(2 * height * places)
    right, down, inside = aligned(3, places + LANES)
    return Warp(
        height=height,
        runs=runs,
        fours=fours,
        fours_below=fours[4 * places :],
        fifths=fifths,
        corners=aligned(places, dtype=np.uint32),
        right=right,
        down=down,
        inside=inside,
        terms=aligned(TERMS * places),
    )


@step
def pack(quadratics: Any, plan: Warp) -> None:
    """Make `quadratics` [H, 5P] the frame that is sampled."""
    places = len(plan.corners)
    run = places // LANES
    for y in range(plan.height):
        row = quadratics[y]
        below = quadratics[min(y + 1, plan.height - 1)]
        for k in range(run):
            scatter(plan.fours, (4 * (y * places + k),), 4 * run, load_terms(row, k * LANES)[:4])
        for start in range(0, run, 2):
            k = min(start, run - 2)
            first = load_terms(row, k * LANES)[4], load_terms(below, k * LANES)[4]
            second = load_terms(row, (k + 1) * LANES)[4], load_terms(below, (k + 1) * LANES)[4]
            scatter(plan.fifths, (2 * (y * places + k),), 2 * run, first + second)


@step
def _locate(plan: Warp, flow: Any, y: int) -> None:
    """Find where each pixel of row `y` lands: its corner, and how far from that."""
    for x in range(0, len(plan.corners), LANES):
        to_x = load(flow, (0, y, x)) + load(plan.runs.columns, (x,))
        to_y = load(flow, (1, y, x)) + y
        left = maximum(minimum(floor(to_x), plan.runs.width - 2), 0)
        top = maximum(minimum(floor(to_y), plan.height - 2), 0)
        inside = where_equal(left, floor(to_x), where_equal(top, floor(to_y), 1, 0), 0)
        store(plan.corners, (x,), (top * len(plan.corners) + left) * 2)
        store(plan.right, (x,), (to_x - left) * inside)
        store(plan.down, (x,), to_y - top)
        store(plan.inside, (x,), inside)


@step
def _between_rows(plan: Warp, x: int, down: Any) -> Any:
    """Return the first four terms left and right of where a pixel lands, in each eight lanes."""
    upper = gather_eights(plan.fours, plan.corners, x)
    lower = gather_eights(plan.fours_below, plan.corners, x)
    return upper + (lower - upper) * down


@step
def _four_pixels(plan: Warp, x: int, downs: Any) -> Any:
    return (
        _between_rows(plan, x, downs[0]),
        _between_rows(plan, x + 1, downs[1]),
        _between_rows(plan, x + 2, downs[2]),
        _between_rows(plan, x + 3, downs[3]),
    )


@step
def _fifth_terms(plan: Warp, x: int) -> Any:
    fifths = plan.fifths
    corners = plan.corners
    down = load(plan.down, (x,))
    first = gather_fours(fifths, corners, x), gather_fours(fifths, corners, x + 1)
    last = gather_fours(fifths, corners, x + 2), gather_fours(fifths, corners, x + 3)
    left, below_left, right, below_right = transpose(first + last)
    return left + (below_left - left) * down, right + (below_right - right) * down


@step
def warp(plan: Warp, flow: Any, y: int) -> None:
    """Fill `plan.terms` and `plan.inside` for row `y` of `flow` [2, H, P]."""
    _locate(plan, flow, y)
    for x in range(0, len(plan.corners), LANES):
        downs = splat_eights(load(plan.down, (x,)))
        sides = transpose(_four_pixels(plan, x, downs[:4]) + _four_pixels(plan, x + 4, downs[4:]))
        of_right = load(plan.right, (x,))
        of_left = load(plan.inside, (x,)) - of_right
        left, right = _fifth_terms(plan, x)
        for term in range(4):
            store_term(plan.terms, x, term, sides[term] * of_left + sides[4 + term] * of_right)
        store_term(plan.terms, x, 4, left * of_left + right * of_right)


@step
def warp_at_rest(plan: Warp, terms: Any, y: int) -> None:
    """Do as `warp` does for no flow, from the `terms` of the frame's row `y`."""
    for x in range(0, len(plan.corners), LANES):
        column = load(plan.runs.columns, (x,))
        inside = where_equal(column, plan.runs.width - 1, 0, y < plan.height - 1)
        store(plan.inside, (x,), inside)
        for term in range(TERMS):
            store_term(plan.terms, x, term, load_term(terms, x, term) * inside)
