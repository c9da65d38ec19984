"""The metrics that a table can ask for. Each is one class, with its name, title and formula.

    base.py        the interfaces
    accuracy.py    top-1 and its kin
    attributes.py  cMAP and F1, by which an attack on attributes is scored
    audit.py       what an audit measures
    dataset.py     counts of clips
    latents.py     how well CDTD recovers known latents
    model.py       the size and speed of a model
    rejection.py   the errors of calling motion unknown
    timeline.py    the measures of whole recordings, and of each class's segments and alerts

To add a metric, write a subclass in the file where it belongs, or in a new file here. A table's
`metrics` can name it at once. Most metrics compare true classes with guesses or probabilities,
and subclass `ClassificationMetric`:

    class Top2(ClassificationMetric):
        name = "top2"
        title = "Top-2"

        def of_target(self, target: TargetScores) -> float:
            best = np.array(target.classes)[np.argsort(-target.probabilities)[:, :2]]
            return float(np.mean((best == target.truths[:, None]).any(axis=1)))

That is all it takes wherever a learner saves scores. The panel's cells in the task `audit`, which
hold a study's leakage, are the exception. An audit keeps guesses only, and works out its own
statistics, so there a new metric reads "this task does not measure it" until you take the further
steps in `audit.py`.

A metric of another kind of output gets a base class of its own, as in `rejection.py`, and the file
in `reports/forms/` that reads that output calls it.

Under one heading, a table's columns are in the order of these files, and then of their classes.
The planner imports this package to check names, so SciPy and scikit-learn, which are slow to
import, are imported inside the functions that use them.
"""

from functools import cache
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator

from motion.core.plugins import find_subclasses, index_by_name
from motion.core.settings import suggest
from reports.metrics.base import Metric

Part = Literal["value", "low", "high"]


class Statistic(NamedTuple):
    """One number that a table can show: a metric's value, or an end of its interval."""

    metric: Metric
    part: Part


@cache
def all_statistics() -> dict[str, Statistic]:
    """Return what each name in a table's `metrics` stands for, in the order of columns."""
    statistics = {}
    for metric_class in index_by_name(find_subclasses("reports.metrics", Metric)).values():
        metric = metric_class()
        statistics[metric.name] = Statistic(metric, "value")
        if metric.interval_title:
            statistics[f"{metric.name}_low"] = Statistic(metric, "low")
            statistics[f"{metric.name}_high"] = Statistic(metric, "high")
    return statistics


def find_metric(name: str) -> Metric:
    """Return the metric of a name such as `top1` or `top1_low`."""
    return all_statistics()[name].metric


def with_intervals(*metrics: str) -> list[str]:
    """Return each metric's name, followed by those of the low and the high end of its interval."""
    names = []
    for metric in metrics:
        names += [metric, f"{metric}_low", f"{metric}_high"]
    return names


def check_metric_name(name: str) -> str:
    """Return a metric's name as it is, or raise a ValueError that suggests a known one."""
    known = list(all_statistics())
    if name not in known:
        raise ValueError(f"there is no metric {name!r}. {suggest(name, known)}")
    return name


# The type of a setting that names a metric.
MetricName = Annotated[str, AfterValidator(check_metric_name)]
