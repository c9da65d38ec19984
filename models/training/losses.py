"""The losses of Eq. 7-8, and of domain-adversarial training."""

import math

import torch
from torch import Tensor
from torch.nn import functional

MIXING_ALPHA = 0.4
NEAREST = 3


def multi_positive(logits: Tensor, labels: Tensor, shares: Tensor) -> Tensor:
    """Eq. 7. `logits` [B, N] are over the whole bank, `labels` [B, C] soft, `shares` [C, N]."""
    return functional.cross_entropy(logits, labels @ shares)


def adapter_penalty(adapted: Tensor, frozen: Tensor) -> Tensor:
    """Return the mean squared distance between adapted and frozen texts, [N, W] each."""
    return (adapted - frozen).square().sum(1).mean()


def mixing_partners(prototypes: Tensor, semantic: bool) -> Tensor:
    """Pick another member of the batch for each: any, or one of the three nearest in text."""
    count = len(prototypes)
    if not semantic:
        return (torch.arange(count) + torch.randint(1, count, (count,))) % count
    nearness = (prototypes @ prototypes.T).detach().float().fill_diagonal_(-math.inf)
    nearest = nearness.topk(min(NEAREST, count - 1), dim=1).indices
    return nearest[torch.arange(count), torch.randint(nearest.shape[1], (count,))]


def mixing_shares(count: int) -> Tensor:
    return torch.distributions.Beta(MIXING_ALPHA, MIXING_ALPHA).sample((count, 1))


def mixing(videos: Tensor, prototypes: Tensor, partners: Tensor, shares: Tensor) -> Tensor:
    """Return 1 - cosine between blends of unit video embeddings and of their texts, [B, W] each."""
    video, text = (shares * x + (1 - shares) * x[partners] for x in (videos, prototypes))
    return 1 - functional.cosine_similarity(video, text).mean()


def class_weights(counts: Tensor, beta: float) -> Tensor:
    """Weigh classes by their effective number of examples (Cui et al. 2019). β = 0 weighs none."""
    return ((1 - beta) / (1 - beta ** counts.double())).float()


def entropy(logits: Tensor) -> Tensor:
    return -(logits.softmax(1) * logits.log_softmax(1)).sum(1).mean()


def reversal_strength(progress: float) -> float:
    """Rise from 0 towards 1 as `progress` goes from 0 to 1 (Ganin et al. 2016)."""
    return 2 / (1 + math.exp(-10 * progress)) - 1


def reverse_gradient(features: Tensor, strength: float) -> Tensor:
    """Return `features` unchanged, with a gradient of `-strength` times the usual."""
    frozen = features.detach()
    return frozen - strength * (features - frozen)
