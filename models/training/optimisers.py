"""The optimisers of a training run, and their schedule."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from models.training.settings import Training

MUON_MOMENTUM = 0.9
NEWTON_SCHULZ_COEFFICIENTS = (3.4445, -4.775, 2.0315)
NEWTON_SCHULZ_STEPS = 3  # fewer than the usual five, since each step's time counts on a CPU
NORM_EPSILON = 1e-7

Optimisers = dict[str, torch.optim.Optimizer]


def build_optimisers(model: nn.Module, training: Training) -> Optimisers:
    """Return `adamw` for the weights that train, and `muon` if kernels have a rate of their own."""
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    kernels = [weight for weight in weights if weight.ndim > 2]
    optimisers: Optimisers = {}
    if training.muon_rate and kernels:
        weights = [weight for weight in weights if weight.ndim <= 2]
        group = {"params": kernels, "rate_factor": training.muon_rate / training.learning_rate}
        optimisers["muon"] = Muon([group], training.muon_rate, training.weight_decay)
    groups: list[dict[str, Any]] = [
        {"params": [weight for weight in weights if weight.ndim > 0]},
        # The scalars are the logit scale and the adapter's gain, which have no reason to shrink.
        {"params": [weight for weight in weights if weight.ndim == 0], "weight_decay": 0.0},
    ]
    optimisers["adamw"] = torch.optim.AdamW(groups, weight_decay=training.weight_decay, fused=True)
    return optimisers


def learning_rate(step: int, n_steps: int, training: Training) -> float:
    """Return AdamW's rate at a step, counted from 0: a linear warm-up, and then a cosine."""
    if step < training.warmup_steps:
        return training.learning_rate * (step + 1) / training.warmup_steps
    decay_steps = max(n_steps - 1 - training.warmup_steps, 1)
    progress = (step - training.warmup_steps) / decay_steps
    span = training.learning_rate - training.final_learning_rate
    return training.final_learning_rate + span * (1 + math.cos(math.pi * progress)) / 2


def set_learning_rate(optimisers: Optimisers, rate: float) -> None:
    """Give AdamW this rate, and Muon its own multiple of it."""
    for optimiser in optimisers.values():
        for group in optimiser.param_groups:
            group["lr"] = rate * group.get("rate_factor", 1)


class Muon(torch.optim.Optimizer):
    """Muon (Jordan et al. 2024) for convolutions' kernels. torch's own takes only matrices.

    It is Nesterov momentum, in which each kernel's update has all its singular values near 1.
    Rare directions then learn as fast as common ones, which saves steps in a small network.
    """

    def __init__(self, groups: list[dict[str, Any]], lr: float, weight_decay: float) -> None:
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        """Update each kernel that has a gradient. `closure` is torch's, and is not used."""
        for group in self.param_groups:
            for kernel in group["params"]:
                if kernel.grad is None:
                    continue
                state = self.state[kernel]
                if not state:
                    state["momentum"] = torch.zeros_like(kernel)
                state["momentum"].lerp_(kernel.grad, 1 - MUON_MOMENTUM)
                direction = kernel.grad.lerp(state["momentum"], MUON_MOMENTUM)
                update = orthogonalise(direction.flatten(1)).reshape(kernel.shape)
                kernel.mul_(1 - group["lr"] * group["weight_decay"])
                kernel.add_(update, alpha=-group["lr"])


def orthogonalise(matrix: Tensor) -> Tensor:
    """Return the matrix with its singular values drawn towards 1, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T  # which has the smaller Gram matrix
    linear, cubic, quintic = NEWTON_SCHULZ_COEFFICIENTS
    matrix = matrix / (matrix.norm() + NORM_EPSILON)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        matrix = linear * matrix + (cubic * gram + quintic * gram @ gram) @ matrix
    return matrix
