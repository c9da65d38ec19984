"""A head beyond the paper: CLIP's zero-shot answer, and a ridge regression of its errors."""

from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.functional import normalize, one_hot

N_LATENT_STATISTICS = 4  # in `clip_summary`
SHARPNESS = 6  # turns the regression's rough shares into logits, and changes no guess
EPSILON = 1e-6


def clip_summary(
    features: Tensor, standardised: Tensor, latents: Tensor, domains: Tensor
) -> Tensor:
    """Describe each clip by one vector.

    Args:
        features: CLIP's vector of each frame, [B, T, F].
        standardised: The same, standardised by the base clips.
        latents: z, [B, T, d].
        domains: z^u, [B, T, d].

    Returns:
        [B, 2F + 4d]: CLIP's own vector of the clip, its mean standardised feature, and then the
        statistics of its latents. Those are z's mean, trend and spread, and the mean z^u.
    """
    clip_vector = normalize(normalize(features, dim=2).mean(1), dim=1)
    mean_feature = normalize(standardised.mean(1), dim=1)
    time = torch.linspace(-1, 1, features.shape[1], device=features.device)[:, None]
    trend = (latents * time).mean(1)
    statistics = [latents.mean(1), trend, latents.std(1), domains.mean(1)]
    return torch.cat([clip_vector, mean_feature, *statistics], dim=1)


class ResidualRidge(NamedTuple):
    """All that the head needs of an episode's clips. Each field has the support's rows first.

    Attributes:
        cosines: The clips' cosines with the classes' texts, [clips, ways].
        feature_kernel: Their mean features' products with the support's, [clips, support].
        latent_kernel: The same for the statistics of their latents.
    """

    cosines: Tensor
    feature_kernel: Tensor
    latent_kernel: Tensor

    @classmethod
    def from_summaries(cls, support: Tensor, queries: Tensor, texts: Tensor) -> Self:
        """Compare clips' `clip_summary` with each other, and with `texts` [ways, F]."""
        n_support = len(support)
        width = texts.shape[1]
        summaries = torch.cat([support, queries])
        clip_vectors, features, latents = summaries.tensor_split([width, 2 * width], dim=1)
        # The latents were adapted to the support, so it is the support that standardises them.
        std, mean = torch.std_mean(latents[:n_support], dim=0)
        latents = normalize((latents - mean) / (std + EPSILON), dim=1)
        return cls(
            cosines=clip_vectors @ texts.T,
            feature_kernel=features @ features[:n_support].T,
            latent_kernel=latents @ latents[:n_support].T,
        )

    def logits(
        self, labels: Tensor, text_weight: float, penalty: float, latent_weight: float
    ) -> Tensor:
        """Fit to the support's `labels`, and return logits [queries, ways].

        `FewShot` says what the other arguments mean.
        """
        n_support = len(labels)
        ways = self.cosines.shape[1]
        zero_shot = text_weight * (self.cosines - self.cosines.mean(1, keepdim=True))
        errors = one_hot(labels, ways) - 1 / ways - zero_shot[:n_support]

        # The constant gives each class a bias.
        kernel = 1 + self.feature_kernel + latent_weight * self.latent_kernel
        system = kernel[:n_support] + penalty * torch.eye(n_support, device=kernel.device)
        corrections = kernel[n_support:] @ torch.linalg.solve(system, errors)
        return SHARPNESS * (zero_shot[n_support:] + corrections)
