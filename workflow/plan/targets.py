"""Plan each target that users can ask for by name: a table, a figure, a page or a study's model."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from motion.core.errors import InputError, UnavailableError
from motion.core.files import read_yaml
from motion.core.layout import RESULTS
from motion.core.settings import require
from reports.specs.report import ReportSpec, Section
from reports.specs.table import TableSpec
from workflow.data.planner import Planner
from workflow.layouts.figures import figure_layouts
from workflow.layouts.files import table_files
from workflow.layouts.table import TableLayout
from workflow.plan.figures import plan_figure
from workflow.plan.tables import TablePlanner
from workflow.study.layout import StudyLayout, study_layout
from workflow.study.model import plan_model

# The config keys that a report shows. None of them holds a path or the site's settings.
REPORTED_KEYS = {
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
    "timeline",
    "studies",
    "study_input",
    "audit",
}
# A study is named after its input file, and a report may be passed on.
STUDY_TITLE = "What motion recognises, and what it reveals"


class Targets:
    """Plans each target once, when it is first asked for.

    `table`, `figure`, `html` and `pack` are named after their rules. Each takes its job's name, and
    adds that job and all that it needs to the planner's graph.
    """

    def __init__(self, planner: Planner) -> None:
        self._planner = planner
        self._figure_layouts = figure_layouts()
        self._study_layout = cache(self._lay_out_study)
        self.table = cache(self._plan_table)
        self.figure = cache(self._plan_figure)
        self.html = cache(self._plan_page)
        self.pack = cache(self._plan_model)

    def _plan_table(self, name: str) -> TableSpec:
        match name.split("/"):
            case ["studies", study, "summary"]:
                return self._plan_summary(study)
            case ["studies", study, "accuracy"]:
                return self._plan_accuracy(study)
        files = table_files()
        require(name, list(files), "results", "table")
        path = files[name]
        layout = TableLayout.parse(read_yaml(path), path)
        return TablePlanner(self._planner, layout, str(path)).plan(name)

    def _plan_summary(self, study: str) -> TableSpec:
        """Plan a study's table, and with it the model, if its learner can be saved."""
        layout = self._study_layout(study)
        model = None
        try:
            model = self.pack(study)
        except UnavailableError as reason:
            notes = [*layout.notes, f"No model was saved: {reason}."]
            layout = layout.model_copy(update={"notes": notes})
        accuracy = f"studies/{study}/accuracy"
        self.table(accuracy)
        table = TablePlanner(self._planner, layout, f"studies.{study}")
        return table.plan(
            f"studies/{study}/summary",
            own_dataset=layout.facts.dataset,
            study=layout.facts,
            model=model,
            accuracy=RESULTS / f"{accuracy}.csv",
        )

    def _plan_accuracy(self, study: str) -> TableSpec:
        """Plan the table of a study's headline accuracy, which need not wait for its audit."""
        layout = self._study_layout(study).accuracy_alone()
        table = TablePlanner(self._planner, layout, f"studies.{study}")
        return table.plan(f"studies/{study}/accuracy", own_dataset=layout.facts.dataset)

    def _lay_out_study(self, study: str) -> StudyLayout:
        return study_layout(self._planner, study)

    def _plan_model(self, study: str) -> Path:
        return plan_model(self._planner, self._study_layout(study), study)

    def _plan_figure(self, name: str) -> Path:
        require(name, list(self._figure_layouts), "results", "figure")
        spec = plan_figure(self._planner, self._figure_layouts[name], self.table)
        return self._planner.graph.add("figure", name, "reports.jobs.figure", spec)

    def _plan_page(self, name: str) -> None:
        config = self._planner.config
        match name.split("/"):
            case ["report"]:
                title = "motionlab results"
                tables = config.report.tables or list(table_files())
                module = "reports.jobs.report"
            case ["studies", study, "report"]:
                title = STUDY_TITLE
                tables = [f"studies/{study}/summary"]
                module = "reports.jobs.study_report"
            case _:
                raise InputError(f"there is no results/{name}.html. Ask for results/report.html.")
        spec = ReportSpec(
            title=title,
            sections=[self._plan_section(table) for table in tables],
            settings=config.model_dump(mode="json", include=REPORTED_KEYS),
        )
        self._planner.graph.add("html", name, module, spec)

    def _plan_section(self, table: str) -> Section:
        """Plan a table, and the figures that a page shows under it."""
        self.table(table)
        captions = {}
        for name, layout in self._figure_layouts.items():
            if layout.table == table:
                with suppress(UnavailableError):  # its table's rows say why
                    captions[self.figure(name)] = layout.caption
        spec_file = Path(self._planner.graph.get("table", table).spec)
        return Section(name=table, table=spec_file, csv=RESULTS / f"{table}.csv", figures=captions)
