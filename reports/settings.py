"""What the planner tells a table's job."""

from typing import Literal

from motion.clips import Clip
from motion.settings import Settings

Baseline = Literal["majority", "always_positive", "action_only"]
Metric = Literal[
    "top1",
    "cmap",
    "f1",
    "macro_f1",
    "delta_majority_f1",
    "delta_action_f1",
    "delta_majority_macro_f1",
    "delta_action_macro_f1",
]


class Truth(Settings):
    """A split's training and test lists, whether or not their footage was found."""

    train: list[Clip]
    test: list[Clip]


class Trial(Settings):
    """One split of a cell: the key of its truth, and a model's scores unless it is a baseline's."""

    truth: str
    scores: str | None = None


class Cell(Settings):
    """A method in a setting. `questions` are attributes, or just `label`."""

    method: str
    title: str
    setting: str
    heading: str
    questions: list[str]
    metrics: list[Metric]
    data: list[str]
    trials: list[Trial]


class Published(Settings):
    """A figure from a paper. It is shown only in a table that has measured the same setting."""

    table: str
    method: str
    setting: str
    metric: Metric
    value: float
    citation: str


class TableSpec(Settings):
    title: str
    notes: list[str]
    cells: list[Cell]
    truths: dict[str, Truth]
    published: list[Published] = []
