"""The image tower of an open_clip model, applied to each frame."""

import logging
from pathlib import Path
from typing import Any

import open_clip
from torch import Tensor

from models.backbones.frames import FrameModel, offline_name
from models.backbones.settings import Architecture
from motion.streams.kinds import Kind


class ClipModel(FrameModel):
    """CLIP's image tower. It starts with random weights, so building it downloads nothing."""

    def __init__(self, architecture: Architecture, kind: Kind) -> None:
        name = offline_name(_model_name(architecture), "open_clip_config.json")
        config = open_clip.get_model_config(name) or {}
        model = _create_untrained(name, architecture.weights, config)
        inputs = open_clip.get_model_preprocess_cfg(model)
        size = inputs["size"] if isinstance(inputs["size"], int) else inputs["size"][0]
        super().__init__(model.visual, architecture, kind, size, inputs["mean"], inputs["std"])
        self.features = config["embed_dim"]


def build(architecture: Architecture, kind: Kind) -> ClipModel:
    """Return an untrained image tower for one kind of stream."""
    return ClipModel(architecture, kind)


def published_weights(architecture: Architecture) -> dict[str, Tensor]:
    """Download a model, and return the weights of its image tower."""
    name = _model_name(architecture)
    model: Any = open_clip.create_model(name, architecture.weights, require_pretrained=True)
    return dict(model.visual.state_dict())


def _create_untrained(name: str, tag: str | None, config: dict[str, Any]) -> Any:
    """Create a whole open_clip model, and download nothing."""
    # Given the tag itself, open_clip would fetch its weights. Only its preprocessing is needed.
    preprocessing = open_clip.get_pretrained_cfg(name.replace("/", "-"), tag or "")
    overrides = {}
    if "hf_model_name" in config.get("text_cfg", {}):
        # open_clip would fetch this text model's config, though the text tower is not used.
        overrides["text_cfg"] = {"layers": 1}
    logging.disable(logging.WARNING)  # it warns of random weights, which are replaced next
    try:
        return open_clip.create_model(
            name, load_weights=False, force_preprocess_cfg=preprocessing, **overrides
        )
    finally:
        logging.disable(logging.NOTSET)


def _model_name(architecture: Architecture) -> str:
    name = str(architecture.name)
    return f"local-dir:{name}" if Path(name).is_dir() else name
