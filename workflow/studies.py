"""Lay a study out: cross-validated accuracy and leakage on a lab's own dataset."""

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
    UNKNOWN,
    WITH_ACTION,
    Sensitive,
    Shown,
    StudyFacts,
)
from workflow.config.layout import Column, Row, TableLayout
from workflow.config.schema import Config
from workflow.designs import Aim
from workflow.learners import learners
from workflow.learners.panel import PanelLearner, attackers, joins_panel
from workflow.planner import Planner
from workflow.sensitive import SensitiveColumns, reported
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
        aim = Aim(
            "",
            group=self.group,
            recording=self.recording,
            folds=study.folds,
            seed=planner.config.seed,
        )
        self.columns = SensitiveColumns(self.used, self.sides, aim)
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
        panel = attackers(planner.varied(self.attacked.changes, {}, "config"))
        self.panel = list(dict.fromkeys([*panel, *own]))
        self.swept = self._swept()

    def layout(self) -> StudyLayout:
        cells = [(Row(method=x), self._action(["top1"])) for x in ("chance", "majority")]
        accuracy = self._action(_ranged("top1"))
        cells += [(self._row(x, y), accuracy) for x in self.learners for y in STREAM_SETS]
        stored = next(x for x, reads in STREAM_SETS.items() if reads == list(self.first.streams))
        model = self._row(self.learners[0], self.study.model_streams or stored)
        own = {"group": self.apart, "gain_over": accuracy.setting}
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
        rows = [Row(method="action_only")]
        rows += [self._headline(streams, view) for view in VIEWS for streams in STREAM_SETS]
        rows += [self._attacker(x, y) for x in [*self.panel, COMBINED] for y in STREAM_SETS]
        rows += [self._row(x, streams) for x in others for streams in STREAM_SETS]
        for setting in filter(None, [sensitive.name, sensitive.same_recording]):
            untested = self._audit(sensitive, setting, metrics=metrics[:-1])
            cells += [(Row(method=x), untested) for x in ("chance", "majority")]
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
        if self.kinds[learner].is_network and not (isinstance(saved, dict) and method in saved):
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
        tested = (x for x in self.sensitive if x.testable and self.sides)
        unsplit = {x.name: 0 for x in tested if not self.columns.is_on_split(x)}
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
            sensitive=reported(self.sensitive),
            stored=streams,
            reading_notes=self._reading_notes(),
            settings=settings | {"streams": [stream.model_dump(mode="json") for stream in streams]},
        )


def _protected(strength: float, variant: str) -> Shown:
    title = f"protected flow (strength {strength:g})"
    return Shown(title=title, streams="flow", variant=variant, strength=strength)


def _count(clips: list[Clip], column: str | None) -> int | None:
    return len({x.attributes[column] for x in clips if column in x.attributes}) if column else None
