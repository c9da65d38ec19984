"""Plan training and evaluation. A run is named by its settings and by the rows that it reads."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from models.settings import (
    BLUEPRINT,
    WEIGHTS,
    AdaptSpec,
    AttackSpec,
    Blueprint,
    EvaluationSpec,
    Example,
    PretrainSpec,
    RunSpec,
    Source,
    TextSpec,
)
from motion.clips import TEST, TRAIN, Clip, is_binary, part
from motion.datasets.table import Table, check_split
from motion.errors import InputError, a_few
from motion.files import digest, fingerprint
from workflow.benchmarks import Benchmarks
from workflow.code import code_digest
from workflow.configuration import PROJECT, training_of
from workflow.jobs import CACHE, RESULTS, Jobs
from workflow.schema import Config, Stage
from workflow.stores import Stores
from workflow.texts import descriptions_of


class Trained(NamedTuple):
    """A model's folder, and for each dataset behind it, the videos that it has seen."""

    model: str
    folder: Path
    seen: dict[str, set[str]]
    identity: str


class Runs:
    def __init__(self, config: Config, benchmarks: Benchmarks, jobs: Jobs) -> None:
        self._config, self._benchmarks, self._jobs = config, benchmarks, jobs
        self._stores = Stores(config, benchmarks, jobs)
        self._code = cache(lambda module: code_digest(module, PROJECT))
        self.pretrained = cache(self._pretrained)

    def adapt(self, model: str, source: str, target: str, split: int) -> Trained:
        classes, others = (self._benchmarks.listed(name).classes for name in (source, target))
        if odd := sorted(set(classes) ^ set(others)):
            raise InputError(
                f"{source} and {target} must have the same classes, but only one has {a_few(odd)}. "
                "Map them with a benchmark's `classes`."
            )
        labelled, unlabelled = (
            self._training_clips(source, split),
            self._training_clips(target, split),
        )
        aligned = self._config.models[model].text_aligned
        return self._train(
            AdaptSpec,
            "adapt",
            model,
            f"{source}-to-{target}-split{split}",
            {source: labelled, target: unlabelled} if source != target else {source: labelled},
            self.pretrained(model),
            blueprint=self._blueprint(model, classes=classes),
            source=self._source(
                model, source, (Example(c.id, c.fingerprint, c.label) for c in labelled)
            ),
            target=self._source(model, target, _anonymous(unlabelled)),
            mirror=self._config.benchmark(source).mirror,
            text_bank=self._text_bank(classes, {}) if aligned else None,
        )

    def attack(self, model: str, target: str, split: int, attributes: list[str]) -> Trained:
        clips = [
            clip._replace(attributes=known)
            for clip in self._training_clips(target, split)
            if (known := {k: clip.attributes[k] for k in attributes if k in clip.attributes})
        ]
        values = Table(clips, []).attributes()
        for name in attributes:
            if len(values.get(name, [])) < 2 and not (name in values and is_binary(values[name])):
                raise InputError(f"{target}, split {split}: {name} needs two values in training")
        image = self._config.models[model].backbone == "image"
        blueprint = self._blueprint(
            model,
            attributes={name: ["0", "1"] if is_binary(v) else v for name, v in values.items()},
            frame_repeats=1
            if image
            else dict(training_of(self._config, model, "attack"))["repeats"],
        )
        examples = (Example(clip.id, clip.fingerprint, None, clip.attributes) for clip in clips)
        return self._train(
            AttackSpec,
            "attack",
            model,
            f"{target}-split{split}",
            {target: clips},
            self.pretrained(model),
            blueprint=blueprint,
            source=self._source(model, target, examples),
        )

    def scores(self, trained: Trained, benchmark: str, split: int) -> Path:
        """Plan a model's test on a split, and return the file of its scores."""
        clips = [c for c in part(self._benchmarks.located(benchmark).clips, split, TEST) if c.path]
        seen = trained.seen.get(self._benchmarks.dataset_of(benchmark), set())
        if leaked := [clip.id for clip in clips if clip.video in seen]:
            raise InputError(
                f"{benchmark}, split {split}, tests {a_few(leaked)}, which {trained.model} would "
                "have trained on. Give the roles benchmarks that share no video."
            )
        source = self._source(trained.model, benchmark, _anonymous(clips))
        spec = EvaluationSpec(model=trained.folder, source=source, seed=self._config.seed)
        name = f"{trained.folder.parent.name}/scores-{benchmark}-{digest(spec)}"
        self._jobs.add(
            "evaluate",
            name,
            "models.evaluate",
            spec,
            code=self._code("models.evaluate"),
            inputs=[trained.folder / WEIGHTS],
            after=self._sealed(trained.model, [benchmark]),
        )
        return RESULTS / "runs" / f"{name}.npz"

    def _pretrained(self, model: str) -> Trained | None:
        role = self._config.roles.pretraining
        if not self._config.models[model].text_aligned or str(role).lower() == "none":
            return None
        if isinstance(role, dict):
            return self._saved(model, role)
        name, settings = str(role), dict(training_of(self._config, model, "pretrain"))
        clips = self._training_clips(name, 1, needs_test=False)
        classes = self._benchmarks.listed(name).classes
        labels_only = settings["text_mode"] == "label"
        texts = {} if labels_only else descriptions_of(self._config, name, classes)
        return self._train(
            PretrainSpec,
            "pretrain",
            model,
            name,
            {name: clips},
            None,
            blueprint=self._blueprint(model, classes=classes, adapter=settings["adapter"]),
            source=self._source(
                model, name, (Example(c.id, c.fingerprint, c.label) for c in clips)
            ),
            mirror=self._config.benchmark(name).mirror,
            text_bank=self._text_bank(classes, texts),
        )

    def _saved(self, model: str, folders: dict[str, Path]) -> Trained:
        if model not in folders:
            raise InputError(f"roles.pretraining names saved models, but none for {model}")
        folder = folders[model].expanduser()
        saved = Blueprint.read(folder)
        if mismatches := saved.mismatches(self._blueprint(model, classes=saved.classes)):
            raise InputError(f"{folder} does not fit this config: {'; '.join(mismatches)}")
        identity = digest([fingerprint(folder / name) for name in (BLUEPRINT, WEIGHTS)])
        return Trained(model, folder, {f"saved model {identity}": set()}, identity)

    def _train(
        self,
        kind: type[RunSpec],
        stage: Stage,
        model: str,
        about: str,
        clips: dict[str, list[Clip]],
        start: Trained | None,
        **fields: Any,
    ) -> Trained:
        training = training_of(self._config, model, stage)
        spec = kind(
            **fields, training=training, seed=self._config.seed, weights=self._weights(model)
        )  # type: ignore[call-arg]
        # A saved model counts by its content, and not by where it lies.
        name = f"{stage}-{model}-{about}-{digest([spec, start and start.identity])}"
        spec = spec.model_copy(update={"start": start and start.folder})
        module, made_here = (
            f"models.tasks.{stage}",
            start and ("train", start.identity) in self._jobs,
        )
        inputs = [spec.text_bank, start.folder / WEIGHTS if start and made_here else None]
        self._jobs.add(
            "train",
            name,
            module,
            spec,
            code=self._code(module),
            inputs=[path for path in inputs if path],
            after=[*self._sealed(model, clips), *([spec.weights] if spec.weights else [])],
        )
        seen = dict(start.seen) if start else {}
        for benchmark, used in clips.items():
            dataset = self._benchmarks.dataset_of(benchmark)
            seen[dataset] = seen.get(dataset, set()) | {clip.video for clip in used}
        return Trained(model, RESULTS / "runs" / name / "model", seen, name)

    def _training_clips(self, benchmark: str, split: int, *, needs_test: bool = True) -> list[Clip]:
        table = self._benchmarks.located(benchmark)
        found = Table([clip for clip in table.clips if clip.path], table.classes, table.notes)
        check_split(found, benchmark, split, needs_test=needs_test)
        return part(found.clips, split, TRAIN)

    def _blueprint(self, model: str, **heads: Any) -> Blueprint:
        architecture, streams = self._config.models[model].architecture, self._config.streams()
        if absent := [kind for kind in architecture.streams if kind not in streams]:
            raise InputError(f"models.{model} reads {absent[0]}, which the recipe leaves out")
        with_text = architecture.text_aligned and "classes" in heads
        return Blueprint(
            architecture=architecture,
            streams={kind: streams[kind] for kind in architecture.streams},
            crops={kind: self._config.crop[kind] for kind in architecture.streams},
            text_encoder=self._config.text.encoder if with_text else None,
            **heads,
        )

    def _source(self, model: str, benchmark: str, examples: Iterable[Example]) -> Source:
        kinds = self._config.models[model].streams
        stores = {kind: self._stores.path(benchmark, kind) for kind in kinds}
        return Source(stores=stores, examples=list(examples))

    def _sealed(self, model: str, benchmarks: Iterable[str]) -> list[Path]:
        kinds = self._config.models[model].streams
        return [self._stores.sealed(benchmark, kind) for benchmark in benchmarks for kind in kinds]

    def _text_bank(self, classes: list[str], descriptions: dict[str, list[str]]) -> Path:
        text = self._config.text
        spec = TextSpec(
            encoder=text.encoder,
            templates=text.templates,
            classes=classes,
            descriptions=descriptions,
        )
        name = f"{len(classes)}-{'described' if descriptions else 'labels'}-{digest(spec)}"
        self._jobs.add("text_bank", name, "models.text", spec, code=self._code("models.text"))
        return RESULTS / "text" / f"{name}.safetensors"

    def _weights(self, model: str) -> Path | None:
        settings = self._config.models[model]
        if not settings.pretrained:
            return None
        name = f"{settings.backbone}-{digest(settings.name)}"
        self._jobs.add("download", name, "models.download", settings.architecture)
        return CACHE / "weights" / f"{name}.safetensors"


def _anonymous(clips: list[Clip]) -> list[Example]:
    """Return clips without their labels or attributes."""
    return [Example(clip.id, clip.fingerprint) for clip in clips]
