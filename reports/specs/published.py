"""Figures from papers, as `config/published.yaml` and the config key `published` give them."""

from typing import Self

from pydantic import field_validator, model_validator

from motion.core.settings import Settings
from reports.metrics import check_metric_name

LOSS = "loss"


class PublishedFigures(Settings):
    """The figures of one metric in one table of a paper.

    Each is shown only in a table that has measured the same setting.

    Attributes:
        table: The name of our table. For a loss it is a stage, beside whose curves that is shown.
        citation: Where the figures are from.
        metric: A metric's name, or `loss` for the loss at which training ended.
        settings: The settings' ids.
        figures: For each method's name, one figure for each setting, or None for a gap.
    """

    table: str
    citation: str
    metric: str = "top1"
    settings: list[str]
    figures: dict[str, list[float | None]]

    @field_validator("metric")
    @classmethod
    def _check_metric(cls, name: str) -> str:
        return name if name == LOSS else check_metric_name(name)

    @model_validator(mode="after")
    def _check_one_for_each_setting(self) -> Self:
        for name, values in self.figures.items():
            if len(values) != len(self.settings):
                raise ValueError(f"{name} needs {len(self.settings)} figures; write null for a gap")
        return self
