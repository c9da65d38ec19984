"""Score videos with a saved model, through the extraction code and recipe of its training."""

import math
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError

from models.data import Inputs
from models.evaluate import probabilities
from models.network import Network
from models.settings import WEIGHTS, NetworkConfig, TextSpec, saved_values
from models.text import build_bank, load_encoder
from models.use.recogniser import Recogniser
from models.use.settings import RecogniserConfig
from motion.clips import Clip
from motion.errors import InputError
from motion.scores import LABEL
from motion.video.decode import duration
from motion.video.sample import computed

WINDOW_SECONDS = 10.0  # for a model that does not know how long its training clips were


class Predictor:
    def __init__(self, folder: Path, labels: list[str], trusted_backbone: str | None) -> None:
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
        try:
            self._model = (Recogniser.load(folder) if frozen else Network.load(folder)).eval()
        except (SafetensorError, RuntimeError, KeyError):
            raise InputError(f"{folder / WEIGHTS} is damaged, or is another model's") from None
        self._streams = {kind: stream for part in parts for kind, stream in part.streams.items()}
        if labels:
            self._use_labels(labels)
        self.classes = self._model.config.classes

    def windows(self, clip: Clip, window: float | None, stride: float | None) -> list[Clip]:
        """Cut a video that is longer than any training clip into windows. The last ends with it."""
        known, seconds = self._model.config, duration(clip)
        whole = window or known.longest_seconds or WINDOW_SECONDS
        window = window or known.usual_seconds or WINDOW_SECONDS
        if seconds is None or seconds <= whole:
            return [clip]
        stride = stride or window
        starts = [n * stride for n in range(math.ceil((seconds - window) / stride - 1e-6))]
        return [clip._replace(start=s, end=s + window) for s in [*starts, seconds - window]]

    @torch.no_grad()
    def scores(self, clip: Clip) -> np.ndarray:
        """Return the probability of each class."""
        streams = list(self._streams.values())
        stored: Inputs = {
            s.kind: torch.from_numpy(frames).reshape(1, s.frames, s.channels, *s.size)
            for s, frames in zip(streams, computed(clip, streams), strict=True)
        }
        if isinstance(self._model, Network):
            return probabilities(self._model, stored)[LABEL][0]
        return self._model(stored)[0].numpy()

    def _use_labels(self, labels: list[str]) -> None:
        model = self._model
        if not (isinstance(model, Network) and (encoder := model.config.text_encoder)):
            raise InputError("--labels needs a text-aligned model, such as an I3D or an X3D")
        spec = TextSpec(encoder=encoder, templates=model.config.templates, classes=labels)
        model.use_classes(labels, build_bank(spec, load_encoder(encoder)))
