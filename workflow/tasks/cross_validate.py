"""The task `cross_validate`: predict the action or an attribute, testing each clip in one fold."""

from collections.abc import Iterator

from pydantic import PositiveInt

from motion.core.scores import LABEL
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.benchmarks.selection import Selection
from workflow.config.schema import Config, StageName
from workflow.learners.base import Learner, TrainingSet
from workflow.tasks.base import Metrics, PlannedTrial, Problem, train_and_test
from workflow.tasks.common.folds import FoldTask
from workflow.tasks.common.splits import split_numbers


class CrossValidateTask(FoldTask):
    """Train and test on each fold of the target.

    Attributes:
        attribute: What to predict in place of the action.
        stage: The key of `training` that a network is trained by. The default is `study` for the
            action, and `study_attack` for an attribute.
        splits: With `split`, the most splits to use, if that is fewer than config's `splits`.
    """

    task: str = "cross_validate"
    metrics: Metrics = ["top1"]
    attribute: str | None = None
    stage: StageName | None = None
    splits: PositiveInt | None = None

    def predicted_columns(self, benchmarks: Benchmarks, target_benchmark: str) -> list[list[str]]:
        if self.attribute:
            return [benchmarks.attributes(target_benchmark, self.attribute)]
        return [[LABEL]]

    def pools_trials(self) -> bool:
        return not self.split

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        return self.fold_trials(learner, problem, self.make_folds(learner.config, problem))

    def fold_trials(
        self, learner: Learner, problem: Problem, folds: list[list[Selection]]
    ) -> Iterator[PlannedTrial]:
        """Plan a trial for each fold, given as its training clips and its test clips."""
        all_folds = [train for train, _ in folds]
        for train, test in folds:
            data = self.training_set(problem, train)._replace(all_folds=all_folds)
            yield train_and_test(learner, data, test)

    def make_folds(self, config: Config, problem: Problem) -> list[list[Selection]]:
        """Return the training and the test clips of each fold."""
        benchmarks = problem.benchmarks
        if self.split:
            numbers = split_numbers(config, problem, self.splits)
            return [
                benchmarks.listed_split(problem.target_benchmark, n, problem.group) for n in numbers
            ]
        return benchmarks.folds(
            problem.target_benchmark, problem.predicted[0], self.folds, problem.group
        )

    def training_set(self, problem: Problem, clips: Selection) -> TrainingSet:
        """Return what a learner is given to train on some of the target's clips."""
        default_stage: StageName = "study" if problem.predicted == [LABEL] else "study_attack"
        # A fold may lack a class, such as one that a single person performs.
        all_classes = frozenset(problem.benchmarks.used(problem.target_benchmark).classes)
        return TrainingSet(
            stage=self.stage or default_stage,
            clips=clips,
            targets=problem.predicted,
            group=problem.group,
            left_out=all_classes - set(clips.classes),
        )
