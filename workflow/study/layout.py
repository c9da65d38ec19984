"""Lay a study out: cross-validated accuracy and leakage on a lab's own dataset."""

from typing import Self

from motion.audit.results import COMBINED
from motion.core.baselines import CHANCE, MAJORITY
from motion.core.settings import require
from motion.datasets.benchmarks.dataset import errors_under
from motion.streams.kinds import KINDS, STREAM_SETS
from reports.specs.study import ACTION, SensitiveAttribute, StudySpec
from reports.specs.timeline import TIMELINE
from workflow.config.changes import check_changes
from workflow.config.rows import Row
from workflow.config.schema import Config
from workflow.data.planner import Planner
from workflow.layouts.table import TableLayout
from workflow.learners import learner_classes
from workflow.learners.panel import PanelLearner
from workflow.learners.timeline import TIMELINE_STREAMS
from workflow.study import columns, rows
from workflow.study.design import StudyDesign, design_study
from workflow.study.facts import study_facts
from workflow.study.notes import study_notes
from workflow.tasks.base import Task
from workflow.tasks.cross_validate import CrossValidateTask
from workflow.tasks.timeline import TimelineTask

Cells = list[tuple[Row, Task]]

_MOTION_SETS = [name for name, kinds in STREAM_SETS.items() if KINDS[kinds[0]].is_motion]


class StudyLayout(TableLayout):
    """A generated layout. It is no grid: each row goes with the column in the same place.

    Attributes:
        model_row: The learner and the streams of the model to save.
        model_column: The column whose folds give that model its thresholds.
        facts: What the study's report needs beside its figures.
    """

    model_row: Row
    model_column: CrossValidateTask | TimelineTask
    facts: StudySpec

    def pairs(self, config: Config) -> Cells:
        return list(zip(self.rows, self.columns, strict=True))

    def accuracy_alone(self) -> Self:
        """Return the first learner's accuracy on all the stored motion, with its baselines."""
        if self.facts.learners[0] == TIMELINE:
            setting = TIMELINE
            method = self.facts.timeline_method
        else:
            setting = ACTION
            method = f"{self.facts.learners[0]}_{self.facts.stored_inputs[-1].streams}"
        cells = [
            (row, column)
            for row, column in zip(self.rows, self.columns, strict=True)
            if column.setting == setting
            and row.method in (method, CHANCE, MAJORITY)
            and not row.variant
        ]
        changes = {
            "title": f"Study {self.facts.name}: what motion recognises",
            "rows": [row for row, _ in cells],
            "columns": [column for _, column in cells],
        }
        return self.model_copy(update=changes)

    def benchmark_pairs(self, column: Task, config: Config, where: str) -> list[tuple[str, str]]:
        """Take the column's target for the study's dataset, even if a role has its name."""
        dataset = str(column.target)
        return [(dataset, dataset)]


def check_studies(config: Config) -> None:
    """Raise InputError if a study names an unknown learner, or sets a key that it cannot change."""
    classes = learner_classes(config)
    known = [name for name in classes if classes[name].reads_footage]
    check_changes(config.study_input, "study_input")
    for name, study in config.studies.items():
        check_changes(study.set, f"studies.{name}.set")
        for learner in study.learners:
            require(learner, known, f"studies.{name}.learners", "learner")


def study_layout(planner: Planner, name: str) -> StudyLayout:
    """Generate the layout of the study that config has under this name.

    Raises:
        InputError: if there is no such study, or its clips, columns or recipe allow none.
    """
    studies = list(planner.config.studies)
    require(name, studies or ["none; add one to `studies`"], "config", "study")
    with errors_under(f"studies.{name}"):
        design = design_study(planner, name)
    if design.sweep:
        inputs = [design.attacked_input, *design.sweep.values()]
        streams = [stream for reads in inputs for stream in reads.streams.values()]
        planner.stores.extract_together(design.study.dataset, streams)

    cells = [*_timeline_cells(design), *_action_cells(design)]
    for attack in design.attacks:
        cells += _attack_cells(design, attack)
    if design.attacks:
        cells += _reconstruction_cells(design)
    cells += _sweep_cells(design)
    saves_timeline = design.learners[0] == TIMELINE
    make_model_column = columns.timeline_column if saves_timeline else columns.action_column
    return StudyLayout(
        title=f"Study {name}: what motion recognises, and what it reveals",
        notes=study_notes(design),
        rows=[row for row, _ in cells],
        columns=[column for _, column in cells],
        model_row=rows.model_row(design),
        model_column=make_model_column(design),
        facts=study_facts(design),
    )


