"""The task `cost`: measure a network's size, arithmetic, time and memory for one clip."""

from collections.abc import Iterator

from workflow.learners.base import Learner
from workflow.tasks.base import LearnerTask, Metrics, PlannedTrial, Problem


class CostTask(LearnerTask):
    """Profile an untrained network."""

    form = "measurements"
    data_without_clips = "none"

    task: str = "cost"
    metrics: Metrics = ["parameters_m", "gmacs", "cpu_ms", "cpu_memory_mb"]

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        yield PlannedTrial(learner.cost())
