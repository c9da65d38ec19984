"""The task `timeline`: label every moment of whole recordings that were not trained on."""

from collections.abc import Iterator

from motion.datasets.benchmarks.selection import Selection
from reports.specs.timeline import TIMELINE, TIMELINE_METRICS, TIMELINES_FORM
from workflow.config.rows import Row
from workflow.config.schema import ClassName
from workflow.data.planner import Planner
from workflow.data.recordings import timeline_clips, timeline_label
from workflow.learners.base import Learner, TrainingSet
from workflow.tasks.base import Metrics, PlannedCell, PlannedTrial, Problem
from workflow.tasks.common.folds import FoldTask
from workflow.tasks.common.recording_folds import recording_folds, recording_split


class TimelineTask(FoldTask):
    """Train and test on folds of whole recordings. With `split`, only the first split is used.

    Attributes:
        background: The class of the time that has no label. By default that time is masked.
    """

    form = TIMELINES_FORM

    task: str = TIMELINE
    metrics: Metrics = TIMELINE_METRICS
    background: ClassName | None = None

    def plan_cell(self, planner: Planner, row: Row, problem: Problem, where: str) -> PlannedCell:
        planned = super().plan_cell(planner, row, problem, where)
        return planned._replace(background=self._background_label)

    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        for train, test in self.make_folds(
            learner.planner, problem.target_benchmark, problem.group
        ):
            fit = learner.fit_timeline(self.training_set(train))
            yield PlannedTrial(learner.scores(fit, test), test, fit)

    def make_folds(
        self, planner: Planner, benchmark: str, group: str | None
    ) -> list[list[Selection]]:
        """Return the training and the test clips of each fold."""
        clips = timeline_clips(planner, benchmark, self.background)
        if self.split:
            return [recording_split(clips, planner.benchmarks.listed_split(benchmark, 1, group))]
        count = self.folds if "folds" in self.model_fields_set else None
        return recording_folds(clips, count, group, planner.config.seed)

    def training_set(self, clips: Selection) -> TrainingSet:
        """Return what a learner is given to train on some of the `timeline_clips`."""
        return TrainingSet(stage="study", clips=clips, background=self._background_label)

    @property
    def _background_label(self) -> str | None:
        return timeline_label(self.background, self.background) if self.background else None
