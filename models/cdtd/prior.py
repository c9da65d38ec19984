"""The transition prior (Eq. 5, 16): a flow that takes each latent to standard normal noise."""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu, softplus

from models.cdtd.layers import LEAKY_SLOPE
from models.core.device import send

N_BENDS = 4
BEND_STEEPNESS = 4.0
MAX_LOG_SCALE = 8


def normal_log_density(noise: Tensor) -> Tensor:
    """Return the log density of each value under the standard normal distribution."""
    return -0.5 * (noise.square() + math.log(2 * math.pi))


class Transition(nn.Module):
    """For each latent, an MLP of the context sets a rising map from its value to noise.

    The map is a line plus soft bends. Its slope is always positive, so it is a bijection of the
    real line, and the prior is a density. The slope is computed beside the map, and the MLPs are
    stacked as batched products, so the cost is linear in the batch.
    """

    def __init__(self, latents: int, context: int, hidden: int) -> None:
        """Build an MLP for each of `latents`, with `context` inputs and the width `hidden`."""
        super().__init__()
        self.weights = nn.ParameterList()
        self.biases = nn.ParameterList()
        n_outputs = 2 + N_BENDS  # the map's shift, its log scale, and the corner of each bend
        for inputs, outputs in pairwise([context, hidden, hidden, n_outputs]):
            uniform = torch.empty(latents, outputs, inputs).uniform_(-1, 1)
            self.weights.append(uniform / math.sqrt(inputs))
            self.biases.append(torch.zeros(latents, outputs, 1))
        # The log of what each bend adds to the slope.
        self.heights = nn.Parameter(torch.full((latents, N_BENDS, 1), -1.0))

    def forward(self, values: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        """Map latents to noise.

        Args:
            values: The latents, [N, d].
            context: What their prior is given, [N, context].

        Returns:
            The noise, and the log of its slope by the values. Each is [N, d].
        """
        outputs = self._run_mlps(context)
        shift = outputs[:, 0]
        log_scale = outputs[:, 1].clamp(-MAX_LOG_SCALE, MAX_LOG_SCALE)
        corners = outputs[:, 2:]

        # Half of the bends steepen the map upwards of their corner, and half downwards.
        up_and_down = [[BEND_STEEPNESS], [-BEND_STEEPNESS]]
        steepness = send(torch.tensor(up_and_down * (N_BENDS // 2)), values.device)
        past_corner = steepness * (values.mT[:, None] - corners)  # [d, bends, N]
        heights = self.heights.exp()
        bent = values.mT + (heights / steepness * softplus(past_corner)).sum(1)
        slope = 1 + (heights * past_corner.sigmoid()).sum(1)

        noise = (bent - shift) * log_scale.exp()
        log_slope = slope.log() + log_scale
        return noise.mT, log_slope.mT

    def log_density(self, values: Tensor, context: Tensor) -> Tensor:
        """Return log p(values | context) for each latent, [N, d]."""
        noise, log_slope = self(values, context)
        return normal_log_density(noise) + log_slope

    def _run_mlps(self, context: Tensor) -> Tensor:
        """Return every latent's MLP's outputs, [d, outputs, N]."""
        hidden = context.mT
        for layer, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            if layer > 0:
                hidden = leaky_relu(hidden, LEAKY_SLOPE)
            hidden = weight @ hidden + bias
        return hidden
