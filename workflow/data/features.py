"""Plan frozen encoders and their features. Those lie in the cache: RGB's show appearance."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from models.descriptors.settings import Footage
from models.features.settings import Extractor, ExtractorSpec, FrozenEncoder
from models.settings import Architecture, NetworkConfig
from motion.datasets.selection import Selection, batches_of
from motion.errors import InputError
from motion.files import digest, fingerprint
from motion.streams import Kind
from workflow.data.stores import UnavailableError
from workflow.planner import Planner


def network_config(planner: Planner, architecture: Architecture, **heads: Any) -> NetworkConfig:
    streams = planner.streams(architecture.streams)
    crops = {kind: planner.config.crop[kind] for kind in streams}
    return NetworkConfig(architecture=architecture, streams=streams, crops=crops, **heads)


def published_weights(planner: Planner, architecture: Architecture) -> Path | None:
    if not architecture.pretrained:
        return None
    name = f"{architecture.backbone}-{digest([architecture.name, architecture.weights])}"
    return planner.graph.add("download", name, "models.download", architecture)


def image_extractor(planner: Planner, encoder: FrozenEncoder, kind: Kind) -> Extractor:
    """An image model reads stored motion as it is, and has pictures decoded at its own size."""
    architecture = Architecture(
        backbone="clip" if encoder.library == "open_clip" else "image",
        streams=[kind],
        name=encoder.name,
        weights=encoder.weights,
        image_size=encoder.size,
        pretrained=True,
    )
    network, size = network_config(planner, architecture), (encoder.size, encoder.size)
    if not (stream := network.streams[kind]).is_motion:
        stream = stream.model_validate(dict(stream) | {"frames": encoder.frames, "size": size})
        network = network.model_copy(update={"streams": {kind: stream}, "crops": {kind: size}})
    weights = published_weights(planner, architecture)
    return Extractor(network=network, frames=encoder.frames, weights=weights)


def feature_files(planner: Planner, extractor: Extractor, clips: Selection) -> list[Path]:
    """Features are computed for all of the list that the clips come from, so folds share them."""
    streams, settings, paths = extractor.network.streams, planner.config.extraction, []
    decodes = not (extractor.start or all(stream.is_motion for stream in streams.values()))
    if decodes and planner.benchmarks.ready_store(clips.benchmark):
        raise UnavailableError(f"{clips.dataset} is a store with no RGB")
    about = f"{clips.dataset}/{'-'.join(streams)}-{planner.graph.identity(extractor)}"
    for batch in batches_of(clips.whole or clips, settings.clips_per_job):
        spec = ExtractorSpec.model_construct(
            extractor=extractor,
            source=None if decodes else planner.source(streams, batch),
            clips=batch.clips if decodes else [],
            rendered=planner.stores.rendered(clips.dataset) if decodes else None,
            max_failed=settings.max_failed if decodes else 1.0,
        )
        name = f"{about}-{planner.listing(batch).stem}"
        paths.append(planner.graph.add("features", name, "models.features.extract", spec, gpu=True))
    return paths


def footage_of(planner: Planner, kind: Kind, clips: Selection) -> Footage:
    """RGB frames are decoded where they are needed, and never written down."""
    stream = planner.streams([kind])[kind]
    if stream.is_motion:
        return Footage(stream=stream, source=planner.source([kind], clips))
    if planner.benchmarks.ready_store(clips.benchmark):
        raise UnavailableError(f"{clips.dataset} is a store with no RGB")
    rendered = planner.stores.rendered(clips.dataset)
    return Footage.model_construct(stream=stream, clips=clips.clips, rendered=rendered)


def footage_batches(
    planner: Planner, kind: Kind, clips: Selection
) -> Iterator[tuple[Footage, float]]:
    """Yield each job's footage, and the share of it that may fail to decode.

    The jobs cover all of the list that the clips come from, so folds and attacks share them.
    """
    settings = planner.config.extraction
    for batch in batches_of(clips.whole or clips, settings.clips_per_job):
        footage = footage_of(planner, kind, batch)
        yield footage, 1.0 if footage.source else settings.max_failed


def imported_files(planner: Planner, name: str, dataset: str) -> list[Path]:
    if not (files := planner.config.features[name].files.get(dataset)):
        raise UnavailableError(f"features.{name} has no files for {dataset}")
    for path in (paths := [Path(file).expanduser() for file in files]):
        if not path.is_file():
            raise InputError(f"features.{name}: {path} is missing")
        planner.graph.outside(path, fingerprint(path))
    return paths
