"""Run a saved model with torch. `motion.predict.saved.loader` names these classes."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from models.core.saving import PortableModel
from models.export.onnx_graph import add_graph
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
from motion.predict.saved.graph import GraphConfig
from motion.predict.saved.settings import damaged_weights_error
from motion.predict.saved.torch_model import TorchModel


class Runner(nn.Module, TorchModel):
    """Gives a trained model the inputs and the output of its ONNX graph, which is traced from this.

    Args:
        model: An instance of `model_class`.
        config: What `read_graph_config` gives for the model's folder.
    """

    model_class: ClassVar[type[PortableModel]]

    def __init__(self, model: PortableModel, config: GraphConfig) -> None:
        super().__init__()
        self.model = model
        self.config = config
        self.streams = config.streams
        self.classes = config.classes
        self.eval()

    @staticmethod
    @abstractmethod
    def read_networks(folder: Path) -> list[NetworkConfig]:
        """Return the settings of each network that building a saved model would build."""

    @abstractmethod
    def predict(self, inputs: Inputs) -> Tensor:
        """Return the probabilities [B, classes] of whole stored clips."""

    @classmethod
    def load(cls, folder: Path, config: GraphConfig, trusted_backbone: str | None) -> Self:
        for network in cls.read_networks(folder):
            backbone = network.architecture.backbone
            if network.architecture.custom and backbone != trusted_backbone:
                raise InputError(
                    f"this model runs {backbone}. Pass --trust {backbone} to allow that."
                )
        try:
            model = cls.model_class.load(folder)
        except (SafetensorError, RuntimeError, KeyError):
            raise damaged_weights_error(folder) from None
        return cls(model, config)

    def forward(self, *stored: Tensor) -> Tensor:
        """Return probabilities [1, classes], from one clip's streams as they are stored."""
        inputs: Inputs = {
            stream.kind: clip.reshape(1, stream.frames, stream.channels, *stream.size)
            for stream, clip in zip(self.streams, stored, strict=True)
        }
        return self.predict(inputs)

    @torch.no_grad()
    def probabilities(self, stored: Sequence[np.ndarray]) -> np.ndarray:
        tensors = [torch.from_numpy(clip) for clip in stored]
        return self(*tensors)[0].numpy()

    def save_graph(self, folder: Path) -> None:
        add_graph(folder, self, self.streams)


class NetworkRunner(Runner):
    """Runs a network that was trained end to end."""

    model_class = Network
    model: Network

    @staticmethod
    def read_networks(folder: Path) -> list[NetworkConfig]:
        return [NetworkConfig.read(folder)]

    def predict(self, inputs: Inputs) -> Tensor:
        return predict_stored(self.model, inputs)[LABEL]

    def use_labels(self, labels: list[str]) -> None:
        encoder = self.model.config.text_encoder
        assert encoder is not None
        spec = TextSpec(encoder=encoder, templates=self.model.config.templates, classes=labels)
        self.model.use_classes(labels, build_bank(spec, load_encoder(encoder)))
        self.classes = labels
        # The threshold was set for the old classes.
        self.config = self.config.model_copy(update={"unknown_below": None})


class RecogniserRunner(Runner):
    """Runs frozen encoders with a probe or CDTD as their head."""

    model_class = Recogniser

    @staticmethod
    def read_networks(folder: Path) -> list[NetworkConfig]:
        return [extractor.network for extractor in RecogniserConfig.read(folder).extractors]

    def predict(self, inputs: Inputs) -> Tensor:
        return self.model(inputs)
