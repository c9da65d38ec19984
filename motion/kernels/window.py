"""Sum the five planes of equations over a square window, whose frame's edges are replicated.

A window moves down a row at a time, and then along that row's sums. Where it reaches past the end
of a lane's run of columns, it takes them from the next lane.
"""

from typing import Any

import numpy as np

from motion.kernels.jit import LANES, step
from motion.kernels.rows import (
    TERMS,
    Runs,
    add_terms,
    load_term,
    load_terms,
    store_term,
    store_terms,
)
from motion.kernels.shuffles import slide_down, slide_up
from motion.kernels.vectors import load, splat, where_equal


@step
def move_down(rows: Any, x: int, equations: Any) -> None:
    """Enter a row's `equations`. `rows` are the one that leaves, the new one's place, the sums."""
    leaving, place, sums = rows
    change = add_terms(equations, load_terms(leaving, x), -1)
    store_terms(place, x, equations)
    store_terms(sums, x, add_terms(load_terms(sums, x), change, 1))


@step
def _value(row: Any, place: int, term: int) -> Any:
    """Return one term of one place, in every lane."""
    return splat(row[np.uint64((place // LANES * TERMS + term) * LANES + place % LANES)])


@step
def _edge(row: Any, runs: Runs, term: int) -> Any:
    """Return a term of the right edge in the first lane, and of the left edge in the last.

    Those are the lanes that a slide takes, and so both edges need only one register.
    """
    return slide_up(_value(row, runs.last, term), _value(row, 0, term))


@step
def _run_after(terms: Any, edges: Any) -> Any:
    """Return the terms that lie one run to the right. The last lane gets those of the edge."""
    return (
        slide_down(terms[0], edges[0]),
        slide_down(terms[1], edges[1]),
        slide_down(terms[2], edges[2]),
        slide_down(terms[3], edges[3]),
        slide_down(terms[4], edges[4]),
    )


@step
def _run_before(terms: Any, edges: Any) -> Any:
    """Return the terms that lie one run to the left. The first lane gets those of the edge."""
    return (
        slide_up(edges[0], terms[0]),
        slide_up(edges[1], terms[1]),
        slide_up(edges[2], terms[2]),
        slide_up(edges[3], terms[3]),
        slide_up(edges[4], terms[4]),
    )


@step
def start_row(sums: Any, runs: Runs, radius: int) -> Any:
    """Prepare a row's `sums`, which have margins, for `entering` and `leaving`.

    Returns:
        The five terms of the edges, and the sum of each lane's first window but its last column.
    """
    places = len(runs.columns)
    reach = radius * LANES
    edges = (
        _edge(sums, runs, 0),
        _edge(sums, runs, 1),
        _edge(sums, runs, 2),
        _edge(sums, runs, 3),
        _edge(sums, runs, 4),
    )
    if runs.width < places:
        for term in range(TERMS):
            right = _value(sums, runs.last, term)
            for x in range(0, places, LANES):
                column = load(runs.columns, (x,))
                own = load_term(sums, x, term)
                store_term(sums, x, term, where_equal(column, runs.width - 1, right, own))
    # A window that is wider than three runs finds the rest in the margins.
    for x in range(0, reach - places, LANES):
        store_terms(sums, places + x, _run_after(load_terms(sums, x), edges))
        store_terms(sums, -x - LANES, _run_before(load_terms(sums, places - x - LANES), edges))

    head = load_terms(sums, 0)
    tail = load_terms(sums, places - reach)
    for x in range(LANES, reach, LANES):
        head = add_terms(head, load_terms(sums, x), 1)
        tail = add_terms(tail, load_terms(sums, places - reach + x), 1)
    beyond_edge = add_terms(edges, edges, radius - 1)
    return edges, add_terms(head, _run_before(tail, beyond_edge), 1)


@step
def entering(sums: Any, x: int, places: int, edges: Any) -> Any:
    """Return the terms at place `x`, which may lie past the end of the runs."""
    if x < places:
        return load_terms(sums, x)
    return _run_after(load_terms(sums, x - places), edges)


@step
def leaving(sums: Any, x: int, places: int, edges: Any) -> Any:
    """Return the terms at place `x`, which may lie before the start of the runs."""
    if x >= 0:
        return load_terms(sums, x)
    return _run_before(load_terms(sums, x + places), edges)
