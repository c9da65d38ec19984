"""Solve a problem's episodes: adapt the representation to each one's support, then fit a head."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.func import functional_call, vmap
from torch.nn.functional import normalize

from models.cdtd.adapt import Weights, adapt_representation, adapted_names, episode_weights
from models.cdtd.heads import FewShotHead, HeadInput, Probabilities, build_head
from models.cdtd.model import Cdtd, Representation
from models.cdtd.settings import EpisodesSpec, HeadSettings
from models.features.episodes import Episode, draw_episodes
from models.features.files import Features
from models.features.settings import Problem
from motion.core.errors import InputError, a_few
from motion.core.progress import progress

# About how many numbers the episodes of one batch hold. On the CPU, more is no faster.
VALUES_PER_BATCH = {"cpu": 2**23, "cuda": 2**28}
QUERY_BATCH = 2048  # clips that are summarised at once
_NOISE_KEY = 1  # keeps an episode's noise apart from the draws that chose its clips


class EpisodeSolver:
    """Holds one problem's clips and episodes, and the model that solves them.

    Attributes:
        episodes: The problem's episodes.
        pool: The features that their support indexes, [clips, T, F].
        labels: The class of each clip in the pool.
        queries: The features that their queries index. Those may be the pool's.
        query_ids: The id of each clip in `queries`.
        texts: The unit vector of each class's texts, [classes, width]. With none, the width is 0.
    """

    def __init__(self, spec: EpisodesSpec, device: torch.device) -> None:
        """Read the features and the model, and draw the episodes.

        Raises:
            InputError: A class has too few clips, or the model takes other features.
        """
        self.spec = spec
        self.device = device
        problem = spec.problem
        pool = Features(problem.pool)
        self.pool = torch.from_numpy(pool.array())
        self.labels = pool.labels(problem.classes)
        if problem.queries:
            test = Features(problem.queries)
            self.episodes = [_all_way_episode(pool, test, problem.classes)]
            self.queries = torch.from_numpy(test.array())
            self.query_ids = test.ids
        else:
            self.episodes = draw_episodes(pool, problem, spec.seed)
            self.queries = self.pool
            self.query_ids = pool.ids
        self.texts = _class_texts(problem)

        model = Cdtd.load(spec.model).requires_grad_(False).to(device)
        shape = (model.config.steps, model.config.features)
        if self.pool.shape[1:] != shape:
            raise InputError(f"the model takes features of {shape}, not {self.pool.shape[1:]}")
        self.representation = model.representation
        self.head = build_head(spec, model, len(self.episodes[0].ways), device)
        self._summariser = _Summariser(self.representation, self.head)

    @property
    def n_representation_parameters(self) -> int:
        """How many of the representation's numbers adapt in one episode."""
        names = adapted_names(self.representation, self.spec.few_shot.adapts)
        return sum(self.representation.get_parameter(name).numel() for name in names)

    def solve(self, n_steps: int, head_settings: Sequence[HeadSettings]) -> list[Probabilities]:
        """Score the queries of every episode.

        Args:
            n_steps: The steps for which the representation adapts.
            head_settings: The ways in which the head is then fitted.

        Returns:
            For each episode, and each of `head_settings`, the probabilities [queries, ways].
        """
        values_to_adapt, values_to_classify = self._values_per_episode()
        scores = []
        with progress(None, len(self.episodes), "episode") as bar:
            # A head is small, so it takes many more episodes at once than adaptation does.
            for head_batch in self._split_into_batches(self.episodes, values_to_classify):
                inputs = []
                for batch in self._split_into_batches(head_batch, values_to_adapt):
                    inputs += self._adapt_and_summarise(batch, n_steps)
                    bar.update(len(batch))
                scores += self.head.score(inputs, head_settings)
        return scores

    def noise(self, episode: Episode, n_steps: int) -> Tensor:
        """Draw the posterior's noise for an episode's adaptation, [n_steps, support, T, d].

        It follows from the seed and the episode's number, so batching does not change it.
        """
        n_latents = self.representation.settings.latents
        shape = (n_steps, len(episode.support), self.pool.shape[1], n_latents)
        seeds = np.random.SeedSequence([self.spec.seed, episode.number, _NOISE_KEY])
        generator = torch.Generator().manual_seed(int(seeds.generate_state(1)[0]))
        return torch.randn(shape, generator=generator)

    def _values_per_episode(self) -> tuple[int, int]:
        """Return about how many numbers an episode holds in adaptation, and in fitting the head."""
        n_support = len(self.episodes[0].support)
        n_clips = n_support + len(self.episodes[0].queries)
        summary = self._summariser(self.pool[:1].to(self.device))
        to_adapt = self.n_representation_parameters + n_support * self.pool[0].numel()
        to_classify = self.head.n_parameters + n_clips * summary.numel()
        return to_adapt, to_classify

    def _split_into_batches(self, episodes: list[Episode], n_values: int) -> list[list[Episode]]:
        """Split episodes that hold `n_values` each into batches of nearly equal size."""
        n_batches = math.ceil(len(episodes) * n_values / VALUES_PER_BATCH[self.device.type])
        size = math.ceil(len(episodes) / n_batches)
        return [episodes[start : start + size] for start in range(0, len(episodes), size)]

    def _adapt_and_summarise(self, batch: list[Episode], n_steps: int) -> list[HeadInput]:
        """Adapt to each episode's support, and then summarise its clips for the head."""
        support = torch.stack([self.pool[episode.support] for episode in batch]).to(self.device)
        noise = torch.stack([self.noise(episode, n_steps) for episode in batch], dim=1)
        stack = adapt_representation(
            self.representation, support, noise.to(self.device), self.spec.few_shot
        )
        support_summaries = vmap(self._summarise)(stack, support)

        inputs = []
        for index, episode in enumerate(batch):
            weights = episode_weights(stack, index)
            chunks = self.queries[episode.queries].split(QUERY_BATCH)
            query_summaries = [self._summarise(weights, chunk.to(self.device)) for chunk in chunks]
            inputs.append(
                HeadInput(
                    support=support_summaries[index],
                    labels=torch.from_numpy(episode.labels).to(self.device),
                    queries=torch.cat(query_summaries),
                    texts=self.texts[episode.ways].to(self.device),
                )
            )
        return inputs

    def _summarise(self, weights: Weights, clips: Tensor) -> Tensor:
        """Return the head's summary of some clips, by a representation with these weights."""
        replaced = {f"representation.{name}": values for name, values in weights.items()}
        return functional_call(self._summariser, replaced, (clips,))


class _Summariser(nn.Module):
    """A head's `summarise` as a module, since `functional_call` can only call `forward`."""

    def __init__(self, representation: Representation, head: FewShotHead) -> None:
        super().__init__()
        self.representation = representation
        self.head = head

    def forward(self, features: Tensor) -> Tensor:
        return self.head.summarise(self.representation, features)


def _all_way_episode(pool: Features, test: Features, classes: list[str]) -> Episode:
    """Return the one episode whose support is the whole pool, and whose queries are all `test`."""
    missing = set(classes) - {example.label for example in pool.examples}
    if missing:
        raise InputError(f"extraction skipped every training clip of {a_few(sorted(missing))}")
    return Episode(
        number=0,
        ways=np.arange(len(classes)),
        support=np.arange(len(pool)),
        labels=pool.labels(classes),
        queries=np.arange(len(test)),
    )


def _class_texts(problem: Problem) -> Tensor:
    if not problem.text_bank:
        return torch.empty(len(problem.classes), 0)
    bank = load_file(problem.text_bank)
    return normalize(bank["shares"] @ bank["vectors"], dim=1)
