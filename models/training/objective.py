"""The interface of whatever the training loop trains."""

from collections.abc import Mapping
from pathlib import Path

import torch
from torch import Tensor, nn

from models.training.batches import Batch

# Beside its losses, a step may count the clips that it got right, and all that it counted.
HITS = "hits"
COUNTED = "counted"


class Objective(nn.Module):
    """A model together with its losses. The loop minimises their weighted sum.

    Attributes:
        loss_weights: The weight of each named loss. One that is not here has the weight 1.
    """

    loss_weights: Mapping[str, float] = {}

    def forward(self, batches: list[Batch], progress: float) -> dict[str, Tensor]:
        """Compute one step.

        Args:
            batches: A batch from each source, on the device.
            progress: The share of the training that is done, from 0 to 1.

        Returns:
            Each loss by its name. An objective with labels adds the result of `count_hits`.
        """
        raise NotImplementedError

    def after_epoch(self, epoch: int, folder: Path) -> None:
        """Keep anything of this epoch in the run's folder. Epochs count from 1."""


def count_hits(guesses: Tensor, labels: Tensor, weights: Tensor | None = None) -> dict[str, Tensor]:
    """Return what one step adds to its epoch's accuracy.

    Args:
        guesses: The predicted class numbers.
        labels: The true ones.
        weights: How much each counts. With None, all count alike.
    """
    hits = (guesses == labels).float()
    if weights is None:
        weights = torch.ones_like(hits)
    return {HITS: (hits * weights).sum(), COUNTED: weights.sum()}
