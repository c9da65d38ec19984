"""Lay a study out: cross-validated accuracy and leakage on a lab's own dataset."""

from collections import defaultdict
from typing import Any

from motion.audit.results import COMBINED, STRONGEST
from motion.core.clips import Clip
from motion.core.errors import InputError, a_few
from motion.core.scores import LABEL, label_of
from motion.core.settings import require
from motion.datasets.benchmarks import named
from motion.streams.kinds import KINDS, STREAM_SETS, streams_title
from reports.settings import (
    LINKING,
    OTHER_ACTIONS,
    RECONSTRUCTION,
    UNKNOWN,
    WITH_ACTION,
    Sensitive,
    Shown,
    StudyFacts,
)
from reports.study.correction import permutations_for
from workflow.config.layout import Column, Row, TableLayout
from workflow.config.schema import Config
from workflow.data.planner import Planner
from workflow.learners import learners
from workflow.learners.panel import PanelLearner, attackers, joins_panel
from workflow.study.inputs import StudyInput, study_input
from workflow.study.sensitive import SensitiveColumns, reported
from workflow.tasks.designs import Aim
from workflow.tasks.grouping import NO_GROUP, study_grouping
from workflow.tasks.names import check_changes

VIEWS = {"clip": ("whole_clip", "Whole clip"), "frame": ("frame", "One frame")}
LOWER_BOUND = (
    "The headline attacker is the strongest of the panel, chosen on each fold's training clips. "
    "A stronger one may exist, so leakage is a lower bound: a low figure is no proof of privacy."
)
RAW_FRAMES = "The sensor is {}, so the methods that end in rgb read its raw frames, in grey."
NO_ATTACK = "No column was named as sensitive, so this study says nothing of privacy."

Cells = list[tuple[Row, Column]]


def _ranged(*metrics: str) -> list[str]:
    return [f"{metric}{end}" for metric in metrics for end in ("", "_low", "_high")]


CLASSES = [*_ranged("top1", "balanced_top1"), "macro_f1", "p_value"]
REJECTIONS = ["unknown_below", *_ranged("false_unknown", "missed_unknown")]
NUMBERS = [*_ranged("mae"), "mae_p_value"]


class StudyColumn(Column):
    def benchmarks(self, config: Config, where: str) -> tuple[list[str], list[str]]:
        """A study's dataset is that dataset, even if a role has its name."""
        return [str(self.target)], [str(self.target)]


class StudyLayout(TableLayout):
    """Each row goes with the column in the same place. `model` is the one to save."""

    model: Row
    facts: StudyFacts

    def pairs(self, config: Config) -> Cells:
        return list(zip(self.rows, self.columns, strict=True))


def check_studies(config: Config) -> None:
    known = [name for name, kind in learners(config).items() if kind.reads_footage]
    check_changes(config.study_input, "study_input")
    for name, study in config.studies.items():
        check_changes(study.set, f"studies.{name}.set")
        for learner in study.learners:
            require(learner, known, f"studies.{name}.learners", "learner")


def study_layout(planner: Planner, name: str) -> StudyLayout:
    studies = planner.config.studies
    require(name, list(studies) or ["none; add one to `studies`"], "config", "study")
    with named(f"studies.{name}"):
        return _Outline(planner, name).layout()


