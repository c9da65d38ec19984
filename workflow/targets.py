"""Plan what users ask for: tables, figures, reports, and a study's model."""

from functools import cache
from pathlib import Path

from models.cdtd.settings import ComparisonSpec
from motion.clips import TEST, TRAIN
from motion.errors import InputError
from motion.files import digest
from reports.settings import FigureSpec, ReportSpec, Section, TableSpec
from workflow.jobs import RESULTS
from workflow.layout import FigureLayout, figure_layouts, table_files
from workflow.planner import GENERATED, Planner, outputs, version_of
from workflow.schema import require
from workflow.stores import UnavailableError
from workflow.studies import Study
from workflow.tables import benchmarks_of, plan_table

# The config keys that a report shows. None of them holds a path or the site's settings.
SHOWN = {
    "preset",
    "seed",
    "splits",
    "recipe",
    "frames",
    "crop",
    "models",
    "training",
    "ablation",
    "cdtd",
    "studies",
    "study_input",
}
STUDY_FIGURE = (
    "Action accuracy against what the strongest attackers find. Low and to the right is best."
)


class Targets:
    def __init__(self, planner: Planner) -> None:
        self._planner, self._config, self._jobs = planner, planner.config, planner.jobs
        self.table, self.figure = cache(self._table), cache(self._figure)
        self.html, self.pack = cache(self._html), cache(lambda name: self._study(name).model())
        self._study = cache(self._study_named)

    def _study_named(self, name: str) -> Study:
        require(
            name, list(self._config.studies) or ["none; add one to `studies`"], "config", "study"
        )
        return Study(self._planner, name)

    def _table(self, name: str) -> TableSpec:
        if name.startswith("studies/") and name.endswith("/summary"):
            return self._study(name.split("/")[1]).summary()
        require(name, list(table_files()), "results", "table")
        return plan_table(self._planner, name)

    def _layouts(self) -> dict[str, FigureLayout]:
        return figure_layouts() | {
            f"studies/{name}/leakage": FigureLayout(
                kind="leakage", caption=STUDY_FIGURE, table=f"studies/{name}/summary"
            )
            for name, study in self._config.studies.items()
            if study.sensitive
        }

    def _figure(self, name: str) -> FigureSpec:
        layouts = self._layouts()
        require(name, list(layouts), "results", "figure")
        layout, inputs, after = layouts[name], list[Path](), list[Path | None]()
        spec = FigureSpec(
            kind=layout.kind, caption=layout.caption, show_rgb=self._config.report.show_rgb
        )
        if layout.kind == "motion":
            spec, after = self._motion(spec, layout)
        elif layout.kind == "domains":
            spec = self._domains(spec, layout)
            inputs = list(spec.comparisons.values())
        else:
            table = self.table(str(layout.table))
            cells = [
                cell for cell in table.cells if cell.method in layout.methods or not layout.methods
            ]
            if all(cell.unavailable for cell in cells):
                raise UnavailableError(f"{name} has nothing to show: {cells[0].unavailable}")
            spec = spec.model_copy(
                update={"table": table.model_copy(update={"cells": cells}), "demo": table.demo}
            )
            inputs = outputs(cells)
        if layout.kind == "examples":
            target = benchmarks_of(self._config, layout.target, name)[-1]
            spec = spec.model_copy(
                update={"clips": self._planner.benchmarks.part(target, 1, TEST).clips}
            )
        own = spec.model_dump(mode="json", exclude={"table": True, "clips": True, "store": True})
        version = digest(
            [own, spec.table and version_of(spec.table), [clip.id for clip in spec.clips]]
        )
        self._jobs.add(
            "figure", name, "reports.figure", spec, version=version, inputs=inputs, after=after
        )
        return spec

    def _motion(
        self, spec: FigureSpec, layout: FigureLayout
    ) -> tuple[FigureSpec, list[Path | None]]:
        runs, _ = self._planner.variant({}, {}, "config")
        benchmark = benchmarks_of(self._config, layout.target, "figures")[0]
        clips = runs.benchmarks.part(benchmark, 1, TRAIN).sample(1, 0)
        streams = self._config.recipe.streams()
        store = runs.stores.location(benchmark, next(iter(streams.values())))
        fields = {
            "store": store,
            "recipe": self._config.recipe,
            "clips": clips.clips,
            "demo": self._demo(benchmark),
        }
        return spec.model_copy(update=fields), runs.sealed(streams, [clips])

    def _domains(self, spec: FigureSpec, layout: FigureLayout) -> FigureSpec:
        """Each novel benchmark gets a model of its own, from its test clips without labels."""
        _, cdtd = self._planner.variant({}, {}, "config")
        features, part, comparisons = str(layout.features), self._planner.benchmarks.part, {}
        source = benchmarks_of(self._config, layout.source, "figures")[0]
        base = cdtd.featured(features, part(source, 1, TRAIN))
        base_model, _ = cdtd.first_phase(features, "ce", base.clips)
        targets = benchmarks_of(self._config, layout.target, "figures")
        for target in {
            self._planner.benchmarks.dataset_of(name): name for name in targets
        }.values():
            novel = cdtd.featured(features, part(target, 1, TEST))
            novel_model = cdtd.dynamics(novel)
            job = ComparisonSpec(
                base_model=base_model.folder,
                novel_model=novel_model.folder,
                base=base.source(labelled=False),
                novel=novel.source(labelled=False),
                seed=self._config.seed,
            )
            about, models = f"{novel_model.identity}/comparison", [base_model, novel_model]
            name = cdtd.add("evaluate", about, "models.cdtd.compare", job, [base, novel], models)
            comparisons[f"{source} and {target}"] = RESULTS / "runs" / f"{name}.npz"
        return spec.model_copy(update={"comparisons": comparisons, "demo": self._demo(source)})

    def _demo(self, benchmark: str) -> str | None:
        dataset = self._planner.benchmarks.dataset_of(benchmark)
        return GENERATED.format(dataset) if self._config.datasets[dataset].synthetic else None

    def _html(self, name: str) -> None:
        """`name` is `report`, or `studies/NAME/report`."""
        if name == "report":
            title, tables = "motionlab results", self._config.report.tables or list(table_files())
        elif name.startswith("studies/") and name.endswith("/report"):
            title = f"Study {name.split('/')[1]}"
            tables = [f"{name.removesuffix('/report')}/summary"]
        else:
            raise InputError(f"there is no results/{name}.html. Ask for results/report.html.")
        sections, inputs = [], []
        for table in tables:
            self.table(table)
            figures = {}
            for figure in (n for n, layout in self._layouts().items() if layout.table == table):
                try:
                    figures[RESULTS / f"{figure}.png"] = self.figure(figure).caption
                except UnavailableError:
                    continue  # its table's rows say why
            sections.append(
                Section(
                    name=table, table=Path(self._jobs.get("table", table).spec), figures=figures
                )
            )
            inputs += [RESULTS / f"{table}.csv", *figures]
        spec = ReportSpec(
            title=title,
            sections=sections,
            settings=self._config.model_dump(mode="json", include=SHOWN),
        )
        self._jobs.add("html", name, "reports.page", spec, version=digest(spec), inputs=inputs)
