"""Plan frozen features. They lie in the cache: those of RGB show appearance."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from models.features.settings import Extractor, FeaturesSpec
from models.settings import Architecture
from motion.errors import InputError
from motion.files import digest, fingerprint
from motion.recipe import Kind, RgbStream
from workflow.jobs import CACHE
from workflow.runs import Runs, Trained, identity, plugins
from workflow.schema import require
from workflow.selection import Selection, batches_of
from workflow.stores import UnavailableError


class FeatureFiles(NamedTuple):
    """`made` is whether jobs make the `paths`. `start` is the motion model behind them, if any."""

    paths: list[Path]
    identity: str
    made: bool = True
    start: Trained | None = None


class Features:
    def __init__(self, runs: Runs) -> None:
        self._runs, self._config = runs, runs.config
        self.files = cache(self._files)

    def extractor(self, name: str, kind: Kind = "rgb") -> tuple[Extractor, Trained | None]:
        """Return a set's encoder. An image model may be applied to any `kind` of frame."""
        settings, recipe = self._config.features[name], self._config.recipe
        if settings.model:
            if not (start := self._runs.pretrained(settings.model)):
                raise UnavailableError(f"{settings.model} is not pretrained")
            return Extractor(
                blueprint=self._runs.blueprint(settings.model), start=start.folder
            ), start
        architecture = Architecture(
            backbone="clip" if settings.library == "open_clip" else "image",
            streams=[kind],
            name=settings.name,
            weights=settings.weights,
            image_size=settings.size,
            pretrained=True,
        )
        blueprint, size = self._runs.blueprint_of(architecture), (settings.size, settings.size)
        if kind == "rgb":
            stream = RgbStream(frames=settings.frames, size=size, fps=recipe.fps, fit=recipe.fit)
            blueprint = blueprint.model_copy(
                update={"streams": {kind: stream}, "crops": {kind: size}}
            )
        weights = self._runs.published_weights(architecture)
        return Extractor(blueprint=blueprint, frames=settings.frames, weights=weights), None

    def _files(self, name: str, clips: Selection, kind: Kind = "rgb") -> FeatureFiles:
        require(name, list(self._config.features), "a table", "set of features")
        if imported := self._config.features[name].files:
            return _imported(name, imported, clips.dataset)
        extractor, start = self.extractor(name, kind)
        blueprint, runs, paths = extractor.blueprint, self._runs, []
        decodes = not start and kind == "rgb"
        if decodes and runs.benchmarks.ready_store(clips.benchmark):
            raise UnavailableError(f"{clips.dataset} is a store with no RGB")
        after = (
            [runs.stores.rendered(clips.dataset)]
            if decodes
            else runs.sealed(blueprint.streams, [clips])
        )
        encoder = identity(extractor, start and start.identity)
        for batch in batches_of(clips, self._config.extraction.clips_per_job):
            job = f"{clips.dataset}/{'-'.join(blueprint.streams)}-{encoder}-{batch.anonymous.stem}"
            if ("features", job) not in runs.jobs:
                spec = FeaturesSpec.model_construct(
                    extractor=extractor,
                    source=None if decodes else runs.source(blueprint, batch, batch.anonymous),
                    clips=batch.clips if decodes else [],
                    max_failed=self._config.extraction.max_failed if decodes else 1.0,
                )
                runs.jobs.add(
                    "features",
                    job,
                    "models.features.extract",
                    spec,
                    gpu=True,
                    plugins=plugins(blueprint.architecture),
                    inputs=[start and start.made],
                    after=[*after, extractor.weights],
                )
            paths.append(CACHE / "features" / f"{job}.safetensors")
        return FeatureFiles(paths, encoder, start=start)


def _imported(name: str, files: dict[str, list[str]], dataset: str) -> FeatureFiles:
    if dataset not in files:
        raise UnavailableError(f"features.{name} has no files for {dataset}")
    paths = [Path(file).expanduser() for file in files[dataset]]
    if absent := [path for path in paths if not path.is_file()]:
        raise InputError(f"features.{name}: {absent[0]} is missing")
    return FeatureFiles(paths, digest([fingerprint(path) for path in paths]), made=False)
