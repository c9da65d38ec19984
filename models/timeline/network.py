"""The network of `motion/timeline/network.py` in torch, for whole stretches of steps at once."""

import numpy as np
import torch
from torch import Tensor, nn

from motion.timeline.network import DILATIONS, Weights

DROPOUT = 0.2  # of a layer's channels, for a whole stretch


class _Linear(nn.Module):
    """A linear layer for each member."""

    def __init__(self, n_members: int, n_inputs: int, n_outputs: int) -> None:
        super().__init__()
        bound = n_inputs**-0.5
        matrices = torch.empty(n_members, n_inputs, n_outputs).uniform_(-bound, bound)
        self.matrices = nn.Parameter(matrices)
        self.biases = nn.Parameter(torch.zeros(n_members, 1, n_outputs))

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = torch.baddbmm(self.biases, inputs.flatten(1, 2), self.matrices)
        return outputs.unflatten(1, inputs.shape[1:3])

    def array(self) -> np.ndarray:
        """Return the matrices, each with its bias as a last row."""
        return torch.cat([self.matrices, self.biases], dim=1).detach().numpy()


class TimelineNetwork(nn.Module):
    """Several members that share nothing, and are computed together for speed."""

    def __init__(self, n_members: int, n_features: int, n_channels: int, n_classes: int) -> None:
        super().__init__()
        self.entry = _Linear(n_members, n_features, n_channels)
        self.layers = nn.ModuleList(
            _Linear(n_members, 2 * n_channels, n_channels) for _ in DILATIONS
        )
        self.head = _Linear(n_members, n_channels, 2 * n_classes)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits of `StepScores.now` and of `StepScores.earlier`.

        All three tensors are [members, stretches, steps, ...].
        """
        hidden = self.entry(features).relu()
        for layer, dilation in zip(self.layers, DILATIONS, strict=True):
            earlier = nn.functional.pad(hidden, (0, 0, dilation, -dilation))
            update = layer(torch.cat([hidden, earlier], dim=3)).relu()
            kept = nn.functional.dropout(torch.ones_like(update[:, :, :1]), DROPOUT, self.training)
            hidden = torch.addcmul(hidden, update, kept)
        now, earlier = self.head(hidden).chunk(2, dim=3)
        return now, earlier

    def export(self, mean: np.ndarray, deviation: np.ndarray) -> Weights:
        """Return the weights, for features that are not standardised by these two."""
        entry = self.entry.array()
        entry[:, :-1] /= deviation[:, None]
        entry[:, -1] -= mean @ entry[:, :-1]
        layers = [layer.array() for layer in self.layers if isinstance(layer, _Linear)]
        return Weights(entry, np.stack(layers), self.head.array())
