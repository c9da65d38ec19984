"""Pick the cells of a table that a plot shows, and read their values."""

from collections import defaultdict

from motion.core.scores import LABEL
from reports.core.estimates import Estimate
from reports.results.compute import cell_results
from reports.specs.figure import FigureSpec
from reports.specs.table import Cell, TableSpec


def require_table(spec: FigureSpec) -> TableSpec:
    """Return the table of a kind of figure that has one."""
    assert spec.table is not None
    return spec.table


def action_cells(table: TableSpec) -> dict[str, list[Cell]]:
    """Return the available cells that predict the action, under their headings."""
    by_heading = defaultdict(list)
    for cell in table.cells:
        if cell.targets == [LABEL] and not cell.unavailable:
            by_heading[cell.heading].append(cell)
    return dict(by_heading)


def cell_value(cell: Cell, table: TableSpec, metric: str) -> float | None:
    """Return a cell's value of a metric, or None if the table shows none."""
    outcome = cell_results(cell, table.splits)[0].outcomes.get(metric)
    return outcome.value if isinstance(outcome, Estimate) else None
