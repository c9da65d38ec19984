"""Check the names in a table's layout, and in `published`, that no job would stumble on."""

from collections.abc import Iterable
from typing import get_args

from motion.core.errors import InputError
from motion.core.settings import require
from workflow.config.layout import Row, TableLayout, table_files
from workflow.config.schema import Config, Roles, StageName
from workflow.data.planner import Planner
from workflow.learners import learners

# Clips are listed once for all tables, and a column's roles are looked up before its changes.
_FIXED = ("data_root", "datasets", "benchmarks", "studies", "study_input", "published")
_FIXED_ROLES = tuple(f"roles.{role}" for role in Roles.model_fields if role != "pretraining")


def check_layout(planner: Planner, layout: TableLayout, where: str) -> None:
    """Raise InputError for the first name in a layout that stands for nothing."""
    config = planner.config
    rows = [*layout.rows, *(each for row in layout.rows for each in row.expanded(config))]
    methods = list(dict.fromkeys(row.method for row in rows))
    for row in layout.rows:
        _check_row(config, row, where)
    for column in layout.columns:
        check_changes([*column.set, *column.scale], where)
        for method in column.without:
            require(method, methods, f"{where}: without", "row with the method")
        for target in filter(None, config.benchmarks_of(column.target, where)):
            # A role may be bound to a benchmark with other attributes than those explained.
            explained = column.meanings if target == column.target else {}
            if column.recording:
                planner.benchmarks.attributes(target, column.recording)
            for name in explained:
                known = list(planner.benchmarks.listed(target).attributes())
                require(name, known, f"{where}: meanings", "attribute")


def check_changes(keys: Iterable[str], where: str) -> None:
    """Refuse the dotted config keys that a row, a column or a study would change in vain."""
    for key in keys:
        fixed = key.partition(".")[0] in _FIXED and not key.endswith(".mirror")
        if fixed or key in _FIXED_ROLES:
            raise InputError(
                f"{where}: {key} cannot be changed for one row, column or study. "
                "Add a benchmark to config, and name that."
            )


def check_published(config: Config) -> None:
    """A user's published figures must belong to a table, or as a loss to a stage of training."""
    tables = [*table_files(), *(f"studies/{name}/summary" for name in config.studies)]
    for entry in config.published:
        if entry.metric == "loss":
            require(entry.table, list(get_args(StageName)), "published", "stage")
        else:
            require(entry.table, tables, "published", "table")


def _check_row(config: Config, row: Row, where: str) -> None:
    check_changes([*row.set, *row.scale], where)
    if row.model and (row.features or row.head):  # either would choose a learner in its place
        require(row.model, list(learners(config)), where, "learner")
    for each in row.strongest_of:
        _check_row(config, each, where)
