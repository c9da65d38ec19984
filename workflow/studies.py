"""Plan a study: cross-validated accuracy and leakage on a lab's own dataset, and a model to use."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from models.examples import Listed
from models.features.settings import ProbeSpec
from models.settings import WEIGHTS
from models.use.settings import PackSpec
from motion.clips import TEST, TRAIN, UNUSED, part
from motion.datasets.settings import Folds
from motion.datasets.views import attribute_named, make_folds
from motion.errors import InputError
from motion.recipe import Kind
from motion.scores import LABEL
from reports.settings import Cell, Metric, Rival, TableSpec
from workflow.cdtd import CdtdRuns, Featured
from workflow.jobs import RESULTS
from workflow.planner import Planner
from workflow.runs import Runs, Trained, identity, plugins
from workflow.selection import Selection
from workflow.stores import UnavailableError
from workflow.titles import BASELINES, model_title, streams_title
from workflow.trials import Planned, attack_trial

STREAMS: dict[str, list[Kind]] = {
    "rgb": ["rgb"],
    "flow": ["flow"],
    "mhi": ["mhi"],
    "flow_mhi": ["flow", "mhi"],
}
# Actions differ more than people do, and hide them from a probe. This attacker removes them first.
BLIND_PROBE = "blind_probe"
ON_FEATURES = {"probe": "Probe", BLIND_PROBE: "Action-blind probe", "cdtd": "CDTD"}
FEATURES = "study"
MOST_TIMED_CLIPS = 2000
NOTES = [
    "Each attacker is the strongest of this study's learners, by its macro-F1 on the test folds. "
    "A stronger one may exist, so leakage is a lower bound: a low figure is no proof of privacy.",
    "The interval is the wider of a bootstrap over the groups and Wilson's over the clips.",
]

Fold = tuple[Selection, Selection]


class Study:
    def __init__(self, planner: Planner, name: str) -> None:
        self._planner, self._name, self._study = planner, name, planner.config.studies[name]
        self._where, benchmark = f"studies.{name}", self._study.dataset
        table = planner.benchmarks.located(benchmark)
        self._table = replace(table, clips=[c for c in table.clips if set(c.splits) != {UNUSED}])
        self._all = Selection(
            benchmark, planner.benchmarks.dataset_of(benchmark), self._table.clips
        )
        try:
            self._group = self._study.group and attribute_named(table, self._study.group)
            self._sensitive = [attribute_named(table, column) for column in self._study.sensitive]
        except InputError as error:
            raise InputError(f"{self._where}: {error}") from None
        if "action" in self._sensitive or len(self._all.classes) < 2:
            raise InputError(f"{self._where} needs two classes or more, and no column named action")

    def summary(self) -> TableSpec:
        cells = [
            *self._action_cells(),
            *(c for name in self._sensitive for c in self._attribute_cells(name)),
        ]
        folds = f"No {self._group or 'video'} is in both the training and the test clips of a fold"
        if self._group in self._sensitive:
            folds += f", except where {self._group} itself is attacked"
        title = f"Study {self._name}: what motion recognises, and what it reveals"
        models = []
        with suppress(UnavailableError):  # a store may lack the model's streams
            self.model()
            models.append(RESULTS / "studies" / self._name / "model" / WEIGHTS)
        name, notes = f"studies/{self._name}/summary", [f"{folds}.", *NOTES]
        return self._planner.table(name, title, notes, cells, models)

    def model(self) -> None:
        """Plan the first learner's model of all clips."""
        learner, streams = self._study.learners[0], self._study.model_streams
        runs, cdtd = self._planners(learner, streams)
        fields: dict[str, Any] = {
            "classes": self._all.classes,
            "clips": self._all.clips[:MOST_TIMED_CLIPS],
        }
        inputs, modules, trained = [], [], None
        if learner in ON_FEATURES:
            clips = self._featured(cdtd, streams, self._all)
            fields["extractors"] = [
                cdtd.features.extractor(FEATURES, kind)[0] for kind in STREAMS[streams]
            ]
            fields["source"] = clips.source(labelled=True)
            inputs = [p for s in clips.sets for p in s.paths]
            trained = cdtd.classifier(clips, "ce", self._all.classes) if learner == "cdtd" else None
        else:
            model = _model_id(learner, streams)
            trained = runs.supervised(model, "study", self._all, runs.start(model))
            modules = plugins(runs.config.models[model])
        spec = PackSpec(**fields, trained=trained and trained.folder)
        self._planner.jobs.add(
            "pack",
            self._name,
            "models.use.pack",
            spec,
            version=identity(spec.model_copy(update={"clips": []})),
            plugins=modules,
            inputs=[*inputs, trained and trained.made],
        )

    def _action_cells(self) -> Iterator[Cell]:
        folds = self._folds(LABEL)
        for method in ("chance", "majority"):
            yield self._baseline(method, LABEL, folds, ["top1"])
        for learner in self._study.learners:
            for streams in STREAMS:
                rivals = self._rivals([learner], streams, LABEL, "clip", folds)
                metrics: list[Metric] = ["top1", "top1_low", "top1_high"]
                yield self._cell(_model_id(learner, streams), "", streams, LABEL, metrics, rivals)

    def _attribute_cells(self, attribute: str) -> Iterator[Cell]:
        folds, metrics = self._folds(attribute), list[Metric](["top1", "macro_f1"])
        for method in ("chance", "majority", "action_only"):
            yield self._baseline(method, attribute, folds, metrics)
        for view, method, title in (
            ("frame", "frame", "One frame"),
            ("clip", "whole_clip", "Whole clip"),
        ):
            # CDTD models a sequence, so it cannot attack one frame.
            learners = [x for x in self._study.learners if (x, view) != ("cdtd", "frame")] or [
                "probe"
            ]
            learners += [BLIND_PROBE] if "probe" in learners else []
            for streams in STREAMS:
                rivals = self._rivals(learners, streams, attribute, view, folds)
                yield self._cell(f"{method}_{streams}", title, streams, attribute, metrics, rivals)

    def _folds(self, question: str) -> list[Fold]:
        """Folds share no group, unless the group is attacked: then each is on both sides."""
        folds = Folds(
            count=self._study.folds,
            seed=self._planner.config.seed,
            stratify=None if question == LABEL else question,
            group=None if question == self._group else self._group,
        )
        known = [c for c in self._table.clips if question == LABEL or question in c.attributes]
        try:
            clips = make_folds(replace(self._table, clips=known), folds)
        except InputError as error:
            raise InputError(f"{self._where}: {error}") from None
        splits = range(1, folds.count + 1)
        return [
            (self._all.of(part(clips, k, TRAIN)), self._all.of(part(clips, k, TEST)))
            for k in splits
        ]

    def _rivals(
        self, learners: list[str], streams: str, question: str, view: str, folds: list[Fold]
    ) -> dict[str, list[Planned]] | UnavailableError:
        try:
            return {
                self._title(learner, streams): [
                    self._trial(learner, streams, question, view, f) for f in folds
                ]
                for learner in learners
            }
        except UnavailableError as reason:
            return reason

    def _trial(self, learner: str, streams: str, question: str, view: str, fold: Fold) -> Planned:
        (train, test), (runs, cdtd) = fold, self._planners(learner, streams, view)
        if learner not in ON_FEATURES:
            model = _model_id(learner, streams)
            if question != LABEL:
                return attack_trial(runs, model, "study_attack", train, test, [question])
            trained: Trained | None = runs.supervised(model, "study", train, runs.start(model))
            assert trained is not None
            return Planned(runs.scores(model, trained, test), test, train, trained)
        answered = (
            train
            if question == LABEL
            else train.of(c._replace(label=c.attributes[question]) for c in train.listed)
        )
        if len(answered.classes) < 2:
            raise InputError(
                f"{self._where}: a fold would train on one value of {question}. "
                "It needs more groups of each."
            )
        known, unknown = (self._featured(cdtd, streams, clips) for clips in (answered, test))
        if learner == "cdtd":
            trained = cdtd.classifier(known, "ce", answered.classes)
            return Planned(cdtd.scores(trained, known, unknown, question), test, train, trained)
        sources: dict[str, Any] = {
            "train": known.source(labelled=True),
            "test": unknown.source(labelled=False),
        }
        if learner == BLIND_PROBE:
            sources["actions"] = Listed(listing=train.labelled)
        spec = ProbeSpec.model_validate(
            sources | {"view": view, "question": question, "seed": runs.config.seed}
        )
        name = cdtd.add(
            "evaluate",
            f"probes-{self._name}/{view}-{streams}",
            "models.features.probe",
            spec,
            [known],
        )
        return Planned(RESULTS / "runs" / f"{name}.npz", test, train)

    def _featured(self, cdtd: CdtdRuns, streams: str, clips: Selection) -> Featured:
        """Features are computed once, for all clips, and shared by the folds."""
        return Featured(
            clips, [cdtd.features.files(FEATURES, self._all, kind) for kind in STREAMS[streams]]
        )

    def _planners(self, learner: str, streams: str, view: str = "clip") -> tuple[Runs, CdtdRuns]:
        config = self._planner.config
        if learner in ON_FEATURES:
            ready = self._planner.benchmarks.ready_store(self._all.benchmark)
            return self._planner.variant(
                ({} if ready else config.study_input) | self._study.set, {}, self._where
            )
        model, saved = _model_id(learner, streams), config.roles.pretraining
        like = (
            config.models.get(model)
            or config.models.get(learner)
            or config.models[f"{learner}_flow_mhi"]
        )
        changes: dict[str, Any] = {
            f"models.{model}": like.model_dump() | {"streams": STREAMS[streams]},
            "roles.pretraining": saved if isinstance(saved, dict) and model in saved else "none",
        }
        if view == "clip":
            changes |= {"training.study_attack.repeats": None, "training.study_attack.draws": 1}
        return self._planner.variant(changes | self._study.set, {}, self._where)

    def _title(self, learner: str, streams: str) -> str:
        runs, _ = self._planners(learner, streams)
        if learner in ON_FEATURES:
            backbone = runs.config.features[FEATURES].name
            return f"{ON_FEATURES[learner]} on {backbone}, {streams_title(STREAMS[streams])}"
        model = _model_id(learner, streams)
        return model_title(runs.config.models[model], from_scratch=not runs.start(model))

    def _baseline(
        self, method: str, question: str, folds: list[Fold], metrics: list[Metric]
    ) -> Cell:
        planned = [Planned(None, test, train) for train, test in folds]
        return self._cell(method, "", "", question, metrics, {BASELINES[method]: planned})

    def _cell(
        self,
        method: str,
        view: str,
        streams: str,
        question: str,
        metrics: list[Metric],
        rivals: dict[str, list[Planned]] | UnavailableError,
    ) -> Cell:
        shown = streams_title(STREAMS.get(streams, []))
        setting = "action" if question == LABEL else question
        found = rivals if isinstance(rivals, dict) else {shown: []}
        columns = [question, *([self._group] if self._group else [])]
        entries = [
            Rival(title=title, trials=self._planner.trials(x, columns))
            for title, x in found.items()
        ]
        return Cell(
            method=method,
            title=f"{view} of {shown}" if view else entries[0].title,
            streams=shown,
            setting=setting,
            heading=setting,
            questions=[question],
            metrics=metrics,
            data=self._planner.data(x for each in found.values() for x in each)
            or [self._all.dataset],
            trials=[] if view else entries[0].trials,
            rivals=entries if view else [],
            group=self._group,
            unavailable=None if isinstance(rivals, dict) else str(rivals),
        )


def _model_id(learner: str, streams: str) -> str:
    return f"{learner}_{streams}"
