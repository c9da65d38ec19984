"""Lay a study out: cross-validated accuracy and leakage on a lab's own dataset."""

import math
from typing import Any

from motion.audit import COMBINED, STRONGEST
from motion.clips import Clip
from motion.datasets.benchmarks import named
from motion.datasets.views import units_of
from motion.errors import InputError, a_few
from motion.settings import require
from motion.streams import KINDS, STREAM_SETS, streams_title
from reports.settings import (
    LINKING,
    OTHER_ACTIONS,
    RECONSTRUCTION,
    SAME_RECORDING,
    WITH_ACTION,
    Sensitive,
    Shown,
    StudyFacts,
)
from workflow.config.layout import Column, Row, TableLayout
from workflow.config.schema import Config
from workflow.data.stores import UnavailableError
from workflow.designs import LEAST_LINKED, Aim, attack_design, split_can_test
from workflow.learners import learners
from workflow.learners.panel import PanelLearner, attackers, joins_panel
from workflow.planner import Planner
from workflow.study_input import StudyInput, study_input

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
    for name, study in config.studies.items():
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
        self.group, self.recording = (
            x and benchmarks.attributes(study.dataset, x)[0] for x in (study.group, study.recording)
        )
        names = dict.fromkeys(benchmarks.attributes(study.dataset, x)[0] for x in study.sensitive)
        if unlabelled := [clip.id for clip in self.used.clips if not clip.label]:
            raise InputError(f"{a_few(unlabelled)} has no class. Put it in a folder of its class.")
        if "action" in names or len(self.used.classes) < 2:
            raise InputError("a study needs two classes or more, and no column named action")
        units_of(self.used.clips, *filter(None, [self.recording]))  # each clip must have one
        self.apart = self.group or self.recording  # in recognising actions
        self.sides = benchmarks.own_split(study.dataset, 1, self.apart) if study.split else []
        self.sensitive = [self._sensitive(name) for name in names]
        self.inputs = {
            x: study_input(planner, study, self.kinds[x].own_recipe) for x in self.learners
        }
        self.first, self.attacked = (
            self.inputs[self.learners[0]],
            study_input(planner, study, False),
        )
        own = [x for x in self.learners if joins_panel(x, self.kinds[x])]
        panel = attackers(planner.varied(study.set and self.attacked.changes, {}, "config"))
        self.panel = list(dict.fromkeys([*panel, *own]))
        self.swept = self._swept()

    def layout(self) -> StudyLayout:
        cells = [(Row(method=x), self._action(["top1"])) for x in ("chance", "majority")]
        accuracy = self._action(_ranged("top1"))
        cells += [(self._row(x, y), accuracy) for x in self.learners for y in STREAM_SETS]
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
            cells += [(headline, self._naming(x, x.setting)[0]) for x in self.sensitive]
        stored = next(x for x, reads in STREAM_SETS.items() if reads == list(self.first.streams))
        return StudyLayout(
            title=f"Study {self.name}: what motion recognises, and what it reveals",
            notes=self._notes(),
            rows=[row for row, _ in cells],
            columns=[column for _, column in cells],
            model=self._row(self.learners[0], self.study.model_streams or stored),
            facts=self._facts(),
        )

    def _sensitive(self, name: str) -> Sensitive:
        """Where recordings cannot be kept apart, the further threats share them, and say so."""
        values = {clip.attributes[name] for clip in self.used.clips if name in clip.attributes}
        numeric = name not in (self.group, self.recording) and len(values) > 2
        numeric = numeric and all(map(_is_number, values))
        many = not (self.group or numeric) and len(values) >= LEAST_LINKED
        aim = self._aim(name, numeric)
        apart, shared = (self._folds(x) for x in (aim, aim._replace(recording=None)))
        same = f"{name}/{SAME_RECORDING}" if shared and shared != apart else None
        setting, identity = same if same and not apart else name, name == self.group or many
        return Sensitive(
            name=name, setting=setting, same_recording=same, numeric=numeric, identity=identity
        )

    def _folds(self, aim: Aim) -> list[tuple[str, int]]:
        try:
            return [(role.id, role.tested_in) for role in attack_design(self.used, aim).roles]
        except UnavailableError:
            return []

    def _aim(self, name: str, numeric: bool) -> Aim:
        apart = self.group, self.recording
        return Aim(name, "naming", numeric, *apart, self.study.folds, self.planner.config.seed)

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
        name, cells = sensitive.name, Cells()
        others = [x for x in self.learners if x not in [*self.panel, *PanelLearner.names]]
        for setting in filter(None, [name, sensitive.same_recording]):
            for column in self._naming(sensitive, setting):
                rows = [self._headline(streams, view) for view in VIEWS for streams in STREAM_SETS]
                rows += [self._attacker(x, y) for x in [*self.panel, COMBINED] for y in STREAM_SETS]
                rows += [self._row(x, streams) for x in others for streams in STREAM_SETS]
                plain = column.model_copy(update={"metrics": column.metrics[:-1]})
                cells += [(Row(method=x), plain) for x in ("chance", "majority")]
                rows.insert(0, Row(method="action_only"))
                cells += [(row, column) for row in rows]
        test = "mae_p_value" if sensitive.numeric else "p_value"
        threats = {
            WITH_ACTION: ("beyond_action", [*_ranged(sensitive.metric, "beyond_action"), test])
        }
        if sensitive.identity:
            threats[OTHER_ACTIONS] = "other_actions", CLASSES
            threats[LINKING] = "linking", [*_ranged("auc", "eer"), "p_value"]
        for ending, (threat, metrics) in threats.items():
            changes = {
                "threat": threat,
                "metrics": metrics,
                "setting": f"{self._template(sensitive.setting, name)}/{ending}",
            }
            column = self._naming(sensitive, sensitive.setting)[0].model_copy(update=changes)
            cells += [(self._headline(streams), column) for streams in STREAM_SETS]
        return cells

    def _naming(self, sensitive: Sensitive, setting: str) -> list[Column]:
        """A number is attacked as classes too, since it may be a code."""
        own: dict[str, Any] = {"attribute": sensitive.name}
        if setting != sensitive.name:
            own["recording"] = None
        return [
            self._column(
                "audit",
                self._template(setting, sensitive.name),
                NUMBERS if numeric else CLASSES,
                numeric=numeric,
                **own,
            )
            for numeric in ([True, False] if sensitive.numeric else [False])
        ]

    @staticmethod
    def _template(setting: str, name: str) -> str:
        """A column's name may hold braces, so it is filled in last."""
        return "{attribute}" + setting.removeprefix(name)

    def _action(self, metrics: list[str]) -> Column:
        return self._column("cross_validate", "action", metrics, group=self.apart)

    def _column(self, task: str, setting: str, metrics: list[str], **own: Any) -> Column:
        common = {
            "target": self.study.dataset,
            "folds": self.study.folds,
            "split": self.study.split,
        }
        common |= {"group": self.group, "recording": self.recording, "task": task}
        return StudyColumn.model_validate(common | {"setting": setting, "metrics": metrics} | own)

    def _row(
        self, learner: str, streams: str, read: StudyInput | None = None, variant: str = ""
    ) -> Row:
        method, changes = f"{learner}_{streams}", (read or self.inputs[learner]).changes
        saved = self.planner.config.roles.pretraining
        if self.kinds[learner].own_recipe and not (isinstance(saved, dict) and method in saved):
            changes = {"roles.pretraining": "none"} | changes
        reads = STREAM_SETS[streams]
        return Row(
            method=method, model=learner, streams=reads, set=changes, variant=variant, view="clip"
        )

    def _attacker(self, learner: str, streams: str, read: StudyInput | None = None) -> Row:
        row = self._row(learner, streams, read or self.attacked)
        return row.model_copy(update={"set": row.set | {"audit.attackers": self.panel}})

    def _headline(
        self, streams: str, view: str = "clip", read: StudyInput | None = None, variant: str = ""
    ) -> Row:
        (method, title), reads = VIEWS[view], streams_title(STREAM_SETS[streams], self.first.sensor)
        names = {"method": f"{method}_{streams}", "title": f"{title} of {reads}"}
        row = self._attacker(STRONGEST, streams, read)
        return row.model_copy(update=names | {"view": view, "variant": variant})

    def _notes(self) -> list[str]:
        folds, sensor, names = self.study.folds, self.first.sensor, [x.name for x in self.sensitive]
        design = f"Figures are over {folds} folds."
        if self.sides:
            train, test = (len(side.listed) for side in self.sides)
            design = f"The dataset's own split trains on {train:,} clips, and tests on {test:,}."
        design += f" No {self.apart or 'video'} is in both the training and the test clips"
        design += f", except where {self.apart} itself is attacked." if self.apart in names else "."
        unseen = f"values of {self.apart}" if self.apart else "videos"
        unsplit = [
            x.name
            for x in self.sensitive
            if self.sides and not split_can_test(self.sides, self._aim(x.name, x.numeric))
        ]
        if unsplit:
            design += f" That split cannot test {', '.join(unsplit)}, so {folds} folds do."
        return [
            design,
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
        read, clips = self.attacked, self.used.clips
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
        person = self.group or next((x.name for x in self.sensitive if x.identity), None)
        counts = {"clips": len(clips), "actions": len(self.used.classes)}
        config, streams = self.planner.config, list(read.streams.values())
        settings = self.study.model_dump(mode="json", exclude={"recipe", "set"}, exclude_none=True)
        settings |= {"seed": config.seed, "audit": dict(config.audit) | {"attackers": self.panel}}
        return StudyFacts(
            name=self.name,
            dataset=self.used.dataset,
            counts=counts
            | {"people": _count(clips, person), "recordings": _count(clips, self.recording)},
            group=self.group,
            recording=self.recording,
            learners=self.learners,
            attackers={
                x: self.kinds[x].names.get(x, x) for x in [*self.panel, *self.learners, COMBINED]
            },
            inputs=[*inputs, *self.swept],
            sensitive=self.sensitive,
            stored=streams,
            reading_notes=self._reading_notes(),
            settings=settings | {"streams": [stream.model_dump(mode="json") for stream in streams]},
        )


def _protected(strength: float, variant: str) -> Shown:
    title = f"protected flow (strength {strength:g})"
    return Shown(title=title, streams="flow", variant=variant, strength=strength)


def _count(clips: list[Clip], column: str | None) -> int | None:
    return len({x.attributes[column] for x in clips if column in x.attributes}) if column else None


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
