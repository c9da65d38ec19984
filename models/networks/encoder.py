"""The encoder: a backbone for each stream, fused into one embedding."""

from pathlib import Path
from typing import Self, cast

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import interpolate

from models.backbones.base import Backbone, build_backbone
from models.backbones.settings import Architecture
from models.networks.heads import initialise_linear_layers
from models.networks.inputs import Inputs


class Encoder(nn.Module):
    """Maps clips to their embedding, which is v in Eq. 4-5.

    A text-aligned model projects each stream's features, and projects their mean again. Any other
    model has one stream, and its backbone's features are the embedding.

    Attributes:
        features: The embedding's width.
    """

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        backbones = {str(kind): build_backbone(architecture, kind) for kind in architecture.streams}
        self.backbones = nn.ModuleDict(backbones)
        self.projections = nn.ModuleDict()
        self.fusion: nn.Module
        if architecture.text_aligned:
            self.features = architecture.embedding
            for kind, backbone in backbones.items():
                self.projections[kind] = nn.Linear(backbone.features, self.features)
            self.fusion = nn.Linear(self.features, self.features)
            self._halves_mean = architecture.absent_stream == "zeros" and len(backbones) == 1
        else:
            (kind,) = backbones
            self.features = backbones[kind].features
            self.projections[kind] = nn.Identity()
            self.fusion = nn.Identity()
            self._halves_mean = False
        self._frozen = False
        initialise_linear_layers(self.projections)
        initialise_linear_layers(self.fusion)

    def forward(self, inputs: Inputs) -> Tensor:
        """Return the embedding [B, features] of clips that are each [B, C, T, H, W]."""
        pooled = {kind: self._backbone(kind).pooled(clips) for kind, clips in inputs.items()}
        return self.fuse(pooled)

    def steps(self, inputs: Inputs) -> Tensor:
        """Return an embedding of each step, [B, steps, features]. A shorter stream is stretched."""
        streams = {kind: self._backbone(kind)(clips) for kind, clips in inputs.items()}
        n_steps = max(features.shape[1] for features in streams.values())
        stretched = {}
        for kind, features in streams.items():
            stretched[kind] = interpolate(features.mT, n_steps, mode="linear").mT
        return self.fuse(stretched)

    def fuse(self, streams: dict[str, Tensor]) -> Tensor:
        """Return the embedding [..., features], from the features of each stream's backbone."""
        projected = [self.projections[kind](features) for kind, features in streams.items()]
        mean = torch.stack(projected).mean(0)
        if self._halves_mean:  # the absent stream counts as zeros
            mean = mean / 2
        return self.fusion(mean)

    def load_published(self, weights: Path) -> None:
        """Give each backbone the weights that `models.backbones.download` saved."""
        for backbone in self.backbones.values():
            backbone.get_submodule("model").load_state_dict(load_file(weights))

    def freeze(self) -> None:
        """Fix all weights, and the BatchNorm statistics."""
        self._frozen = True
        self.requires_grad_(False)
        self.eval()

    def train(self, mode: bool = True) -> Self:
        """Set the training mode as torch does, but leave a frozen encoder in evaluation mode."""
        return super().train(mode and not self._frozen)

    def _backbone(self, kind: str) -> Backbone:
        return cast(Backbone, self.backbones[kind])
