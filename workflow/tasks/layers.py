"""The task `layers`: list the shapes of a trained model's layers."""

from collections.abc import Iterator

from motion.core.clips import TRAIN
from workflow.learners.base import Learner
from workflow.tasks.base import LearnerTask, Metrics, PlannedTrial, Problem


class LayersTask(LearnerTask):
    """Train a model on the target's first training list, and read its layers."""

    form = "measurements"

    task: str = "layers"
    metrics: Metrics = ["inputs", "outputs", "parameters"]

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        train = problem.benchmarks.part(problem.target_benchmark, 1, TRAIN)
        fit, shapes = learner.layers(train)
        yield PlannedTrial(shapes, fit=fit)
