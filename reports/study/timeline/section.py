"""Gather what a study's page shows of its timeline. Recordings appear under pseudonyms."""

import heapq
from typing import Any, NamedTuple

from motion.timeline.drawing import clock, label_colours
from motion.timeline.scoring.alert_curves import TOLERANCE_SECONDS, AlertPoint
from motion.timeline.scoring.segmental import Comparison
from motion.timeline.segments import IDLE, Segment
from reports.core.estimates import N_NEW_RECORDINGS
from reports.core.timelines import ClassEvaluation
from reports.forms.timelines import load_timelines
from reports.specs.table import TableSpec
from reports.specs.timeline import CLASS_METRICS
from reports.study.exposure import Pseudonyms
from reports.study.summary import StudySummary
from reports.study.timeline.alerts import draw_alert_curve, listed_points
from reports.study.timeline.figures import TimelineFigures, timeline_figures
from reports.study.timeline.recordings import (
    MAX_ERRORS,
    DrawnRecording,
    draw_recordings,
    name_recordings,
    worst_errors,
)

# What `section.html` reads besides a `TimelineSection`.
TEMPLATE_VALUES: dict[str, Any] = {
    "clock": clock,
    "class_metrics": CLASS_METRICS,
    "n_new_recordings": N_NEW_RECORDINGS,
    "alert_tolerance": TOLERANCE_SECONDS,
}


class ClassDetails(NamedTuple):
    """The alert and the errors of a class that has true segments.

    Attributes:
        label: The class.
        threshold: The saved model's.
        svg: Its curve.
        points: Some points of that.
        missed: Its longest true segments that were not found, each after a recording's pseudonym.
        false: The same for its false segments.
    """

    label: str
    threshold: float
    svg: str
    points: list[AlertPoint]
    missed: list[tuple[str, Segment]]
    false: list[tuple[str, Segment]]


class TimelineSection(NamedTuple):
    """The values of `section.html`. `legend` has the colour of each label that occurs."""

    figures: TimelineFigures
    legend: dict[str, str]
    recordings: list[DrawnRecording]
    n_not_drawn: int
    errors: list[tuple[str, Comparison]]
    classes: list[ClassDetails]


def make_timeline_section(
    summary: StudySummary, table: TableSpec, pseudonyms: Pseudonyms
) -> TimelineSection | None:
    """Return the page's part on whole recordings, or None if the study scored none."""
    figures = timeline_figures(summary)
    if figures is None:
        return None
    evaluation = load_timelines(table.timeline_cell(), table.splits)
    names = name_recordings(evaluation, pseudonyms)

    labels: set[str] = set()
    for recording in evaluation.recordings:
        labels.update(segment.label for segment in [*recording.truth, *recording.predicted])
    colours = label_colours(labels - {evaluation.background})
    if evaluation.background:
        colours[evaluation.background] = colours[IDLE]
    recordings = draw_recordings(evaluation, names, colours)

    in_order = [names[recording.video] for recording in evaluation.recordings]
    classes = [
        _class_details(of_class.label, ClassEvaluation.of(evaluation, of_class.label), in_order)
        for of_class in figures.classes
        if of_class.n_segments
    ]
    return TimelineSection(
        figures=figures,
        legend={label: colour for label, colour in colours.items() if label in labels},
        recordings=recordings,
        n_not_drawn=len(names) - len(recordings),
        errors=worst_errors(evaluation, names),
        classes=classes,
    )


def _class_details(label: str, evaluation: ClassEvaluation, names: list[str]) -> ClassDetails:
    missed = []
    false = []
    for name, matches in zip(names, evaluation.matches, strict=True):
        missed += [(name, segment) for segment in matches.missed]
        false += [(name, segment) for segment in matches.false]
    return ClassDetails(
        label=label,
        threshold=evaluation.threshold,
        svg=draw_alert_curve(evaluation.curve, evaluation.threshold),
        points=listed_points(evaluation.curve, evaluation.threshold),
        missed=_longest(missed),
        false=_longest(false),
    )


def _longest(errors: list[tuple[str, Segment]]) -> list[tuple[str, Segment]]:
    return heapq.nlargest(MAX_ERRORS, errors, key=lambda error: error[1].seconds)
