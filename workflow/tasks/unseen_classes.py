"""The task `unseen_classes`: measure how well a model says `unknown` to actions that it lacks."""

from collections.abc import Iterator

from motion.core.errors import UnavailableError
from reports.metrics import with_intervals
from workflow.learners.base import Learner
from workflow.tasks.base import Metrics, PlannedTrial, Problem
from workflow.tasks.cross_validate import CrossValidateTask

MIN_CLASS_SETS = 3  # so that a fold leaves out no more than about a third of the classes


class UnseenClassesTask(CrossValidateTask):
    """Train each fold without another set of the classes, and test it on those alone.

    `gain_over` names the `cross_validate` column whose scores set the threshold.
    """

    form = "rejections"

    task: str = "unseen_classes"
    metrics: Metrics = ["unknown_below", *with_intervals("false_unknown", "missed_unknown")]

    def needs_gain_over(self) -> str:
        return self.task

    def pools_trials(self) -> bool:
        return False

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        folds = self.make_folds(learner.config, problem)
        n_class_sets = max(len(folds), MIN_CLASS_SETS)
        usable_folds = []
        for number, (train, test) in enumerate(folds):
            left_out = set(test.classes[number::n_class_sets])
            known = train.subset(clip for clip in train.listed if clip.label not in left_out)
            if left_out and len(known.classes) > 1:
                unseen = test.subset(clip for clip in test.listed if clip.label in left_out)
                usable_folds.append([known, unseen])
        if not usable_folds:
            raise UnavailableError("leaving a class out needs three or more")
        return self.fold_trials(learner, problem, usable_folds)
