"""Lay a study out: cross-validated accuracy and leakage on a lab's own dataset."""

from typing import Any

from motion.datasets.benchmarks import named
from motion.datasets.selection import Selection
from motion.errors import InputError, a_few
from motion.settings import require
from motion.streams import STREAM_SETS, streams_title
from workflow.config.layout import Column, Row, TableLayout
from workflow.config.schema import Config
from workflow.learners import learners
from workflow.learners.base import Learner
from workflow.planner import Planner
from workflow.study_input import study_input

VIEWS = {"frame": ("frame", "One frame"), "clip": ("whole_clip", "Whole clip")}
INTERVAL = ("top1_low", "top1_high")
FRAME_ATTACKER = "probe"  # if none of a study's learners reads a single frame
LOWER_BOUND = (
    "Each attacker is the strongest of this study's learners, by its macro-F1 on the test folds. "
    "A stronger one may exist, so leakage is a lower bound: a low figure is no proof of privacy."
)
RAW_FRAMES = "The sensor is {}, so the methods that end in rgb read its raw frames, in grey."
NO_ATTACK = "No column was named as sensitive, so this study says nothing of privacy."


class StudyColumn(Column):
    def benchmarks(self, config: Config, where: str) -> tuple[list[str], list[str]]:
        """A study's dataset is that dataset, even if a role has its name."""
        return [str(self.target)], [str(self.target)]


class StudyLayout(TableLayout):
    """`model` is the row that is fitted to all clips, and saved."""

    model: Row

    def pairs(self, config: Config) -> list[tuple[Row, Column]]:
        return sorted(super().pairs(config), key=lambda pair: self.columns.index(pair[1]))


def check_studies(config: Config) -> None:
    known = [name for name, kind in learners(config).items() if kind.reads_footage]
    for name, study in config.studies.items():
        for learner in study.learners:
            require(learner, known, f"studies.{name}.learners", "learner")


def study_layout(planner: Planner, name: str) -> StudyLayout:
    config, benchmarks, kinds = planner.config, planner.benchmarks, learners(planner.config)
    require(name, list(config.studies) or ["none; add one to `studies`"], "config", "study")
    study, saved = config.studies[name], config.roles.pretraining
    clips = benchmarks.used(study.dataset)
    with named(f"studies.{name}"):
        group = study.group and benchmarks.attributes(study.dataset, study.group)[0]
        sensitive = [benchmarks.attributes(study.dataset, x)[0] for x in study.sensitive]
        sensitive = list(dict.fromkeys(sensitive))
        if unlabelled := [clip.id for clip in clips.clips if not clip.label]:
            raise InputError(f"{a_few(unlabelled)} has no class. Put it in a folder of its class.")
        if "action" in sensitive or len(clips.classes) < 2:
            raise InputError("a study needs two classes or more, and no column named action")
        used = _with_blind_forms([FRAME_ATTACKER, *study.learners], kinds)
        inputs = {x: study_input(planner, study, kinds[x].own_recipe) for x in used}

    first = inputs[study.learners[0]]

    def row(learner: str, streams: str, view: Any = None) -> Row:
        method, changes = f"{learner}_{streams}", inputs[learner].changes
        if kinds[learner].own_recipe and not (isinstance(saved, dict) and method in saved):
            changes = {"roles.pretraining": "none"} | changes
        return Row(
            method=method, model=learner, streams=STREAM_SETS[streams], view=view, set=changes
        )

    def attacker(view: str, streams: str) -> Row:
        able = [x for x in study.learners if view == "clip" or kinds[x].reads_one_frame]
        able = _with_blind_forms(able or [FRAME_ATTACKER], kinds)
        (method, title), reads = VIEWS[view], STREAM_SETS[streams]
        return Row(
            method=f"{method}_{streams}",
            title=f"{title} of {streams_title(reads, first.sensor)}",
            streams=reads,
            strongest_of=[row(learner, streams, view) for learner in able],
        )

    def column(without: list[Row], **own: Any) -> Column:
        common = {"task": "cross_validate", "target": study.dataset, "folds": study.folds}
        own["split"] = study.split and own.get("attribute") not in unsplit
        return StudyColumn(group=group, without=[row.method for row in without], **common, **own)  # type: ignore[arg-type]

    sides = benchmarks.own_split(study.dataset, 1, group) if study.split else []
    unsplit = [x for x in sensitive if sides and _has_new_values(sides, x)]
    baselines = [Row(method="chance"), Row(method="majority")]
    actions = [row(x, streams) for x in dict.fromkeys(study.learners) for streams in STREAM_SETS]
    attackers = [Row(method="action_only"), *(attacker(v, s) for v in VIEWS for s in STREAM_SETS)]
    motion = next(ending for ending, reads in STREAM_SETS.items() if reads == list(first.streams))
    return StudyLayout(
        title=f"Study {name}: what motion recognises, and what it reveals",
        notes=[
            _design(study.folds, sides, group, sensitive, unsplit),
            f"The first learner reads {first.describe()}.",
            *([RAW_FRAMES.format(first.sensor)] if first.sensor != "camera" else []),
            *(f"In reading the clips: {note}." for note in benchmarks.listed(study.dataset).notes),
            LOWER_BOUND if sensitive else NO_ATTACK,
            f"The interval is for unseen {f'values of {group}' if group else 'videos'} like these.",
        ],
        rows=[*baselines, *actions, *attackers],
        columns=[
            column([*actions, *attackers], setting="action", metrics=["top1"]),
            column([*baselines, *attackers], setting="action", metrics=["top1", *INTERVAL]),
            *(
                column(actions, attribute=x, setting="{attribute}", metrics=["top1", "macro_f1"])
                for x in sensitive
            ),
        ],
        model=row(study.learners[0], study.model_streams or motion),
    )


def _with_blind_forms(names: list[str], kinds: dict[str, type[Learner]]) -> list[str]:
    blind = [f"blind_{name}" for name in names if f"blind_{name}" in kinds[name].names]
    return list(dict.fromkeys(names + blind))


def _has_new_values(sides: list[Selection], attribute: str) -> bool:
    """Tell whether a split would hide leakage: no attacker can name a value that it never saw."""
    known, tested = (set(side.labelled_by(attribute).classes) for side in sides)
    return not tested or not tested <= known or len(known) < 2


def _design(
    folds: int, sides: list[Selection], group: str | None, sensitive: list[str], unsplit: list[str]
) -> str:
    apart = f"No {group or 'video'} is in both the training and the test clips"
    apart += f", except where {group} itself is attacked." if group in sensitive else "."
    if not sides:
        return f"Figures are means over {folds} folds. {apart}"
    train, test = (len(side.listed) for side in sides)
    design = f"The dataset's own split trains on {train:,} clips, and tests on {test:,}. {apart}"
    if unsplit:
        design += f" That split cannot test {', '.join(unsplit)}, so {folds} folds do."
    return design
