"""Cells whose job saved the true latents of a generated process, and those that CDTD learnt."""

import numpy as np

from reports.core.estimates import Result, mean_of_trials
from reports.forms.base import Form, Splits, make_single_result
from reports.metrics.latents import MeanCorrelationCoefficient
from reports.specs.table import Cell


class LatentsForm(Form):
    """Gives the correlation of the learnt latents with the true ones."""

    names = ("latents",)

    def results(self, cell: Cell, splits: Splits) -> list[Result]:
        metric = MeanCorrelationCoefficient()
        with np.load(cell.trials[0].output_file) as latents:
            value = metric.of_latents(latents["true"], latents["found"])
        return [make_single_result(cell, metric, mean_of_trials([value]))]
