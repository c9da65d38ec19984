"""Cells whose job measured the metrics itself, such as a model's speed or its layers' shapes."""

from collections.abc import Mapping
from functools import partial

from motion.core.files import read_json
from motion.core.scores import Measurements
from reports.core.estimates import NOT_MEASURED, Outcome, Result, Unavailable, mean_of_trials
from reports.forms.base import Form, Splits, make_result
from reports.metrics.base import Metric
from reports.specs.table import Cell


class MeasurementsForm(Form):
    """Each subject, such as a layer, gets a result. One with no name is the cell's own method."""

    names = ("measurements",)

    def results(self, cell: Cell, splits: Splits) -> list[Result]:
        measurements: Measurements = read_json(cell.trials[0].output_file)
        results = []
        for subject, measured in measurements.items():
            names = {"setting": subject, "title": subject} if subject else {}
            results.append(make_result(cell.model_copy(update=names), partial(_look_up, measured)))
        return results


def _look_up(measured: Mapping[str, float | str], metric: Metric) -> Outcome:
    """A job saves each metric as a number, or as the reason why it has none."""
    value = measured.get(metric.name, NOT_MEASURED)
    if isinstance(value, str):
        return Unavailable(value)
    return mean_of_trials([value])
