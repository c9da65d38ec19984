"""A self-contained model of frozen encoders, with a probe or CDTD on their features."""

from typing import cast

import torch
from torch import Tensor, nn

from models.cdtd.model import Cdtd
from models.core.saving import PortableModel
from models.export.settings import RecogniserConfig
from models.features.extract import step_features
from models.networks.encoder import Encoder
from models.networks.inputs import Inputs


class Recogniser(PortableModel):
    """The model of the kind `frozen_features`, from a clip's streams to its class."""

    config_class = RecogniserConfig
    config: RecogniserConfig

    def __init__(self, config: RecogniserConfig) -> None:
        super().__init__()
        self.config = config
        encoders = [Encoder(extractor.network.architecture) for extractor in config.extractors]
        self.encoders = nn.ModuleList(encoders)
        width = sum(encoder.features for encoder in encoders)
        self.head = Cdtd(config.cdtd) if config.cdtd else nn.Linear(width, len(config.classes))

    def forward(self, stored: Inputs) -> Tensor:
        """Return the probabilities of the classes, [B, classes], from whole stored clips."""
        parts = []
        for encoder, extractor in zip(self.encoders, self.config.extractors, strict=True):
            inputs: Inputs = {kind: stored[kind] for kind in extractor.network.streams}
            parts.append(step_features(cast(Encoder, encoder), extractor, inputs))
        features = torch.cat(parts, dim=2).float()  # [B, steps, width]

        if isinstance(self.head, Cdtd):
            logits = self.head(features, torch.empty(0))
        else:
            logits = self.head(features.amax(dim=1))
        return logits.softmax(dim=1)
