"""The small networks that CDTD is made of."""

import torch
from torch import Tensor, nn

LEAKY_SLOPE = 0.2


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    """Build an MLP as in Table 9, with two hidden layers and a linear output."""
    return nn.Sequential(
        nn.Linear(inputs, hidden),
        nn.LeakyReLU(LEAKY_SLOPE),
        nn.Linear(hidden, hidden),
        nn.LeakyReLU(LEAKY_SLOPE),
        nn.Linear(hidden, outputs),
    )


def sparsemax(scores: Tensor) -> Tensor:
    """Project the last axis onto the simplex (Martins and Astudillo 2016)."""
    with torch.no_grad():
        descending = scores.sort(descending=True).values
        counts = torch.arange(1, scores.shape[-1] + 1, device=scores.device)
        thresholds = (descending.cumsum(-1) - 1) / counts
        kept = scores > thresholds.amax(-1, keepdim=True)
    # The same threshold again, in a form whose gradient needs no sorting.
    threshold = ((scores * kept).sum(-1, keepdim=True) - 1) / kept.sum(-1, keepdim=True)
    return (scores - threshold) * kept


class DomainEstimator(nn.Module):
    """Estimates z^u as in Eq. 4: gated linear experts, and then a GRU.

    The GRU's cell is written out, since `vmap` does not take torch's.
    """

    def __init__(self, features: int, latents: int, experts: int) -> None:
        super().__init__()
        self.gates = nn.Linear(features, experts)
        self.experts = nn.Linear(features, experts * latents)
        # Each gives the GRU's reset gate, its update gate and its candidate state.
        self.from_input = nn.Linear(latents, 3 * latents)
        self.from_state = nn.Linear(latents, 3 * latents)

    def forward(self, features: Tensor) -> Tensor:
        """Return z^u [B, T, d] for standardised features [B, T, F]."""
        gates = sparsemax(self.gates(features))
        by_expert = self.experts(features).unflatten(-1, (gates.shape[-1], -1))
        mixed = (by_expert * gates[..., None]).sum(-2)

        state = torch.zeros_like(mixed[:, 0])
        # CUDA's autocast leaves the state in float32, and `lerp` takes no mixture of types.
        projected_inputs = self.from_input(mixed).to(mixed.dtype)
        states = []
        for projected_input in projected_inputs.unbind(1):
            state = self._gru_step(projected_input, state)
            states.append(state)
        return torch.stack(states, dim=1)

    def _gru_step(self, projected_input: Tensor, state: Tensor) -> Tensor:
        width = state.shape[-1]
        input_gates, input_candidate = projected_input.split([2 * width, width], -1)
        state_gates, state_candidate = self.from_state(state).split([2 * width, width], -1)
        reset, update = (input_gates + state_gates).sigmoid().chunk(2, -1)
        candidate = (input_candidate + reset * state_candidate).tanh()
        return candidate.lerp(state, update)
