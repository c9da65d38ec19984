"""The task `values`: count the clips that have each value of an attribute."""

from motion.core.settings import require
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.benchmarks.selection import Selection
from workflow.config.rows import Row
from workflow.data.planner import Planner
from workflow.tasks.base import Metrics, PlannedCell, PlannedTrial, Problem
from workflow.tasks.common.attributes import AttributeTask


class ValuesTask(AttributeTask):
    """Hand all the target's clips to the table's own job, which counts them. It needs no footage.

    Attributes:
        meanings: For each attribute, what each of its values means.
    """

    form = "counts"

    task: str = "values"
    metrics: Metrics = ["videos"]
    meanings: dict[str, dict[str, str]] = {}

    def check_names(self, benchmarks: Benchmarks, target_benchmark: str, where: str) -> None:
        if target_benchmark != self.target:
            return  # a role may be bound to a benchmark with other attributes than those explained
        attributes = list(benchmarks.listed(target_benchmark).attributes())
        for attribute in self.meanings:
            require(attribute, attributes, f"{where}: meanings", "attribute")

    def plan_cell(self, planner: Planner, row: Row, problem: Problem, where: str) -> PlannedCell:
        benchmarks = problem.benchmarks
        dataset = benchmarks.dataset_name(problem.target_benchmark)
        clips = Selection(
            problem.target_benchmark, dataset, benchmarks.listed(problem.target_benchmark).clips
        )
        return PlannedCell(
            config=self.cell_planner(planner, row, where).config,
            title=row.title or row.method,
            trials=[PlannedTrial(output=None, test=clips)],
            meanings=self.meanings.get(problem.predicted[0]),
        )
