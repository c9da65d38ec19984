"""A saved descriptors model, which runs on our own kernels."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import Field
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file
from threadpoolctl import ThreadpoolController

from motion.core.files import atomic, write_text
from motion.descriptors.classifier import Ridge
from motion.descriptors.fisher import WIDTH, WORDS, Vocabulary
from motion.descriptors.patches import BINS, PLACES, describe_patches
from motion.predict.saved.base import NativeModel, WindowModel
from motion.predict.saved.settings import (
    MODEL_CONFIG,
    WEIGHTS,
    ModelConfig,
    damaged_weights_error,
)
from motion.streams.kinds import Stream

_thread_pools = cache(ThreadpoolController)


class DescriptorsConfig(ModelConfig):
    """The `model.json` of a descriptors model. `version` is that of the descriptors."""

    always_written = (
        "format",
        "usual_seconds",
        "longest_seconds",
        "kind",
        "version",
        "streams",
        "classes",
    )

    kind: Literal["descriptors"] = "descriptors"
    version: Literal[1]
    streams: list[Stream] = Field(min_length=1)
    classes: list[str]


class DescriptorsModel(WindowModel, NativeModel):
    """A ridge classifier of Fisher vectors, with a vocabulary for each stream."""

    kind = "descriptors"
    is_scale_invariant = True

    def __init__(
        self, config: DescriptorsConfig, vocabularies: list[Vocabulary], ridge: Ridge
    ) -> None:
        self.config = config
        self.streams = config.streams
        self.classes = config.classes
        self._vocabularies = vocabularies
        self._ridge = ridge

    def probabilities(self, stored: Sequence[np.ndarray]) -> np.ndarray:
        with _thread_pools().limit(limits=1):  # on matrices this small, more threads only spin
            vectors = []
            for stream, vocabulary, clip in zip(
                self.streams, self._vocabularies, stored, strict=True
            ):
                patches = describe_patches(stream.fields(clip))
                vectors.append(vocabulary.encode(patches)[None])
            return self._ridge.probabilities(vectors)[0]

    def save(self, folder: Path) -> None:
        """Write the weights and the config to a folder."""
        arrays = {"bias": self._ridge.bias}
        for number, stream in enumerate(self.streams):
            for name, array in self._vocabularies[number]._asdict().items():
                arrays[f"{stream.kind}.{name}"] = array
            arrays[f"{stream.kind}.classifier"] = self._ridge.weights[number]
        with atomic(folder / WEIGHTS) as partial:
            save_file(arrays, partial)
        write_text(folder / MODEL_CONFIG, self.config.model_dump_json(indent=2))

    @classmethod
    def load(cls, folder: Path) -> Self:
        config = DescriptorsConfig.read(folder)
        try:
            arrays = load_file(folder / WEIGHTS)
            vocabularies = [_read_vocabulary(arrays, stream) for stream in config.streams]
            weights = [arrays[f"{stream.kind}.classifier"] for stream in config.streams]
            ridge = Ridge(weights, arrays["bias"])
        except (SafetensorError, KeyError):
            raise damaged_weights_error(folder) from None

        classifier_fits = _classifier_fits(ridge, vocabularies, n_classes=len(config.classes))
        if not classifier_fits or not all(map(_fits_the_kernels, vocabularies)):
            raise damaged_weights_error(folder)
        return cls(config, vocabularies, ridge)


def _read_vocabulary(arrays: dict[str, np.ndarray], stream: Stream) -> Vocabulary:
    return Vocabulary(**{name: arrays[f"{stream.kind}.{name}"] for name in Vocabulary._fields})


def _classifier_fits(ridge: Ridge, vocabularies: list[Vocabulary], n_classes: int) -> bool:
    """Tell whether a classifier maps the Fisher vectors of these vocabularies to the classes."""
    wanted = [(2, 2 * vocabulary.means.size, n_classes) for vocabulary in vocabularies]
    found = [weights.shape for weights in ridge.weights]
    return found == wanted and ridge.bias.shape == (n_classes,)


def _fits_the_kernels(vocabulary: Vocabulary) -> bool:
    """Check each array's type and shape, since the kernels check no bounds."""
    n_words = WORDS // 2
    # In the order of the fields, and without the first axis.
    shapes = [(BINS + PLACES, WIDTH), (WIDTH,), (n_words, 1), (n_words, WIDTH), (n_words, WIDTH)]
    return all(
        array.dtype == np.float32 and array.shape[1:] == shape
        for array, shape in zip(vocabulary, shapes, strict=True)
    )
