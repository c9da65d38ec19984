"""Score videos with a saved model, through the extraction code and recipe of its training."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors import SafetensorError

from models.descriptors.model import DescriptorsModel
from models.settings import WEIGHTS, saved_values
from motion.clips import Clip
from motion.errors import InputError
from motion.flaws import Flaw
from motion.video.decode import duration
from motion.video.sample import computed

if TYPE_CHECKING:
    from models.use.networks import TorchModel

WINDOW_SECONDS = 10.0  # for a model that does not know how long its training clips were


class Predictor:
    def __init__(self, folder: Path, labels: list[str], trusted_backbone: str | None) -> None:
        try:
            self._model = model = _load(folder, trusted_backbone)
        except (SafetensorError, RuntimeError, KeyError):
            raise InputError(f"{folder / WEIGHTS} is damaged, or is another model's") from None
        if labels and (isinstance(model, DescriptorsModel) or not model.use_labels(labels)):
            raise InputError("--labels needs a text-aligned model, such as an I3D or an X3D")
        self.classes = self._model.config.classes

    def windows(
        self, clip: Clip, window: float | None, stride: float | None, flaws: set[Flaw]
    ) -> list[Clip]:
        """Cut a video that is longer than any training clip into windows. The last ends with it."""
        known, seconds = self._model.config, duration(clip, self._model.streams[0])
        if window and seconds is None:
            flaws.add(Flaw.NO_RATE)
        whole = window or known.longest_seconds or WINDOW_SECONDS
        window = window or known.usual_seconds or WINDOW_SECONDS
        if seconds is None or seconds <= whole:
            return [clip]
        stride = stride or window
        starts = [n * stride for n in range(math.ceil((seconds - window) / stride - 1e-6))]
        return [clip._replace(start=s, end=s + window) for s in [*starts, seconds - window]]

    def scores(self, clip: Clip, flaws: set[Flaw]) -> np.ndarray:
        """Return the probability of each class, and add to the clip's `flaws`."""
        stored = computed(clip, streams := self._model.streams, flaws=flaws)
        flaws.update(*(stream.flaws(x) for stream, x in zip(streams, stored, strict=True)))
        return self._model.probabilities(stored)


def _load(folder: Path, trusted_backbone: str | None) -> "DescriptorsModel | TorchModel":
    if saved_values(folder).get("kind") == "descriptors":
        return DescriptorsModel.load(folder)
    from models.use.networks import TorchModel

    return TorchModel(folder, trusted_backbone)
