"""A head beyond the paper: CLIP's zero-shot answer, and a ridge regression of its errors."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize, one_hot

SHARPNESS = 6  # from a ridge regression's rough shares to probabilities. It changes no guess


def clip_summary(
    features: Tensor, standardised: Tensor, latents: Tensor, domains: Tensor
) -> Tensor:
    """Return [B, 2F + 4d]: CLIP's own vector of a clip, its mean feature, and its latents.

    Those are the mean z, its trend and its spread over time, and the mean z^u.
    """
    time = torch.linspace(-1, 1, features.shape[1], device=features.device)[:, None]
    parts = [
        normalize(normalize(features, dim=2).mean(1), dim=1),
        normalize(standardised.mean(1), dim=1),
        *(latents.mean(1), (latents * time).mean(1), latents.std(1)),
        domains.mean(1),
    ]
    return torch.cat(parts, dim=1)


class Residual(NamedTuple):
    """What the head knows of an episode's clips, with the support's first.

    That is their `cosines` with the classes' texts, and their products with the support's
    `features` and `latents`.
    """

    cosines: Tensor
    features: Tensor
    latents: Tensor

    @classmethod
    def of(cls, support: Tensor, queries: Tensor, texts: Tensor) -> "Residual":
        """The latents are standardised by the support's, since they were adapted to it."""
        count, width = len(support), texts.shape[1]
        own, features, latents = torch.cat([support, queries]).tensor_split([width, 2 * width], 1)
        std, mean = torch.std_mean(latents[:count], 0)
        latents = normalize((latents - mean) / (std + 1e-6), dim=1)
        return cls(own @ texts.T, features @ features[:count].T, latents @ latents[:count].T)

    def logits(
        self, labels: Tensor, text_weight: float, penalty: float, latent_weight: float
    ) -> Tensor:
        """Return [queries, ways], given the support's `labels`."""
        count, ways = len(labels), self.cosines.shape[1]
        start = text_weight * (self.cosines - self.cosines.mean(1, keepdim=True))
        kernel = 1 + self.features + latent_weight * self.latents  # 1 is each class's bias
        system = kernel[:count] + penalty * torch.eye(count, device=kernel.device)
        errors = one_hot(labels, ways) - 1 / ways - start[:count]
        return SHARPNESS * (start[count:] + kernel[count:] @ torch.linalg.solve(system, errors))
