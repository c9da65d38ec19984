"""Cells that test the threshold for unknown motion, on classes that each fit was not shown."""

from reports.core.estimates import NOT_MEASURED, Outcome, Result, Unavailable
from reports.forms.base import Form, Splits, make_result
from reports.forms.scores import load_trials
from reports.metrics.base import Metric
from reports.metrics.rejection import Confidences, RejectionMetric
from reports.specs.table import Cell


class RejectionsForm(Form):
    """A cell's `trials` score clips of unseen classes, and its `reference_trials` of known ones."""

    names = ("rejections",)

    def results(self, cell: Cell, splits: Splits) -> list[Result]:
        known = Confidences.from_trials(
            load_trials(cell, cell.reference_trials, splits), cell.group
        )
        unseen = Confidences.from_trials(load_trials(cell, cell.trials, splits), cell.group)

        def measure(metric: Metric) -> Outcome:
            if not isinstance(metric, RejectionMetric):
                return Unavailable(NOT_MEASURED, known.coverage)
            return metric.estimate(known, unseen)

        return [make_result(cell, measure)]
