"""Gather a table's cells, with all that the table's job must know of their trials."""

from collections import defaultdict
from collections.abc import Sequence

from motion.core.errors import InputError
from motion.core.settings import require
from motion.predict.saved.settings import UNRECORDED
from motion.streams.kinds import Stream, streams_title
from reports.core.splits import Split, make_split
from reports.specs.table import Cell, Trial
from workflow.config.rows import Row
from workflow.data.planner import Planner
from workflow.plan.templates import fill_template
from workflow.tasks.base import PlannedCell, PlannedTrial, Problem, Task


class TableCells:
    """The cells of one table, which are planned one by one.

    Attributes:
        cells: Those planned so far, in the order of the CSV.
        splits: The clip lists that their trials name, by key.
        streams: The streams of motion that they read. A stream may be listed more than once.
        notes: What their tasks say under the table. A note may be listed more than once.
    """

    def __init__(self, planner: Planner, where: str) -> None:
        """Start with no cell. `where` names the layout in messages."""
        self._planner = planner
        self._where = where
        self.cells: list[Cell] = []
        self.splits: dict[str, Split] = {}
        self.streams: list[Stream] = []
        self.notes: list[str] = []
        # The cells of each method and setting, each with its row. They differ in their metrics.
        self._named = defaultdict[tuple[str, str], list[tuple[Row, Cell]]](list)

    def add(self, row: Row, task: Task, problem: Problem) -> None:
        """Plan the jobs of one row on one of a column's problems, and keep its cell."""
        planned = task.plan_cell(self._planner, row, problem, self._where)
        cell = self._make_cell(row, task, problem, planned)
        namesakes = self._named[cell.method, cell.setting]
        if any(cell == other for _, other in namesakes):
            return  # with one benchmark in two roles, both directions are the same cell
        for other_row, other in namesakes:
            self._refuse_clash(row, cell, other_row, other)
        namesakes.append((row, cell))
        self.cells.append(cell)

        if planned.trials:
            stored = planned.config.recipe.streams()
            self.streams += [stored[kind] for kind in planned.streams if kind in stored]

    def _make_cell(self, row: Row, task: Task, problem: Problem, planned: PlannedCell) -> Cell:
        names = {
            "source": problem.source_benchmark,
            "target": problem.target_benchmark,
            "attribute": problem.predicted[0],
            **task.placeholders(),
        }

        def fill(template: str) -> str:
            return fill_template(template, names, planned.config)

        variant = fill(row.variant)
        earlier_setting = None
        if task.gain_over:
            earlier_setting = _join("/", variant, fill(task.gain_over))
        trials = [self._add_trial(trial, problem) for trial in planned.trials]
        self.notes += task.notes(problem)
        return Cell(
            method=row.method,
            title=_join(", ", planned.title, variant),
            encoder=planned.encoder,
            is_added=row.added,
            streams=streams_title(list(planned.streams)),
            setting=_join("/", variant, fill(task.setting)),
            heading=fill(task.heading) if task.heading else task.heading_of(fill(task.setting)),
            form=task.output_form(planned.trials),
            targets=problem.predicted,
            metrics=task.metrics,
            data=_data_names(task, problem, planned.trials),
            trials=trials,
            reference_trials=self._earlier_trials(row, task, earlier_setting),
            group=problem.group,
            meanings=planned.meanings or {},
            unavailable=planned.unavailable,
            min_fit=planned.config.report.min_fit,
            pooled=task.pools_trials(),
            shuffled=row.shuffled,
            background=planned.background,
        )

    def _add_trial(self, planned: PlannedTrial, problem: Problem) -> Trial:
        """Keep a trial's clip lists and notes, and return what its cell holds of it."""
        fit = planned.fit
        self.notes += planned.notes
        if UNRECORDED in fit.initial_videos:
            self.notes.append(
                f"The saved model {fit.initial_digest} does not record all its videos, and "
                "may have seen test clips."
            )

        split_key = None
        if planned.test:
            columns = list(problem.predicted)
            if problem.group:
                columns.append(problem.group)
            train = fit.data.clips if fit.data else None
            split_key, split = make_split(train, planned.test, tuple(columns))
            self.splits[split_key] = split
        runs = [str(run) for run in fit.runs]
        return Trial(split=split_key, output=planned.output, runs=runs, attacker=planned.attacker)

    def _earlier_trials(self, row: Row, task: Task, setting: str | None) -> list[Trial]:
        """Return this row's trials in the `setting` that the column's `gain_over` names."""
        if setting is not None:
            earlier_cells = self._named.get((row.method, setting))
            if earlier_cells:
                _, first = earlier_cells[0]
                return first.trials
            known = list(dict.fromkeys(cell.setting for cell in self.cells))
            require(setting, known or ["none"], f"{self._where}: gain_over", "earlier setting")
        needed_by = task.needs_gain_over()
        if needed_by:
            raise InputError(f"{needed_by} needs the `setting` of an earlier column in `gain_over`")
        return []

    def _refuse_clash(self, row: Row, cell: Cell, other_row: Row, other: Cell) -> None:
        """Refuse two cells of one method and setting, if one's figure would hide the other's."""
        shared = [metric for metric in cell.metrics if metric in other.metrics]
        if not shared:
            return
        figure = f"{shared[0]} for the method {cell.method} in the setting {cell.setting!r}"
        if row != other_row:
            raise InputError(
                f"{self._where}: two rows give {figure}. Tell them apart by `variant`."
            )
        if cell.heading == other.heading:
            raise InputError(
                f"{self._where}: two cells of one row give {figure}. Tell them apart by their "
                "columns' `setting`, which may hold {source}, {target} and {attribute}."
            )


def _data_names(task: Task, problem: Problem, trials: Sequence[PlannedTrial]) -> list[str]:
    """Name the datasets, and any saved model, behind a cell."""
    names = []
    for trial in trials:
        names += [clips.dataset for clips in trial.fit.seen]
        if trial.fit.initial_digest:
            names.append(f"saved model {trial.fit.initial_digest}")
        if trial.test:
            names.append(trial.test.dataset)
    if not names:
        return [
            task.data_without_clips or problem.benchmarks.dataset_name(problem.target_benchmark)
        ]
    return list(dict.fromkeys(names))


def _join(separator: str, *parts: str) -> str:
    """Join the parts that are not empty."""
    return separator.join(part for part in parts if part)
