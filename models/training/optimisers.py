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


def build_optimisers(model: nn.Module, training: Training, fused: bool = True) -> Optimisers:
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
    # None is torch's default. False would also keep it from updating many weights in one call.
    adamw = torch.optim.AdamW(groups, weight_decay=training.weight_decay, fused=fused or None)
    optimisers["adamw"] = adamw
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

    # `GradScaler` then sets `grad_scale` and `found_inf` for a step, as it does for a fused AdamW.
    # Otherwise it would wait for the GPU, to read whether the step is to be left out.
    _step_supports_amp_scaling = True

    def __init__(self, groups: list[dict[str, Any]], lr: float, weight_decay: float) -> None:
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        """Update each kernel that has a gradient. `closure` is torch's, and is not used."""
        overflowed = getattr(self, "found_inf", None)
        for group in self.param_groups:
            kernels = [kernel for kernel in group["params"] if kernel.grad is not None]
            momenta = [self._momentum(kernel) for kernel in kernels]
            changed = [*kernels, *momenta]
            earlier = [] if overflowed is None else [tensor.clone() for tensor in changed]
            self._update(kernels, momenta, group)
            if overflowed is not None:
                is_left_out = overflowed > 0
                for tensor, old in zip(changed, earlier, strict=True):
                    torch.where(is_left_out, old, tensor, out=tensor)

    def _momentum(self, kernel: Tensor) -> Tensor:
        state = self.state[kernel]
        if not state:
            state["momentum"] = torch.zeros_like(kernel)
        momentum: Tensor = state["momentum"]
        return momentum

    def _update(self, kernels: list[Any], momenta: list[Tensor], group: dict[str, Any]) -> None:
        if not kernels:
            return
        gradients = [kernel.grad for kernel in kernels]
        loss_scale = getattr(self, "grad_scale", None)
        if loss_scale is not None:
            torch._foreach_div_(gradients, loss_scale)
        torch._foreach_lerp_(momenta, gradients, 1 - MUON_MOMENTUM)
        directions = torch._foreach_lerp(gradients, momenta, MUON_MOMENTUM)
        torch._foreach_mul_(kernels, 1 - group["lr"] * group["weight_decay"])
        for kernel, direction in zip(kernels, directions, strict=True):
            # Any order of the columns will do, and this is the one that they have in memory.
            rows = direction.movedim(1, -1)
            update = orthogonalise(rows.flatten(1)).reshape(rows.shape)
            kernel.add_(update.movedim(-1, 1), alpha=-group["lr"])


def orthogonalise(matrix: Tensor) -> Tensor:
    """Return the matrix with its singular values drawn towards 1, by Newton-Schulz iteration.

    Each iteration multiplies the matrix by a polynomial of its Gram matrix. A kernel's matrix is
    far wider than high, so the iterations run on the small Gram matrix alone, and the product of
    their factors is applied once.
    """
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T  # which has the smaller Gram matrix
    matrix = matrix / (torch.linalg.vector_norm(matrix) + NORM_EPSILON)
    gram = matrix @ matrix.T
    factor = _newton_schulz_factor(gram)
    product = factor
    for _ in range(NEWTON_SCHULZ_STEPS - 1):
        gram = factor @ gram @ factor
        factor = _newton_schulz_factor(gram)
        product = factor @ product
    return product @ matrix


def _newton_schulz_factor(gram: Tensor) -> Tensor:
    linear, cubic, quintic = NEWTON_SCHULZ_COEFFICIENTS
    factor = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
    factor.diagonal().add_(linear)
    return factor
