"""Networks that are trained end to end: the entries of `models`, and I3D and X3D on any streams."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from models.backbones.settings import Architecture
from models.export.settings import PackSpec
from models.networks.settings import NetworkConfig
from models.training.settings import (
    Adaptation,
    AdaptSpec,
    Attack,
    AttackSpec,
    EvaluationSpec,
    Pretraining,
    PretrainSpec,
    ProfileSpec,
    RunSpec,
    Training,
)
from motion.core.clips import TRAIN, is_binary
from motion.core.errors import InputError, UnavailableError
from motion.core.files import digest
from motion.core.scores import LABEL
from motion.datasets.benchmarks.selection import Selection
from motion.datasets.table import ClipTable
from motion.predict.saved.settings import MODEL_CONFIG, WEIGHTS
from motion.streams.kinds import STREAM_SETS, streams_title
from workflow.config.layers import stage_settings
from workflow.config.rows import Row
from workflow.config.schema import Config, Model
from workflow.data.encoders import network_config, plan_published_weights
from workflow.data.footage import VIDEO_PROBES, footage_override
from workflow.data.planner import Planner
from workflow.data.texts import plan_text_bank
from workflow.learners.base import Fit, Learner, TrainingSet

N_KINETICS_CLASSES = 400  # the size of the head that costs are measured with


class NetworkLearner(Learner):
    """Plans an entry of the config's `models`. `models/training/` has its jobs."""

    names = {"i3d": "I3D", "x3d": "X3D"}
    is_network = True
    honours_frames_seen = True

    def __init__(self, planner: Planner, row: Row) -> None:
        super().__init__(planner, row)
        self.architecture = self.config.models[self.name].architecture
        self.streams = self.architecture.streams

    @classmethod
    def prepare(cls, row: Row, config: Config) -> Row:
        """Have a row with `streams` name an entry of `models` for those, and set that entry."""
        if not row.streams:
            return row
        name = "_".join([str(row.model), *row.streams])
        template = config.models.get(name) or _model_entry(config, str(row.model))
        try:
            model = Model.model_validate(template.model_dump() | {"streams": row.streams})
        except ValidationError:
            streams = streams_title(row.streams)
            raise UnavailableError(f"{row.model} cannot read {streams}") from None
        changes = {f"models.{name}": model.model_dump()} | row.set
        return row.model_copy(update={"model": name, "set": changes})

    @classmethod
    def reads_presets_recipe(cls, name: str, config: Config) -> bool:
        """Tell whether the network needs the preset's streams, as all do that lack `preprocessing`.

        A study's own frames are too large for those. A saved model keeps the preset's streams if
        it was trained on them.
        """
        saved_models = config.roles.pretraining
        if isinstance(saved_models, dict):
            for stream_set in STREAM_SETS:
                folder = saved_models.get(f"{name}_{stream_set}")
                if folder:
                    return _has_presets_streams(NetworkConfig.read(folder.expanduser()), config)
        return not _model_entry(config, name).preprocessing

    def title(self, fit: Fit | None) -> str:
        """Name the architecture, and say where its training differs from the paper's."""
        if self.row.title:
            return self.row.title
        remarks = []
        if fit and fit.data:
            has_one_run = len(fit.runs) == 1 and not fit.initial_digest
            if has_one_run and not self.architecture.pretrained:
                remarks.append("from scratch")
            if not has_one_run and fit.data.stage == "few_shot":
                training = stage_settings(self.config, self.name, "few_shot", Pretraining)
                if not training.frozen:
                    remarks.append("not frozen")
        return self.architecture_in(fit).title(*remarks, sensor=self.config.recipe.sensor)

    def fit(self, data: TrainingSet) -> Fit:
        """Plan an attack, an adaptation or supervised training, after any pretraining."""
        # Only the paper's models are pretrained for every task. The ablations start from scratch.
        is_papers_model = self.architecture.text_aligned and data.start != "scratch"
        start = Fit()
        if is_papers_model or data.start == "pretrained":
            start = self.pretrained() or Fit()

        if list(data.targets) != [LABEL]:
            return self._plan_attack(data, start)
        if data.unlabelled:
            return self._plan_adaptation(data, data.unlabelled, start)
        return self._plan_supervised(data, start)

    def scores(self, fit: Fit, test: Selection) -> Path:
        """Plan the trained model's scores. With no `fit.data`, it compares clips with texts."""
        options: dict[str, Any] = {}
        if not fit.data:
            classes = self.planner.benchmarks.listed(test.benchmark).classes
            bank = self._plan_texts(classes, test.benchmark, self.config.training.pretrain)
            options = {"classes": classes, "text_bank": bank}
        elif list(fit.data.targets) != [LABEL]:
            attack = stage_settings(self.config, self.name, fit.data.stage, Attack)
            options = {"frames": attack.test_frames, "each_epoch": attack.keep_epochs}
        source = self._test_planner(fit).source(self.streams, test)
        spec = EvaluationSpec(model=fit.models[0], source=source, seed=self.config.seed, **options)
        run = fit.runs[-1].name if fit.runs else f"saved-{self.name}-{fit.initial_digest}"
        name = f"{run}/scores-{test.benchmark}"
        return self.graph.run("evaluate", name, "models.training.evaluate", spec, gpu=True)

    def save(self, fit: Fit, study: str, held_out: list[Path]) -> Path:
        """Plan a copy of the trained model, with what prediction needs to know of its clips."""
        clips = fit.seen[-1].clips
        spec = PackSpec.for_clips(clips, trained=fit.model, held_out=held_out, probes=VIDEO_PROBES)
        return self.graph.add("pack", study, "models.export.pack", spec)

    def zero_shot(self) -> Fit:
        """Plan the pretraining of a text-aligned model."""
        fit = self.pretrained() if self.architecture.text_aligned else None
        if fit is None:
            raise UnavailableError("zero-shot needs a model that was pretrained with text")
        return fit._replace(data=None)

    def cost(self) -> Path:
        """Plan the profile of an untrained model with as many classes as Kinetics."""
        classes = [str(number) for number in range(N_KINETICS_CLASSES)]
        spec = ProfileSpec(network=self.network(classes=classes))
        name = f"cost-{self.name}"
        return self.graph.run("measure", name, "models.training.profile", spec, gpu=True)

    def network(self, **heads: Any) -> NetworkConfig:
        """Return this network with some heads, given as fields of `NetworkConfig`.

        With `classes`, a text-aligned model also gets the config's text encoder and templates.
        """
        if self.architecture.text_aligned and "classes" in heads:
            text = self.config.text
            heads = {"text_encoder": text.encoder, "templates": text.templates} | heads
        return network_config(self.planner, self.architecture, **heads)

    def architecture_in(self, fit: Fit | None) -> Architecture:
        """Return the architecture that really runs: a saved model's own, or else the config's."""
        if fit and fit.initial_architecture:
            return fit.initial_architecture
        return self.architecture

    def pretrained(self) -> Fit | None:
        """Plan the pretraining that `roles.pretraining` asks for, or take the model that it names.

        Returns:
            The fit, or None if the role is `none` or the network starts from published weights.
        """
        return _cached_pretraining(self.planner, self.name)

    def _plan_pretraining(self) -> Fit | None:
        role = self.config.roles.pretraining
        if self.architecture.pretrained or str(role).lower() == "none":
            return None
        if not isinstance(role, dict):
            clips = self.planner.benchmarks.part(str(role), 1, TRAIN)
            return self._plan_supervised(TrainingSet("pretrain", clips), start=Fit())
        if self.name not in role:
            raise UnavailableError(f"roles.pretraining names no saved {self.name}")
        return self._take_saved_model(role[self.name].expanduser())

    def _take_saved_model(self, folder: Path) -> Fit:
        """Return a user's saved model as a fit, and have jobs named by its content."""
        saved = NetworkConfig.read(folder)
        # Its weights may go on with footage of another rate.
        wanted = self.network(classes=saved.classes).with_footage(saved.footage)
        mismatches = saved.mismatches(wanted)
        if mismatches:
            raise InputError(f"{folder} does not fit this config: {'; '.join(mismatches)}")
        content = digest([self.planner.checksum(folder / file) for file in (MODEL_CONFIG, WEIGHTS)])
        self.graph.outside(folder, content, self.architecture.code)
        return Fit(
            models=(folder,),
            initial_digest=content,
            initial_videos=frozenset(saved.training_videos),
            initial_classes=tuple(saved.classes),
            initial_architecture=saved.architecture,
        )

    def _test_planner(self, fit: Fit) -> Planner:
        """A saved model that is tested as it is gets its clips at the rate that it records."""
        if fit.runs or not fit.initial_digest:
            return self.planner
        footage = NetworkConfig.read(fit.models[0]).footage
        return self.planner.varied(footage_override(footage), {}, "config")

    def _plan_texts(self, classes: list[str], benchmark: str, training: Pretraining) -> Path:
        """Plan the classes' names, and their descriptions if the training's `text_mode` has any."""
        if training.text_mode == "label":
            return plan_text_bank(self.planner, classes)
        return plan_text_bank(self.planner, classes, benchmark)

    def _plan_supervised(self, data: TrainingSet, start: Fit) -> Fit:
        """Plan training on labels, and on texts too if the model is text-aligned."""
        training = stage_settings(self.config, self.name, data.stage, Pretraining)
        classes = self.planner.benchmarks.classes(data.clips, data.left_out)
        bank = None
        if self.architecture.text_aligned:
            bank = self._plan_texts(classes, data.clips.benchmark, training)
        network = self.network(
            classes=classes,
            adapter=training.adapter and bank is not None,
            predicting_head=training.predicting_head,
        )
        return self._plan_run(PretrainSpec, data, start, network, training, text_bank=bank)

    def _plan_adaptation(self, data: TrainingSet, unlabelled: Selection, start: Fit) -> Fit:
        """Plan training on labelled clips of one domain, and unlabelled ones of another."""
        training = stage_settings(self.config, self.name, data.stage, Adaptation)
        classes = self.planner.benchmarks.classes(data.clips)
        if training.text_head:
            network = self.network(classes=classes)
        else:
            network = self.network(classes=classes, text_encoder=None, templates=[])
        bank = plan_text_bank(self.planner, classes) if network.text_encoder else None
        target = self.planner.source(self.streams, unlabelled)
        return self._plan_run(
            AdaptSpec, data, start, network, training, target=target, text_bank=bank
        )

    def _plan_attack(self, data: TrainingSet, start: Fit) -> Fit:
        """Plan training to predict attributes, on the clips that have any of them."""
        training = stage_settings(self.config, self.name, data.stage, Attack)
        if self.row.view == "frame":
            training = training.model_copy(update={"repeats": training.repeats or 1})
        elif self.row.view == "clip":
            training = training.model_copy(update={"repeats": None, "draws": 1})
        frame_repeats = training.repeats
        if frame_repeats and self.architecture.per_frame:
            frame_repeats = 1  # only a video backbone needs a frame more than once

        clips = data.clips.with_attributes(data.targets)
        values = _attribute_values(clips, data.targets)
        network = self.network(attributes=values, frame_repeats=frame_repeats)
        fit = self._plan_run(AttackSpec, data._replace(clips=clips), start, network, training)
        return fit._replace(data=data)

    def _plan_run(
        self,
        spec_class: type[RunSpec],
        data: TrainingSet,
        start: Fit,
        network: NetworkConfig,
        training: Training,
        **fields: Any,
    ) -> Fit:
        """Plan one training job that goes on from `start`. `fields` are its spec's other ones."""
        if start.initial_digest or self.architecture.pretrained:
            training = training.for_fine_tuning()
        fields["training"] = training  # each class of spec has its own type of it
        spec = spec_class(
            network=start.continued_as(network),
            source=self.planner.source(self.streams, data.clips, *data.targets),
            mirror=self.config.benchmark(data.clips.benchmark).mirror if network.classes else [],
            seed=self.config.seed,
            start=start.model,
            weights=plan_published_weights(self.planner, self.architecture),
            **fields,
        )
        seen = [data.clips, data.unlabelled] if data.unlabelled else [data.clips]
        benchmarks = "-to-".join(clips.benchmark for clips in seen)
        name = f"{data.stage}-{self.name}-{benchmarks}"
        model = self.graph.run("train", name, spec.module, spec, gpu=True)
        return start.followed_by(seen, [model])._replace(data=data)


@cache
def _cached_pretraining(planner: Planner, model: str) -> Fit | None:
    """Plan it once: hundreds of trials start from it, and a saved model may list all Kinetics."""
    return NetworkLearner(planner, Row(method=model))._plan_pretraining()


def _model_entry(config: Config, name: str) -> Model:
    """Return an entry of `models`. For `i3d` and `x3d`, that is the one on flow and MHI."""
    return config.models.get(name) or config.models[f"{name}_flow_mhi"]


def _has_presets_streams(network: NetworkConfig, config: Config) -> bool:
    presets = config.streams()
    return all(
        stream.with_footage(None) == presets.get(kind) for kind, stream in network.streams.items()
    )


def _attribute_values(clips: Selection, attributes: Sequence[str]) -> dict[str, list[str]]:
    """Return the values that an attacker chooses among. A yes-or-no attribute always has both.

    Raises:
        InputError: Another attribute has fewer than two values among the clips.
    """
    values = ClipTable(clips.clips, []).attributes()
    for name, found in values.items():
        if is_binary(found):
            values[name] = ["0", "1"]
    for name in attributes:
        if len(values.get(name, [])) < 2:
            raise InputError(f"{clips.benchmark}: {name} needs two values in each training list")
    return values
