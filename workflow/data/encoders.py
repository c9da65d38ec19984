"""Plan the encoders whose features are taken: their published weights, and their tuning."""

from pathlib import Path
from typing import Any

from models.backbones.settings import Architecture
from models.features.settings import Extractor, FrozenEncoder, TuneSpec
from models.networks.settings import NetworkConfig
from motion.core.files import digest
from motion.core.scores import LABEL
from motion.datasets.benchmarks.selection import Selection
from motion.streams.kinds import Kind
from workflow.data.planner import Planner
from workflow.data.texts import plan_text_bank


def network_config(planner: Planner, architecture: Architecture, **heads: Any) -> NetworkConfig:
    """Return a network on the config's streams and crops. `heads` are its other fields."""
    streams = planner.streams(architecture.streams)
    crops = {kind: planner.config.crop[kind] for kind in streams}
    return NetworkConfig(architecture=architecture, streams=streams, crops=crops, **heads)


def plan_published_weights(planner: Planner, architecture: Architecture) -> Path | None:
    """Plan the download of a `pretrained` architecture's weights. Any other has None."""
    if not architecture.pretrained:
        return None
    name = f"{architecture.backbone}-{digest([architecture.name, architecture.weights])}"
    return planner.graph.add("download", name, "models.backbones.download", architecture)


def image_extractor(
    planner: Planner, encoder: FrozenEncoder, kind: Kind, tuned: Path | None = None
) -> Extractor:
    """Return an image model as the extractor of one stream.

    It reads stored motion as it is, and has RGB frames decoded at its own size.

    Args:
        planner: The planner.
        encoder: The image model.
        kind: The stream.
        tuned: What `plan_tuning` returned. With None, the published weights are planned.
    """
    architecture = Architecture(
        backbone="clip" if encoder.library == "open_clip" else "image",
        streams=[kind],
        name=encoder.name,
        weights=encoder.weights,
        image_size=encoder.size,
        pretrained=True,
    )
    network = network_config(planner, architecture)
    stream = network.streams[kind]
    if not stream.is_motion:
        size = (encoder.size, encoder.size)
        stream = stream.model_validate(dict(stream) | {"frames": encoder.frames, "size": size})
        network = network.model_copy(update={"streams": {kind: stream}, "crops": {kind: size}})
    weights = None if tuned else plan_published_weights(planner, architecture)
    return Extractor(network=network, frames=encoder.frames, weights=weights, start=tuned)


def plan_tuning(planner: Planner, encoder: FrozenEncoder, kind: Kind, base: Selection) -> Path:
    """Plan an image model's training on one stream of the base clips, and return its folder.

    Training reads a store, so the clips' RGB frames are kept in the cache, at the model's size.
    """
    frame_settings = {
        "frames": {"frames": encoder.frames, "size": encoder.size},
        "crop.rgb": encoder.size,
    }
    planner = planner.varied(frame_settings, {}, "features")
    published = image_extractor(planner, encoder, kind)
    source = planner.source([kind], base, LABEL)
    mirror_pairs = planner.config.benchmark(base.benchmark).mirror
    texts = None
    if encoder.text_encoder:
        texts = plan_text_bank(planner, base.classes, encoder=encoder.text_encoder)
    spec = TuneSpec(
        network=published.network.model_copy(update={"classes": base.classes}),
        source=source,
        mirror=[pair for pair in mirror_pairs if set(pair) <= set(base.classes)],
        weights=published.weights,
        texts=texts,
        training=planner.config.cdtd.backbone,
        seed=planner.config.seed,
    )
    return planner.graph.run("train", f"backbone-{base.benchmark}", spec.module, spec, gpu=True)
