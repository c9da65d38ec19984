"""Backbones: each maps a clip [B, C, T, H, W] to per-step features [B, steps, `features`]."""

from importlib import import_module

from torch import Tensor, nn

from models.core.settings import Architecture
from motion.streams.kinds import Kind


class Backbone(nn.Module):
    features: int

    def pooled(self, clip: Tensor) -> Tensor:
        """Return [B, `features`] for the whole clip."""
        return self(clip).mean(1)


def build_backbone(architecture: Architecture, kind: Kind) -> Backbone:
    """Return an untrained backbone. Only its own module is loaded, and counts as the job's code."""
    backbone: Backbone = import_module(architecture.module).build(architecture, kind)
    return backbone


def narrowed(channels: int, width: float) -> int:
    return max(round(channels * width), 4)
