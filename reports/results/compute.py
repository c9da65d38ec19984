"""Compute the results of a table."""

import re
from dataclasses import replace

from motion.core.scores import LABEL, TrainingAccuracy
from reports.core.estimates import Estimate, Interval, Outcome, Result, Unavailable, Withheld
from reports.forms import all_forms
from reports.forms.base import Splits, make_result
from reports.metrics import find_metric
from reports.results.fits import worst_underfit
from reports.results.rows import to_rows
from reports.specs.published import PublishedFigures
from reports.specs.table import Cell, TableSpec


def compute_results(table: TableSpec) -> list[Result]:
    """Return the results of a table's cells, and then the published ones that go beside them."""
    measured = []
    for cell in table.cells:
        measured += cell_results(cell, table.splits)
    return [*measured, *_published_results(table.published, measured)]


def cell_results(cell: Cell, splits: Splits) -> list[Result]:
    """Return the results of one cell. Those of a network that did not fit are marked."""
    if cell.unavailable:
        unavailable = Unavailable(cell.unavailable)
        return [make_result(cell, lambda _: unavailable)]
    results = all_forms()[cell.form].results(cell, splits)
    underfit = worst_underfit(cell)
    if underfit is None:
        return results
    return [_mark_underfit(result, cell, underfit) for result in results]


def _mark_underfit(result: Result, cell: Cell, underfit: TrainingAccuracy) -> Result:
    # An attacker's low score would be taken to mean that little leaks.
    could_read_as_privacy = cell.targets != [LABEL] and not cell.shuffled
    outcomes: dict[str, Outcome] = {}
    for name, outcome in result.outcomes.items():
        if not isinstance(outcome, Estimate):
            outcomes[name] = outcome
        elif could_read_as_privacy:
            outcomes[name] = Withheld(outcome, underfit)
        else:
            outcomes[name] = replace(outcome, underfit=underfit)
    return replace(result, outcomes=outcomes)


def _published_results(published: list[PublishedFigures], measured: list[Result]) -> list[Result]:
    """Return the published figures whose setting and metric were also measured."""
    headings = {
        (row.result.setting, row.metric_name): row.result.heading
        for row in to_rows(measured)
        if isinstance(row.outcome, Estimate)
    }
    results = []
    for entry in published:
        for method, values in entry.figures.items():
            for setting, value in zip(entry.settings, values, strict=True):
                heading = headings.get((setting, entry.metric))
                if heading and value is not None:
                    results.append(_published_result(entry, method, setting, heading, value))
    return results


def _published_result(
    entry: PublishedFigures, method: str, setting: str, heading: str, value: float
) -> Result:
    variant, _, dataset = setting.rpartition("/")
    title = f"{method}, {variant}" if variant else method
    metric = find_metric(entry.metric)
    # An entry may give one end of an interval, and that end is then all that is written.
    interval = None if entry.metric == metric.name else Interval(value, value)
    return Result(
        method="published_" + re.sub(r"\W+", "_", method.lower()).strip("_"),
        setting=setting,
        title=title,
        heading=heading,
        data=[dataset],
        requested=[entry.metric],
        outcomes={metric.name: Estimate(value, interval=interval, citation=entry.citation)},
    )
