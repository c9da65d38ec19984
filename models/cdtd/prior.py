"""The transition prior (Eq. 5, 16): a flow that takes each latent to standard normal noise."""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu, softplus

from models.cdtd.layers import SLOPE

BENDS = 4
STEEPNESS = 4.0


def log_normal(noise: Tensor) -> Tensor:
    return -0.5 * (noise.square() + math.log(2 * math.pi))


class Transition(nn.Module):
    """For each latent, an MLP of the context sets a rising map from its value to noise.

    The map is a line plus soft bends. Its slope is always positive, so it is a bijection of the
    real line, and the prior is a density. The slope is carried along as a forward-mode tangent,
    and the MLPs are stacked as batched products, so the cost is linear in the batch.
    """

    def __init__(self, latents: int, context: int, hidden: int) -> None:
        super().__init__()
        sizes = list(pairwise([context, hidden, hidden, 2 + BENDS]))
        self.weights = nn.ParameterList(
            torch.empty(latents, outputs, inputs).uniform_(-1, 1) / math.sqrt(inputs)
            for inputs, outputs in sizes
        )
        self.biases = nn.ParameterList(torch.zeros(latents, outputs, 1) for _, outputs in sizes)
        self.heights = nn.Parameter(torch.full((latents, BENDS, 1), -1.0))

    def forward(self, values: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        """Return the noise and the log of its slope, each [N, d], from [N, d] and [N, context]."""
        hidden = context.mT
        for layer, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            hidden = weight @ (leaky_relu(hidden, SLOPE) if layer else hidden) + bias
        shift, log_scale, corners = hidden[:, 0], hidden[:, 1].clamp(-8, 8), hidden[:, 2:]
        # Half of the bends steepen the map upwards of their corner, and half downwards.
        sides = torch.tensor([[STEEPNESS], [-STEEPNESS]] * (BENDS // 2), device=values.device)
        past, heights = sides * (values.mT[:, None] - corners), self.heights.exp()
        bent = values.mT + (heights / sides * softplus(past)).sum(1)
        slope = 1 + (heights * past.sigmoid()).sum(1)
        return ((bent - shift) * log_scale.exp()).mT, (slope.log() + log_scale).mT

    def log_density(self, values: Tensor, context: Tensor) -> Tensor:
        """Return log p(values | context) for each latent, [N, d]."""
        noise, log_slope = self(values, context)
        return log_normal(noise) + log_slope
