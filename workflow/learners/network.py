"""Networks that are trained end to end: the entries of `models`, and I3D and X3D on any streams."""

from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from models.core.settings import (
    Adaptation,
    AdaptSpec,
    Attack,
    AttackSpec,
    EvaluationSpec,
    NetworkConfig,
    Pretraining,
    PretrainSpec,
    ProfileSpec,
    RunSpec,
)
from models.export.settings import PackSpec
from motion.core.clips import TRAIN, is_binary
from motion.core.errors import InputError
from motion.core.files import digest
from motion.core.scores import LABEL
from motion.datasets.selection import Selection
from motion.datasets.table import Table
from motion.predict.settings import MODEL_CONFIG, WEIGHTS
from motion.streams.kinds import STREAM_SETS, streams_title
from workflow.config.layers import training_of
from workflow.config.layout import Row
from workflow.config.schema import Config, Model
from workflow.data.features import network_config, published_weights
from workflow.data.footage import PROBES, footage_change
from workflow.data.planner import Planner
from workflow.data.stores import UnavailableError
from workflow.data.texts import text_bank
from workflow.learners.base import Fit, Learner, TrainingSet

KINETICS_CLASSES = 400  # the head that costs are measured with


class NetworkLearner(Learner):
    names = {"i3d": "I3D", "x3d": "X3D"}
    is_network = True

    def __init__(self, planner: Planner, row: Row) -> None:
        super().__init__(planner, row)
        self.architecture = self.config.models[self.name].architecture
        self.streams = self.architecture.streams

    @classmethod
    def prepare(cls, row: Row, config: Config) -> Row:
        """On other streams, a network is a new entry of `models`."""
        if not row.streams:
            return row
        name, models = "_".join([str(row.model), *row.streams]), config.models
        like = models.get(name) or models.get(str(row.model)) or models[f"{row.model}_flow_mhi"]
        try:
            model = Model.model_validate(like.model_dump() | {"streams": row.streams})
        except ValidationError:
            streams = streams_title(row.streams)
            raise UnavailableError(f"{row.model} cannot read {streams}") from None
        changes = {f"models.{name}": model.model_dump()} | row.set
        return row.model_copy(update={"model": name, "set": changes})

    @classmethod
    def reads_presets_recipe(cls, name: str, config: Config) -> bool:
        """The study's large frames suit only a network that preprocesses them.

        A saved model that was trained on the preset's streams keeps them.
        """
        saved = config.roles.pretraining if isinstance(config.roles.pretraining, dict) else {}
        methods = [f"{name}_{ending}" for ending in STREAM_SETS]
        for folder in (saved[method] for method in methods if method in saved):
            streams, presets = NetworkConfig.read(folder.expanduser()).streams, config.streams()
            return all(x.with_footage(None) == presets.get(kind) for kind, x in streams.items())
        model = config.models.get(name) or config.models[f"{name}_flow_mhi"]
        return not model.preprocessing

    def title(self, fit: Fit | None) -> str:
        alone = fit and fit.data and len(fit.runs) == 1 and not fit.saved
        remarks = ["from scratch"] if alone and not self.architecture.pretrained else []
        if fit and fit.data and fit.data.stage == "few_shot" and not alone:
            frozen = training_of(self.config, self.name, "few_shot", Pretraining).frozen
            remarks += [] if frozen else ["not frozen"]
        architecture = (fit and fit.saved_architecture) or self.architecture
        return self.row.title or architecture.title(*remarks, sensor=self.config.recipe.sensor)

    def fit(self, data: TrainingSet) -> Fit:
        # Only the paper's models are pretrained for every task. The ablations start from scratch.
        aligned = self.architecture.text_aligned and data.task != "train"
        start = (self.pretrained() if aligned or data.task == "few_shot" else None) or Fit()
        if list(data.targets) != [LABEL]:
            return self._attack(data, start)
        return self._adapt(data, start) if data.unlabelled else self._supervised(data, start)

    def scores(self, fit: Fit, test: Selection) -> Path:
        options: dict[str, Any] = {}
        if not fit.data:
            classes = self.planner.benchmarks.listed(test.benchmark).classes
            described = self.config.training.pretrain.text_mode != "label"
            bank = text_bank(self.planner, classes, test.benchmark if described else None)
            options = {"classes": classes, "text_bank": bank}
        elif list(fit.data.targets) != [LABEL]:
            attack = training_of(self.config, self.name, fit.data.stage, Attack)
            options = {"frames": attack.test_frames, "each_epoch": attack.keep_epochs}
        source = self._planner_for(fit).source(self.streams, test)
        spec = EvaluationSpec(model=fit.models[0], source=source, seed=self.config.seed, **options)
        run = fit.runs[-1].name if fit.runs else f"saved-{self.name}-{fit.saved}"
        about = f"{run}/scores-{test.benchmark}"
        return self.graph.run("evaluate", about, "models.training.evaluate", spec, gpu=True)

    def save(self, fit: Fit, study: str, held_out: list[Path]) -> Path:
        spec = PackSpec.of(fit.seen[-1].clips, trained=fit.model, held_out=held_out, probes=PROBES)
        return self.graph.add("pack", study, "models.export.pack", spec)

    def zero_shot(self) -> Fit:
        if not (self.architecture.text_aligned and (fit := self.pretrained())):
            raise UnavailableError("zero-shot needs a model that was pretrained with text")
        return fit._replace(data=None)

    def cost(self) -> Path:
        spec = ProfileSpec(network=self.network(classes=list(map(str, range(KINETICS_CLASSES)))))
        return self.graph.run(
            "measure", f"cost-{self.name}", "models.training.profile", spec, gpu=True
        )

    def network(self, **heads: Any) -> NetworkConfig:
        if self.architecture.text_aligned and "classes" in heads:
            text = self.config.text
            heads = {"text_encoder": text.encoder, "templates": text.templates} | heads
        return network_config(self.planner, self.architecture, **heads)

    def pretrained(self) -> Fit | None:
        return _pretrained(self.planner, self.name)

    def _planner_for(self, fit: Fit) -> Planner:
        """A saved model that is tested as it is gets its clips at the rate that it records."""
        if fit.runs or not fit.saved:
            return self.planner
        footage = NetworkConfig.read(fit.models[0]).footage
        return self.planner.varied(footage_change(footage), {}, "config")

    def _plan_pretrained(self) -> Fit | None:
        role = self.config.roles.pretraining
        if self.architecture.pretrained or str(role).lower() == "none":
            return None
        if not isinstance(role, dict):
            clips = self.planner.benchmarks.part(str(role), 1, TRAIN)
            return self._supervised(TrainingSet("train", "pretrain", clips), Fit())
        if self.name not in role:
            raise UnavailableError(f"roles.pretraining names no saved {self.name}")
        saved = NetworkConfig.read(folder := role[self.name].expanduser())
        # Its weights may go on with footage of another rate.
        wanted = self.network(classes=saved.classes).with_footage(saved.footage)
        if mismatches := saved.mismatches(wanted):
            raise InputError(f"{folder} does not fit this config: {'; '.join(mismatches)}")
        content = digest([self.planner.checksum(folder / x) for x in (MODEL_CONFIG, WEIGHTS)])
        self.graph.outside(folder, content, self.architecture.code)
        return Fit(
            models=(folder,),
            saved=content,
            saved_videos=frozenset(saved.training_videos),
            saved_classes=tuple(saved.classes),
            saved_architecture=saved.architecture,
        )

    def _supervised(self, data: TrainingSet, start: Fit) -> Fit:
        """Train on labels, and on texts if the model is text-aligned."""
        training = training_of(self.config, self.name, data.stage, Pretraining)
        classes, bank = self.planner.benchmarks.classes(data.clips, data.left_out), None
        if self.architecture.text_aligned:
            described = None if training.text_mode == "label" else data.clips.benchmark
            bank = text_bank(self.planner, classes, described)
        network = self.network(
            classes=classes,
            adapter=training.adapter and bool(bank),
            predicting_head=training.predicting_head,
        )
        return self._train(PretrainSpec, data, start, network, training=training, text_bank=bank)

    def _adapt(self, data: TrainingSet, start: Fit) -> Fit:
        assert data.unlabelled is not None
        training = training_of(self.config, self.name, data.stage, Adaptation)
        classes = self.planner.benchmarks.classes(data.clips)
        no_text: dict[str, Any] = {"text_encoder": None, "templates": []}
        network = self.network(classes=classes, **({} if training.text_head else no_text))
        bank = text_bank(self.planner, classes) if network.text_encoder else None
        fields = {"target": self.planner.source(self.streams, data.unlabelled), "text_bank": bank}
        return self._train(AdaptSpec, data, start, network, training=training, **fields)

    def _attack(self, data: TrainingSet, start: Fit) -> Fit:
        training = training_of(self.config, self.name, data.stage, Attack)
        if self.row.view:
            one = {"repeats": training.repeats or 1}
            whole = {"repeats": None, "draws": 1}
            training = training.model_copy(update=one if self.row.view == "frame" else whole)
        clips = data.clips.knowing(data.targets)
        values = Table(clips.clips, []).attributes()
        for name in data.targets:
            if len(values.get(name, [])) < 2 and not (name in values and is_binary(values[name])):
                raise InputError(
                    f"{clips.benchmark}: {name} needs two values in each training list"
                )
        network = self.network(
            attributes={name: ["0", "1"] if is_binary(v) else v for name, v in values.items()},
            frame_repeats=training.repeats
            and (1 if self.architecture.per_frame else training.repeats),
        )
        fit = self._train(AttackSpec, data._replace(clips=clips), start, network, training=training)
        return fit._replace(data=data)

    def _train(
        self, kind: type[RunSpec], data: TrainingSet, start: Fit, network: NetworkConfig, **own: Any
    ) -> Fit:
        seen = [data.clips, *([data.unlabelled] if data.unlabelled else [])]
        if start.saved or self.architecture.pretrained:
            own["training"] = own["training"].for_fine_tuning()
        spec = kind(
            network=start.continued_as(network),
            source=self.planner.source(self.streams, data.clips, *data.targets),
            mirror=self.config.benchmark(data.clips.benchmark).mirror if network.classes else [],
            seed=self.config.seed,
            start=start.model,
            weights=published_weights(self.planner, self.architecture),
            **own,
        )
        about = f"{data.stage}-{self.name}-{'-to-'.join(clips.benchmark for clips in seen)}"
        model = self.graph.run("train", about, kind.module, spec, gpu=True)
        return start.then(seen, model)._replace(data=data)


@cache
def _pretrained(planner: Planner, model: str) -> Fit | None:
    """Hundreds of trials start from this one, and a saved model may list all of Kinetics."""
    return NetworkLearner(planner, Row(method=model))._plan_pretrained()
