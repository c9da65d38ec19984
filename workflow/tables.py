"""Plan a table: each of its cells, and the runs behind them."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from models.settings import Architecture
from motion.clips import TEST, TRAIN, Clip, part
from motion.datasets.table import Table, check_split
from motion.errors import InputError
from motion.files import digest, read_yaml
from motion.scores import LABEL
from motion.settings import suggest
from reports.settings import Baseline, Cell, TableSpec, Trial, Truth
from workflow.benchmarks import Benchmarks
from workflow.code import code_digest
from workflow.configuration import CONFIG, PROJECT
from workflow.jobs import Jobs
from workflow.runs import Runs
from workflow.schema import Column, Config, TableLayout

BASELINES = dict(
    zip(get_args(Baseline), ["Majority", "Always positive", "Action only"], strict=True)
)
GENERATED = "Demo results: {} is generated footage. These figures say nothing of real benchmarks."


def table_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((CONFIG / "tables").glob("*.yaml"))}


def model_title(architecture: Architecture, pretrained: bool) -> str:
    """Name the model that really ran."""
    backbones = {"i3d": "I3D", "r2plus1d": "R(2+1)D-18", "image": architecture.name}
    streams = " + ".join(kind if kind == "flow" else kind.upper() for kind in architecture.streams)
    changes = [
        *([f"width {architecture.width:g}"] if architecture.width != 1 else []),
        *(["custom size"] if architecture.arguments else []),
        *([] if pretrained or architecture.pretrained else ["from scratch"]),
    ]
    remark = f" ({', '.join(changes)})" if changes else ""
    return f"{backbones[architecture.backbone]}{remark}, {streams}"


class Tables:
    def __init__(self, config: Config, jobs: Jobs) -> None:
        self._config, self._jobs = config, jobs
        self._benchmarks = Benchmarks(config)
        self._runs = Runs(config, self._benchmarks, jobs)

    def plan(self, name: str) -> None:
        if ("table", name) in self._jobs:
            return
        path = table_files()[name]
        layout, truths = TableLayout.parse(read_yaml(path), path), dict[str, Truth]()
        known = [*self._config.models, *BASELINES]
        for method in (row.method for row in layout.rows if row.method not in known):
            raise InputError(f"{path}: there is no method {method!r}. {suggest(method, known)}")
        cells = [
            cell
            for row in layout.rows
            for column in layout.columns
            if row.method not in column.without
            for cell in self._cells(row.method, column, truths)
        ]
        datasets = self._config.datasets
        used = {name for cell in cells for name in cell.data if name in datasets}
        generated = sorted(name for name in used if datasets[name].synthetic)
        spec = TableSpec(
            title=layout.title,
            notes=[
                *([GENERATED.format(" + ".join(generated))] if generated else []),
                *layout.notes,
            ],
            cells=cells,
            truths=truths,
            published=[figure for figure in self._config.published if figure.table == name],
        )
        scores = [Path(trial.scores) for cell in cells for trial in cell.trials if trial.scores]
        code = code_digest("reports.table", PROJECT)
        self._jobs.add(
            "table", name, "reports.table", spec, code=code, version=digest(spec), inputs=scores
        )

    def _cells(self, method: str, column: Column, truths: dict[str, Truth]) -> Iterator[Cell]:
        roles = dict(self._config.roles)
        source, target = roles[column.source or column.target], roles[column.target]
        # A baseline needs no video, and so does not look for any.
        table = (self._benchmarks.listed if method in BASELINES else self._benchmarks.located)(
            target
        )
        splits = range(1, max(min(self._config.splits, table.split_count), 1) + 1)
        for questions in self._questions(column, target, table):
            trials, data = [], {self._benchmarks.dataset_of(target): 0}
            title = BASELINES.get(method, "")
            for split in splits:
                check_split(table, target, split, every_class=False)
                truth = _truth(table, split, questions)
                truths[digest(truth)], scores = truth, None
                if method not in BASELINES:
                    trained = (
                        self._runs.adapt(method, source, target, split)
                        if column.task == "adapt"
                        else self._runs.attack(method, target, split, questions)
                    )
                    scores = str(self._runs.scores(trained, target, split))
                    data = dict.fromkeys([*trained.seen, *data], 0)
                    title = model_title(
                        self._config.models[method], bool(self._runs.pretrained(method))
                    )
                trials.append(Trial(truth=digest(truth), scores=scores))
            names = {"source": source, "target": target, "attribute": questions[0]}
            yield Cell(
                method=method,
                title=title,
                setting=column.setting.format(**names),
                heading=(column.heading or column.setting).format(**names),
                questions=questions,
                metrics=column.metrics,
                data=list(data),
                trials=trials,
            )

    @staticmethod
    def _questions(column: Column, target: str, table: Table) -> list[list[str]]:
        if column.task == "adapt":
            return [[LABEL]]
        if not (attributes := list(table.attributes())):
            raise InputError(
                f"{target} has no attributes to attack. Give its table a column for each, or its "
                "benchmark `annotations`."
            )
        return [[name] for name in attributes] if column.each_attribute else [attributes]


def _truth(table: Table, split: int, questions: list[str]) -> Truth:
    def bare(clip: Clip) -> Clip:
        return Clip(
            clip.id, clip.label, (), {k: v for k, v in clip.attributes.items() if k in questions}
        )

    train, test = (list(map(bare, part(table.clips, split, side))) for side in (TRAIN, TEST))
    return Truth(train=train, test=test)
