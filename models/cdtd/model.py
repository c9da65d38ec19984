"""CDTD's representation model (Eq. 2-6, 9), and its classifiers (Eq. 7-8, 10-11)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from models.cdtd.layers import DomainEstimator, mlp
from models.cdtd.prior import Transition, log_normal
from models.cdtd.residual import clip_summary
from models.cdtd.settings import CdtdConfig, Dynamics, Head
from models.core.saving import Portable

TEMPERATURE = 0.07


class Representation(nn.Module):
    """Every method takes features [B, T, F] as they were extracted."""

    mean: Tensor
    std: Tensor

    def __init__(self, settings: Dynamics, features: int) -> None:
        super().__init__()
        self.settings, latents = settings, settings.latents
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("std", torch.ones(features))
        self.encoder = mlp(features, settings.hidden, 2 * latents)
        self.decoder = mlp(latents, settings.hidden, features)
        if settings.uses_domain:
            self.estimator = DomainEstimator(features, latents, settings.experts)
        if context := latents * (settings.uses_history * settings.lag + settings.uses_domain):
            self.transition = Transition(latents, context, settings.prior_hidden)

    def standardised(self, features: Tensor) -> Tensor:
        return (features - self.mean) / self.std

    def latents(self, features: Tensor) -> Tensor:
        """Return the posterior's mean, [B, T, d]."""
        return self.encoder(self.standardised(features))[..., : self.settings.latents]

    def domains(self, features: Tensor) -> Tensor:
        """Return z^u, [B, T, d]."""
        return self.estimator(self.standardised(features))

    def context(self, latents: Tensor, domains: Tensor | None) -> Tensor:
        """Return what the prior of each frame from `lag` on is given: [B, T - lag, context]."""
        lag, parts = self.settings.lag, []
        if self.settings.uses_history:
            parts.append(latents[:, :-1].unfold(1, lag, 1).flatten(2))
        if domains is not None:
            # z^u_t has seen x_t. Given that, the prior could copy z_t and constrain nothing.
            late = self.settings.domain_sees == "past"
            parts.append((pad(domains, (0, 0, 1, -1)) if late else domains)[:, lag:])
        return torch.cat(parts, dim=2)

    def forward(self, features: Tensor, noise: Tensor) -> dict[str, Tensor]:
        """Return the terms of the negative ELBO, from one sample, by `noise` [B, T, d].

        Each is averaged over frames and clips. The KL terms are summed over the latents.
        """
        seen, lag = self.standardised(features), self.settings.lag
        mean, log_variance = self.encoder(seen).chunk(2, dim=-1)
        log_deviation = log_variance.clamp(-20, 10) / 2
        latents = mean + log_deviation.exp() * noise
        posterior, later = log_normal(noise) - log_deviation, latents[:, lag:]
        if self.settings.prior == "normal":
            prior = log_normal(later)
        else:
            domains = self.estimator(seen) if self.settings.uses_domain else None
            context = self.context(latents, domains).flatten(0, 1)
            prior = self.transition.log_density(later.flatten(0, 1), context).view(later.shape)
        features_averaged = seen.shape[2] if self.settings.reconstruction == "mean" else 1
        sums = {
            "reconstruction": (self.decoder(latents) - seen).square().sum() / features_averaged,
            "first_kl": (posterior[:, :lag] - log_normal(latents[:, :lag])).sum(),
            "kl": (posterior[:, lag:] - prior).sum(),
        }
        return {name: total / (len(seen) * seen.shape[1]) for name, total in sums.items()}


class Classifier(nn.Module):
    """Maps what `summary` gives of each clip to logits over `outputs` classes, or over texts."""

    def __init__(self, head: Head, shape: tuple[int, ...], hidden: int, outputs: int) -> None:
        super().__init__()
        self.by_text = head == "nce"
        inputs = shape[-1] if self.by_text else int(torch.Size(shape).numel())
        self.layers = mlp(inputs, hidden, outputs)

    def forward(self, summaries: Tensor, texts: Tensor) -> Tensor:
        if self.by_text:
            return normalize(self.layers(summaries).mean(1), dim=-1) @ texts.mT / TEMPERATURE
        return self.layers(summaries.flatten(1))


class Summary(nn.Module):
    """What a head sees of a clip. The paper's two see its latents alone."""

    def __init__(self, representation: Representation, head: Head) -> None:
        super().__init__()
        self.representation, self.head = representation, head

    def forward(self, features: Tensor) -> Tensor:
        model = self.representation
        if self.head in ("ce", "nce"):
            return model.latents(features)
        seen, domains = model.standardised(features), model.domains(features)
        if self.head == "clip":
            return clip_summary(features, seen, model.latents(features), domains)
        return torch.cat([seen, domains], dim=2).mean(1)


class Cdtd(Portable):
    """What the first phase leaves: the representation and, after its second stage, a classifier."""

    described_by = CdtdConfig
    config: CdtdConfig

    def __init__(self, config: CdtdConfig) -> None:
        super().__init__()
        self.config, dynamics = config, config.dynamics
        self.representation = Representation(dynamics, config.features)
        if config.head:
            shape = config.steps, dynamics.latents
            self.classifier = Classifier(config.head, shape, dynamics.hidden, config.outputs)

    def forward(self, features: Tensor, texts: Tensor) -> Tensor:
        """Return the classifier's logits. Only the `nce` head reads the classes' `texts`."""
        return self.classifier(self.representation.latents(features), texts)
