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
        table: The name of the table that shows the figures, such as `table1`. For a loss, it is a
            stage of `training`, and the figure is shown beside that stage's curves.
        citation: Where the figures were published.
        metric: The metric's name, or `loss` for the loss at which training ended.
        settings: The settings that the figures are for, as the column `setting` of the table's CSV
            file names them.
        figures: The figures under each method's name, one for each of `settings`. Write `null` for
            a gap.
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
