"""Lay results out in a paper's shape: methods down, and settings and metrics across.

The paper's metrics make one block, and those that we add make another. Within a block, the paper's
rows, the rows that we add, and published figures each make a section.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

from reports.core.estimates import Estimate, Outcome, Result, underfit_accuracy
from reports.metrics import Part, all_statistics, find_metric
from reports.metrics.base import Metric
from reports.results.fits import UNDERFIT_MARK
from reports.results.rows import Row, to_rows
from reports.specs.table import TableSpec
from reports.tables.blocks import Block, Line, Section
from reports.tables.notes import result_notes
from reports.tables.terms import define_terms
from reports.tables.titles import shorten_titles

PAPERS_METRICS = "The paper's metrics"
ADDED_METRICS = "Our additional metrics"
MEASURED_ROWS = "Measured here"
PAPERS_ROWS = "The paper's rows, measured here"
ADDED_ROWS = "Our additional rows"
PUBLISHED_ROWS = "Published, not measured here"
# A wider block, such as a study's, becomes a block for each of its top headings.
MAX_COLUMNS = 12


class Column(NamedTuple):
    """One metric, or its interval, under one setting's heading."""

    heading: str
    metric_name: str


class Grid(NamedTuple):
    """A table as text.

    Attributes:
        title: Its caption.
        demo: The warning for generated footage, if it has any.
        blocks: Its figures.
        notes: What a reader must know to judge them.
        definitions: A sentence for each term that its titles and headings use.
    """

    title: str
    demo: str | None
    blocks: list[Block]
    notes: list[str]
    definitions: list[str]


def make_grid(table: TableSpec, results: list[Result]) -> Grid:
    """Lay out a table's results. Methods and headings keep the order in which they come."""
    rows = to_rows(results)
    titles = shorten_titles(
        [result.title for result in results if not result.is_published],
        encoders={cell.encoder for cell in table.cells if cell.encoder},
    )
    added = {_column_kind(*all_statistics()[name]) for name in table.added_metrics}
    own_rows = [row for row in rows if _column_kind(row.metric, row.part) not in added]
    added_rows = [row for row in rows if _column_kind(row.metric, row.part) in added]
    own_label = PAPERS_METRICS if added_rows else ""

    blocks = []
    for label, block_rows in ((own_label, own_rows), (ADDED_METRICS, added_rows)):
        if not block_rows:
            continue
        block = _make_block(label, block_rows, titles.short)
        if len(block.headings) > MAX_COLUMNS and len(block.headings[0]) > 1:
            blocks += [block.select(group) for group in block.groups()]
        else:
            blocks.append(block)

    notes = [*result_notes(rows), *table.notes, *titles.notes]
    return Grid(table.title, table.demo, blocks, notes, define_terms(blocks))


def _column_kind(metric: Metric, part: Part) -> tuple[str, bool]:
    """Tell a metric's value from its interval, whose two ends stay together."""
    return metric.name, part == "value"


def _make_block(label: str, rows: list[Row], short_titles: dict[str, str]) -> Block:
    # Both ends of an interval share the column of its low end.
    high_ends = {_interval_key(row): row.outcome for row in rows if row.part == "high"}
    shown = [row for row in rows if row.part != "high"]
    levels = _split_headings([row.result.heading for row in shown])
    columns = _order_columns(shown, levels)

    # For each section's label, and each method and title in it, the text in each column.
    own_label = _own_rows_label([row.result for row in rows])
    texts: dict[str, dict[tuple[str, str], dict[Column, str]]]
    texts = {own_label: {}, ADDED_ROWS: {}, PUBLISHED_ROWS: {}}
    for row in shown:
        result = row.result
        if result.is_published:
            section = texts[PUBLISHED_ROWS]
            title = result.title
        else:
            section = texts[ADDED_ROWS if result.is_added else own_label]
            title = short_titles[result.title]
        by_column = section.setdefault((result.method, title), {})
        high_end = high_ends.get(_interval_key(row)) if row.part == "low" else None
        by_column[Column(result.heading, row.metric_name)] = _format_figure(row, high_end)

    sections = []
    for section_label, section in texts.items():
        lines = [
            Line(title, [by_column.get(column, "") for column in columns])
            for (_, title), by_column in section.items()
        ]
        if lines:
            sections.append(Section(section_label, lines))
    corner, headings = _name_columns(columns, levels)
    return Block(label, corner, headings, sections)


def _own_rows_label(results: list[Result]) -> str:
    """Return the label of the rows that are neither added nor published, if they need one."""
    if any(result.is_added for result in results):
        return PAPERS_ROWS
    if any(result.is_published for result in results):
        return MEASURED_ROWS
    return ""


def _interval_key(row: Row) -> tuple[str, str, str]:
    return row.result.method, row.result.setting, row.metric.name


def _split_headings(headings: list[str]) -> dict[str, tuple[str, ...]]:
    """Return each heading's levels, from the top down.

    If some headings are the same up to a comma, as `ssv2, 8-shot` and `ssv2, 16-shot` are, all get
    two levels. Otherwise all get one.
    """
    parts = {heading: heading.partition(", ") for heading in headings}
    n_in_group = Counter(group for group, comma, _ in parts.values() if comma)
    if max(n_in_group.values(), default=0) < 2:
        return {heading: (heading,) for heading in parts}
    return {heading: (group, rest) for heading, (group, _, rest) in parts.items()}


def _order_columns(rows: list[Row], levels: dict[str, tuple[str, ...]]) -> list[Column]:
    """Return the columns, with the headings of one group side by side."""
    metric_names: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        metric_names[row.result.heading].add(row.metric_name)
    groups = [levels[heading][0] for heading in metric_names]
    columns = []
    for heading in sorted(metric_names, key=lambda heading: groups.index(levels[heading][0])):
        names = metric_names[heading]
        columns += [Column(heading, name) for name in all_statistics() if name in names]
    return columns


def _name_columns(
    columns: list[Column], levels: dict[str, tuple[str, ...]]
) -> tuple[str, list[tuple[str, ...]]]:
    """Return a block's corner and headings. A metric that all columns have is named once."""
    metrics = [find_metric(column.metric_name) for column in columns]
    titles = {}
    for column in columns:
        metric, part = all_statistics()[column.metric_name]
        title = metric.title_among(metrics) if part == "value" else str(metric.interval_title)
        titles[column.metric_name] = title

    if len(titles) == 1 and len(columns) > 1:
        (corner,) = titles.values()
        return corner, [levels[column.heading] for column in columns]
    return "", [(*levels[column.heading], titles[column.metric_name]) for column in columns]


def _format_figure(row: Row, high_end: Outcome | None) -> str:
    mark = UNDERFIT_MARK if underfit_accuracy(row.outcome) else ""
    return _format_number(row, high_end) + mark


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
