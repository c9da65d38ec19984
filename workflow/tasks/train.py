"""The task `train`: train from scratch on a few clips of each class, as the ablations do."""

from collections.abc import Iterator
from typing import Literal

from motion.core.clips import TRAIN
from workflow.config.schema import StageName
from workflow.learners.base import Learner, TrainingSet
from workflow.tasks.base import PlannedTrial, Problem, train_and_test
from workflow.tasks.common.shots import require_shots
from workflow.tasks.common.splits import RecognitionTask, require_same_classes


class TrainTask(RecognitionTask):
    """Train on seeded shots of the source's first training list. Each seed is a trial.

    Attributes:
        stage: The key of `training` that a network is trained by.
        tested_on: Which of the target's lists is tested. Of its training list, a sample is.
    """

    task: str = "train"
    stage: StageName = "ablation"
    tested_on: Literal["test", "train"] = "test"

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        require_same_classes(problem)
        ablation = learner.config.ablation
        first_seed = learner.config.seed

        test = problem.benchmarks.part(problem.target_benchmark, 1, self.tested_on)
        if self.tested_on == TRAIN:
            test = test.sample(ablation.shots, first_seed)
        pool = problem.benchmarks.part(problem.source_benchmark, 1, TRAIN)
        require_shots(ablation.shots, pool, "ablation.shots")

        for seed in range(first_seed, first_seed + ablation.seeds):
            shots = pool.sample(ablation.shots, seed)
            data = TrainingSet(stage=self.stage, clips=shots, start="scratch")
            yield train_and_test(_with_seed(learner, seed), data, test)


def _with_seed(learner: Learner, seed: int) -> Learner:
    planner = learner.planner.varied({"seed": seed}, {}, "config")
    return type(learner)(planner, learner.row)
