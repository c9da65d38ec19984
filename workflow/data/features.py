"""Plan frozen encoders and their features. Those lie in the cache: RGB's show appearance."""

from pathlib import Path
from typing import Any

from models.core.settings import Architecture, NetworkConfig
from models.descriptors.settings import Footage
from models.features.settings import Extractor, ExtractorSpec, FrozenEncoder, TuneSpec
from motion.core.errors import InputError
from motion.core.files import digest
from motion.core.scores import LABEL
from motion.datasets.selection import Selection
from motion.streams.kinds import Kind
from workflow.data.planner import Planner
from workflow.data.stores import UnavailableError
from workflow.data.texts import text_bank


def network_config(planner: Planner, architecture: Architecture, **heads: Any) -> NetworkConfig:
    streams = planner.streams(architecture.streams)
    crops = {kind: planner.config.crop[kind] for kind in streams}
    return NetworkConfig(architecture=architecture, streams=streams, crops=crops, **heads)


def published_weights(planner: Planner, architecture: Architecture) -> Path | None:
    if not architecture.pretrained:
        return None
    name = f"{architecture.backbone}-{digest([architecture.name, architecture.weights])}"
    return planner.graph.add("download", name, "models.backbones.download", architecture)


def image_extractor(
    planner: Planner, encoder: FrozenEncoder, kind: Kind, tuned: Path | None = None
) -> Extractor:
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
    weights = None if tuned else published_weights(planner, architecture)
    return Extractor(network=network, frames=encoder.frames, weights=weights, start=tuned)


def tuned_model(planner: Planner, encoder: FrozenEncoder, kind: Kind, base: Selection) -> Path:
    """Plan an image model's training on the base clips. Its RGB frames lie in the cache."""
    pictures = {
        "frames": {"frames": encoder.frames, "size": encoder.size},
        "crop.rgb": encoder.size,
    }
    planner = planner.varied(pictures, {}, "features")
    published, classes = image_extractor(planner, encoder, kind), base.classes
    mirror = planner.config.benchmark(base.benchmark).mirror
    spec = TuneSpec(
        network=published.network.model_copy(update={"classes": classes}),
        source=planner.source([kind], base, LABEL),
        mirror=[pair for pair in mirror if set(pair) <= set(classes)],
        weights=published.weights,
        texts=text_bank(planner, classes, encoder=own) if (own := encoder.text_encoder) else None,
        training=planner.config.cdtd.backbone,
        seed=planner.config.seed,
    )
    return planner.graph.run("train", f"backbone-{base.benchmark}", spec.module, spec, gpu=True)


def feature_files(planner: Planner, extractor: Extractor, clips: Selection) -> list[Path]:
    streams = extractor.network.streams
    decodes = extractor.frames and not all(stream.is_motion for stream in streams.values())
    if decodes:
        planner.stores.require_videos(clips.benchmark)

    def spec(batch: Selection, limit: float) -> ExtractorSpec:
        if not decodes:
            return ExtractorSpec(extractor=extractor, source=planner.source(streams, batch))
        rendered = planner.stores.rendered(clips.dataset)
        return ExtractorSpec.model_construct(
            extractor=extractor, clips=batch.unlabelled(), rendered=rendered, max_failed=limit
        )

    about = f"{'-'.join(streams)}-{planner.graph.identity(extractor)}"
    return planner.features.files(about, clips, "models.features.extract", spec, gpu=True)


def footage_of(planner: Planner, kind: Kind, clips: Selection) -> Footage:
    """RGB frames are decoded where they are needed, and never written down."""
    stream = planner.streams([kind])[kind]
    if stream.is_motion:
        return Footage(stream=stream, source=planner.source([kind], clips))
    planner.stores.require_videos(clips.benchmark)
    rendered = planner.stores.rendered(clips.dataset)
    return Footage.model_construct(stream=stream, clips=clips.unlabelled(), rendered=rendered)


def imported_files(planner: Planner, name: str, dataset: str) -> list[Path]:
    if not (files := planner.config.features[name].files.get(dataset)):
        raise UnavailableError(f"features.{name} has no files for {dataset}")
    for path in (paths := [Path(file).expanduser() for file in files]):
        if not path.is_file():
            raise InputError(f"features.{name}: {path} is missing")
        planner.graph.outside(path, planner.checksum(path))
    return paths
