"""Score videos with a saved model, through the extraction code and recipe of its training."""

import math
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError

from models.data import Inputs
from models.evaluate import probabilities
from models.network import Network
from models.settings import WEIGHTS, Blueprint, TextSpec, saved_values
from models.text import build_bank, load_encoder
from models.use.recogniser import Recogniser
from models.use.settings import RecogniserBlueprint
from motion.clips import Clip
from motion.errors import InputError
from motion.extraction.cpu import compute
from motion.scores import LABEL
from motion.video.decode import duration
from motion.video.sample import sample

WINDOW_SECONDS = 10.0  # for a model that does not know how long its training clips were


class Predictor:
    def __init__(self, folder: Path, labels: list[str], trusted_backbone: str | None) -> None:
        frozen = saved_values(folder).get("kind") == "frozen_features"
        blueprint = RecogniserBlueprint.read(folder) if frozen else Blueprint.read(folder)
        parts = (
            [blueprint]
            if isinstance(blueprint, Blueprint)
            else [e.blueprint for e in blueprint.extractors]
        )
        for backbone in (part.architecture.backbone for part in parts if part.architecture.custom):
            if backbone != trusted_backbone:
                raise InputError(
                    f"this model runs {backbone}. Pass --trust {backbone} to allow that."
                )
        if not blueprint.classes:
            raise InputError(f"{folder} is an attacker: it predicts attributes, not actions")
        try:
            self._model = (Recogniser.load(folder) if frozen else Network.load(folder)).eval()
        except (SafetensorError, RuntimeError, KeyError):
            raise InputError(f"{folder / WEIGHTS} is damaged, or is another model's") from None
        self._streams = {kind: stream for part in parts for kind, stream in part.streams.items()}
        if labels:
            self._use_labels(labels)
        self.classes = self._model.blueprint.classes

    def windows(self, clip: Clip, window: float | None, stride: float | None) -> list[Clip]:
        """Cut a video that is longer than any training clip into windows. The last ends with it."""
        known, seconds = self._model.blueprint, duration(clip)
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
        stored: Inputs = {}
        # RGB is sampled on its own, as in training.
        for wants_rgb in (False, True):
            streams = [s for s in self._streams.values() if (s.kind == "rgb") == wants_rgb]
            for sampled, stream in zip(
                sample(clip, streams) if streams else [], streams, strict=True
            ):
                frames = torch.from_numpy(compute(sampled, stream, "numba"))
                stored[stream.kind] = frames.reshape(1, stream.frames, -1, *stream.size)
        if isinstance(self._model, Network):
            return probabilities(self._model, stored)[LABEL][0]
        return self._model(stored)[0].numpy()

    def _use_labels(self, labels: list[str]) -> None:
        model = self._model
        if not (isinstance(model, Network) and (encoder := model.blueprint.text_encoder)):
            raise InputError("--labels needs a text-aligned model, such as an I3D or an X3D")
        spec = TextSpec(encoder=encoder, templates=model.blueprint.templates, classes=labels)
        model.use_classes(labels, build_bank(spec, load_encoder(encoder)))