def _timeline_cells(design: StudyDesign) -> Cells:
    """Return the measures of whole recordings, for the timeline and its baselines."""
    if not design.has_timeline:
        return []
    methods = [Row(method=baseline) for baseline in ("chance", "majority")]
    methods.append(rows.learner_row(design, TIMELINE, TIMELINE_STREAMS))
    return [(row, columns.timeline_column(design)) for row in methods]


def _action_cells(design: StudyDesign) -> Cells:
    """Return the action's accuracy for each learner and input, and the model's `unknown` errors."""
    if not design.clip_learners:
        return []
    cells: Cells = []
    for baseline in ("chance", "majority"):
        cells.append((Row(method=baseline), columns.action_column(design, interval=False)))
    accuracy = columns.action_column(design)
    for learner in design.clip_learners:
        for streams in STREAM_SETS if design.compares_rgb else _MOTION_SETS:
            cells.append((rows.learner_row(design, learner, streams), accuracy))
    if design.learners[0] != TIMELINE:
        cells.append((rows.model_row(design), columns.unknown_column(design)))
    return cells


def _attack_cells(design: StudyDesign, attack: SensitiveAttribute) -> Cells:
    """Return all attackers' naming of a sensitive column, and the strongest's further threats."""
    settings = [attack.name]
    if attack.same_recording:
        settings.append(attack.same_recording)

    cells: Cells = []
    for setting in settings:
        untested = columns.naming_column(design, attack, setting, p_value=False)
        for baseline in ("chance", "majority"):
            cells.append((rows.attack_baseline_row(design, baseline), untested))
        naming = columns.naming_column(design, attack, setting)
        cells += [(row, naming) for row in _attacker_rows(design)]
    for column in columns.further_threat_columns(design, attack):
        cells += [(rows.headline_row(design, streams), column) for streams in STREAM_SETS]
    return cells


def _attacker_rows(design: StudyDesign) -> list[Row]:
    """Return the action alone, the headlines, the panel, and the learners that cannot join it."""
    found = [rows.attack_baseline_row(design, "action_only")]
    for view in rows.HEADLINES:
        found += [rows.headline_row(design, streams, view) for streams in STREAM_SETS]
    for attacker in [*design.panel, COMBINED]:
        found += [rows.attacker_row(design, attacker, streams) for streams in STREAM_SETS]
    for learner in design.clip_learners:
        if learner not in design.panel and learner not in PanelLearner.names:
            found += [rows.learner_row(design, learner, streams) for streams in STREAM_SETS]
    return found


def _reconstruction_cells(design: StudyDesign) -> Cells:
    column = columns.reconstruction_column(design)
    return [(rows.headline_row(design, streams), column) for streams in _MOTION_SETS]


def _sweep_cells(design: StudyDesign) -> Cells:
    """Return the accuracy on trimmed clips, and the headline leakage, of each input of a sweep."""
    cells: Cells = []
    for description, reads in design.sweep.items():
        variant = {"variant": description.variant}
        if design.clip_learners:
            learner = rows.learner_row(design, design.clip_learners[0], description.streams, reads)
            cells.append((learner.model_copy(update=variant), columns.action_column(design)))
        headline = rows.headline_row(design, description.streams, reads=reads)
        for attack in design.attacks:
            naming = columns.naming_column(design, attack, attack.setting)
            cells.append((headline.model_copy(update=variant), naming))
    return cells
