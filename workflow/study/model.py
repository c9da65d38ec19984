"""Plan the model that a study saves."""

from contextlib import suppress
from pathlib import Path

from motion.core.errors import InputError
from workflow.data.planner import Planner
from workflow.data.recordings import timeline_clips
from workflow.study.layout import StudyLayout
from workflow.tasks.timeline import TimelineTask


def plan_model(planner: Planner, layout: StudyLayout, study: str) -> Path:
    """Plan a fit on all the study's clips, and the job that saves it. Return the model's folder.

    The scores of the study's folds give the model its threshold for `unknown`, or those of alerts.

    Raises:
        UnavailableError: if the learner cannot be saved, or the clips lack its streams.
    """
    task = layout.model_column
    dataset = planner.config.studies[study].dataset
    learner = task.make_learner(planner, layout.model_row, f"studies.{study}")
    (problem,) = task.problems(
        planner.benchmarks, source_benchmark=dataset, target_benchmark=dataset
    )

    held_out = []
    with suppress(InputError):  # too few clips for folds still make a model, with no threshold
        trials = task.checked_trials(learner, problem)
        held_out = [trial.output for trial in trials if trial.output]
    if isinstance(task, TimelineTask):
        intervals = timeline_clips(learner.planner, dataset, task.background)
        return learner.save(learner.fit_timeline(task.training_set(intervals)), study, held_out)
    all_clips = task.training_set(problem, planner.benchmarks.used(dataset))
    return learner.save(learner.fit(all_clips), study, held_out)
