"""Plan training and evaluation. A run is named by its settings and by the rows that it reads."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from models.examples import Source
from models.settings import (
    BLUEPRINT,
    WEIGHTS,
    Adaptation,
    AdaptSpec,
    Architecture,
    Attack,
    AttackSpec,
    Blueprint,
    EvaluationSpec,
    Pretraining,
    PretrainSpec,
    RunSpec,
)
from motion.clips import TRAIN, is_binary
from motion.datasets.table import Table
from motion.errors import InputError, a_few
from motion.files import digest, fingerprint
from motion.recipe import Kind
from motion.settings import Settings
from workflow.benchmarks import Benchmarks
from workflow.configuration import training_of
from workflow.jobs import CACHE, RESULTS, Jobs
from workflow.schema import Config
from workflow.selection import Selection
from workflow.stores import Stores, UnavailableError
from workflow.texts import text_bank


class Trained(NamedTuple):
    """A model's folder, the clips that it has seen, and the runs that made it, oldest first."""

    folder: Path
    identity: str
    seen: tuple[Selection, ...] = ()
    runs: tuple[str, ...] = ()
    saved: str = ""  # the digest of the saved model that it comes from

    @property
    def made(self) -> Path | None:
        """The file that its run makes. A saved model has no run."""
        return self.folder / WEIGHTS if self.runs else None

    def check_unseen(self, tested: Selection) -> None:
        for seen in self.seen:
            if seen.dataset == tested.dataset and (leaked := seen.videos & tested.videos):
                raise InputError(
                    f"{tested.benchmark} tests {a_few(sorted(leaked))}, which training on "
                    f"{seen.benchmark} would have seen. The roles' benchmarks must share no video."
                )


def trained_by(name: str, start: Trained | None, seen: Iterable[Selection]) -> Trained:
    earlier, folder = start or Trained(Path(), ""), RESULTS / "runs" / name
    return Trained(
        folder / "model", name, (*earlier.seen, *seen), (*earlier.runs, str(folder)), earlier.saved
    )


