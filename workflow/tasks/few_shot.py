"""The task `few_shot`: learn the target's classes from a few clips of each."""

import re
from collections.abc import Iterator

from motion.core.clips import TEST, TRAIN
from motion.core.errors import UnavailableError
from workflow.config.schema import StageName
from workflow.learners.base import Learner, TrainingSet
from workflow.tasks.base import PlannedTrial, Problem, train_and_test
from workflow.tasks.common.shots import require_shots
from workflow.tasks.common.splits import RecognitionTask, split_numbers


class FewShotTask(RecognitionTask):
    """Train on the target's training list, which is the shots. The source has the base classes.

    Attributes:
        stage: The key of `training` that a network is trained by.
    """

    task: str = "few_shot"
    stage: StageName = "few_shot"

    def heading_of(self, setting: str) -> str:
        """Write `ssv2_8shot` as `ssv2, 8-shot`, so that a dataset's columns are grouped."""
        return re.sub(r"_(\d+)shot$", r", \1-shot", setting)

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        benchmarks = problem.benchmarks
        target = learner.config.benchmark(problem.target_benchmark)
        has_base_classes = self.source or learner.row.head
        base = problem.source_benchmark if has_base_classes else None
        if base == problem.target_benchmark and target.draws:
            raise UnavailableError("draws of the shots need other base classes: give a `source`")

        for split in split_numbers(learner.config, problem, self.splits):
            test = benchmarks.part(problem.target_benchmark, split, TEST)
            shots = benchmarks.part(problem.target_benchmark, split, TRAIN)
            require_shots(target.per_class, shots, "per_class")
            # As parts of one whole, all draws share their feature jobs.
            shots = benchmarks.used(problem.target_benchmark).subset(shots.listed)
            benchmarks.classes(shots)  # raises if a class has no shot
            data = TrainingSet(stage=self.stage, clips=shots, base=base, start="pretrained")
            yield train_and_test(learner, data, test)
