"""An image model, applied to each frame of RGB, flow or MHI."""

from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import try_to_load_from_cache
from torch import Tensor, nn
from torch.nn import functional

from models.backbones import Backbone
from models.core.settings import Architecture
from motion.streams.kinds import KINDS, Kind

LEAST_FLOW = 0.01  # about one stored step, so that a still field's rounding is not enlarged


def on_disk(name: str, config: str) -> str:
    """Name a hub's model by the folder that its download left, since this node may be offline."""
    source, _, rest = name.partition(":")
    repository, _, revision = rest.partition("@")
    if source not in ("hf-hub", "hf_hub"):
        return name
    found = try_to_load_from_cache(repository, config, revision=revision or None)
    return f"local-dir:{Path(found).parent}" if isinstance(found, str) else name


class FrameModel(Backbone):
    mean: Tensor
    std: Tensor

    def __init__(
        self,
        model: nn.Module,
        architecture: Architecture,
        kind: Kind,
        size: int | None,
        mean: Sequence[float],
        std: Sequence[float],
    ) -> None:
        super().__init__()
        self.model, self.kind, self.size = model, kind, size
        self.unit_flow = architecture.unit_flow
        self.register_buffer("mean", torch.tensor(mean).view(3, 1, 1))
        self.register_buffer("std", torch.tensor(std).view(3, 1, 1))

    def forward(self, clip: Tensor) -> Tensor:
        images = self.as_images(clip.transpose(1, 2).flatten(0, 1))
        features = self.model(images.contiguous(memory_format=torch.channels_last))
        return features.unflatten(0, (len(clip), -1))

    def as_images(self, frames: Tensor) -> Tensor:
        """Return [N, 3, size, size]. Flow, which is centred already, becomes (x, y, magnitude)."""
        if self.size and frames.shape[2:] != (self.size, self.size):
            frames = functional.interpolate(frames, self.size, mode="bilinear", antialias=True)
        if not KINDS[self.kind].is_vector:
            return (frames - self.mean) / self.std
        squares = frames.square().sum(1, keepdim=True)
        images = torch.cat([frames, squares.sqrt()], dim=1)
        if self.unit_flow:
            return images / squares.mean((2, 3), keepdim=True).sqrt().clamp(min=LEAST_FLOW)
        return images
