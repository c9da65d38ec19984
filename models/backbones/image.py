"""A timm image model, applied to each frame."""

from typing import Any

import timm
from torch import Tensor

from models.backbones.frames import FrameModel, offline_name
from models.backbones.settings import Architecture
from motion.core.errors import InputError
from motion.streams.kinds import Kind


class ImageModel(FrameModel):
    """A timm model without its classifier. It starts with random weights."""

    def __init__(self, architecture: Architecture, kind: Kind) -> None:
        model = _create_model(architecture, pretrained=False)
        mean = model.pretrained_cfg["mean"]
        std = model.pretrained_cfg["std"]
        super().__init__(model, architecture, kind, architecture.image_size, mean, std)
        self.features = model.head_hidden_size


def build(architecture: Architecture, kind: Kind) -> ImageModel:
    """Return an untrained image model for one kind of stream."""
    return ImageModel(architecture, kind)


def published_weights(architecture: Architecture) -> dict[str, Tensor]:
    """Download a model, and return its weights without those of its classifier."""
    return dict(_create_model(architecture, pretrained=True).state_dict())


def _create_model(architecture: Architecture, pretrained: bool) -> Any:
    name = str(architecture.name)
    if ":" not in name and not timm.is_model(name):
        raise InputError(f"timm has no model {name!r}")
    if not pretrained:
        name = offline_name(name, "config.json")
    return timm.create_model(name, pretrained, num_classes=0, **architecture.arguments)
