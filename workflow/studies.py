"""Lay a study out: cross-validated accuracy and leakage on a lab's own dataset."""

from typing import Any

from motion.datasets.benchmarks import named
from motion.errors import InputError
from motion.settings import require
from motion.streams import STREAM_SETS, streams_title
from workflow.config.layout import Column, Row, TableLayout
from workflow.config.schema import Config
from workflow.learners import learners
from workflow.planner import Planner

VIEWS = {"frame": ("frame", "One frame"), "clip": ("whole_clip", "Whole clip")}
INTERVAL = ("top1_low", "top1_high")
NOTES = [
    "Each attacker is the strongest of this study's learners, by its macro-F1 on the test folds. "
    "A stronger one may exist, so leakage is a lower bound: a low figure is no proof of privacy.",
    "The interval is the wider of a bootstrap over the groups and Wilson's over the clips.",
]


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
    classes = benchmarks.used(study.dataset).classes
    with named(f"studies.{name}"):
        group = study.group and benchmarks.attributes(study.dataset, study.group)[0]
        sensitive = [benchmarks.attributes(study.dataset, x)[0] for x in study.sensitive]
        if "action" in sensitive or len(classes) < 2:
            raise InputError("a study needs two classes or more, and no column named action")

    def row(learner: str, streams: str, view: Any = None) -> Row:
        method, changes = f"{learner}_{streams}", dict[str, Any]()
        if kinds[learner].own_recipe:
            is_saved = isinstance(saved, dict) and method in saved
            changes = {} if is_saved else {"roles.pretraining": "none"}
        elif not benchmarks.ready_store(study.dataset):
            changes = config.study_input
        reads, changes = STREAM_SETS[streams], changes | study.set
        return Row(method=method, model=learner, streams=reads, view=view, set=changes)

    def attacker(view: str, streams: str) -> Row:
        able = [x for x in study.learners if view == "clip" or kinds[x].reads_one_frame]
        able = able or ["probe"]
        able += ["blind_probe"] if "probe" in able else []
        (method, title), reads = VIEWS[view], STREAM_SETS[streams]
        return Row(
            method=f"{method}_{streams}",
            title=f"{title} of {streams_title(reads)}",
            streams=reads,
            strongest_of=[row(learner, streams, view) for learner in dict.fromkeys(able)],
        )

    def column(without: list[Row], **own: Any) -> Column:
        common = {"task": "cross_validate", "target": study.dataset, "folds": study.folds}
        return StudyColumn(group=group, without=[row.method for row in without], **common, **own)  # type: ignore[arg-type]

    baselines = [Row(method="chance"), Row(method="majority")]
    actions = [row(learner, streams) for learner in study.learners for streams in STREAM_SETS]
    attackers = [Row(method="action_only"), *(attacker(v, s) for v in VIEWS for s in STREAM_SETS)]
    folds = f"No {group or 'video'} is in both the training and the test clips of a fold"
    folds += f", except where {group} itself is attacked." if group in sensitive else "."
    return StudyLayout(
        title=f"Study {name}: what motion recognises, and what it reveals",
        notes=[folds, *NOTES],
        rows=[*baselines, *actions, *attackers],
        columns=[
            column([*actions, *attackers], setting="action", metrics=["top1"]),
            column([*baselines, *attackers], setting="action", metrics=["top1", *INTERVAL]),
            *(
                column(actions, attribute=x, setting="{attribute}", metrics=["top1", "macro_f1"])
                for x in sensitive
            ),
        ],
        model=row(study.learners[0], study.model_streams),
    )
