"""The files that lay tables and figures out. `docs/architecture.md` says how to write one."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveFloat, PositiveInt, StringConstraints

from models.cdtd.settings import Head
from motion.errors import InputError
from motion.files import read_yaml
from motion.settings import Settings
from reports.settings import FigureKind, Metric, Published
from workflow.configuration import CONFIG
from workflow.schema import NAME, StageName

OWN_TABLES = Path("tables")

Task = Literal[
    "zero_shot",
    "few_shot",
    "train",
    "adapt",
    "attack",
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
    """`method` is a baseline, a key of `models`, or with `head` or `features` a free id.

    `variant` tells rows of one method apart, and may hold config keys, such as `{seed}`.
    """

    method: Annotated[str, StringConstraints(pattern=NAME)]
    model: str | None = None
    head: Head | None = None
    features: str | None = None  # a key of `features`, or `imported` for each set of files
    title: str | None = None
    variant: str = ""


class Column(Changes):
    """A task, from `source` to `target`: roles, or benchmarks. A role of several makes several.

    `setting` and `heading` may hold `{source}`, `{target}`, `{attribute}` and `{shots}`.
    """

    task: Task
    stage: StageName | None = None  # default: the task's own
    source: str | None = None
    target: str | None = None
    setting: str = "{target}"
    heading: str | None = None
    metrics: list[Metric] = Field(min_length=1)
    splits: PositiveInt | None = None
    each_attribute: bool = False
    shots: PositiveInt = 1
    tested_on: Literal["test", "train"] = "test"
    gain_over: str | None = None  # an earlier column's `setting`, for the metric `top1_gain`
    without: list[str] = []
    meanings: dict[str, dict[str, str]] = {}  # of each attribute's values


class TableLayout(Settings):
    title: str
    notes: list[str] = []
    rows: list[Row] = Field(min_length=1)
    columns: list[Column] = Field(min_length=1)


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


def figure_layouts() -> dict[str, FigureLayout]:
    path = CONFIG / "figures.yaml"
    return {name: FigureLayout.parse(values, path) for name, values in read_yaml(path).items()}


def published_figures() -> list[Published]:
    path = CONFIG / "published.yaml"
    if not isinstance(entries := read_yaml(path), list):
        raise InputError(f"{path} must be a list")
    return [Published.parse(entry, path) for entry in entries]
