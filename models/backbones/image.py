"""A timm image model, applied to each frame."""

from typing import Any

import timm
from torch import Tensor

from models.backbones.frames import FrameModel, on_disk
from models.core.settings import Architecture
from motion.core.errors import InputError
from motion.streams.kinds import Kind


class ImageModel(FrameModel):
    def __init__(self, architecture: Architecture, kind: Kind) -> None:
        model = _create(architecture, pretrained=False)
        inputs, size = model.pretrained_cfg, architecture.image_size
        super().__init__(model, architecture, kind, size, inputs["mean"], inputs["std"])
        self.features = model.head_hidden_size


def published_weights(architecture: Architecture) -> dict[str, Tensor]:
    """Download a model's weights, less its classifier."""
    return dict(_create(architecture, pretrained=True).state_dict())


def _create(architecture: Architecture, pretrained: bool) -> Any:
    name = str(architecture.name)
    if ":" not in name and not timm.is_model(name):
        raise InputError(f"timm has no model {name!r}")
    name = name if pretrained else on_disk(name, "config.json")
    return timm.create_model(name, pretrained, num_classes=0, **architecture.arguments)


build = ImageModel
