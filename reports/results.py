"""The figures of a table: a mean and a spread for each method, setting and metric."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from motion.scores import Scores
from reports.baselines import baseline_scores
from reports.metrics import UndefinedError, is_yes_or_no, measure
from reports.settings import Cell, TableSpec, Truth


class Figure(NamedTuple):
    """One row of a results CSV, and what rendered tables add to it."""

    method: str
    setting: str
    metric: str
    value: float | None
    std: float | None
    n: int | None
    data: str
    source: str
    title: str
    heading: str
    missing: int = 0  # test clips, summed over the splits
    listed: int = 0


def compute_figures(spec: TableSpec) -> list[Figure]:
    figures = [figure for cell in spec.cells for figure in _measured(cell, spec.truths)]
    headings = {(figure.setting, figure.metric): figure.heading for figure in figures}
    for row in spec.published:
        if heading := headings.get((row.setting, row.metric)):
            numbers, source = (row.value, None, None), f"published: {row.citation}"
            title = f"{row.method} ({row.citation})"
            figures.append(
                Figure(
                    row.method,
                    row.setting,
                    row.metric,
                    *numbers,
                    row.setting,
                    source,
                    title,
                    heading,
                )
            )
    return figures


def _measured(cell: Cell, truths: dict[str, Truth]) -> list[Figure]:
    trials = []
    for trial in cell.trials:
        truth = truths[trial.truth]
        if trial.scores:
            trials.append((Scores.load(Path(trial.scores)), truth))
        else:
            trials.append(
                (baseline_scores(cell.method, truth.train, truth.test, cell.questions), truth)
            )
    listed = sum(len(truth.test) for _, truth in trials)
    missing = listed - sum(len(scores.ids) for scores, _ in trials)
    data = " + ".join(cell.data) + (
        f" ({missing} of {listed} test clips missing)" if missing else ""
    )
    figures = []
    for metric in cell.metrics:
        value = std = None
        try:
            _check_defined(cell, trials[0][1])
            values = [measure(metric, scores, truth, cell.questions) for scores, truth in trials]
            value, source = float(np.mean(values)), "measured"
            std = float(np.std(values, ddof=1)) if len(values) > 1 else None
        except UndefinedError as reason:
            source = f"unavailable: {reason}"
        row = (cell.method, cell.setting, metric, value, std, len(trials), data, source)
        figures.append(Figure(*row, cell.title, cell.heading, missing, listed))
    return figures


def _check_defined(cell: Cell, truth: Truth) -> None:
    for question in cell.questions if cell.method == "always_positive" else ():
        if not is_yes_or_no(truth, question):
            raise UndefinedError(f"{question} has no positive class")
