"""What all backbones have in common, and how one is built from its settings."""

from importlib import import_module

from torch import Tensor, nn

from models.backbones.layers import lay_out_kernels
from models.backbones.settings import Architecture
from motion.streams.kinds import Kind

MIN_CHANNELS = 4


class Backbone(nn.Module):
    """Maps clips [B, C, T, H, W] to features for each step, [B, steps, features].

    Attributes:
        features: The number of features of a step.
    """

    features: int

    def pooled(self, clips: Tensor) -> Tensor:
        """Return the features of each whole clip, [B, features]."""
        return self(clips).mean(1)


def build_backbone(architecture: Architecture, kind: Kind) -> Backbone:
    """Return an untrained backbone for one kind of stream.

    Only that backbone's module is imported, so only its code counts as the job's.
    """
    backbone: Backbone = import_module(architecture.module).build(architecture, kind)
    if not architecture.custom:  # a user's code may count on the usual order, as `view` does
        lay_out_kernels(backbone)
    return backbone


def scale_channels(channels: int, width: float) -> int:
    """Return the channels of a layer at `width` times its published size."""
    return max(round(channels * width), MIN_CHANNELS)


def average_over_space(maps: Tensor) -> Tensor:
    """Turn feature maps [B, features, steps, H, W] into a backbone's output."""
    return maps.mean((3, 4)).transpose(1, 2)
