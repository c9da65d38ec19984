"""Run with torch a saved network, or a head on frozen encoders."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from models.export.recogniser import Recogniser
from models.export.settings import RecogniserConfig
from models.networks.inputs import Inputs
from models.networks.network import Network, predict_stored
from models.networks.settings import NetworkConfig
from models.text.bank import build_bank
from models.text.encoders import load_encoder
from models.text.settings import TextSpec
from motion.core.errors import InputError
from motion.core.scores import LABEL
from motion.predict.graph import GraphConfig
from motion.predict.settings import WEIGHTS, damaged, saved_values


class TorchModel(nn.Module):
    def __init__(self, model: Network | Recogniser, config: GraphConfig) -> None:
        super().__init__()
        self.model, self.config, self.streams = model, config, config.streams
        self.eval()

    @classmethod
    def load(cls, folder: Path, trusted_backbone: str | None) -> "TorchModel":
        common, frozen = GraphConfig.read(folder), saved_values(folder)["kind"] != "network"
        parts = [e.network for e in RecogniserConfig.read(folder).extractors] if frozen else []
        for architecture in (x.architecture for x in parts or [NetworkConfig.read(folder)]):
            if architecture.custom and (backbone := architecture.backbone) != trusted_backbone:
                raise InputError(
                    f"this model runs {backbone}. Pass --trust {backbone} to allow that."
                )
        try:
            return cls(Recogniser.load(folder) if frozen else Network.load(folder), common)
        except (SafetensorError, RuntimeError, KeyError):
            raise damaged(folder / WEIGHTS) from None

    def forward(self, *stored: Tensor) -> Tensor:
        """Return probabilities [1, classes], from one clip's streams [1, ...] as stored."""
        inputs: Inputs = {
            s.kind: frames.reshape(1, s.frames, s.channels, *s.size)
            for s, frames in zip(self.streams, stored, strict=True)
        }
        if isinstance(self.model, Network):
            return predict_stored(self.model, inputs)[LABEL]
        return self.model(inputs)

    @torch.no_grad()
    def probabilities(self, stored: Sequence[np.ndarray]) -> np.ndarray:
        return self(*map(torch.from_numpy, stored))[0].numpy()

    def use_labels(self, labels: list[str]) -> None:
        """Choose among other classes from now on. The threshold was set for the old ones."""
        model = self.model
        assert isinstance(model, Network)
        encoder = model.config.text_encoder
        assert encoder is not None
        spec = TextSpec(encoder=encoder, templates=model.config.templates, classes=labels)
        model.use_classes(labels, build_bank(spec, load_encoder(encoder)))
        self.config = self.config.model_copy(update={"classes": labels, "unknown_below": None})
