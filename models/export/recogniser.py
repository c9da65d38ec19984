"""A self-contained model of frozen encoders, with a probe or CDTD on their features."""

import torch
from torch import Tensor, nn

from models.cdtd.model import Cdtd
from models.core.saving import PortableModel
from models.export.settings import RecogniserConfig
from models.features.extract import step_features
from models.networks.encoder import Encoder
from models.networks.inputs import Inputs


class Recogniser(PortableModel):
    config_class = RecogniserConfig
    config: RecogniserConfig

    def __init__(self, config: RecogniserConfig) -> None:
        super().__init__()
        self.config = config
        self._encoders = [Encoder(each.network.architecture) for each in config.extractors]
        self.encoders = nn.ModuleList(self._encoders)
        width = sum(encoder.features for encoder in self._encoders)
        cdtd = config.cdtd
        self.head = Cdtd(cdtd) if cdtd else nn.Linear(width, len(config.classes))

    def forward(self, stored: Inputs) -> Tensor:
        """Return the probabilities of the classes, [B, C], from whole stored clips."""
        parts = [
            step_features(encoder, each, {kind: stored[kind] for kind in each.network.streams})
            for encoder, each in zip(self._encoders, self.config.extractors, strict=True)
        ]
        features = torch.cat(parts, dim=2).float()
        if isinstance(self.head, Cdtd):
            return self.head(features, torch.empty(0)).softmax(1)
        return self.head(features.amax(1)).softmax(1)
