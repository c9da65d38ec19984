"""What the planner tells the jobs that make tables, figures and pages."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import model_validator

from motion.clips import Clip
from motion.recipe import Recipe
from motion.settings import Settings

Metric = Literal[
    "top1",
    "top1_low",
    "top1_high",
    "top1_gain",
    "cmap",
    "f1",
    "macro_f1",
    "delta_majority_f1",
    "delta_action_f1",
    "delta_majority_macro_f1",
    "delta_action_macro_f1",
    "mcc",
    "videos",
    "inputs",
    "outputs",
    "parameters",
    "parameters_m",
    "gmacs",
    "cpu_ms",
    "cpu_memory_mb",
    "gpu_ms",
    "gpu_memory_mb",
]
# What a cell's figures are computed from.
Form = Literal["scores", "episodes", "counts", "measurements", "latents"]
FigureKind = Literal["motion", "classes", "leakage", "gains", "parameters", "domains", "examples"]


class Truth(Settings):
    """A split's lists, whether or not their footage was found. Baselines alone need `train`."""

    train: list[Clip]
    test: list[Clip]


class Trial(Settings):
    """One split or seed: the key of its truth, its job's output, and the runs behind that."""

    truth: str | None = None
    output: str | None = None
    runs: list[str] = []


class Rival(Settings):
    title: str
    trials: list[Trial]


class Cell(Settings):
    """A method in a setting. `questions` are attributes, or just `label`.

    Of several `rivals`, the strongest stands for the cell. A gain is over the trials `against`.
    """

    method: str
    title: str
    streams: str = ""
    setting: str
    heading: str
    form: Form = "scores"
    questions: list[str]
    metrics: list[Metric]
    data: list[str]
    trials: list[Trial]
    rivals: list[Rival] = []
    against: list[Trial] = []
    group: str | None = None  # the attribute whose values an interval resamples
    meanings: dict[str, str] = {}
    winner: str | None = None  # the title of the strongest rival, once it is known
    unavailable: str | None = None

    def every_trial(self) -> list[Trial]:
        return [*self.trials, *self.against, *(t for rival in self.rivals for t in rival.trials)]


class Published(Settings):
    """Figures from a paper: for each method's name, one for each of `settings`.

    Each is shown only in a table that has measured the same setting.
    """

    table: str
    citation: str
    metric: Metric = "top1"
    settings: list[str]
    figures: dict[str, list[float | None]]

    @model_validator(mode="after")
    def _one_for_each_setting(self) -> Self:
        for name, values in self.figures.items():
            if len(values) != len(self.settings):
                raise ValueError(f"{name} needs {len(self.settings)} figures; write null for a gap")
        return self


class TableSpec(Settings):
    """`demo` is the warning for generated footage. `stores` says where each dataset's lies."""

    title: str
    demo: str | None = None
    notes: list[str]
    cells: list[Cell]
    truths: dict[str, Truth]
    published: list[Published] = []
    stores: dict[str, str] = {}


class FigureSpec(Settings):
    """Each kind of figure reads some of these: a table, a store and its clips, or comparisons."""

    kind: FigureKind
    caption: str
    demo: str | None = None
    table: TableSpec | None = None
    store: str | None = None
    recipe: Recipe | None = None
    clips: list[Clip] = []
    show_rgb: bool = False
    comparisons: dict[str, Path] = {}


class Section(Settings):
    """A table's spec, and the caption of each picture that goes with it."""

    name: str
    table: Path
    figures: dict[Path, str]


class ReportSpec(Settings):
    title: str
    sections: list[Section]
    settings: dict[str, Any]
