"""Cells whose one output is an audit. Each estimate is over the test clips of all its folds."""

import math

from reports.core.estimates import (
    NOT_MEASURED,
    TOO_FEW_GROUPS,
    Coverage,
    Estimate,
    Interval,
    Outcome,
    Result,
    Unavailable,
)
from reports.forms.audit_files import audit_statistics, load, spread
from reports.forms.base import Form, Splits, make_result
from reports.metrics.accuracy import Top1
from reports.metrics.audit import MaePValue, PValue
from reports.metrics.base import Metric
from reports.specs.table import Cell


class AuditsForm(Form):
    """An audit holds guesses at a column, scores of pairs of clips, or errors of pictures."""

    names = ("guesses", "pairs", "pictures")

    def results(self, cell: Cell, splits: Splits) -> list[Result]:
        (trial,) = cell.trials
        attacker = str(trial.attacker)
        compared_outputs = tuple(trial.compared_outputs)
        audit = load(trial.output_file, compared_outputs)
        measured = audit_statistics(trial.output_file, cell.form, attacker, compared_outputs)
        n_listed = len(splits[str(trial.split)].test)

        def measure(metric: Metric) -> Outcome:
            if metric.name not in measured:
                return Unavailable(NOT_MEASURED)
            value = _if_finite(measured[metric.name])
            if isinstance(value, Unavailable):
                return value
            return Estimate(
                value,
                std=spread(audit, attacker) if isinstance(metric, Top1) else None,
                n_trials=int(audit.folds.max()) + 1,
                interval=_interval(measured, metric),
                p_value=measured.get(PValue.name, measured.get(MaePValue.name)),
                coverage=Coverage(n_listed, n_missing=n_listed - len(audit.ids)),
            )

        return [make_result(cell, measure)]


def _interval(measured: dict[str, float], metric: Metric) -> Interval | None:
    if not metric.interval_title:
        return None
    low = _if_finite(measured[f"{metric.name}_low"])
    high = _if_finite(measured[f"{metric.name}_high"])
    return Interval(low, high)


def _if_finite(number: float) -> float | Unavailable:
    return float(number) if math.isfinite(number) else Unavailable(TOO_FEW_GROUPS)
