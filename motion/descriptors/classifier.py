"""A linear classifier of clips' vectors: int8 [N, 2, D] for each stream."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

_COLUMNS = 4096  # that are held as floats at once


class Ridge(NamedTuple):
    """`weights` are [2, D, classes] for each stream."""

    weights: list[np.ndarray]
    bias: np.ndarray

    def logits(self, vectors: Sequence[np.ndarray]) -> np.ndarray:
        return self.bias + sum(
            values @ self.weights[stream][place] for stream, place, values in pieces(vectors)
        )

    def probabilities(self, vectors: Sequence[np.ndarray]) -> np.ndarray:
        logits = self.logits(vectors)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def pieces(vectors: Sequence[np.ndarray]) -> Iterator[tuple[int, tuple[int, slice], np.ndarray]]:
    """Yield a few columns at a time as float32, with their stream and their place in it."""
    for stream, part in enumerate(vectors):
        for half, start in product(range(2), range(0, part.shape[2], _COLUMNS)):
            place = half, slice(start, start + _COLUMNS)
            yield stream, place, part[:, *place].astype(np.float32)
