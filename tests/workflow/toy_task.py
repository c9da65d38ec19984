"""A whole task in one file: train on all people but one, and test on that one.

A test copies this into `workflow/tasks/`.
"""

from collections.abc import Iterator

from workflow.learners.base import Learner, TrainingSet
from workflow.tasks.base import LearnerTask, Metrics, PlannedTrial, Problem, train_and_test


class HoldOutTask(LearnerTask):
    task: str = "hold_out"
    metrics: Metrics = ["top1"]
    person: str

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        used = problem.benchmarks.used(problem.target_benchmark)
        test = used.subset(clip for clip in used.clips if clip.attributes["person"] == self.person)
        train = used.subset(clip for clip in used.clips if clip not in test.clips)
        yield train_and_test(learner, TrainingSet(stage="study", clips=train), test)
