"""All that a timeline model has learnt, and its file."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from safetensors.numpy import load_file, save_file

from motion.core.files import atomic
from motion.timeline.decoding import Grammar
from motion.timeline.features import N_FEATURES
from motion.timeline.network import DILATIONS, Weights


class TimelineClassifier(NamedTuple):
    """A network and a grammar, which both number the `classes` in this order."""

    classes: list[str]
    weights: Weights
    grammar: Grammar

    def save(self, path: Path) -> None:
        """Write its arrays as a safetensors file. The classes' names are not among them."""
        arrays = self.weights._asdict() | self.grammar._asdict()
        with atomic(path) as partial:
            save_file({name: np.ascontiguousarray(a) for name, a in arrays.items()}, partial)

    @classmethod
    def load(cls, path: Path, classes: list[str]) -> Self:
        """Read what `save` wrote.

        Raises:
            SafetensorError: The file is damaged.
            ValueError: Its arrays are not those of such a model, with so many classes.
        """
        arrays = load_file(path)
        if "entry" not in arrays or arrays["entry"].ndim != 3:
            raise ValueError("it has no first layer")
        n_members, _, n_channels = arrays["entry"].shape
        n_classes = len(classes)
        shapes = {
            "entry": (n_members, N_FEATURES + 1, n_channels),
            "layers": (len(DILATIONS), n_members, 2 * n_channels + 1, n_channels),
            "head": (n_members, n_channels + 1, 2 * n_classes),
            "shares": (n_classes,),
            "mean_steps": (n_classes,),
            "successors": (n_classes, n_classes),
            "lasting": (n_classes,),
            "leaving": (n_classes,),
        }
        if {name: array.shape for name, array in arrays.items()} != shapes:
            raise ValueError("its arrays do not fit each other, or the classes")
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("it holds values that are no numbers")
        grammar = Grammar(*(arrays[name] for name in Grammar._fields))
        is_positive = (grammar.shares > 0).all() and (grammar.mean_steps > 0).all()
        if not is_positive or not np.allclose(grammar.successors.sum(axis=1), 1):
            raise ValueError("its grammar holds no chances")
        weights = Weights(*(arrays[name] for name in Weights._fields))
        return cls(classes, weights, grammar)
