"""The task `reconstruct`: rebuild a frame of each clip from its motion."""

from collections.abc import Iterator

from motion.audit.designs.build import reconstruction_design
from motion.audit.results import STRONGEST
from motion.core.errors import UnavailableError
from reports.metrics import with_intervals
from workflow.learners.base import Learner
from workflow.tasks.base import Metrics, PlannedTrial, Problem
from workflow.tasks.common.audits import plan_reconstruction
from workflow.tasks.common.folds import AuditFoldTask


class ReconstructTask(AuditFoldTask):
    """Learn pictures from motion on each fold, in one job."""

    form = "pictures"

    task: str = "reconstruct"
    metrics: Metrics = [*with_intervals("explained"), "psnr", "mean_picture_psnr", "p_value"]

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        if learner.name != STRONGEST:
            raise UnavailableError(f"only the learner `{STRONGEST}` rebuilds pictures")
        attack = self.specify_attack(problem, learner.config.seed)
        design = reconstruction_design(problem.benchmarks.used(problem.target_benchmark), attack)
        roles = learner.graph.listing(design.roles)
        output, attacker = plan_reconstruction(learner, design.clips, roles)
        yield PlannedTrial(output, design.tested, attacker=attacker)
