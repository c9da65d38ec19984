"""Unfold results into one number a row, so that each end of an interval has a row of its own."""

from dataclasses import replace
from typing import NamedTuple

from reports.core.estimates import Estimate, Outcome, Result, Unavailable, Withheld
from reports.metrics import Part, all_statistics
from reports.metrics.base import Metric


class Row(NamedTuple):
    """One number of a result.

    Attributes:
        result: The result that it is of.
        metric_name: What was asked for, such as `top1` or `top1_low`.
        metric: The metric of that name.
        part: Whether it is the metric's value, or an end of its interval.
        outcome: The number, or why there is none. For an end, `value` is that end.
    """

    result: Result
    metric_name: str
    metric: Metric
    part: Part
    outcome: Outcome


def to_rows(results: list[Result]) -> list[Row]:
    """Return a row for each metric name that each result was asked for."""
    rows = []
    for result in results:
        for name in result.requested:
            metric, part = all_statistics()[name]
            outcome = _select(result.outcomes[metric.name], part)
            rows.append(Row(result, name, metric, part, outcome))
    return rows


def _select(outcome: Outcome, part: Part) -> Outcome:
    if part == "value" or isinstance(outcome, Unavailable):
        return outcome
    if isinstance(outcome, Estimate):
        return _interval_end(outcome, part)
    end = _interval_end(outcome.score, part)
    return Withheld(end, outcome.underfit) if isinstance(end, Estimate) else end


def _interval_end(estimate: Estimate, part: Part) -> Estimate | Unavailable:
    assert estimate.interval is not None  # a form computes one where a cell asks for it
    end = estimate.interval.low if part == "low" else estimate.interval.high
    if isinstance(end, Unavailable):
        return end
    return replace(estimate, value=end, std=None, interval=None)
