"""A saved descriptors model, and the job that fits and saves one."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from safetensors.numpy import load_file, save_file
from threadpoolctl import threadpool_limits

from models.descriptors.classify import fit_target
from models.descriptors.ridge import Ridge
from models.descriptors.settings import DescriptorsConfig, SaveSpec
from models.features.files import Features
from models.settings import MODEL_CONFIG, WEIGHTS
from models.use.lengths import lengths_of
from motion.descriptors import VERSION
from motion.descriptors.fisher import Vocabulary
from motion.descriptors.patches import patches_of
from motion.files import atomic, write_text
from motion.job import Context, run_job
from motion.scores import LABEL
from motion.streams import Stream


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
        vectors = [words.encode(patches_of(stream.fields(x)))[None] for stream, words, x in parts]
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
        config, arrays = DescriptorsConfig.read(folder), load_file(folder / WEIGHTS)
        kinds = [stream.kind for stream in config.streams]
        vocabularies = [
            Vocabulary(*(arrays[f"{k}.{x}"] for x in Vocabulary._fields)) for k in kinds
        ]
        ridge = Ridge([arrays[f"{kind}.classifier"] for kind in kinds], arrays["bias"])
        if ridge.bias.shape != (len(config.classes),):
            raise KeyError("classes")
        return cls(config, vocabularies, ridge)


def main(spec: SaveSpec, context: Context) -> None:
    train = Features(spec.train)
    with threadpool_limits(context.threads):
        classes, ridge = fit_target(train, LABEL, spec.group)
    lengths = lengths_of(spec.clips, spec.streams[0])
    config = DescriptorsConfig(version=VERSION, streams=spec.streams, classes=classes, **lengths)
    vocabularies = [Vocabulary(**load_file(path)) for path in spec.vocabularies]
    DescriptorsModel(config.trained_on(train.examples), vocabularies, ridge).save(context.output)


if __name__ == "__main__":
    run_job(SaveSpec, main)
