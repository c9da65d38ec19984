"""A timm image model, applied to each frame of RGB, flow or MHI."""

from typing import Any

import timm
import torch
from torch import Tensor
from torch.nn import functional

from models.backbones import Backbone
from models.settings import Architecture
from motion.errors import InputError
from motion.recipe import Kind


class ImageModel(Backbone):
    mean: Tensor
    std: Tensor

    def __init__(self, architecture: Architecture, kind: Kind) -> None:
        super().__init__()
        self.kind, self.size = kind, architecture.image_size
        self.model = _create(architecture, pretrained=False)
        self.features = self.model.head_hidden_size
        for name in ("mean", "std"):
            self.register_buffer(name, torch.tensor(self.model.pretrained_cfg[name]).view(3, 1, 1))

    def forward(self, clip: Tensor) -> Tensor:
        images = self.as_images(clip.transpose(1, 2).flatten(0, 1))
        features = self.model(images.contiguous(memory_format=torch.channels_last))
        return features.unflatten(0, (len(clip), -1))

    def as_images(self, frames: Tensor) -> Tensor:
        """Return [N, 3, size, size]. Flow, which is centred already, becomes (x, y, magnitude)."""
        if self.size and frames.shape[2:] != (self.size, self.size):
            frames = functional.interpolate(frames, self.size, mode="bilinear", antialias=True)
        if self.kind == "flow":
            return torch.cat([frames, frames.square().sum(1, keepdim=True).sqrt()], dim=1)
        return (frames - self.mean) / self.std


def published_weights(architecture: Architecture) -> dict[str, Tensor]:
    """Download a model's weights, less its classifier."""
    return dict(_create(architecture, pretrained=True).state_dict())


def _create(architecture: Architecture, pretrained: bool) -> Any:
    name = str(architecture.name)
    if ":" not in name and not timm.is_model(name):
        raise InputError(f"timm has no model {name!r}")
    return timm.create_model(name, pretrained, num_classes=0, **architecture.arguments)
