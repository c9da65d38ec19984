"""The task `attack`: predict people's attributes on a benchmark's own splits, as the paper does."""

from collections.abc import Iterator

from pydantic import PositiveInt

from models.training.settings import Attack, Training
from motion.core.clips import TEST, TRAIN
from motion.core.errors import InputError
from motion.datasets.benchmarks.selection import Selection
from workflow.config.layers import stage_settings
from workflow.config.schema import StageName
from workflow.learners.base import Learner, TrainingSet
from workflow.tasks.base import LearnerTask, Metrics, PlannedTrial, Problem, train_and_test
from workflow.tasks.common.attributes import AttributeTask
from workflow.tasks.common.splits import split_numbers


class AttackTask(AttributeTask, LearnerTask):
    """Train an attacker on each of the target's training lists, and test it on the test list.

    Attributes:
        stage: The key of `training` that says how an attacker trains, and how much it sees.
        splits: The most splits to use, if that is fewer than config's `splits`.
    """

    takes_attack_controls = True

    task: str = "attack"
    metrics: Metrics = ["macro_f1"]
    stage: StageName = "attack"
    splits: PositiveInt | None = None

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        benchmarks = problem.benchmarks
        group = benchmarks.apart(problem.target_benchmark)
        if group in problem.predicted:
            raise InputError(
                f"{problem.target_benchmark} keeps {group} apart, "
                "so no attacker could learn its values"
            )
        attributes = problem.predicted
        if self._trains_jointly(learner) and self.each_attribute:
            attributes = benchmarks.attributes(problem.target_benchmark, self.attribute)

        for split in split_numbers(learner.config, problem, self.splits):
            test = benchmarks.part(
                problem.target_benchmark, split, TEST, needs_footage=learner.reads_footage
            )
            train = benchmarks.part(
                problem.target_benchmark, split, TRAIN, needs_footage=learner.reads_footage
            )
            data = TrainingSet(
                stage=self.stage, clips=train, targets=attributes, group=group, is_attack=True
            )
            if learner.row.shuffled:
                yield _shuffled_trial(learner, data, test)
            else:
                yield train_and_test(learner, data, test)

    def _trains_jointly(self, learner: Learner) -> bool:
        """Tell whether one model learns all attributes, even where each has a cell of its own."""
        if learner.name in learner.config.models:
            settings = stage_settings(learner.config, learner.name, self.stage, Training)
        else:
            settings = getattr(learner.config.training, self.stage)
        return isinstance(settings, Attack) and settings.jointly


def _shuffled_trial(learner: Learner, data: TrainingSet, test: Selection) -> PlannedTrial:
    """Plan a control, whose attacker trains on values that are dealt out to the clips anew."""
    shuffled = data.clips.shuffled(data.targets, learner.config.seed)
    trial = train_and_test(learner, data._replace(clips=shuffled), test)
    # The baselines that it is compared with know the true values.
    return trial._replace(fit=trial.fit._replace(data=data))
