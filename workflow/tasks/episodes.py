"""The task `episodes`: learn a few classes from a few clips, many times over."""

from collections.abc import Iterator

from pydantic import PositiveInt

from motion.core.clips import TEST
from workflow.learners.base import Learner
from workflow.tasks.base import LearnerTask, Metrics, PlannedTrial, Problem


class EpisodesTask(LearnerTask):
    """Draw episodes from the target's test list. The source has the base classes.

    Attributes:
        shots: The labelled clips of each class in an episode.
    """

    form = "episodes"

    task: str = "episodes"
    metrics: Metrics = ["top1", "top1_low", "top1_high"]
    shots: PositiveInt = 1

    def placeholders(self) -> dict[str, object]:
        return {"shots": self.shots}

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        pool = problem.benchmarks.part(problem.target_benchmark, 1, TEST)
        fit, scores = learner.episodes(problem.source_benchmark, pool, self.shots)
        yield PlannedTrial(scores, pool, fit)
