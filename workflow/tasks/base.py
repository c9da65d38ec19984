"""The interface of a task: what a table's column asks of each of its rows."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, ClassVar, NamedTuple

from pydantic import Field

from motion.core.errors import InputError, UnavailableError
from motion.core.scores import LABEL
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.benchmarks.selection import Selection
from motion.streams.kinds import Kind
from reports.metrics import MetricName
from reports.specs.table import FormName
from workflow.config.changes import Changes
from workflow.config.rows import Row
from workflow.config.schema import Config
from workflow.data.planner import Planner
from workflow.learners import resolve_row
from workflow.learners.base import Fit, Learner, TrainingSet
from workflow.tasks.common.groups import named_group
from workflow.tasks.common.shots import small_class_notes

Metrics = Annotated[list[MetricName], Field(min_length=1)]


class Problem(NamedTuple):
    """What one cell is about. A column has one for each benchmark, and perhaps each attribute.

    Attributes:
        benchmarks: The reader of all benchmarks' clips.
        source_benchmark: The one to learn from. It is the target, unless the column names another.
        target_benchmark: The one to test on. It is empty for a task that reads no clips.
        predicted: What is predicted of each clip: `label`, which is its action, or attributes.
            A learner is given these as `TrainingSet.targets`.
        group: The attribute whose values folds keep apart, and intervals resample.
    """

    benchmarks: Benchmarks
    source_benchmark: str
    target_benchmark: str
    predicted: list[str]
    group: str | None


class PlannedTrial(NamedTuple):
    """One split, fold or seed of a cell.

    Attributes:
        output: Its file of scores or measurements, or None if the table's own job computes them.
        test: The clips that it is tested on, if any.
        fit: What was trained for it, and on which clips.
        attacker: Whose guesses to read, if the output is an audit.
        notes: Sentences to print under the table.
    """

    output: Path | None
    test: Selection | None = None
    fit: Fit = Fit()
    attacker: str | None = None
    notes: Sequence[str] = ()


class PlannedCell(NamedTuple):
    """What a task has planned for one row and one problem.

    Attributes:
        config: The config, with the row's and the column's changes.
        title: The name of what really runs.
        streams: The kinds of stream that it reads.
        unavailable: Why the cell has no trials, if it has none.
        meanings: What each value of the predicted attribute means, if the column says so.
        background: For timelines, the class of the time that has no label.
        encoder: The frozen encoder that it reads, if any, as the title names it.
    """

    config: Config
    title: str
    streams: Sequence[Kind] = ()
    trials: Sequence[PlannedTrial] = ()
    unavailable: str | None = None
    meanings: dict[str, str] | None = None
    background: str | None = None
    encoder: str = ""


class Task(Changes):
    """A table's column. The fields are its YAML keys, and a subclass adds those of its own.

    Attributes:
        task: The task's name, which a subclass gives as this field's default.
        metrics: What is computed from the jobs' output. A subclass gives the usual ones.
        source: The role or benchmark to learn from. The default is the target.
        target: The role or benchmark to test on. A role of several benchmarks makes several cells.
        setting: The cell's name in the CSV. It may hold config keys, `{source}`, `{target}`,
            `{attribute}`, and the task's own `placeholders`.
        heading: The cell's heading in the printed table, if that is not its setting. Headings that
            are the same up to a comma, such as `{target}, {shots}-shot`, are grouped.
        group: The attribute that tells which clips belong together, or `none`.
        gain_over: The `setting` of an earlier column, whose trials this one is compared with.
        without: The methods of the rows that skip this column.
    """

    form: ClassVar[FormName] = "scores"  # what its jobs write, and so how `reports/` reads it
    data_without_clips: ClassVar[str | None] = None  # the CSV's `data`, if it needs no target

    task: str
    metrics: Metrics
    source: str | None = None
    target: str | None = None
    setting: str = "{target}"
    heading: str | None = None
    group: str | None = None
    gain_over: str | None = None
    without: list[str] = []

    @abstractmethod
    def plan_cell(self, planner: Planner, row: Row, problem: Problem, where: str) -> PlannedCell:
        """Plan the jobs of one row on one problem. `where` names the layout in messages."""

    def problems(
        self, benchmarks: Benchmarks, source_benchmark: str, target_benchmark: str
    ) -> list[Problem]:
        """Return what this column asks on one pair of benchmarks, with one problem for a cell."""
        return [
            Problem(
                benchmarks=benchmarks,
                source_benchmark=source_benchmark,
                target_benchmark=target_benchmark,
                predicted=predicted,
                group=self.choose_group(benchmarks, target_benchmark, predicted),
            )
            for predicted in self.predicted_columns(benchmarks, target_benchmark)
        ]

    def predicted_columns(self, benchmarks: Benchmarks, target_benchmark: str) -> list[list[str]]:
        """Return, for each cell, the columns of the clip table that it predicts.

        By default there is one cell, which predicts `label`, the action.
        """
        return [[LABEL]]

    def choose_group(
        self, benchmarks: Benchmarks, target_benchmark: str, predicted: list[str]
    ) -> str | None:
        """Return the `group` of a problem: the column's, or else the benchmark's own."""
        if not target_benchmark:
            return None
        return named_group(benchmarks, target_benchmark, self.group)

    def check_names(self, benchmarks: Benchmarks, target_benchmark: str, where: str) -> None:
        """Raise InputError if one of the task's own keys names something that the target lacks."""

    def placeholders(self) -> dict[str, object]:
        """Return the task's own values for the braces in `setting`, `heading` and `variant`."""
        return {}

    def heading_of(self, setting: str) -> str:
        """Return the heading of a cell whose column gives none."""
        return setting

    def notes(self, problem: Problem) -> list[str]:
        """Return the sentences that the table should print about how a problem is tested."""
        return []

    def output_form(self, trials: Sequence[PlannedTrial]) -> FormName:
        """Return the form of these trials' output, for a task in which it depends on the row."""
        return self.form

    def pools_trials(self) -> bool:
        """Tell whether the trials are folds, so that top-1 is over all their clips together."""
        return False

    def needs_gain_over(self) -> str | None:
        """Name the task or the metric that needs an earlier column, if one does."""
        return "top1_gain" if "top1_gain" in self.metrics else None

    def cell_planner(self, planner: Planner, row: Row, where: str) -> Planner:
        """Return a planner whose config has this column's changes, and then the row's."""
        values = row.with_model_named(self.set | row.set)
        factors = row.with_model_named(self.scale | row.scale)
        return planner.varied(values, factors, where)


