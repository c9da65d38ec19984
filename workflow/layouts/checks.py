"""Check the names in a table's layout that no job would stumble on."""

from motion.core.settings import require
from workflow.config.changes import check_changes
from workflow.config.rows import Row
from workflow.config.schema import Config
from workflow.data.planner import Planner
from workflow.layouts.table import TableLayout
from workflow.learners import learner_classes


def check_layout(planner: Planner, layout: TableLayout, where: str) -> None:
    """Raise InputError for the first name in a layout that stands for nothing.

    Args:
        where: The layout's name in messages.
    """
    config = planner.config
    for row in layout.rows:
        _check_row(config, row, where)

    metrics = list(dict.fromkeys(name for column in layout.columns for name in column.metrics))
    for name in layout.added_metrics:
        require(name, metrics, f"{where}: added_metrics", "column with the metric")

    methods = _methods(config, layout)
    for column in layout.columns:
        check_changes([*column.set, *column.scale], where)
        for method in column.without:
            require(method, methods, f"{where}: without", "row with the method")
        for _, target in layout.benchmark_pairs(column, config, where):
            column.check_names(planner.benchmarks, target, where)


def _check_row(config: Config, row: Row, where: str) -> None:
    check_changes([*row.set, *row.scale], where)
    if row.model and (row.features or row.head):  # either would choose a learner in its place
        require(row.model, list(learner_classes(config)), where, "learner")


def _methods(config: Config, layout: TableLayout) -> list[str]:
    """Return the rows' methods, both as they are written and as they are expanded."""
    methods = [row.method for row in layout.rows]
    for row in layout.rows:
        methods += [expanded.method for expanded in row.expanded(config)]
    return list(dict.fromkeys(methods))
