"""A saved descriptors model, which runs on our own kernels."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file
from threadpoolctl import ThreadpoolController

from motion.core.files import atomic, write_text
from motion.descriptors.classifier import Ridge
from motion.descriptors.fisher import WIDTH, WORDS, Vocabulary
from motion.descriptors.patches import BINS, PLACES, describe_patches
from motion.predict.settings import MODEL_CONFIG, WEIGHTS, DescriptorsConfig, damaged
from motion.streams.kinds import Stream

_thread_pools = cache(ThreadpoolController)


class DescriptorsModel(NamedTuple):
    config: DescriptorsConfig
    vocabularies: list[Vocabulary]  # of each stream
    ridge: Ridge

    @property
    def streams(self) -> list[Stream]:
        return self.config.streams

    def probabilities(self, stored: Sequence[np.ndarray]) -> np.ndarray:
        """Return each class's probability, from a clip's streams as they are stored."""
        parts = zip(self.streams, self.vocabularies, stored, strict=True)
        with _thread_pools().limit(limits=1):  # on matrices this small, more threads only spin
            vectors = [
                words.encode(describe_patches(kind.fields(x)))[None] for kind, words, x in parts
            ]
            return self.ridge.probabilities(vectors)[0]

    def save(self, folder: Path) -> None:
        arrays = {"bias": self.ridge.bias}
        for number, stream in enumerate(self.streams):
            own = self.vocabularies[number]._asdict() | {"classifier": self.ridge.weights[number]}
            arrays |= {f"{stream.kind}.{name}": array for name, array in own.items()}
        with atomic(folder / WEIGHTS) as partial:
            save_file(arrays, partial)
        write_text(folder / MODEL_CONFIG, self.config.model_dump_json(indent=2))

    @classmethod
    def load(cls, folder: Path) -> Self:
        config = DescriptorsConfig.read(folder)
        kinds = [stream.kind for stream in config.streams]
        try:
            arrays = load_file(folder / WEIGHTS)
            vocabularies = [
                Vocabulary(*(arrays[f"{kind}.{x}"] for x in Vocabulary._fields)) for kind in kinds
            ]
            ridge = Ridge([arrays[f"{kind}.classifier"] for kind in kinds], arrays["bias"])
        except (SafetensorError, KeyError):
            raise damaged(folder / WEIGHTS) from None
        classes = len(config.classes)
        shapes = [*((2, 2 * words.means.size, classes) for words in vocabularies), (classes,)]
        found = [x.shape for x in (*ridge.weights, ridge.bias)]
        if found != shapes or not all(map(_fits, vocabularies)):
            raise damaged(folder / WEIGHTS)
        return cls(config, vocabularies, ridge)


def _fits(vocabulary: Vocabulary) -> bool:
    """Kernels check no bounds, so they must get no array of another shape."""
    words = (WORDS // 2, WIDTH)
    shapes = [(BINS + PLACES, WIDTH), (WIDTH,), (WORDS // 2, 1), words, words]
    return [(x.dtype, x.shape[1:]) for x in vocabulary] == [(np.dtype("f4"), x) for x in shapes]
