"""A linear classifier of clips' vectors: int8 [N, 2, D] for each stream.

The axis of length 2 has the two halves of a Fisher vector: the half that mirroring the clip leaves
alone, and the half that it negates. So training can mirror a clip without describing it again.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

_BLOCK_COLUMNS = 4096  # that are held as floats at once


class Ridge(NamedTuple):
    """A fitted ridge classifier: `weights` [2, D, classes] for each stream, and a `bias`."""

    weights: list[np.ndarray]
    bias: np.ndarray

    def logits(self, vectors: Sequence[np.ndarray]) -> np.ndarray:
        """Return [N, classes], from each stream's vectors."""
        is_used = np.array([weights.any(axis=(1, 2)) for weights in self.weights])
        logits = np.zeros((len(vectors[0]), len(self.bias)), np.float32)
        for stream, place, values in column_blocks(vectors, is_used):
            logits += values @ self.weights[stream][place]
        return self.bias + logits

    def probabilities(self, vectors: Sequence[np.ndarray]) -> np.ndarray:
        """Return the softmax of the logits."""
        logits = self.logits(vectors)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def column_blocks(
    vectors: Sequence[np.ndarray], is_used: np.ndarray | None = None
) -> Iterator[tuple[int, tuple[int, slice], np.ndarray]]:
    """Yield a few columns at a time: their stream's number, their place in it, and their floats.

    A half that `is_used` [streams, 2] leaves out is skipped. Most fits give the odd ones no weight.
    """
    for stream, stream_vectors in enumerate(vectors):
        for half in range(2):  # what a mirror keeps, and what it negates
            if is_used is not None and not is_used[stream, half]:
                continue
            for start in range(0, stream_vectors.shape[2], _BLOCK_COLUMNS):
                columns = slice(start, start + _BLOCK_COLUMNS)
                yield stream, (half, columns), stream_vectors[:, half, columns].astype(np.float32)
