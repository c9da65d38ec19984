"""The image tower of an open_clip model, applied to each frame."""

import logging
from pathlib import Path
from typing import Any

import open_clip
from torch import Tensor

from models.backbones.frames import FrameModel, on_disk
from models.core.settings import Architecture
from motion.streams.kinds import Kind


class ClipModel(FrameModel):
    def __init__(self, architecture: Architecture, kind: Kind) -> None:
        name, weights = on_disk(_name(architecture), "open_clip_config.json"), architecture.weights
        config = open_clip.get_model_config(name) or {}
        # open_clip would fetch a tag's weights, or a text model's config, though neither is used.
        tagged = open_clip.get_pretrained_cfg(name.replace("/", "-"), weights or "")
        fetches_text = "hf_model_name" in config.get("text_cfg", {})
        logging.disable(logging.WARNING)  # it warns of random weights, which are replaced next
        model = open_clip.create_model(
            name,
            load_weights=False,
            force_preprocess_cfg=tagged,
            **({"text_cfg": {"layers": 1}} if fetches_text else {}),
        )
        logging.disable(logging.NOTSET)
        inputs = open_clip.get_model_preprocess_cfg(model)
        size = inputs["size"] if isinstance(inputs["size"], int) else inputs["size"][0]
        super().__init__(model.visual, architecture, kind, size, inputs["mean"], inputs["std"])
        self.features = config["embed_dim"]


def published_weights(architecture: Architecture) -> dict[str, Tensor]:
    name = _name(architecture)
    model: Any = open_clip.create_model(name, architecture.weights, require_pretrained=True)
    return dict(model.visual.state_dict())


def _name(architecture: Architecture) -> str:
    name = str(architecture.name)
    return f"local-dir:{name}" if Path(name).is_dir() else name


build = ClipModel
