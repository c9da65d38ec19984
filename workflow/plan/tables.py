"""Plan a table from its layout: a cell for each row and column, and the job that computes them."""

from collections import defaultdict
from pathlib import Path

from motion.core.errors import a_few
from reports.specs.study import StudySpec
from reports.specs.table import Cell, TableSpec
from reports.specs.timeline import TIMELINES_FORM
from workflow.config.schema import Config
from workflow.data.planner import Planner
from workflow.layouts.checks import check_layout
from workflow.layouts.published import check_published, published_figures
from workflow.layouts.table import TableLayout
from workflow.learners.baselines import Baseline
from workflow.plan.cells import TableCells

OWN_FOOTAGE = "own footage"


class TablePlanner:
    """Plans one table. `where` names its layout in messages."""

    def __init__(self, planner: Planner, layout: TableLayout, where: str) -> None:
        self._planner = planner
        self._layout = layout
        self._where = where

    def plan(
        self,
        name: str,
        *,
        own_dataset: str | None = None,
        study: StudySpec | None = None,
        model: Path | None = None,
        accuracy: Path | None = None,
    ) -> TableSpec:
        """Plan all the table's jobs, and return the spec of the last, which writes the table.

        Args:
            name: The table's path under `results/`, without an ending.
            own_dataset: The dataset of a study, whose name is left out if it is a private one.
            study: What a study's report needs, if this is its summary.
            model: The folder of a saved model, which is then built with the table.
            accuracy: The CSV of a study's accuracy, which is then built before the table.

        Raises:
            InputError: if the layout or the data has a mistake.
        """
        config = self._planner.config
        check_layout(self._planner, self._layout, self._where)
        check_published(config)
        planned = self._plan_cells()

        datasets = _datasets_used(config, planned.cells)
        unmatched = _unmatched_notes(config, name, planned.cells)
        notes = [*self._layout.notes, *planned.notes, *unmatched]
        cells = _match_baselines(planned.cells)
        if own_dataset and config.has_private_name(own_dataset):
            cells = [_hide_name(cell, own_dataset) for cell in cells]

        spec = TableSpec.model_construct(
            title=self._layout.title,
            demo=config.demo_warning(datasets),
            notes=list(dict.fromkeys(notes)),
            added_metrics=self._layout.added_metrics,
            cells=cells,
            splits=planned.splits,
            published=published_figures(config, name),
            stores={dataset: _store_location(self._planner, dataset) for dataset in datasets},
            streams=list(dict.fromkeys(planned.streams)),
            model=model,
            accuracy=accuracy,
            study=study,
        )
        self._planner.graph.add("table", name, "reports.jobs.table", spec)
        return spec

    def _plan_cells(self) -> TableCells:
        config = self._planner.config
        cells = TableCells(self._planner, self._where)
        for row, task in self._layout.pairs(config):
            for source, target in self._layout.benchmark_pairs(task, config, self._where):
                for problem in task.problems(self._planner.benchmarks, source, target):
                    cells.add(row, task, problem)
        return cells


def _datasets_used(config: Config, cells: list[Cell]) -> list[str]:
    names = set()
    for cell in cells:
        names.update(cell.data)  # which also names saved models
    return sorted(names & set(config.datasets))


def _store_location(planner: Planner, dataset: str) -> str:
    return planner.config.datasets[dataset].store or str(planner.benchmarks.store_path(dataset))


def _unmatched_notes(config: Config, table: str, cells: list[Cell]) -> list[str]:
    """Tell of the user's published figures that no row of this table can stand beside."""
    settings = {cell.setting for cell in cells}
    notes = []
    for entry in config.published:
        unmatched = [setting for setting in entry.settings if setting not in settings]
        if entry.table == table and unmatched:
            notes.append(
                f"This table has no {a_few(unmatched)}, for the figures of {entry.citation}."
            )
    return notes


def _match_baselines(cells: list[Cell]) -> list[Cell]:
    """Have each baseline tested on the clips that the methods beside it can score.

    A baseline needs no footage, so it would otherwise count clips that extraction skipped.
    """
    # The other methods' outputs, for each heading, form and split.
    outputs = defaultdict[tuple[str, str, str | None], list[Path]](list)
    for cell in cells:
        if cell.method in Baseline.names or cell.form not in ("scores", "guesses", TIMELINES_FORM):
            continue
        for trial in [*cell.trials, *cell.reference_trials]:
            compared_outputs = outputs[cell.heading, cell.form, trial.split]
            if trial.output and trial.output not in compared_outputs:
                compared_outputs.append(trial.output)

    matched = []
    for cell in cells:
        if cell.method in Baseline.names:
            trials = [
                trial.model_copy(
                    update={"compared_outputs": outputs[cell.heading, cell.form, trial.split]}
                )
                for trial in cell.trials
            ]
            cell = cell.model_copy(update={"trials": trials})
        matched.append(cell)
    return matched


def _hide_name(cell: Cell, dataset: str) -> Cell:
    data = [OWN_FOOTAGE if name == dataset else name for name in cell.data]
    return cell.model_copy(update={"data": data})
