"""The rows of the flow kernels, in which each lane holds its own run of neighbouring columns.

With runs of 14, the first vector has columns 0, 14, 28 and so on, and the second 1, 15, 29. So a
pixel's neighbours lie in the same lane of the neighbouring vectors, and a filter along the row
needs no shuffle. Planes share a row in blocks: a vector of each, then the next vector of each.
"""

from typing import Any, NamedTuple

import numpy as np

from motion.kernels.jit import LANES, step
from motion.kernels.shuffles import scatter, slide_down, slide_up
from motion.kernels.vectors import aligned, load, round_up, splat, store, store_all

TERMS = 5


class Runs(NamedTuple):
    """Where the columns of a frame lie in a row."""

    width: int
    columns: np.ndarray  # float32 [P], of each place. Spare places repeat the last column.
    last: int  # that column's own place


def plan_runs(width: int) -> Runs:
    """Deal the columns of a frame out to the lanes."""
    order = np.arange(max(round_up(width), 4 * LANES)).reshape(LANES, -1).T.ravel()
    columns = np.minimum(order, width - 1).astype(np.float32)
    return Runs(width, columns, last=int(np.argmax(order == width - 1)))


def with_margins(count: int, runs: Runs, planes: int, reach: int) -> np.ndarray:
    """Return `count` rows with margins of `reach` columns. A left one ends the row before it."""
    margin = planes * reach * LANES
    pitch = planes * len(runs.columns) + 2 * margin
    return aligned(margin + count * pitch)[margin:].reshape(count, pitch)


@step
def extend(row: Any, runs: Runs, reach: int) -> None:
    """Continue each run of one plane by `reach` columns at both ends. The edges are replicated."""
    places = len(runs.columns)
    left = splat(row[0])
    right = splat(row[np.uint64(runs.last)])
    for x in range(0, reach * LANES, LANES):
        store(row, (places + x,), slide_down(load(row, (x,)), right))
        store(row, (-x - LANES,), slide_up(left, load(row, (places - x - LANES,))))


@step
def put_in_order(row: Any, out: Any) -> None:
    """Write a row of one plane to `out`, column after column."""
    run = len(row) // LANES
    for start in range(0, run, 4):
        x = min(start, run - 4) * LANES
        first = load(row, (x,)), load(row, (x + LANES,))
        last = load(row, (x + 2 * LANES,)), load(row, (x + 3 * LANES,))
        scatter(out, (x // LANES,), run, first + last)


@step
def load_term(row: Any, x: int, term: int) -> Any:
    """Return one plane's vector of the block at place `x`."""
    return load(row, (x * TERMS + term * LANES,))


@step
def load_terms(row: Any, x: int) -> Any:
    """Return the block at place `x` of a row of five planes."""
    at = x * TERMS
    first = load(row, (at,)), load(row, (at + LANES,)), load(row, (at + 2 * LANES,))
    last = load(row, (at + 3 * LANES,)), load(row, (at + 4 * LANES,))
    return first + last


@step
def add_terms(terms: Any, others: Any, weight: Any) -> Any:
    """Return the five `terms` plus `weight` times five `others`."""
    return (
        terms[0] + others[0] * weight,
        terms[1] + others[1] * weight,
        terms[2] + others[2] * weight,
        terms[3] + others[3] * weight,
        terms[4] + others[4] * weight,
    )


@step
def store_term(row: Any, x: int, term: int, value: Any) -> None:
    """Write one plane's vector of the block at place `x`."""
    store(row, (x * TERMS + term * LANES,), value)


@step
def store_terms(row: Any, x: int, terms: Any) -> None:
    """Write the block at place `x` of a row of five planes."""
    store_all(row, (x * TERMS,), LANES, terms)
