"""The task `adapt`: carry what the source's labels teach over to the target's domain."""

from collections.abc import Iterator

from motion.core.clips import TEST, TRAIN
from workflow.learners.base import Learner, TrainingSet
from workflow.tasks.base import PlannedTrial, Problem, train_and_test
from workflow.tasks.common.splits import RecognitionTask, require_same_classes, split_numbers


class AdaptTask(RecognitionTask):
    """Train on the source's training list with its labels, and on the target's without them."""

    task: str = "adapt"

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        require_same_classes(problem)
        benchmarks = problem.benchmarks
        for split in split_numbers(learner.config, problem, self.splits):
            test = benchmarks.part(problem.target_benchmark, split, TEST)
            labelled = benchmarks.part(problem.source_benchmark, split, TRAIN)
            unlabelled = benchmarks.part(problem.target_benchmark, split, TRAIN)
            data = TrainingSet(stage="adapt", clips=labelled, unlabelled=unlabelled)
            yield train_and_test(learner, data, test)
