"""Per-clip scores: all that evaluation saves, and all that tables are computed from."""

import json
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from motion.files import atomic

# The question that an action model answers. The others are attributes.
LABEL = "label"


class Scores(NamedTuple):
    """For each question, its possible answers and their probabilities [clips, answers]."""

    ids: list[str]
    answers: dict[str, list[str]]
    probabilities: dict[str, np.ndarray]

    def save(self, path: Path) -> None:
        header = json.dumps({"ids": self.ids, "answers": self.answers})
        with atomic(path) as partial, partial.open("wb") as file:
            np.savez_compressed(file, *(self.probabilities[q] for q in self.answers), header=header)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            header = json.loads(file["header"].item())
            arrays = {name: file[f"arr_{n}"] for n, name in enumerate(header["answers"])}
        return cls(header["ids"], header["answers"], arrays)
