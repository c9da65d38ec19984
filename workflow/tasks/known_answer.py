"""The task `known_answer`: test whether CDTD recovers the latents of a generated process."""

from models.cdtd.settings import KnownAnswerSpec
from workflow.config.rows import Row
from workflow.data.planner import Planner
from workflow.tasks.base import Metrics, PlannedCell, PlannedTrial, Problem, Task


class KnownAnswerTask(Task):
    """Run one job, which generates its own sequences. Rows differ in what they `set`."""

    form = "latents"
    data_without_clips = "generated latent processes"

    task: str = "known_answer"
    metrics: Metrics = ["mcc"]

    def plan_cell(self, planner: Planner, row: Row, problem: Problem, where: str) -> PlannedCell:
        config = self.cell_planner(planner, row, where).config
        settings = config.cdtd.known_answer
        spec = KnownAnswerSpec(
            **settings.model_dump(exclude={"solver", "dynamics"}),
            dynamics=config.cdtd.known_dynamics() if settings.solver == "cdtd" else None,
            seed=config.seed,
        )
        output = planner.graph.run("experiment", "known-answer", "models.cdtd.known_answer", spec)
        return PlannedCell(config, title=row.title or row.method, trials=[PlannedTrial(output)])
