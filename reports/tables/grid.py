"""Lay results out in a paper's shape: methods down, and settings and metrics across."""

from collections import Counter, defaultdict
from typing import NamedTuple

from reports.core.estimates import Estimate, Outcome, Result, underfit_accuracy
from reports.metrics import all_statistics
from reports.results.fits import UNDERFIT_MARK
from reports.results.rows import Row, to_rows
from reports.specs.table import TableSpec
from reports.tables.notes import result_notes


class Column(NamedTuple):
    """One metric, or its interval, under one setting's heading."""

    heading: str
    metric_name: str

    @property
    def title(self) -> str:
        metric, part = all_statistics()[self.metric_name]
        return metric.title if part == "value" else str(metric.interval_title)


class Grid(NamedTuple):
    """A table as text. Each of `rows` is a method's title, and then a text for each column."""

    title: str
    columns: list[Column]
    rows: list[list[str]]
    notes: list[str]

    def spans(self) -> dict[str, int]:
        """Return how many columns lie under each heading."""
        return Counter(column.heading for column in self.columns)


def make_grid(table: TableSpec, results: list[Result]) -> Grid:
    """Lay out a table's results. Methods and headings keep the order in which they come."""
    rows = to_rows(results)
    # Both ends of an interval share the column of its low end.
    high_ends = {_interval_key(row): row.outcome for row in rows if row.part == "high"}
    shown = [row for row in rows if row.part != "high"]

    texts: defaultdict[tuple[str, str], dict[Column, str]] = defaultdict(dict)
    for row in shown:
        high_end = high_ends.get(_interval_key(row)) if row.part == "low" else None
        text = _format_number(row, high_end)
        if underfit_accuracy(row.outcome):
            text += UNDERFIT_MARK
        column = Column(row.result.heading, row.metric_name)
        texts[row.result.method, row.result.title][column] = text

    columns = _order_columns(shown)
    body = []
    for (_, title), by_column in texts.items():
        body.append([title, *(by_column.get(column, "") for column in columns)])
    warnings = [table.demo] if table.demo else []
    return Grid(table.title, columns, body, [*warnings, *result_notes(rows), *table.notes])


def _interval_key(row: Row) -> tuple[str, str, str]:
    return row.result.method, row.result.setting, row.metric.name


def _order_columns(rows: list[Row]) -> list[Column]:
    metric_names: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        metric_names[row.result.heading].add(row.metric_name)
    columns = []
    for heading, names in metric_names.items():
        columns += [Column(heading, name) for name in all_statistics() if name in names]
    return columns


def _format_number(row: Row, high_end: Outcome | None) -> str:
    estimate = row.outcome
    if not isinstance(estimate, Estimate):
        return "n/a"
    decimals = row.metric.decimals
    if isinstance(high_end, Estimate):
        return f"{estimate.value:z.{decimals}f} to {high_end.value:z.{decimals}f}"
    text = f"{estimate.value:z,.{decimals}f}"
    if estimate.std is not None:
        text += f" ± {estimate.std:.1f}"
    return text
