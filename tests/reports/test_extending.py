"""A new metric takes one new file, and so does a new form of output."""

import sys

import pytest

from motion.core.errors import InputError
from reports import forms, metrics
from reports.specs.published import PublishedFigures
from reports.specs.table import Trial
from tests.reports.cells import make_cell, scored_trial, write_table

ERROR_RATE = """
from reports.metrics.base import ClassificationMetric


class ErrorRate(ClassificationMetric):
    name = "error_rate"
    title = "Errors"

    def of_target(self, target):
        return float((target.guesses != target.truths).mean())
"""

PLAIN_NUMBERS = """
from reports.core.estimates import mean_of_trials
from reports.forms.base import Form, make_result


class PlainNumbers(Form):
    names = ("numbers",)

    def results(self, cell, splits):
        values = [float(trial.output_file.read_text()) for trial in cell.trials]
        return [make_result(cell, lambda metric: mean_of_trials(values))]
"""


@pytest.fixture
def add_file(tmp_path, monkeypatch):
    """Add a module to a package, for one test."""

    def forget():
        metrics.all_statistics.cache_clear()
        forms.all_forms.cache_clear()

    def add(package, source):
        (tmp_path / "added.py").write_text(source)
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path)])
        forget()

    yield add
    for package in (metrics, forms):
        sys.modules.pop(f"{package.__name__}.added", None)
    forget()


def test_a_new_metric_is_one_new_file(tmp_path, add_file):
    add_file(metrics, ERROR_RATE)
    trial = scored_trial(tmp_path / "scores", "0123", "aabb")
    written = write_table(tmp_path, make_cell([trial], metrics=["top1", "error_rate"]))
    assert written.rows[1]["metric"] == "error_rate"
    assert written.rows[1]["value"] == "25.0000"
    assert written.cells[1] == ["", "Top-1", "Errors"]


def test_a_new_form_is_one_new_file(tmp_path, add_file):
    add_file(forms, PLAIN_NUMBERS)
    trials = []
    for number in ("40", "60"):
        (tmp_path / number).write_text(number)
        trials.append(Trial(output=tmp_path / number))
    assert (
        "| Net | 50.0 ± 14.1 |" in write_table(tmp_path, make_cell(trials, form="numbers")).markdown
    )


def test_a_mistyped_metric_is_named_with_the_nearest_one():
    entry = {"table": "t", "citation": "A", "metric": "top_1", "settings": [], "figures": {}}
    with pytest.raises(InputError, match=r"there is no metric 'top_1'\. Did you mean 'top1'\?"):
        PublishedFigures.parse(entry, "config")
