"""CDTD's representation model (Eq. 2-6, 9), and its classifiers (Eq. 7-8, 10-11)."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from models.cdtd.layers import DomainEstimator, mlp
from models.cdtd.prior import Transition, normal_log_density
from models.cdtd.settings import CdtdConfig, Dynamics, Head
from models.core.saving import PortableModel

LOG_VARIANCE_RANGE = (-20, 10)  # of the posterior
TEMPERATURE = 0.07  # of the `nce` head


class Representation(nn.Module):
    """A variational autoencoder of each frame's features, under a prior of their dynamics.

    Its methods take features [B, T, F] as they were extracted, and standardise them by `mean` and
    `std`, which are those of the base clips.
    """

    mean: Tensor
    std: Tensor

    def __init__(self, settings: Dynamics, features: int) -> None:
        """Build the modules that the settings' prior needs, for `features` numbers a frame."""
        super().__init__()
        self.settings = settings
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("std", torch.ones(features))
        self.encoder = mlp(features, settings.hidden, 2 * settings.latents)
        self.decoder = mlp(settings.latents, settings.hidden, features)
        context_width = 0
        if settings.uses_history:
            context_width += settings.lag * settings.latents
        if settings.uses_domain:
            context_width += settings.latents
            self.estimator = DomainEstimator(features, settings.latents, settings.experts)
        if context_width > 0:
            self.transition = Transition(settings.latents, context_width, settings.prior_hidden)

    def standardise(self, features: Tensor) -> Tensor:
        """Return the features as the modules see them."""
        return (features - self.mean) / self.std

    def latents(self, features: Tensor) -> Tensor:
        """Return the posterior's mean of z, [B, T, d]."""
        return self.encoder(self.standardise(features))[..., : self.settings.latents]

    def domains(self, features: Tensor) -> Tensor:
        """Return z^u, [B, T, d]."""
        return self.estimator(self.standardise(features))

    def context(self, latents: Tensor, domains: Tensor | None) -> Tensor:
        """Return what the prior of each frame from `lag` on is given: [B, T - lag, context].

        Args:
            latents: z, [B, T, d].
            domains: z^u, [B, T, d], or None where the prior does not use it.
        """
        lag = self.settings.lag
        parts = []
        if self.settings.uses_history:
            windows = latents[:, :-1].unfold(dimension=1, size=lag, step=1)
            parts.append(windows.flatten(2))
        if domains is not None:
            # z^u_t has seen x_t. Given that, the prior could copy z_t and constrain nothing.
            if self.settings.domain_sees == "past":
                domains = pad(domains, (0, 0, 1, -1))  # delayed by one frame
            parts.append(domains[:, lag:])
        return torch.cat(parts, dim=2)

    def forward(self, features: Tensor, noise: Tensor) -> dict[str, Tensor]:
        """Estimate the negative ELBO from one sample of the posterior.

        Args:
            features: [B, T, F].
            noise: The standard normal draws behind the sample, [B, T, d].

        Returns:
            The terms that `Dynamics.loss_weights` names. Each is averaged over frames and clips.
            The KL terms are summed over the latents.
        """
        n_clips, n_steps, width = features.shape
        lag = self.settings.lag
        standardised = self.standardise(features)
        mean, log_variance = self.encoder(standardised).chunk(2, dim=-1)
        log_std = log_variance.clamp(*LOG_VARIANCE_RANGE) / 2
        latents = mean + log_std.exp() * noise
        log_posterior = normal_log_density(noise) - log_std
        log_prior = self._log_prior(standardised, latents)

        reconstruction = (self.decoder(latents) - standardised).square().sum()
        if self.settings.reconstruction == "mean":
            reconstruction = reconstruction / width
        # The first frames have no history, so their prior is the standard normal.
        first_kl = (log_posterior[:, :lag] - normal_log_density(latents[:, :lag])).sum()
        kl = (log_posterior[:, lag:] - log_prior).sum()

        totals = {"reconstruction": reconstruction, "first_kl": first_kl, "kl": kl}
        return {name: total / (n_clips * n_steps) for name, total in totals.items()}

    def _log_prior(self, standardised: Tensor, latents: Tensor) -> Tensor:
        """Return the prior's log density of the latents from `lag` on, [B, T - lag, d]."""
        later = latents[:, self.settings.lag :]
        if self.settings.prior == "normal":
            return normal_log_density(later)
        domains = self.estimator(standardised) if self.settings.uses_domain else None
        context = self.context(latents, domains).flatten(0, 1)
        return self.transition.log_density(later.flatten(0, 1), context).view(later.shape)


class Classifier(nn.Module):
    """One of the paper's two heads, which classify a clip by its latents.

    `ce` is an MLP of all frames' latents. `nce` maps each frame's to the space of the classes'
    texts, and compares their mean with each text.
    """

    def __init__(self, head: Head, shape: tuple[int, int], hidden: int, outputs: int) -> None:
        """Build the MLP.

        Args:
            head: `ce` or `nce`.
            shape: T and d.
            hidden: The MLP's width.
            outputs: The number of classes, or for `nce` the width of the texts.
        """
        super().__init__()
        self.by_text = head == "nce"
        inputs = shape[-1] if self.by_text else math.prod(shape)
        self.layers = mlp(inputs, hidden, outputs)

    def forward(self, latents: Tensor, texts: Tensor) -> Tensor:
        """Return logits [B, classes] for `latents` [B, T, d]. Only `nce` reads `texts`."""
        if not self.by_text:
            return self.layers(latents.flatten(1))
        embeddings = normalize(self.layers(latents).mean(1), dim=-1)
        return embeddings @ texts.mT / TEMPERATURE


class Cdtd(PortableModel):
    """What the first phase leaves: the representation and, after its second stage, a classifier."""

    config_class = CdtdConfig
    config: CdtdConfig

    def __init__(self, config: CdtdConfig) -> None:
        super().__init__()
        self.config = config
        self.representation = Representation(config.dynamics, config.features)
        if config.head:
            shape = (config.steps, config.dynamics.latents)
            self.classifier = Classifier(config.head, shape, config.dynamics.hidden, config.outputs)

    def forward(self, features: Tensor, texts: Tensor) -> Tensor:
        """Classify clips.

        Args:
            features: [B, T, F].
            texts: The classes' unit vectors, [classes, width]. Only the `nce` head reads them.

        Returns:
            Logits, [B, classes].
        """
        return self.classifier(self.representation.latents(features), texts)
