"""The interface of a form, and what all forms do alike."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from reports.core.estimates import Outcome, Result
from reports.core.splits import Split
from reports.metrics import find_metric
from reports.metrics.base import Metric
from reports.specs.table import Cell

Splits = dict[str, Split]  # a table's, under the keys that its trials give


class Form(ABC):
    """Reads one kind of output. `names` are the values of `Cell.form` that it answers to."""

    names: ClassVar[tuple[str, ...]]

    @abstractmethod
    def results(self, cell: Cell, splits: Splits) -> list[Result]:
        """Compute a cell. Most give one result, and a cell of layers or of values one for each."""


def make_result(cell: Cell, measure: Callable[[Metric], Outcome]) -> Result:
    """Make a cell's result, by calling `measure` once for each metric that it asks for."""
    metrics = dict.fromkeys(find_metric(name) for name in cell.metrics)
    return Result(
        method=cell.method,
        setting=cell.setting,
        title=cell.title,
        heading=cell.heading,
        data=cell.data,
        requested=cell.metrics,
        outcomes={metric.name: measure(metric) for metric in metrics},
        is_added=cell.is_added,
    )


def make_single_result(cell: Cell, metric: Metric, outcome: Outcome) -> Result:
    """Make the result of a form that has one metric, whatever the cell asks for."""
    cell = cell.model_copy(update={"metrics": [metric.name]})
    return make_result(cell, lambda _: outcome)
