"""A causal temporal convolutional network, run one step at a time.

It is one stage of MS-TCN (Abu Farha and Gall 2019), with kernels of two steps that look only back.
Several members were trained side by side, and their logits are averaged.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

DILATIONS = (1, 2, 4, 8, 16, 32, 2, 8)  # in steps. Together they reach 18 s back
LOOKAHEAD = 12  # steps that the network sees beyond the one that it labels


class Weights(NamedTuple):
    """The weights of M members with C channels each. The first layer takes features as they are.

    Attributes:
        entry: [M, features + 1, C]. The last row of each matrix is its bias.
        layers: [dilations, M, 2 C + 1, C], for the present step and then the earlier one.
        head: [M, C + 1, 2 classes], for `StepScores.now` and then `StepScores.earlier`.
    """

    entry: np.ndarray
    layers: np.ndarray
    head: np.ndarray


class StepScores(NamedTuple):
    """Each class's probability in the latest step, and in the one `LOOKAHEAD` steps before it."""

    now: np.ndarray
    earlier: np.ndarray


class RunningNetwork:
    """Scores one person's steps, and remembers as many as its layers reach back."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        n_members, _, n_channels = weights.entry.shape
        nothing = np.zeros((n_members, 1, n_channels), np.float32)
        self._histories = [deque([nothing] * dilation, dilation) for dilation in DILATIONS]

    def score(self, features: np.ndarray) -> StepScores:
        """Take the features of the next step."""
        hidden = _linear(features[None, None], self._weights.entry).clip(0)
        for layer, history in zip(self._weights.layers, self._histories, strict=True):
            both = np.concatenate([hidden, history[0]], axis=2)
            history.append(hidden)
            hidden = hidden + _linear(both, layer).clip(0)

        logits = _linear(hidden, self._weights.head).mean(axis=0).reshape(2, -1)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        now, earlier = odds / odds.sum(axis=1, keepdims=True)
        return StepScores(now, earlier)


def _linear(inputs: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    return inputs @ matrices[:, :-1] + matrices[:, -1:]