def identity(spec: Settings, *more: object) -> str:
    """Digest a spec, less where its stores, features and starting model lie."""

    def placeless(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {
            k: v if k == "arguments" else placeless(v)
            for k, v in value.items()
            if k not in ("stores", "sets", "start", "model")
        }

    return digest([placeless(spec.model_dump(mode="json")), *more])


def plugins(architecture: Architecture) -> list[str]:
    return [architecture.backbone.partition(":")[0]] if architecture.custom else []


class Runs:
    """The runs of one config. A table's rows may each vary it."""

    def __init__(self, config: Config, benchmarks: Benchmarks, stores: Stores, jobs: Jobs) -> None:
        self.config, self.benchmarks, self.stores, self.jobs = config, benchmarks, stores, jobs
        self._streams, self.pretrained = config.streams(), cache(self._pretrained)

    def start(self, model: str) -> Trained | None:
        """Return where a model's training starts. Only the paper's models are pretrained for it."""
        return self.pretrained(model) if self.config.models[model].text_aligned else None

    def supervised(
        self, model: str, stage: str, clips: Selection, start: Trained | None
    ) -> Trained:
        """Plan training on labels, and on texts if the model is text-aligned."""
        training = training_of(self.config, model, stage, Pretraining)
        classes, bank = self.classes(clips), None
        if self.config.models[model].text_aligned:
            described = None if training.text_mode == "label" else clips.benchmark
            bank = text_bank(self.config, self.jobs, classes, described)
        blueprint = self.blueprint(model, classes=classes, adapter=training.adapter and bool(bank))
        spec = PretrainSpec(
            **self._common(blueprint, clips, clips.labelled, start),
            training=training,
            mirror=self.config.benchmark(clips.benchmark).mirror,
            text_bank=bank,
        )
        return self._train("pretrain", f"{stage}-{model}-{clips.benchmark}", spec, [clips], start)

    def adapt(self, model: str, source: Selection, target: Selection) -> Trained:
        classes = self.classes(source)
        training = training_of(self.config, model, "adapt", Adaptation)
        if odd := sorted(set(classes) ^ set(self.benchmarks.listed(target.benchmark).classes)):
            raise InputError(
                f"{source.benchmark} and {target.benchmark} must have the same classes, but only "
                f"one has {a_few(odd)}. Map them with a benchmark's `classes`."
            )
        blueprint, start = self.blueprint(model, classes=classes), self.start(model)
        if not training.text_head:
            blueprint = blueprint.model_copy(update={"text_encoder": None, "templates": []})
        spec = AdaptSpec(
            **self._common(blueprint, source, source.labelled, start),
            training=training,
            target=self.source(blueprint, target, target.anonymous),
            mirror=self.config.benchmark(source.benchmark).mirror,
            text_bank=text_bank(self.config, self.jobs, classes)
            if blueprint.text_encoder
            else None,
        )
        about = f"adapt-{model}-{source.benchmark}-to-{target.benchmark}"
        return self._train("adapt", about, spec, [source, target], start)

    def attack(self, model: str, stage: str, clips: Selection, attributes: list[str]) -> Trained:
        clips, training = clips.knowing(attributes), training_of(self.config, model, stage, Attack)
        values = Table(clips.clips, []).attributes()
        for name in attributes:
            if len(values.get(name, [])) < 2 and not (name in values and is_binary(values[name])):
                raise InputError(
                    f"{clips.benchmark}: {name} needs two values in each training list"
                )
        image, start = self.config.models[model].per_frame, self.start(model)
        blueprint = self.blueprint(
            model,
            attributes={name: ["0", "1"] if is_binary(v) else v for name, v in values.items()},
            frame_repeats=training.repeats and (1 if image else training.repeats),
        )
        common = self._common(blueprint, clips, clips.attributed, start)
        spec = AttackSpec(**common, training=training)
        return self._train("attack", f"{stage}-{model}-{clips.benchmark}", spec, [clips], start)

    def scores(self, model: str, trained: Trained, tested: Selection, **options: Any) -> Path:
        """Plan a model's test, and return the file of its scores."""
        trained.check_unseen(tested)
        blueprint = self.blueprint(model)
        source = self.source(blueprint, tested, tested.anonymous)
        spec = EvaluationSpec(model=trained.folder, source=source, seed=self.config.seed, **options)
        name = f"{trained.identity}/scores-{tested.benchmark}-{identity(spec)}"
        self.jobs.add(
            "evaluate",
            name,
            "models.evaluate",
            spec,
            gpu=True,
            plugins=plugins(blueprint.architecture),
            inputs=[trained.made, spec.text_bank],
            after=self.sealed(blueprint.streams, [tested]),
        )
        return RESULTS / "runs" / f"{name}.npz"

    def blueprint(self, model: str, **heads: Any) -> Blueprint:
        return self.blueprint_of(self.config.models[model].architecture, **heads)

    def blueprint_of(self, architecture: Architecture, **heads: Any) -> Blueprint:
        if absent := [kind for kind in architecture.streams if kind not in self._streams]:
            raise InputError(f"a model reads {absent[0]}, which the recipe leaves out")
        if architecture.text_aligned and "classes" in heads:
            heads |= {
                "text_encoder": self.config.text.encoder,
                "templates": self.config.text.templates,
            }
        return Blueprint(
            architecture=architecture,
            streams={kind: self._streams[kind] for kind in architecture.streams},
            crops={kind: self.config.crop[kind] for kind in architecture.streams},
            **heads,
        )

    def source(self, blueprint: Blueprint, clips: Selection, listing: Path) -> Source:
        stores = {k: self.stores.location(clips.benchmark, s) for k, s in blueprint.streams.items()}
        return Source(stores=stores, listing=listing)

    def sealed(self, kinds: Iterable[Kind], selections: Sequence[Selection]) -> list[Path | None]:
        recipe = list(self._streams.values())
        return [
            self.stores.sealed(clips.benchmark, self._streams[kind], recipe)
            for kind in kinds
            for clips in selections
        ]

    def published_weights(self, architecture: Architecture) -> Path | None:
        if not architecture.pretrained:
            return None
        name = f"{architecture.backbone}-{digest([architecture.name, architecture.weights])}"
        self.jobs.add("download", name, "models.download", architecture)
        return CACHE / "weights" / f"{name}.safetensors"

    def classes(self, clips: Selection) -> list[str]:
        """Return a benchmark's classes, which must all have training clips."""
        table = self.benchmarks.listed(clips.benchmark)
        if empty := sorted(set(table.classes) - set(clips.classes)):
            notes = "".join(f" Note: {note}." for note in table.notes)
            raise InputError(f"{clips.benchmark} has no training clips of {a_few(empty)}.{notes}")
        return table.classes

    def _pretrained(self, model: str) -> Trained | None:
        role = self.config.roles.pretraining
        if self.config.models[model].pretrained or str(role).lower() == "none":
            return None
        if not isinstance(role, dict):
            return self.supervised(
                model, "pretrain", self.benchmarks.part(str(role), 1, TRAIN), None
            )
        if model not in role:
            raise UnavailableError(f"roles.pretraining names no saved {model}")
        folder = role[model].expanduser()
        saved = Blueprint.read(folder)
        if mismatches := saved.mismatches(self.blueprint(model, classes=saved.classes)):
            raise InputError(f"{folder} does not fit this config: {'; '.join(mismatches)}")
        content = digest([fingerprint(folder / name) for name in (BLUEPRINT, WEIGHTS)])
        return Trained(folder, f"saved-{model}-{content}", saved=content)

    def _common(
        self, blueprint: Blueprint, clips: Selection, listing: Path, start: Trained | None
    ) -> dict[str, Any]:
        return {
            "blueprint": blueprint,
            "source": self.source(blueprint, clips, listing),
            "seed": self.config.seed,
            "start": start and start.folder,
            "weights": self.published_weights(blueprint.architecture),
        }

    def _train(
        self, task: str, about: str, spec: RunSpec, seen: list[Selection], start: Trained | None
    ) -> Trained:
        name = f"{about}-{identity(spec, start and start.identity)}"
        self.jobs.add(
            "train",
            name,
            f"models.tasks.{task}",
            spec,
            gpu=True,
            plugins=plugins(spec.blueprint.architecture),
            inputs=[spec.text_bank, start and start.made],
            after=[*self.sealed(spec.blueprint.streams, seen), spec.weights],
        )
        return trained_by(name, start, seen)
