"""Run the saved models that need torch: a network, or a head on frozen encoders."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from models.data import Inputs
from models.evaluate import probabilities
from models.network import Network
from models.settings import NetworkConfig, TextSpec, saved_values
from models.text import build_bank, load_encoder
from models.use.recogniser import Recogniser
from models.use.settings import RecogniserConfig
from motion.errors import InputError
from motion.scores import LABEL


class TorchModel:
    def __init__(self, folder: Path, trusted_backbone: str | None) -> None:
        frozen = saved_values(folder).get("kind") == "frozen_features"
        config = RecogniserConfig.read(folder) if frozen else NetworkConfig.read(folder)
        parts = (
            [config]
            if isinstance(config, NetworkConfig)
            else [e.network for e in config.extractors]
        )
        for backbone in (part.architecture.backbone for part in parts if part.architecture.custom):
            if backbone != trusted_backbone:
                raise InputError(
                    f"this model runs {backbone}. Pass --trust {backbone} to allow that."
                )
        if not config.classes:
            raise InputError(f"{folder} is an attacker: it predicts attributes, not actions")
        self._model = (Recogniser.load(folder) if frozen else Network.load(folder)).eval()
        self.streams = list({k: s for part in parts for k, s in part.streams.items()}.values())

    @property
    def config(self) -> NetworkConfig | RecogniserConfig:
        return self._model.config

    @torch.no_grad()
    def probabilities(self, stored: Sequence[np.ndarray]) -> np.ndarray:
        inputs: Inputs = {
            s.kind: torch.from_numpy(frames).reshape(1, s.frames, s.channels, *s.size)
            for s, frames in zip(self.streams, stored, strict=True)
        }
        if isinstance(self._model, Network):
            return probabilities(self._model, inputs)[LABEL][0]
        return self._model(inputs)[0].numpy()

    def use_labels(self, labels: list[str]) -> bool:
        """Choose among other classes from now on. Return whether this model can."""
        model = self._model
        if not (isinstance(model, Network) and (encoder := model.config.text_encoder)):
            return False
        spec = TextSpec(encoder=encoder, templates=model.config.templates, classes=labels)
        model.use_classes(labels, build_bank(spec, load_encoder(encoder)))
        return True
