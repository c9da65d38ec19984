"""A study of made-up recordings, from the folds' files to its table and its page."""

import csv

import numpy as np

from motion.core.clips import Clip, segment_id
from motion.core.job import Context
from motion.timeline.held_out import PredictedRecording, TimelineScores
from motion.timeline.segments import Segment
from reports.core.splits import Split
from reports.jobs import study_report
from reports.jobs import table as table_job
from reports.results.saved import load_results
from reports.specs.report import ReportSpec, Section
from reports.specs.table import TableSpec, Trial
from reports.specs.timeline import TIMELINE_METRICS
from reports.study.summary import StudySummary
from tests.reports.cells import make_cell
from tests.reports.studies import summarise

FALL = "<fall>"
# Each recording lasts 100 s, of which 20 have no label.
TRUTH = [Segment(0, 40, "walk"), Segment(40, 50, FALL), Segment(50, 80, "lie")]
RIGHT = [*TRUTH, Segment(80, 100, "idle")]
# This misses the fall, and has a false one in the time with no label.
WRONG = [Segment(0, 50, "walk"), Segment(50, 80, "lie"), Segment(90, 95, FALL)]
PREDICTIONS = {"ward/Ann": RIGHT, "ward/Bob": WRONG, "ward/Cy": RIGHT, "ward/Di": RIGHT}
TIMELINE = {"learners": ["timeline"], "timeline_method": "timeline_flow"}


def clips_of(videos, truth):
    return [
        Clip(segment_id(video, start, end), label, start=start, end=end)
        for video in videos
        for start, end, label in truth
    ]


def predicted(video, segments, classes):
    """A class's alert score is high from 2 s after each of its predicted segments begins."""
    times = np.arange(100.0)
    scores = np.zeros((100, len(classes)), np.float32)
    for start, end, label in segments:
        if label in classes:
            scores[start + 2 : end, classes.index(label)] = 0.9
    return PredictedRecording(video, 100, segments, times, scores)


def run_study(folder, predictions=PREDICTIONS, truth=TRUTH, background=None, unread=()):
    """Hold out each recording in turn, and return the figures of summary.csv and the summary."""
    classes = sorted({segment.label for segment in truth})
    splits = {}
    trials = []
    baseline_trials = []
    for number, (video, segments) in enumerate(predictions.items()):
        key = str(number)
        others = [other for other in predictions if other != video]
        splits[key] = Split(train=clips_of(others, truth), test=clips_of([video], truth))
        output = folder / f"{key}.npz"
        if video in unread:
            TimelineScores(classes, [], {video: "it is damaged"}).save(output)
        else:
            TimelineScores(classes, [predicted(video, segments, classes)], {}).save(output)
        trials.append(Trial(split=key, output=output))
        baseline_trials.append(Trial(split=key, compared_outputs=[output]))

    shared = {"setting": "timeline", "form": "timelines", "metrics": TIMELINE_METRICS}
    methods = {"chance": baseline_trials, "majority": baseline_trials, "timeline_flow": trials}
    cells = [
        make_cell(own, method=method, title=method, background=background, **shared)
        for method, own in methods.items()
    ]
    clips = [clip.id for clip in clips_of(predictions, truth)]
    study = summarise([], [], group=None, clips=clips, background=background, **TIMELINE).study
    table = TableSpec(
        title="T", notes=[], cells=cells, splits=splits, stores={"lab": ""}, study=study
    )
    (folder / "table.json").write_text(table.model_dump_json())
    table_job.main(table, Context(folder / "summary.csv"))
    figures = {
        (row["method"], row["setting"], row["metric"]): float(row["value"] or "nan")
        for row in csv.DictReader((folder / "summary.csv").read_text().splitlines())
    }
    return figures, StudySummary(load_results(folder / "summary.csv"), study)


def write_page(folder):
    section = Section(name="t", table=folder / "table.json", csv=folder / "summary.csv", figures={})
    spec = ReportSpec(title="A study", sections=[section], settings={})
    study_report.main(spec, Context(folder / "report.html"))
    return (folder / "report.html").read_text()
