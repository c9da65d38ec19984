"""Cells whose trials saved timelines of whole recordings, and the baselines beside them.

A trial's `output` is a `TimelineScores`. Its split's test clips are all the intervals of those
recordings, and no recording is tested in two trials. A baseline's trial has no output. It takes the
recordings and their lengths from its `compared_outputs`, and its class from the training clips.
"""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from motion.core.baselines import CHANCE, MAJORITY
from motion.core.clips import Clip
from motion.timeline.held_out import PredictedRecording, TimelineScores
from motion.timeline.scoring.recordings import join_truth
from motion.timeline.scoring.truth import intervals_by_video, true_segments
from motion.timeline.segments import IDLE, Segment
from reports.core.estimates import (
    NOT_MEASURED,
    Coverage,
    Estimate,
    Outcome,
    Result,
    Unavailable,
)
from reports.core.timelines import ClassEvaluation, TimelineEvaluation
from reports.forms.base import Form, Splits, make_result, make_single_result
from reports.metrics import find_metric
from reports.metrics.base import Metric, UndefinedError
from reports.metrics.timeline import ClassMetric, FrameAccuracy, TimelineMetric
from reports.specs.table import Cell
from reports.specs.timeline import TIMELINES_FORM

NO_RECORDINGS = "no held-out recording was scored"


class TimelinesForm(Form):
    """Gives a result for all classes together. A learner also gets one for each class."""

    names = (TIMELINES_FORM,)

    def results(self, cell: Cell, splits: Splits) -> list[Result]:
        if cell.method == CHANCE:
            return [_chance_result(cell, splits)]
        evaluation = load_timelines(cell, splits)
        of_classes = [name for name in cell.metrics if isinstance(find_metric(name), ClassMetric)]
        overall = [name for name in cell.metrics if name not in of_classes]

        def measure(metric: Metric) -> Estimate:
            if not isinstance(metric, TimelineMetric):
                raise UndefinedError(NOT_MEASURED)
            if not evaluation.recordings:
                raise UndefinedError(NO_RECORDINGS)
            return metric.estimate(evaluation)

        results = [_result(cell.model_copy(update={"metrics": overall}), measure, evaluation)]
        if of_classes and cell.method != MAJORITY:
            class_cell = cell.model_copy(update={"metrics": of_classes})
            results += [_class_result(class_cell, evaluation, name) for name in evaluation.classes]
        return results


def load_timelines(cell: Cell, splits: Splits) -> TimelineEvaluation:
    """Read the timelines of a cell's trials, and score them. A baseline's are made here."""
    if all(trial.output for trial in cell.trials):
        folds = [TimelineScores.load(trial.output_file) for trial in cell.trials]
    else:
        folds = _majority_timelines(cell, splits)
    clips = [clip for trial in cell.trials for clip in splits[str(trial.split)].test]
    recordings = join_truth(folds, intervals_by_video(clips), cell.background)

    group_of = {clip.video: clip.attributes.get(cell.group or "", clip.video) for clip in clips}
    groups = [group_of.get(recording.video, recording.video) for recording in recordings]
    scored = {recording.video for recording in recordings}
    coverage = Coverage(len(clips), n_missing=sum(clip.video not in scored for clip in clips))
    return TimelineEvaluation.of(recordings, groups, cell.background, coverage)


def _majority_timelines(cell: Cell, splits: Splits) -> list[TimelineScores]:
    """Give each recording the class that has most time in its fold's training recordings."""
    compared = {path for trial in cell.trials for path in trial.compared_outputs}
    lengths: dict[str, float] = {}
    unread: set[str] = set()
    for path in compared:
        scores = TimelineScores.load(path)
        lengths |= {recording.video: recording.seconds for recording in scores.recordings}
        unread.update(scores.skipped)

    folds = []
    for trial in cell.trials:
        split = splits[str(trial.split)]
        trained_on = [clip for clip in split.train if clip.video not in unread]
        label = _longest_class(trained_on, lengths, cell.background)
        recordings = []
        for video in sorted({clip.video for clip in split.test} & (lengths.keys() - unread)):
            whole = Segment(0, lengths[video], label)
            no_alerts = np.zeros(0), np.zeros((0, 0))
            recordings.append(PredictedRecording(video, whole.end, [whole], *no_alerts))
        folds.append(TimelineScores([], recordings, skipped={}))
    return folds


def _longest_class(clips: list[Clip], lengths: dict[str, float], background: str | None) -> str:
    """A recording that no fold tests has no known length, and ends with its last interval."""
    seconds = defaultdict[str, float](float)
    for video, intervals in intervals_by_video(clips).items():
        last_end = max((marked.end for marked in intervals if marked.end < math.inf), default=0)
        for segment in true_segments(intervals, lengths.get(video, last_end), background):
            seconds[segment.label] += segment.seconds
    return max(sorted(seconds), key=lambda label: seconds[label], default=IDLE)


def _chance_result(cell: Cell, splits: Splits) -> Result:
    """Guessing anew at each frame has an accuracy. Its segments depend on the frame rate alone."""
    split = splits[str(cell.trials[0].split)]
    labels = {clip.label for clip in split.train + split.test} | {cell.background}
    accuracy = Estimate(100 / len(labels - {None, ""}), n_trials=len(cell.trials))
    return make_single_result(cell, FrameAccuracy(), accuracy)


def _class_result(cell: Cell, evaluation: TimelineEvaluation, label: str) -> Result:
    """In a rendered table, each class is a row under one heading."""
    of_class = ClassEvaluation.of(evaluation, label)

    def measure(metric: Metric) -> Estimate:
        assert isinstance(metric, ClassMetric)
        return metric.estimate(of_class)

    names = {
        "setting": f"{cell.setting}/{label}",
        "title": f"{cell.title}: {label}",
        "heading": f"{cell.heading}, by class",
    }
    return _result(cell.model_copy(update=names), measure, evaluation)


def _result(
    cell: Cell, measure: Callable[[Metric], Estimate], evaluation: TimelineEvaluation
) -> Result:
    def outcome(metric: Metric) -> Outcome:
        try:
            estimate = measure(metric)
        except UndefinedError as error:
            return Unavailable(str(error), evaluation.coverage)
        return replace(estimate, n_trials=len(cell.trials), coverage=evaluation.coverage)

    return make_result(cell, outcome)
