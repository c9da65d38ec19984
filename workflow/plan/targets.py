"""Plan what users ask for: tables, figures, reports, and a study's model."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from motion.core.clips import TEST, TRAIN
from motion.core.errors import InputError
from motion.core.files import read_yaml
from motion.core.scores import LABEL
from motion.core.settings import require
from reports.settings import FigureSpec, ReportSpec, Section, TableSpec
from workflow.config.layout import FigureLayout, Row, TableLayout, figure_layouts, table_files
from workflow.data.planner import Planner
from workflow.data.stores import UnavailableError
from workflow.jobs.graph import RESULTS
from workflow.learners.base import TrainingSet
from workflow.learners.cdtd import CdtdLearner
from workflow.plan.tables import TablePlanner, learner_for
from workflow.study.layout import study_layout
from workflow.tasks.protocols import Setting, plan_trials

# The config keys that a report shows. None of them holds a path or the site's settings.
SHOWN = (
    "preset seed splits recipe frames crop models training ablation cdtd studies study_input audit"
)
# A study is named after its input file, and a report may be passed on.
STUDY_TITLE = "What motion recognises, and what it reveals"


class Targets:
    def __init__(self, planner: Planner) -> None:
        self._planner, self._config, self._graph = planner, planner.config, planner.graph
        self.table, self.figure = cache(self._table), cache(self._figure)
        self.html, self.pack = cache(self._html), cache(self._pack)
        self._figures = figure_layouts(planner.config)

    def _table(self, name: str) -> TableSpec:
        match name.split("/"):
            case ["studies", study, "summary"]:
                layout, model = study_layout(self._planner, study), None
                try:
                    model = self.pack(study)
                except UnavailableError as reason:
                    layout.notes.append(f"No model was saved: {reason}.")
                return TablePlanner(self._planner, layout, f"studies.{study}").plan(
                    name, model, layout.facts
                )
        require(name, list(files := table_files()), "results", "table")
        own = TableLayout.parse(read_yaml(files[name]), files[name])
        return TablePlanner(self._planner, own, str(files[name])).plan(name)

    def _pack(self, study: str) -> Path:
        layout = study_layout(self._planner, study)
        learner = learner_for(self._planner, layout.model, layout.columns[0], f"studies.{study}")
        clips = self._planner.benchmarks.used(dataset := self._config.studies[study].dataset)
        on = Setting(self._planner.benchmarks, layout.columns[0], dataset, dataset, [LABEL])
        data = TrainingSet("cross_validate", "study", clips, group=on.group)
        held_out = []
        with suppress(InputError):  # too few clips for folds still make a model, with no threshold
            held_out = [trial.output for trial in plan_trials(learner, on) if trial.output]
        return learner.save(learner.fit(data), study, held_out)

    def _figure(self, name: str) -> Path:
        require(name, list(self._figures), "results", "figure")
        layout = self._figures[name]
        shown = {"motion": self._motion, "domains": self._domains}.get(layout.kind, self._cells)
        common = {"kind": layout.kind, "caption": layout.caption}
        spec = FigureSpec(**common, **shown(layout), show_rgb=self._config.report.show_rgb)  # type: ignore[arg-type]
        return self._graph.add("figure", name, "reports.figure", spec)

    def _cells(self, layout: FigureLayout) -> dict[str, Any]:
        table, clips = self.table(str(layout.table)), []
        cells = [
            cell for cell in table.cells if cell.method in layout.methods or not layout.methods
        ]
        if not cells:
            raise UnavailableError(f"{layout.table} has no row of {' or '.join(layout.methods)}")
        if all(cell.unavailable for cell in cells):
            raise UnavailableError(f"the figure has nothing to show: {cells[0].unavailable}")
        if layout.target:
            target = self._config.benchmarks_of(layout.target, "figures")[-1]
            clips = self._planner.benchmarks.part(target, 1, TEST).clips
        shown = table.model_copy(update={"cells": cells, "model": None})
        return {"table": shown, "demo": table.demo, "clips": clips, "recipe": self._config.recipe}

    def _motion(self, layout: FigureLayout) -> dict[str, Any]:
        benchmark = self._config.benchmarks_of(layout.target, "figures")[0]
        clips = self._planner.benchmarks.part(benchmark, 1, TRAIN).sample(1, 0)
        source = self._planner.source(self._config.recipe.streams(), clips)
        return {
            "store": next(iter(source.stores.values())),
            "sealed": source.sealed,
            "recipe": self._config.recipe,
            "clips": clips.clips,
            "demo": self._config.demo_warning([clips.dataset]),
        }

    def _domains(self, layout: FigureLayout) -> dict[str, Any]:
        """Each novel dataset gets a model of its own, from its test clips without labels."""
        cdtd = CdtdLearner(self._planner, Row(method="cdtd", features=layout.features))
        benchmarks, of = self._planner.benchmarks, self._config.benchmarks_of
        base = benchmarks.part(of(layout.source, "figures")[0], 1, TRAIN)
        targets = {benchmarks.dataset_of(name): name for name in of(layout.target, "figures")}
        comparisons = {
            f"{base.benchmark} and {name}": cdtd.comparison(base, benchmarks.part(name, 1, TEST))
            for name in targets.values()
        }
        return {"comparisons": comparisons, "demo": self._config.demo_warning([base.dataset])}

    def _html(self, name: str) -> None:
        module = "reports.page"
        match name.split("/"):
            case ["report"]:
                title, tables = "motionlab results", self._config.report.tables or [*table_files()]
            case ["studies", study, "report"]:
                title, tables = STUDY_TITLE, [f"studies/{study}/summary"]
                module = "reports.study.page"
            case _:
                raise InputError(f"there is no results/{name}.html. Ask for results/report.html.")
        settings = self._config.model_dump(mode="json", include=set(SHOWN.split()))
        spec = ReportSpec(title=title, sections=list(map(self._section, tables)), settings=settings)
        self._graph.add("html", name, module, spec)

    def _section(self, table: str) -> Section:
        self.table(table)
        figures, spec = {}, Path(self._graph.get("table", table).spec)
        for name, layout in self._figures.items():
            if layout.table == table:
                with suppress(UnavailableError):  # its table's rows say why
                    figures[self.figure(name)] = layout.caption
        return Section(name=table, table=spec, csv=RESULTS / f"{table}.csv", figures=figures)
