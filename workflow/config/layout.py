"""The files that lay tables and figures out. `docs/extending.md` says how to write one."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveFloat, PositiveInt, StringConstraints

from motion.audit.results import Threat
from motion.core.errors import InputError
from motion.core.files import read_yaml
from motion.core.settings import NAME, Settings
from motion.streams.kinds import Kind
from reports.settings import FigureKind, Metric, Published
from workflow.config.layers import CONFIG
from workflow.config.schema import Config, StageName

OWN_TABLES = Path("tables")
_STUDY_FIGURE = {
    "kind": "leakage",
    "caption": "Action accuracy against what the strongest attackers find. "
    "Low and to the right is best.",
}

TaskName = Literal[
    "zero_shot",
    "few_shot",
    "train",
    "adapt",
    "attack",
    "cross_validate",
    "unseen_classes",
    "audit",
    "reconstruct",
    "episodes",
    "values",
    "cost",
    "layers",
    "known_answer",
]


class Changes(Settings):
    """Dotted config keys to `set`, or to `scale`. `model.` stands for the row's own model."""

    set: dict[str, Any] = {}
    scale: dict[str, PositiveFloat] = {}


class Row(Changes):
    """`method` is a baseline, a key of `models`, or `LEARNER_STREAMS`.

    With `model`, `head`, `features` or `strongest_of`, it is a free id.
    `variant` tells rows of one method apart, and may hold config keys, such as `{seed}`.
    """

    method: Annotated[str, StringConstraints(pattern=NAME)]
    model: str | None = None
    streams: list[Kind] | None = None  # for `model`, in place of its own
    head: Literal["ce", "nce", "linear", "linear_u", "clip"] | None = None
    features: str | None = None  # a key of `features`, or `imported` for each set of files
    title: str | None = None
    variant: str = ""
    view: Literal["frame", "clip"] | None = None  # of an attacker; default: as its stage says
    with_action: bool = False  # one of the panel's attackers may use what the action tells
    shuffled: bool = False  # an attacker trains on values that are dealt out to the clips anew
    strongest_of: list["Row"] = []

    def expanded(self, config: Config) -> list["Row"]:
        if self.features != "imported":
            return [self]
        names = [name for name, features in config.features.items() if features.files]
        return [
            self.model_copy(update={"method": f"{n}_{self.method}", "features": n}) for n in names
        ]


class Column(Changes):
    """A task, from `source` to `target`: roles, or benchmarks. A role of several makes several.

    `setting` and `heading` may hold `{source}`, `{target}`, `{attribute}` and `{shots}`.
    """

    task: TaskName
    stage: StageName | None = None  # default: the task's own
    source: str | None = None
    target: str | None = None
    setting: str = "{target}"
    heading: str | None = None
    metrics: list[Metric] = Field(min_length=1)
    splits: PositiveInt | None = None
    each_attribute: bool = False
    attribute: str | None = None  # the only one that is predicted
    folds: int = Field(3, ge=2, le=100)
    group: str | None = None  # what no two folds share, or `none`; default: the people
    split: bool = False  # the benchmark's own, in place of `folds`
    recording: str | None = None  # a second attribute that an audit keeps apart
    threat: Threat = "naming"
    numeric: bool = False  # an audit predicts `attribute` as a number
    shots: PositiveInt = 1
    tested_on: Literal["test", "train"] = "test"
    gain_over: str | None = None  # an earlier column's `setting`, for `top1_gain` or unseen classes
    without: list[str] = []  # the methods of the rows that skip this column
    meanings: dict[str, dict[str, str]] = {}  # of each attribute's values

    def benchmarks(self, config: Config, where: str) -> tuple[list[str], list[str]]:
        sources = config.benchmarks_of(self.source or self.target, where)
        return sources, config.benchmarks_of(self.target, where)


class TableLayout(Settings):
    title: str
    notes: list[str] = []
    rows: list[Row] = Field(min_length=1)
    columns: list[Column] = Field(min_length=1)

    def pairs(self, config: Config) -> list[tuple[Row, Column]]:
        """Return the cells, in the order of the CSV."""
        return [
            (each, column)
            for row in self.rows
            for each in row.expanded(config)
            for column in self.columns
            if not {row.method, each.method} & set(column.without)
        ]


class FigureLayout(Settings):
    """A figure is drawn from some `methods` of a `table`, or from benchmarks."""

    kind: FigureKind
    caption: str
    table: str | None = None
    methods: list[str] = []
    source: str | None = None
    target: str | None = None
    features: str | None = None


def table_files() -> dict[str, Path]:
    """Return our tables, in the papers' order, and those in the working folder's `tables/`."""
    found: dict[str, Path] = {}
    for folder in (CONFIG / "tables", OWN_TABLES):
        paths = sorted(folder.rglob("[!.]*.yaml"), key=lambda p: _order(p.relative_to(folder)))
        found |= {path.relative_to(folder).with_suffix("").as_posix(): path for path in paths}
    return found


def _order(path: Path) -> tuple[int, int, str]:
    number = path.stem.removeprefix("table")
    return len(path.parts), int(number) if number.isdecimal() else 1000, path.stem


def figure_layouts(config: Config) -> dict[str, FigureLayout]:
    path = CONFIG / "figures.yaml"
    figures = read_yaml(path)
    for name in (f"studies/{name}" for name, study in config.studies.items() if study.sensitive):
        figures[f"{name}/leakage"] = _STUDY_FIGURE | {"table": f"{name}/summary"}
    return {name: FigureLayout.parse(values, path) for name, values in figures.items()}


def published_figures() -> list[Published]:
    path = CONFIG / "published.yaml"
    if not isinstance(entries := read_yaml(path), list):
        raise InputError(f"{path} must be a list")
    return [Published.parse(entry, path) for entry in entries]
