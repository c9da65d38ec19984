"""The small networks that CDTD is made of."""

import torch
from torch import Tensor, nn

SLOPE = 0.2


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    """Table 9's shape: two hidden layers, and a linear output."""
    return nn.Sequential(
        nn.Linear(inputs, hidden),
        nn.LeakyReLU(SLOPE),
        nn.Linear(hidden, hidden),
        nn.LeakyReLU(SLOPE),
        nn.Linear(hidden, outputs),
    )


def sparsemax(scores: Tensor) -> Tensor:
    """Project the last axis onto the simplex (Martins and Astudillo 2016)."""
    with torch.no_grad():
        falling = scores.sort(descending=True).values
        places = torch.arange(1, scores.shape[-1] + 1, device=scores.device)
        kept = scores > ((falling.cumsum(-1) - 1) / places).amax(-1, keepdim=True)
    threshold = ((scores * kept).sum(-1, keepdim=True) - 1) / kept.sum(-1, keepdim=True)
    return (scores - threshold) * kept


class DomainEstimator(nn.Module):
    """Eq. 4: gated linear experts, then a GRU. Its cell is written out so that `vmap` takes it."""

    def __init__(self, features: int, latents: int, experts: int) -> None:
        super().__init__()
        self.gates = nn.Linear(features, experts)
        self.experts = nn.Linear(features, experts * latents)
        self.from_input = nn.Linear(latents, 3 * latents)
        self.from_state = nn.Linear(latents, 3 * latents)

    def forward(self, features: Tensor) -> Tensor:
        """Return z^u [B, T, d] from [B, T, F]."""
        gates = sparsemax(self.gates(features))
        mixed = (
            self.experts(features).unflatten(-1, (gates.shape[-1], -1)) * gates[..., None]
        ).sum(-2)
        states = [torch.zeros_like(mixed[:, 0])]
        sizes = [2 * mixed.shape[-1], mixed.shape[-1]]
        # CUDA's autocast leaves the state in float32, and `lerp` takes no mixture of types.
        for step in self.from_input(mixed).to(mixed.dtype).unbind(1):
            new, old = step.split(sizes, -1), self.from_state(states[-1]).split(sizes, -1)
            reset, update = (new[0] + old[0]).sigmoid().chunk(2, -1)
            states.append((new[1] + reset * old[1]).tanh().lerp(states[-1], update))
        return torch.stack(states[1:], dim=1)
