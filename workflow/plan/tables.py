"""Plan a table from its layout: a cell for each row and column."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

from motion.core.errors import InputError, a_few
from motion.core.scores import LABEL
from motion.core.settings import require
from motion.predict.settings import UNRECORDED
from motion.streams.kinds import Stream, streams_title
from reports.settings import Candidate, Cell, Form, Split, StudyFacts, TableSpec, Trial, split_of
from workflow.config.layout import Column, Row, TableLayout, published_figures
from workflow.config.schema import Config
from workflow.data.planner import Planner
from workflow.data.stores import UnavailableError
from workflow.jobs.graph import RESULTS
from workflow.learners import resolve
from workflow.learners.base import Learner
from workflow.learners.baselines import Baseline
from workflow.tasks.names import check_layout, check_published
from workflow.tasks.protocols import FOLDED, WITHOUT_LEARNER, Planned, Setting, plan_trials

_FORMS: dict[str, Form] = {
    "episodes": "episodes",
    "unseen_classes": "rejections",
    "values": "counts",
    "cost": "measurements",
    "layers": "measurements",
    "known_answer": "latents",
}
_NO_DATA = {"cost": "none", "known_answer": "generated latent processes"}
OWN_FOOTAGE = "own footage"
_UNCHECKED = "The saved model {} does not record all its videos, and may have seen test clips."


def learner_for(planner: Planner, row: Row, column: Column, where: str) -> Learner:
    kind, row = resolve(row, planner.config, where)
    row = kind.prepare(row, planner.config)
    return kind(_varied(planner, row, column, where), row)


class TablePlanner:
    """`where` names the layout in messages."""

    def __init__(self, planner: Planner, layout: TableLayout, where: str) -> None:
        self._planner, self._layout, self._where = planner, layout, where
        self._cells: list[Cell] = []
        self._splits: dict[str, Split] = {}
        self._streams: dict[Stream, None] = {}
        self._notes = dict.fromkeys(layout.notes)

    def plan(
        self, name: str, model: Path | None = None, study: StudyFacts | None = None
    ) -> TableSpec:
        config = self._planner.config
        check_layout(self._planner, self._layout, self._where)
        check_published(config)
        for row, column in self._layout.pairs(config):
            for setting in self._settings(column):
                # With one benchmark in two roles, both directions are the same cell.
                if (cell := self._cell(row, setting)) not in self._cells:
                    self._cells.append(cell)
        used = sorted({x for cell in self._cells for x in cell.data if x in config.datasets})
        published = [*published_figures(), *config.published]
        self._note_unmatched(name)
        cells = _with_baselines_beside(self._cells)
        notes = list(self._notes)
        if study and config.datasets[study.dataset].format in ("table", "folders"):
            cells = [_unnamed(cell, study.dataset) for cell in cells]
            notes = [x if x in study.reading_notes else _reworded(x, study.dataset) for x in notes]
        spec = TableSpec.model_construct(
            title=self._layout.title,
            demo=config.demo_warning(used),
            notes=notes,
            cells=cells,
            splits=self._splits,
            published=[x for x in published if x.table == name or x.metric == "loss"],
            stores={d: config.datasets[d].store or str(RESULTS / f"stores/{d}.zarr") for d in used},
            streams=list(self._streams),
            model=model,
            study=study,
        )
        self._planner.graph.add("table", name, "reports.table", spec)
        return spec

    def _note_unmatched(self, table: str) -> None:
        """Tell of the user's published figures that no row of this table can stand beside."""
        settings = {cell.setting for cell in self._cells}
        for entry in self._planner.config.published:
            unmatched = [setting for setting in entry.settings if setting not in settings]
            if entry.table == table and unmatched:
                note = f"This table has no {a_few(unmatched)}, for the figures of {entry.citation}."
                self._notes[note] = None

    def _settings(self, column: Column) -> Iterator[Setting]:
        config, benchmarks, where = self._planner.config, self._planner.benchmarks, self._where
        if not column.target and column.task not in _NO_DATA:
            raise InputError(f"{where}: the task {column.task} needs a `target`")
        sources, targets = column.benchmarks(config, where)
        if len(sources) not in (1, len(targets)):
            raise InputError(f"{where}: {column.source} must name one benchmark, or one for each")
        for source, target in zip(sources * (len(targets) // len(sources)), targets, strict=True):
            predicted = [LABEL]
            if column.attribute or column.task in ("attack", "audit", "values"):
                predicted = benchmarks.attributes(target, column.attribute)
            for each in (
                [[name] for name in predicted]
                if column.each_attribute or column.task == "audit"
                else [predicted]
            ):
                yield Setting(benchmarks, column, source, target, each)

    def _cell(self, row: Row, on: Setting) -> Cell:
        column, found, reasons = on.column, list[tuple[str, list[Planned]]](), []
        planner, title, streams = self._planner, row.title or row.method, row.streams or []
        if row.strongest_of and (row.shuffled or row.with_action):
            raise InputError(
                f"{self._where}: put `shuffled` and `with_action` in `strongest_of`'s rows"
            )
        for each in row.strongest_of or [row]:
            learner, planned = None, list[Planned]()
            try:
                if row.strongest_of and column.task == "audit":
                    raise UnavailableError("an audit chooses its attacker: name `strongest`")
                if row.strongest_of and on.predicted == [LABEL]:
                    raise UnavailableError("only an attacker may be chosen on the test clips")
                if column.task in WITHOUT_LEARNER:
                    planner = _varied(self._planner, each, column, self._where)
                    planned = [WITHOUT_LEARNER[column.task](planner, on)]
                else:
                    learner = learner_for(self._planner, each, column, self._where)
                    if not learner.reads_footage and (row.method, row) != (learner.name, each):
                        raise InputError(f"the baseline {learner.name} must be a row's own method")
                    attacks = column.task == "attack" and learner.reads_footage
                    if (each.shuffled or each.with_action) and not attacks:
                        raise UnavailableError("`shuffled` and `with_action` are for attackers")
                    planned = plan_trials(learner, on)
            except UnavailableError as reason:
                reasons.append(str(reason))
            own = learner.title(planned[0].fit if planned else None) if learner else title
            own += ", shuffled labels" if each.shuffled and not each.title else ""
            if learner and not row.strongest_of:
                planner, title, streams = learner.planner, own, learner.streams
            if learner and planned:
                read = learner.config.recipe.streams()
                self._streams |= {read[kind]: None for kind in learner.streams if kind in read}
            found += [(own, planned)] if planned else []
        candidates = [Candidate(title=x, trials=self._trials(each, on)) for x, each in found]
        names = {"source": on.source, "target": on.target, "attribute": on.predicted[0]}

        def filled(text: str) -> str:
            known = names | {"shots": column.shots}
            return re.sub(r"\{([\w.]+)\}", lambda key: _lookup(key[1], known, planner.config), text)

        setting, other = (
            "/".join(filter(None, [filled(row.variant), filled(text)]))
            for text in (column.setting, column.gain_over or "")
        )
        against = [c.trials for c in self._cells if (c.method, c.setting) == (row.method, other)]
        if column.gain_over:
            earlier = list(dict.fromkeys(cell.setting for cell in self._cells))
            require(other, earlier or ["none"], f"{self._where}: gain_over", "earlier setting")
        if on.group and not column.group and column.task in FOLDED:
            self._notes[f"On {on.target}, no {on.group} is in both training and test."] = None
        for what in {"top1_gain", "unseen_classes"} & {*column.metrics, column.task}:
            if not (column.gain_over and against):
                raise InputError(f"{what} needs the `setting` of an earlier column in `gain_over`")
        return Cell(
            method=row.method,
            title=", ".join(filter(None, [title, filled(row.variant)])),
            streams=streams_title(streams),
            setting=setting,
            heading=filled(column.heading or column.setting),
            form=_form(column, [trial for _, each in found for trial in each]),
            targets=on.predicted,
            metrics=column.metrics,
            data=_data([trial for _, each in found for trial in each])
            or [_NO_DATA.get(column.task) or on.benchmarks.dataset_of(on.target)],
            trials=candidates[0].trials if candidates and not row.strongest_of else [],
            candidates=candidates if row.strongest_of else [],
            against=against[0] if column.gain_over and against else [],
            group=on.group,
            meanings=column.meanings.get(on.predicted[0], {}),
            unavailable=None if found else reasons[0],
            min_fit=planner.config.report.min_fit,
            pooled=column.task == "cross_validate" and not column.split,
            shuffled=row.shuffled,
        )

    def _trials(self, planned: list[Planned], on: Setting) -> list[Trial]:
        trials, columns = [], (*on.predicted, *filter(None, [on.group]))
        for output, test, fit, attacker, notes in planned:
            self._notes |= dict.fromkeys(notes)
            key = None
            if test:
                key, split = split_of(fit.data and fit.data.clips, test, columns)
                self._splits[key] = split
            if UNRECORDED in fit.saved_videos:
                self._notes[_UNCHECKED.format(fit.saved)] = None
            trials.append(
                Trial(split=key, output=output, runs=list(map(str, fit.runs)), attacker=attacker)
            )
        return trials


def _with_baselines_beside(cells: list[Cell]) -> list[Cell]:
    """Have each baseline tested on the clips that the methods beside it can score.

    A baseline needs no footage, so it would otherwise count clips that extraction skipped.
    """
    outputs = defaultdict[tuple[str, str, str | None], dict[Path, None]](dict)
    for cell in cells:
        comparable = cell.method not in Baseline.names and cell.form in ("scores", "guesses")
        for trial in cell.every_trial():
            if trial.output and comparable:
                outputs[cell.heading, cell.form, trial.split][trial.output] = None

    def beside(cell: Cell) -> Cell:
        trials = [
            trial.model_copy(update={"beside": list(outputs[cell.heading, cell.form, trial.split])})
            for trial in cell.trials
        ]
        return cell.model_copy(update={"trials": trials})

    return [beside(cell) if cell.method in Baseline.names else cell for cell in cells]


def _unnamed(cell: Cell, dataset: str) -> Cell:
    """A study's own dataset is named after a file or a folder, which may be a person's."""
    data = [OWN_FOOTAGE if name == dataset else name for name in cell.data]
    reason = cell.unavailable and _reworded(cell.unavailable, dataset)
    return cell.model_copy(update={"data": data, "unavailable": reason})


def _reworded(reason: str, dataset: str) -> str:
    """The name may be any word, so it is replaced only where a reason speaks of the dataset."""
    return re.sub(rf"\b{dataset}(?= is a store)", "the dataset", reason)


def _form(column: Column, planned: list[Planned]) -> Form:
    if not any(trial.attacker for trial in planned):
        return _FORMS.get(column.task, "scores")
    if column.task == "reconstruct":
        return "pictures"
    return "pairs" if column.threat == "linking" else "guesses"


def _varied(planner: Planner, row: Row, column: Column, where: str) -> Planner:
    model = f"models.{row.model or row.method}."
    values, factors = (
        {re.sub(r"^model\.", model, key): value for key, value in changes.items()}
        for changes in (column.set | row.set, column.scale | row.scale)
    )
    return planner.varied(values, factors, where)


def _data(planned: list[Planned]) -> list[str]:
    """Name the datasets, and any saved model, behind some trials."""
    names = []
    for _, test, fit, *_ in planned:
        names += [clips.dataset for clips in fit.seen]
        names += [f"saved model {fit.saved}"] if fit.saved else []
        names += [test.dataset] if test else []
    return list(dict.fromkeys(names))


def _lookup(key: str, names: dict[str, Any], config: Config) -> str:
    try:
        value: Any = reduce(lambda x, k: dict(x)[k], key.split("."), dict(config) | names)
    except (KeyError, TypeError, ValueError):
        raise InputError(f"a table's text holds {{{key}}}, which is no config key") from None
    return "x".join(map(str, dict.fromkeys(value))) if isinstance(value, tuple) else str(value)
