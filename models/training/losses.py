"""The losses of the motion paper's Eq. 7-8, and those of domain-adversarial training."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from models.core.device import send

MIXING_ALPHA = 0.4
N_NEAREST = 3  # clips, among which semantic mixing picks a partner
REVERSAL_STEEPNESS = 10


def multi_positive_loss(logits: Tensor, labels: Tensor, shares: Tensor) -> Tensor:
    """Return the cross-entropy of Eq. 7, in which all texts of a clip's class are positives.

    Args:
        logits: Of each clip against the whole bank, [B, texts].
        labels: Soft labels, [B, classes].
        shares: Each class's weight on the texts, [classes, texts].
    """
    return functional.cross_entropy(logits, labels @ shares)


def adapter_penalty(adapted: Tensor, frozen: Tensor) -> Tensor:
    """Return the mean squared distance between adapted and frozen texts, [texts, width] each."""
    return (adapted - frozen).square().sum(1).mean()


def draw_mixing_partners(texts: Tensor, semantic: bool) -> Tensor:
    """Draw for each clip of a batch the index of another, as [B].

    Args:
        texts: The unit text vector of each clip's label, [B, width].
        semantic: Whether the partner is one of the three whose texts are nearest, or else any.
    """
    n_clips = len(texts)
    clips = torch.arange(n_clips, device=texts.device)
    if not semantic:
        offsets = send(torch.randint(1, n_clips, (n_clips,)), texts.device)
        return (clips + offsets) % n_clips
    cosines = (texts @ texts.T).detach().float()
    cosines.fill_diagonal_(-math.inf)
    n_candidates = min(N_NEAREST, n_clips - 1)
    nearest = cosines.topk(n_candidates, dim=1).indices
    choices = send(torch.randint(n_candidates, (n_clips,)), texts.device)
    return nearest[clips, choices]


def draw_mixing_shares(n_clips: int) -> Tensor:
    """Draw the share that each clip keeps in the blend with its partner, as [n_clips, 1]."""
    return torch.distributions.Beta(MIXING_ALPHA, MIXING_ALPHA).sample((n_clips, 1))


def mixing_loss(videos: Tensor, texts: Tensor, partners: Tensor, shares: Tensor) -> Tensor:
    """Return 1 less the mean cosine between blends of clips and the same blends of their texts.

    Args:
        videos: Each clip's projected embedding at unit length, [B, width].
        texts: The unit text vector of each clip's label, [B, width].
        partners: From `draw_mixing_partners`.
        shares: From `draw_mixing_shares`.
    """
    blended_videos = shares * videos + (1 - shares) * videos[partners]
    blended_texts = shares * texts + (1 - shares) * texts[partners]
    return 1 - functional.cosine_similarity(blended_videos, blended_texts).mean()


def class_weights(counts: Tensor, beta: float) -> Tensor:
    """Weigh classes by the inverse of their effective number of examples (Cui et al. 2019).

    Args:
        counts: The number of examples of each class.
        beta: At 0 every weight is 1. Towards 1, weights approach the inverse of the counts.
    """
    return ((1 - beta) / (1 - beta ** counts.double())).float()


def entropy(logits: Tensor) -> Tensor:
    """Return the mean entropy in nats of the predictions that `logits` [B, classes] make."""
    return -(logits.softmax(1) * logits.log_softmax(1)).sum(1).mean()


def reversal_strength(progress: float) -> float:
    """Return a strength that rises from 0 towards 1 with `progress` (Ganin et al. 2016)."""
    return 2 / (1 + math.exp(-REVERSAL_STEEPNESS * progress)) - 1


def reverse_gradient(features: Tensor, strength: float) -> Tensor:
    """Return `features` unchanged, with a gradient of `-strength` times the usual."""
    constant = features.detach()
    return constant - strength * (features - constant)
