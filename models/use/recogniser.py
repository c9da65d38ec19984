"""A self-contained model of frozen encoders, with a probe or CDTD on their features."""

from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from models.cdtd.model import Cdtd
from models.data import Inputs
from models.features.extract import step_features
from models.network import Encoder, save_weights
from models.settings import BLUEPRINT, WEIGHTS
from models.use.settings import RecogniserBlueprint
from motion.files import write_text


class Recogniser(nn.Module):
    def __init__(self, blueprint: RecogniserBlueprint) -> None:
        super().__init__()
        self.blueprint = blueprint
        self._encoders = [Encoder(each.blueprint.architecture) for each in blueprint.extractors]
        self.encoders = nn.ModuleList(self._encoders)
        width = sum(encoder.features for encoder in self._encoders)
        cdtd = blueprint.cdtd
        self.head = Cdtd(cdtd) if cdtd else nn.Linear(width, len(blueprint.classes))

    def forward(self, stored: Inputs) -> Tensor:
        """Return the probabilities of the classes, [B, C], from whole stored clips."""
        parts = [
            step_features(encoder, each, {kind: stored[kind] for kind in each.blueprint.streams})
            for encoder, each in zip(self._encoders, self.blueprint.extractors, strict=True)
        ]
        features = torch.cat(parts, dim=2).float()
        if isinstance(self.head, Cdtd):
            latents = self.head.representation.latents(features)
            return self.head.classifier(latents, torch.empty(0)).softmax(1)
        return self.head(features.amax(1)).softmax(1)

    def save(self, folder: Path) -> None:
        save_weights(self, folder / WEIGHTS)
        write_text(folder / BLUEPRINT, self.blueprint.model_dump_json(indent=2))

    @classmethod
    def load(cls, folder: Path) -> Self:
        model = cls(RecogniserBlueprint.read(folder))
        model.load_state_dict(load_file(folder / WEIGHTS))
        return model
