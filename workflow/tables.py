"""Plan a table from its layout: a cell for each row and column."""

import re
from collections.abc import Iterator
from functools import reduce
from typing import Any

from motion.errors import InputError
from motion.files import read_yaml
from motion.scores import LABEL
from reports.settings import Cell, Form, TableSpec
from workflow.layout import Column, Row, TableLayout, Task, table_files
from workflow.planner import Planner
from workflow.schema import Config, require
from workflow.stores import UnavailableError
from workflow.titles import BASELINES, HEADS, features_title, model_title, streams_title
from workflow.trials import TASKS, Planned, Request, baseline

_FORMS: dict[Task, Form] = {
    "episodes": "episodes",
    "values": "counts",
    "cost": "measurements",
    "layers": "measurements",
    "known_answer": "latents",
}
_NO_DATA = {"cost": "none", "known_answer": "generated latent processes"}


def plan_table(planner: Planner, name: str) -> TableSpec:
    path = table_files()[name]
    layout, cells = TableLayout.parse(read_yaml(path), path), list[Cell]()
    for row in (each for listed in layout.rows for each in _expanded(listed, planner.config)):
        for column in layout.columns:
            if row.method not in column.without:
                for cell in _requests(planner, row, column, str(path)):
                    cells.append(_cell(planner, cell, cells))
    return planner.table(name, layout.title, layout.notes, cells)


def benchmarks_of(config: Config, role: str | None, where: str) -> list[str]:
    """Return a role's benchmarks. A benchmark's own name will do as well."""
    if role is None:
        return [""]
    roles = {name: names for name, names in config.roles if isinstance(names, list)}
    require(role, [*roles, *config.benchmarks, *config.datasets], where, "role or benchmark")
    return roles.get(role, [role])


def _expanded(row: Row, config: Config) -> list[Row]:
    if row.features != "imported":
        return [row]
    names = [name for name, features in config.features.items() if features.files]
    return [row.model_copy(update={"method": f"{n}_{row.method}", "features": n}) for n in names]


def _requests(planner: Planner, row: Row, column: Column, where: str) -> Iterator[Request]:
    config, model = planner.config, row.model or row.method
    if row.features or row.head:
        require(str(row.features), list(config.features), where, "set of features")
    elif column.task not in ("values", "known_answer"):
        require(model, [*config.models, *BASELINES], where, "method")
    if not column.target and column.task not in _NO_DATA:
        raise InputError(f"{where}: the task {column.task} needs a `target`")
    values, factors = (
        {re.sub(r"^model\.", f"models.{model}.", key): value for key, value in changes.items()}
        for changes in (column.set | row.set, column.scale | row.scale)
    )
    runs, cdtd = planner.variant(values, factors, where)

    def reseeded(more: int) -> Any:
        return planner.variant(values | {"seed": runs.config.seed + more}, factors, where)[0]

    targets = benchmarks_of(config, column.target, where)
    sources = benchmarks_of(config, column.source or column.target, where)
    if len(sources) not in (1, len(targets)):
        raise InputError(
            f"{where}: {column.source} must name one benchmark, or one for each target"
        )
    for source, target in zip(sources * (len(targets) // len(sources)), targets, strict=True):
        for questions in _questions(planner, column, target):
            yield Request(runs, cdtd, reseeded, row, column, source, target, questions)


def _questions(planner: Planner, column: Column, target: str) -> list[list[str]]:
    if column.task not in ("attack", "values"):
        return [[LABEL]]
    if not (attributes := list(planner.benchmarks.listed(target).attributes())):
        raise InputError(
            f"{target} has no attributes to attack. Give its table a column for each, or its "
            "benchmark `annotations`."
        )
    return [[name] for name in attributes] if column.each_attribute else [attributes]


def _cell(planner: Planner, cell: Request, earlier: list[Cell]) -> Cell:
    row, column, config = cell.row, cell.column, cell.runs.config
    planned, unavailable = list[Planned](), None
    try:
        planned = list((baseline if row.method in BASELINES else TASKS[column.task])(cell))
    except UnavailableError as reason:
        unavailable = str(reason)
    names = {
        "source": cell.source,
        "target": cell.target,
        "attribute": cell.questions[0],
        "shots": column.shots,
    }

    def filled(text: str) -> str:
        return re.sub(r"\{([\w.]+)\}", lambda key: _lookup(key[1], names, config), text)

    variant, model = filled(row.variant), config.models.get(cell.model)
    setting = "/".join(filter(None, [variant, filled(column.setting)]))
    other = "/".join(filter(None, [variant, filled(column.gain_over or "")]))
    against = [c.trials for c in earlier if (c.method, c.setting) == (row.method, other)]
    if "top1_gain" in column.metrics and not (column.gain_over and against):
        raise InputError("top1_gain needs the `setting` of an earlier column in `gain_over`")
    return Cell(
        method=row.method,
        title=", ".join(filter(None, [_title(cell, planned), variant])),
        streams=streams_title(model.streams) if model else "",
        setting=setting,
        heading=filled(column.heading or column.setting),
        form=_FORMS.get(column.task, "scores"),
        questions=cell.questions,
        metrics=column.metrics,
        data=planner.data(planned)
        or [_NO_DATA.get(column.task) or planner.benchmarks.dataset_of(cell.target)],
        trials=planner.trials(planned, cell.questions),
        against=against[0] if column.gain_over and against else [],
        meanings=column.meanings.get(cell.questions[0], {}),
        unavailable=unavailable,
    )


def _lookup(key: str, names: dict[str, Any], config: Config) -> str:
    try:
        value = (
            names[key] if key in names else reduce(lambda x, k: dict(x)[k], key.split("."), config)
        )
    except (KeyError, TypeError, ValueError):
        raise InputError(f"a table's text holds {{{key}}}, which is no config key") from None
    return "x".join(map(str, dict.fromkeys(value))) if isinstance(value, tuple) else str(value)


def _title(cell: Request, planned: list[Planned]) -> str:
    row, config = cell.row, cell.runs.config
    if row.features:
        method = row.title or HEADS.get(str(row.head), "Zero-shot")
        return f"{method} on {features_title(config, row.features)}"
    if row.title or row.method in BASELINES or cell.model not in config.models:
        return row.title or BASELINES.get(row.method, row.method)
    trained = planned[0].trained if planned else None
    alone = (
        trained and len(trained.runs) == 1 and not trained.saved and cell.column.task != "zero_shot"
    )
    return model_title(config.models[cell.model], from_scratch=bool(alone))
