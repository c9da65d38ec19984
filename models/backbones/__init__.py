"""Backbones: each maps a clip [B, C, T, H, W] to per-step features [B, steps, `features`]."""

from torch import nn

from models.settings import Architecture
from motion.recipe import Kind

CHANNELS = {"flow": 2, "mhi": 1, "rgb": 3}


class Backbone(nn.Module):
    features: int


def build_backbone(architecture: Architecture, kind: Kind) -> Backbone:
    """Return an untrained backbone. The imports are here since timm and torchvision load slowly."""
    if architecture.backbone == "image":
        from models.backbones.image import ImageModel

        return ImageModel(architecture, kind)
    if architecture.backbone == "r2plus1d":
        from models.backbones.r2plus1d import R2Plus1D

        return R2Plus1D(architecture.width)
    from models.backbones.i3d import I3D

    published = kind == "flow" and architecture.flow_stem == "as_published"
    return I3D(CHANNELS[kind], architecture.width, published_stem=published)


def narrowed(channels: int, width: float) -> int:
    return max(round(channels * width), 4)
