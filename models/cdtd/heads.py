"""The heads of the second phase. Each is fitted to an episode's support, and scores its queries."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.func import functional_call

from models.cdtd.adapt import episode_weights, fit_classifier
from models.cdtd.model import Cdtd, Classifier, Representation
from models.cdtd.residual import N_LATENT_STATISTICS, ResidualRidge, clip_summary
from models.cdtd.settings import EpisodesSpec, FewShot, HeadSettings

# One episode's probabilities [queries, ways], under each of the settings that were tried.
Probabilities = list[np.ndarray]


class HeadInput(NamedTuple):
    """What a head is given of one episode.

    Attributes:
        support: The head's summary of each support clip, by the adapted representation.
        labels: Their classes, counting from 0 within the episode.
        queries: Its summary of each query.
        texts: The unit vectors of the episode's classes, [ways, width]. The width may be 0.
    """

    support: Tensor
    labels: Tensor
    queries: Tensor
    texts: Tensor


class FewShotHead(ABC):
    """Classifies an episode's queries from its support clips.

    Attributes:
        n_parameters: How many numbers it fits in one episode.
    """

    n_parameters: int

    @abstractmethod
    def summarise(self, representation: Representation, features: Tensor) -> Tensor:
        """Return what this head sees of each clip in `features` [B, T, F]."""

    @abstractmethod
    def score(
        self, episodes: Sequence[HeadInput], settings: Sequence[HeadSettings]
    ) -> list[Probabilities]:
        """Fit to each episode under each of the settings, and score its queries."""


class MlpHead(FewShotHead):
    """The paper's `ce` and `nce`: a classifier of the latents, which takes gradient steps."""

    def __init__(self, classifier: Classifier, few_shot: FewShot) -> None:
        self.classifier = classifier
        self.n_parameters = sum(weights.numel() for weights in classifier.parameters())
        self._few_shot = few_shot

    def summarise(self, representation: Representation, features: Tensor) -> Tensor:
        return representation.latents(features)

    def score(
        self, episodes: Sequence[HeadInput], settings: Sequence[HeadSettings]
    ) -> list[Probabilities]:
        support = torch.stack([episode.support for episode in episodes])
        labels = torch.stack([episode.labels for episode in episodes])
        texts = torch.stack([episode.texts for episode in episodes])
        scores: list[Probabilities] = [[] for _ in episodes]
        for setting in settings:
            n_steps = setting["classifier_steps"]
            stack = fit_classifier(self.classifier, support, labels, texts, n_steps, self._few_shot)
            for index, episode in enumerate(episodes):
                weights = episode_weights(stack, index)
                logits = functional_call(self.classifier, weights, (episode.queries, texts[index]))
                scores[index].append(_to_probabilities(logits))
        return scores


class ProbeHead(FewShotHead):
    """`linear_u`: the linear probe on a clip's mean feature, joined with its mean z^u."""

    def __init__(self, n_features: int, n_latents: int, ways: int) -> None:
        self.n_parameters = (n_features + n_latents + 1) * ways

    def summarise(self, representation: Representation, features: Tensor) -> Tensor:
        parts = [representation.standardise(features), representation.domains(features)]
        return torch.cat(parts, dim=2).mean(1)

    def score(
        self, episodes: Sequence[HeadInput], settings: Sequence[HeadSettings]
    ) -> list[Probabilities]:
        from models.features.probe import fit_probe  # the other heads need no scikit-learn

        scores = []
        for episode in episodes:
            support = episode.support[:, None].cpu().numpy()
            queries = episode.queries[:, None].cpu().numpy()
            probe = fit_probe(support, episode.labels.cpu().numpy())
            scores.append([probe.probabilities(queries)])  # it has no settings to try
        return scores


class ClipHead(FewShotHead):
    """`clip`: CLIP's zero-shot answer, corrected by a ridge regression."""

    def __init__(self, n_features: int, n_latents: int, ways: int) -> None:
        self.n_parameters = (n_features + N_LATENT_STATISTICS * n_latents + 1) * ways

    def summarise(self, representation: Representation, features: Tensor) -> Tensor:
        return clip_summary(
            features,
            representation.standardise(features),
            representation.latents(features),
            representation.domains(features),
        )

    def score(
        self, episodes: Sequence[HeadInput], settings: Sequence[HeadSettings]
    ) -> list[Probabilities]:
        scores = []
        for episode in episodes:
            ridge = ResidualRidge.from_summaries(episode.support, episode.queries, episode.texts)
            all_logits = [ridge.logits(episode.labels, **setting) for setting in settings]
            scores.append([_to_probabilities(logits) for logits in all_logits])
        return scores


def build_head(spec: EpisodesSpec, model: Cdtd, ways: int, device: torch.device) -> FewShotHead:
    """Build a spec's head for episodes of `ways` classes.

    A classifier starts from the model's own if that is of the same kind, and else from the seed.
    """
    config = model.config
    if spec.head == "linear_u":
        return ProbeHead(config.features, config.dynamics.latents, ways)
    if spec.head == "clip":
        return ClipHead(config.features, config.dynamics.latents, ways)
    if spec.head == config.head:
        return MlpHead(model.classifier, spec.few_shot)
    torch.manual_seed(spec.seed)
    shape = (config.steps, config.dynamics.latents)
    classifier = Classifier(spec.head, shape, config.dynamics.hidden, ways)
    return MlpHead(classifier.to(device), spec.few_shot)


def _to_probabilities(logits: Tensor) -> np.ndarray:
    return logits.detach().softmax(1).cpu().numpy()
