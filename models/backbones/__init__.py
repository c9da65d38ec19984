"""Backbones: each maps a clip [B, C, T, H, W] to per-step features [B, steps, `features`]."""

import os
import pkgutil
import sys

from torch import Tensor, nn

from models.settings import Architecture
from motion.errors import InputError
from motion.recipe import Kind

CHANNELS = {"flow": 2, "mhi": 1, "rgb": 3}


class Backbone(nn.Module):
    features: int

    def pooled(self, clip: Tensor) -> Tensor:
        """Return [B, `features`] for the whole clip."""
        return self(clip).mean(1)


class _Custom(Backbone):
    """A user's module, from `factory(channels=..., **arguments)`."""

    def __init__(self, architecture: Architecture, kind: Kind) -> None:
        super().__init__()
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())
        try:
            factory = pkgutil.resolve_name(architecture.backbone)
        except (ImportError, AttributeError) as error:
            raise InputError(f"cannot import {architecture.backbone}: {error}") from None
        self.model = factory(channels=CHANNELS[kind], **architecture.arguments)
        if not isinstance(getattr(self.model, "features", None), int):
            raise InputError(f"{architecture.backbone} must give a module with an int `features`")
        self.features = self.model.features

    def forward(self, clip: Tensor) -> Tensor:
        steps = self.model(clip)
        if steps.ndim != 3 or steps.shape[2] != self.features:
            raise InputError(
                f"a backbone must give [batch, steps, {self.features}], not {list(steps.shape)}"
            )
        return steps


def build_backbone(architecture: Architecture, kind: Kind) -> Backbone:
    """Return an untrained backbone. The imports are here since timm and torchvision load slowly."""
    match architecture.backbone:
        case "i3d":
            from models.backbones.i3d import I3D

            published = kind == "flow" and architecture.flow_stem == "as_published"
            return I3D(CHANNELS[kind], architecture.width, published_stem=published)
        case "x3d":
            from models.backbones.x3d import X3D

            return X3D(CHANNELS[kind], architecture.width, architecture.depth)
        case "r2plus1d":
            from models.backbones.r2plus1d import R2Plus1D

            return R2Plus1D(architecture.width)
        case "image":
            from models.backbones.image import ImageModel

            return ImageModel(architecture, kind)
        case "clip":
            from models.backbones.clip import ClipModel

            return ClipModel(architecture, kind)
    return _Custom(architecture, kind)


def narrowed(channels: int, width: float) -> int:
    return max(round(channels * width), 4)