class LearnerTask(Task):
    """A task that chooses clips, and has each row's learner plan the jobs on them."""

    takes_attack_controls: ClassVar[bool] = False  # a row's `shuffled` and `with_action`

    @abstractmethod
    def plan_trials(self, learner: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        """Choose the clips of each trial, and call the learner on them.

        Raises:
            UnavailableError: if this learner or these clips cannot do the task. The cell says why.
        """

    def plan_baseline_trials(self, baseline: Learner, problem: Problem) -> Iterator[PlannedTrial]:
        """Plan the trials of a learner that reads no footage. By default they are as usual."""
        return self.plan_trials(baseline, problem)

    def plan_cell(self, planner: Planner, row: Row, problem: Problem, where: str) -> PlannedCell:
        try:
            learner = self.make_learner(planner, row, where)
        except UnavailableError as reason:
            title = row.title or row.method
            return PlannedCell(planner.config, title, row.streams or [], unavailable=str(reason))
        if not learner.reads_footage and learner.name != row.method:
            raise InputError(f"the baseline {learner.name} must be a row's own method")

        try:
            trials = self.checked_trials(learner, problem)
        except UnavailableError as reason:
            return _learners_cell(learner, None)._replace(unavailable=str(reason))
        return _learners_cell(learner, trials[0].fit)._replace(trials=trials)

    def make_learner(self, planner: Planner, row: Row, where: str) -> Learner:
        """Return a row's learner, under the config of its cell in this column."""
        learner_class, row = resolve_row(row, planner.config, where)
        row = learner_class.prepare(row, planner.config)
        return learner_class(self.cell_planner(planner, row, where), row)

    def checked_trials(self, learner: Learner, problem: Problem) -> list[PlannedTrial]:
        """Plan a learner's trials, and make sure that none tests a video that it has trained on."""
        is_attacker = self.takes_attack_controls and learner.reads_footage
        if (learner.row.shuffled or learner.row.with_action) and not is_attacker:
            raise UnavailableError("`shuffled` and `with_action` are for attackers")

        if learner.reads_footage:
            trials = list(self.plan_trials(learner, problem))
        else:
            trials = list(self.plan_baseline_trials(learner, problem))

        checked = []
        for trial in trials:
            if trial.test:
                trial.fit.check_unseen(trial.test)
            notes = [*trial.notes, *small_class_notes(learner.planner, trial.fit.seen)]
            checked.append(trial._replace(notes=notes))
        return checked


def train_and_test(learner: Learner, data: TrainingSet, test: Selection) -> PlannedTrial:
    """Plan the usual trial: a fit on some clips, and its scores of others."""
    fit = learner.fit(data)
    return PlannedTrial(learner.scores(fit, test), test, fit)


def _learners_cell(learner: Learner, fit: Fit | None) -> PlannedCell:
    """Return a cell that names what a learner runs, and has no trials yet."""
    title = learner.title(fit)
    if learner.row.shuffled and not learner.row.title:
        title += ", shuffled labels"
    return PlannedCell(learner.config, title, learner.streams, encoder=learner.encoder_title(fit))
