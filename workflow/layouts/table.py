"""A table's layout: rows, which name learners, and columns, which are tasks."""

from typing import Annotated

from pydantic import BeforeValidator, Field, SerializeAsAny

from motion.core.errors import InputError
from motion.core.settings import Settings
from reports.metrics import MetricName
from workflow.config.rows import Row
from workflow.config.schema import Config
from workflow.tasks import parse_task
from workflow.tasks.base import Task

# A column is read as the class that its key `task` names, and is written with that class's keys.
Column = Annotated[SerializeAsAny[Task], BeforeValidator(parse_task)]


class TableLayout(Settings):
    """The content of a table's YAML file.

    Attributes:
        title: The table's caption.
        notes: The sentences under it.
        added_metrics: The columns' metrics that the paper's table lacks. They are printed apart.
    """

    title: str
    notes: list[str] = []
    added_metrics: list[MetricName] = []
    rows: list[Row] = Field(min_length=1)
    columns: list[Column] = Field(min_length=1)

    def pairs(self, config: Config) -> list[tuple[Row, Task]]:
        """Return each row with each column that it does not skip, in the order of the CSV."""
        pairs = []
        for written_row in self.rows:
            for row in written_row.expanded(config):
                for column in self.columns:
                    if {written_row.method, row.method}.isdisjoint(column.without):
                        pairs.append((row, column))
        return pairs

    def benchmark_pairs(self, column: Task, config: Config, where: str) -> list[tuple[str, str]]:
        """Return the source and the target benchmark of each of a column's cells.

        Both names are empty for a task that reads no clips.

        Raises:
            InputError: if the column lacks a target, or its sources cannot be paired with them.
        """
        if not column.target and not column.data_without_clips:
            raise InputError(f"{where}: the task {column.task} needs a `target`")
        targets = config.benchmarks_of(column.target, where)
        sources = config.benchmarks_of(column.source or column.target, where)
        if len(sources) == 1:
            return [(sources[0], target) for target in targets]
        if len(sources) != len(targets):
            raise InputError(f"{where}: {column.source} must name one benchmark, or one for each")
        return list(zip(sources, targets, strict=True))