class _Outline:
    def __init__(self, planner: Planner, name: str) -> None:
        self.planner, self.name, self.kinds = planner, name, learners(planner.config)
        self.study = study = planner.config.studies[name]
        benchmarks, self.learners = planner.benchmarks, list(dict.fromkeys(study.learners))
        self.used = benchmarks.used(study.dataset)
        names = dict.fromkeys(benchmarks.attributes(study.dataset, x)[0] for x in study.sensitive)
        if unlabelled := [clip.id for clip in self.used.clips if not clip.label]:
            raise InputError(f"{a_few(unlabelled)} has no class. Put it in a folder of its class.")
        if "action" in names or len(self.used.classes) < 2:
            raise InputError("a study needs two classes or more, and no column named action")
        self.grouping = study_grouping(benchmarks, study)
        self.group = self.grouping.group
        self.recording = self.grouping.recording
        aim = Aim(
            "",
            group=self.group,
            recording=self.recording,
            folds=study.folds,
            seed=planner.config.seed,
        )
        self.columns = SensitiveColumns(self.used, self.grouping.sides, aim, self.grouping.person)
        self.sensitive = [each for name in names for each in self.columns.attacks_on(name)]
        self.inputs = {
            x: study_input(planner, study, self.kinds[x].reads_presets_recipe(x, planner.config))
            for x in self.learners
        }
        self.first, self.attacked = (
            self.inputs[self.learners[0]],
            study_input(planner, study, False),
        )
        own = [x for x in self.learners if joins_panel(x, self.kinds[x])]
        attacking = planner.varied(self.attacked.changes, {}, "config")
        self.panel = list(dict.fromkeys([*attackers(attacking), *own]))
        tested = {column.name for column in self.sensitive if column.testable}
        self.permutations = max(attacking.config.audit.permutations, permutations_for(len(tested)))
        self.swept = self._swept()

    def layout(self) -> StudyLayout:
        cells = [(Row(method=x), self._action(["top1"])) for x in ("chance", "majority")]
        accuracy = self._action(_ranged("top1"))
        cells += [(self._row(x, y), accuracy) for x in self.learners for y in STREAM_SETS]
        stored = next(x for x, reads in STREAM_SETS.items() if reads == list(self.first.streams))
        model = self._row(self.learners[0], self.study.model_streams or stored)
        own = {"group": accuracy.group, "folds": accuracy.folds, "gain_over": accuracy.setting}
        cells.append((model, self._column("unseen_classes", UNKNOWN, REJECTIONS, **own)))
        for sensitive in self.sensitive:
            cells += self._attacks(sensitive)
        if self.sensitive:
            metrics = [*_ranged("explained"), "psnr", "mean_picture_psnr", "p_value"]
            column = self._column("reconstruct", RECONSTRUCTION, metrics, split=False)
            motion = [x for x, reads in STREAM_SETS.items() if KINDS[reads[0]].is_motion]
            cells += [(self._headline(streams), column) for streams in motion]
        for shown, read in self.swept.items():
            cells.append(
                (self._row(self.learners[0], shown.streams, read, shown.variant), accuracy)
            )
            headline = self._headline(shown.streams, "clip", read, shown.variant)
            cells += [(headline, self._audit(x, x.setting)) for x in self.sensitive]
        return StudyLayout(
            title=f"Study {self.name}: what motion recognises, and what it reveals",
            notes=self._notes(),
            rows=[row for row, _ in cells],
            columns=[column for _, column in cells],
            model=model,
            facts=self._facts(),
        )

    def _swept(self) -> dict[Shown, StudyInput]:
        """Return what a sweep adds to the study's own input."""
        own, swept = self.attacked, {}
        if not self.study.sweep:
            return {}
        if self.planner.benchmarks.ready_store(self.study.dataset) or "flow" not in own.streams:
            raise InputError(
                "a sweep needs videos, and a recipe with flow. For a store, study each "
                "`motion export --protect --strength X` of it."
            )
        for streams in ("flow", "mhi") if own.strength is not None else ():
            shown = Shown(
                title=streams_title(STREAM_SETS[streams]), streams=streams, variant="unprotected"
            )
            swept[shown] = own.at_strength(None)
        for strength in sorted(set(self.study.sweep) - {own.strength}):
            swept[_protected(strength, f"strength {strength:g}")] = own.at_strength(strength)
        return swept

    def _attacks(self, sensitive: Sensitive) -> Cells:
        cells, metrics = Cells(), NUMBERS if sensitive.numeric else CLASSES
        others = [x for x in self.learners if x not in [*self.panel, *PanelLearner.names]]
        audit = {"audit.permutations": self.permutations}  # so that the baselines share one job
        rows = [Row(method="action_only", set=audit)]
        rows += [self._headline(streams, view) for view in VIEWS for streams in STREAM_SETS]
        rows += [self._attacker(x, y) for x in [*self.panel, COMBINED] for y in STREAM_SETS]
        rows += [self._row(x, streams) for x in others for streams in STREAM_SETS]
        for setting in filter(None, [sensitive.name, sensitive.same_recording]):
            untested = self._audit(sensitive, setting, metrics=metrics[:-1])
            cells += [(Row(method=x, set=audit), untested) for x in ("chance", "majority")]
            cells += [(row, self._audit(sensitive, setting)) for row in rows]
        gains = [*_ranged(sensitive.metric, sensitive.gain), metrics[-1]]
        threats = {WITH_ACTION: ("beyond_action", gains)}
        if sensitive.identity:
            threats[OTHER_ACTIONS] = "other_actions", CLASSES
            threats[LINKING] = "linking", [*_ranged("auc", "eer"), "p_value"]
        for ending, (threat, metrics) in threats.items():
            column = self._audit(sensitive, sensitive.setting, f"/{ending}", metrics, threat=threat)
            cells += [(self._headline(streams), column) for streams in STREAM_SETS]
        return cells

    def _audit(
        self,
        sensitive: Sensitive,
        setting: str,
        ending: str = "",
        metrics: list[str] | None = None,
        **own: Any,
    ) -> Column:
        """A column's name may hold braces, so it is filled in last."""
        own |= {"attribute": sensitive.name, "numeric": sensitive.numeric}
        own["recording"] = self.recording if setting == sensitive.name else None
        template = "{attribute}" + setting.removeprefix(sensitive.name) + ending
        metrics = metrics or (NUMBERS if sensitive.numeric else CLASSES)
        return self._column("audit", template, metrics, **own)

    def _action(self, metrics: list[str]) -> Column:
        own = {"group": self.grouping.apart or NO_GROUP, "folds": self.grouping.folds}
        return self._column("cross_validate", "action", metrics, **own)

    def _column(self, task: str, setting: str, metrics: list[str], **own: Any) -> Column:
        common = {
            "target": self.study.dataset,
            "folds": self.study.folds,
            "split": self.study.split,
        }
        common |= {"group": self.group or NO_GROUP, "recording": self.recording, "task": task}
        return StudyColumn.model_validate(common | {"setting": setting, "metrics": metrics} | own)

    def _row(
        self, learner: str, streams: str, read: StudyInput | None = None, variant: str = ""
    ) -> Row:
        method, changes = f"{learner}_{streams}", (read or self.inputs[learner]).changes
        saved = self.planner.config.roles.pretraining
        if self.kinds[learner].is_network and not (isinstance(saved, dict) and method in saved):
            changes = {"roles.pretraining": "none"} | changes
        reads = STREAM_SETS[streams]
        return Row(
            method=method, model=learner, streams=reads, set=changes, variant=variant, view="clip"
        )

    def _attacker(self, learner: str, streams: str, read: StudyInput | None = None) -> Row:
        row = self._row(learner, streams, read or self.attacked)
        audit = {"audit.attackers": self.panel, "audit.permutations": self.permutations}
        return row.model_copy(update={"set": row.set | audit})

    def _headline(
        self, streams: str, view: str = "clip", read: StudyInput | None = None, variant: str = ""
    ) -> Row:
        (method, title), reads = VIEWS[view], streams_title(STREAM_SETS[streams], self.first.sensor)
        names = {"method": f"{method}_{streams}", "title": f"{title} of {reads}"}
        row = self._attacker(STRONGEST, streams, read)
        return row.model_copy(update=names | {"view": view, "variant": variant})

    def _design(self) -> str:
        """Say how training and test clips are chosen. Their numbers are known only once scored."""
        apart, folds = self.grouping.apart, self.grouping.folds
        told = [f"The action is tested over {folds} folds."]
        if self.study.split:
            told = ["The action is tested on the dataset's own split."]
        elif folds < self.study.folds:
            told = [f"The action is tested over {folds} folds, one for each {apart}."]
        if self.group and self.group == self.grouping.person and not self.study.group:
            told.append(f"The column {self.group} names people, so it is the group.")
        attacked = any(column.name == apart for column in self.sensitive)
        ending = f", except where {apart} itself is attacked." if attacked else "."
        told.append(f"No {apart or 'video'} is in both the training and the test clips{ending}")
        tested = (x for x in self.sensitive if x.testable and self.study.split)
        unsplit = {x.name: 0 for x in tested if not self.columns.is_on_split(x)}
        if unsplit:
            told.append(f"That split cannot test {', '.join(unsplit)}, so folds do.")
        return " ".join([*told, *self.grouping.cautions])

    def _notes(self) -> list[str]:
        sensor, apart = self.first.sensor, self.grouping.apart
        unseen = f"values of {apart}" if apart else "videos"
        return [
            self._design(),
            f"The first learner reads {self.first.describe()}.",
            *([RAW_FRAMES.format(sensor)] if sensor != "camera" else []),
            *self._reading_notes(),
            LOWER_BOUND if self.sensitive else NO_ATTACK,
            f"The interval is for unseen {unseen} like these.",
        ]

    def _reading_notes(self) -> list[str]:
        notes = self.planner.benchmarks.listed(self.study.dataset).notes
        return [f"In reading the clips: {note}." for note in notes]

    def _facts(self) -> StudyFacts:
        read, clips = self.attacked, self.used.listed
        inputs = [
            Shown(
                title=streams_title(kinds, read.sensor),
                streams=x,
                is_motion=KINDS[kinds[0]].is_motion,
            )
            for x, kinds in STREAM_SETS.items()
            if not KINDS[kinds[0]].is_motion or set(kinds) <= set(read.streams)
        ]
        if read.strength is not None:
            inputs[-1] = _protected(read.strength, "")
        counted = {"actions": LABEL, "people": self.grouping.person, "recordings": self.recording}
        if self.group and self.group not in counted.values():
            counted[f"values of {self.group}"] = self.group
        streams = list((read if self.sensitive else self.first).streams.values())
        private = {"dataset", "recipe", "set"}  # they may name files
        settings = self.study.model_dump(mode="json", exclude=private, exclude_none=True)
        settings |= {
            "group": self.group or NO_GROUP,
            "seed": self.planner.config.seed,
            "audit": {"attackers": self.panel, "permutations": self.permutations},
        }
        return StudyFacts(
            name=self.name,
            dataset=self.used.dataset,
            clips=[clip.id for clip in clips],
            members={name: _members(clips, column) for name, column in counted.items()},
            own_split=self.study.split,
            cautions=self.grouping.cautions,
            group=self.group,
            recording=self.recording,
            learners=self.learners,
            attackers={
                x: self.kinds[x].names.get(x, x) for x in [*self.panel, *self.learners, COMBINED]
            },
            inputs=[*inputs, *self.swept],
            sensitive=reported(self.sensitive),
            stored=streams,
            reading_notes=self._reading_notes(),
            settings=settings | {"streams": [stream.model_dump(mode="json") for stream in streams]},
        )


def _protected(strength: float, variant: str) -> Shown:
    title = f"protected flow (strength {strength:g})"
    return Shown(title=title, streams="flow", variant=variant, strength=strength)


def _members(clips: list[Clip], column: str | None) -> list[list[str]] | None:
    """Return the ids of the clips of each of a column's values, or None if there is no column."""
    if not column:
        return None
    ids = defaultdict[str, list[str]](list)
    for clip in clips:
        if (value := label_of(clip, column)) is not None:
            ids[value].append(clip.id)
    return list(ids.values())
