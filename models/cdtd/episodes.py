"""The job that adapts CDTD to each episode's support clips, and then scores its queries."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.func import functional_call, vmap
from torch.nn.functional import normalize

from models.cdtd.adapt import Weights, adapt_representation, adapted_names, fit_classifier
from models.cdtd.model import Cdtd, Classifier, Summary
from models.cdtd.residual import Residual
from models.cdtd.settings import EpisodesSpec
from models.core.device import claim_device
from models.features.episodes import Episode, draw_episodes, save_episodes
from models.features.files import Features
from motion.core.errors import InputError, a_few
from motion.core.job import Context, run_job
from motion.core.progress import progress
from motion.core.scores import LABEL, Scores, load_arrays

# About how many numbers the episodes of one batch hold. On the CPU, more is no faster.
BATCH_NUMBERS = {"cpu": 2**23, "cuda": 2**28}
QUERY_BATCH = 2048


class Summaries(NamedTuple):
    """What an episode's classifier sees of its clips."""

    support: Tensor
    queries: Tensor


class Solver:
    """One problem's clips and episodes, and a model to solve them with."""

    def __init__(self, spec: EpisodesSpec, device: torch.device) -> None:
        problem = spec.problem
        self.spec, self.device, pool = spec, device, Features(problem.pool)
        self.pool, self.labels = torch.from_numpy(pool.array()), pool.labels(problem.classes)
        if problem.queries:
            if lost := set(problem.classes) - {example.label for example in pool.examples}:
                raise InputError(f"extraction skipped every training clip of {a_few(sorted(lost))}")
            tested = Features(problem.queries)
            self.queries = torch.from_numpy(tested.array())
            everything = map(np.arange, (len(problem.classes), len(pool), len(tested)))
            ways, support, queries = everything
            self.episodes = [Episode(0, ways, support, self.labels, queries)]
        else:
            tested, self.queries = pool, self.pool
            self.episodes = draw_episodes(pool, problem, spec.seed)
        self.ids = tested.ids
        self.texts = torch.empty(len(problem.classes), 0)
        if problem.text_bank:
            bank = load_file(problem.text_bank)
            self.texts = normalize(bank["shares"] @ bank["vectors"], dim=1)
        self._take_model(Cdtd.load(spec.model).requires_grad_(False).to(device))

    def _take_model(self, model: Cdtd) -> None:
        wanted = model.config.steps, model.config.features
        if self.pool.shape[1:] != wanted:
            raise InputError(f"the model takes features of {wanted}, not {self.pool.shape[1:]}")
        self.representation, head = model.representation, self.spec.head
        self.summary = Summary(model.representation, head)
        if model.config.head == head:
            self.classifier = model.classifier
        elif head in ("ce", "nce"):
            torch.manual_seed(self.spec.seed)
            shape = self.summary(self.pool[:1].to(self.device)).shape[1:]
            sizes = model.config.dynamics.hidden, len(self.episodes[0].ways)
            self.classifier = Classifier(head, shape, *sizes).to(self.device)

    def parameters_adapted(self) -> tuple[int, int]:
        """Return how many numbers each stage adapts."""
        names = adapted_names(self.representation, self.spec.few_shot.adapts)
        first = sum(self.representation.get_parameter(name).numel() for name in names)
        if self.spec.head in ("linear_u", "clip"):
            latents = self.representation.settings.latents * (4 if self.spec.head == "clip" else 1)
            return first, (self.pool.shape[2] + latents + 1) * len(self.episodes[0].ways)
        return first, sum(weight.numel() for weight in self.classifier.parameters())

    def solve(self, steps: int, heads: Sequence[dict[str, Any]]) -> list[list[np.ndarray]]:
        """Return each episode's scores of its queries, for each of the head's settings."""
        first, second = self.parameters_adapted()
        episode, summary = self.episodes[0], self.summary(self.pool[:1].to(self.device))
        first += len(episode.support) * self.pool[0].numel()
        second += (len(episode.support) + len(episode.queries)) * summary.numel()
        scores: list[list[np.ndarray]] = []
        with progress(None, len(self.episodes), "episode") as bar:
            # A classifier is small, so the second stage takes many more episodes at once.
            for batch in self._batches(self.episodes, second):
                seen: list[Summaries] = []
                for part in self._batches(batch, first):
                    seen += self._represent(part, steps)
                    bar.update(len(part))
                pairs = zip(batch, seen, strict=True)
                if self.spec.head == "linear_u":
                    scores += [[_probed(*pair)] for pair in pairs]
                elif self.spec.head == "clip":
                    scores += [self._corrected(*pair, heads) for pair in pairs]
                else:
                    scores += self._classify(batch, seen, [x["classifier_steps"] for x in heads])
        return scores

    def noise(self, episode: Episode, steps: int) -> Tensor:
        shape = (
            steps,
            len(episode.support),
            self.pool.shape[1],
            self.representation.settings.latents,
        )
        seed = np.random.SeedSequence([self.spec.seed, episode.number, 1]).generate_state(1)[0]
        return torch.randn(shape, generator=torch.Generator().manual_seed(int(seed)))

    def _batches(self, episodes: list[Episode], numbers_each: int) -> list[list[Episode]]:
        count = math.ceil(len(episodes) * numbers_each / BATCH_NUMBERS[self.device.type])
        size = math.ceil(len(episodes) / count)
        return [episodes[n : n + size] for n in range(0, len(episodes), size)]

    def _stacked(self, parts: list[Tensor], dim: int = 0) -> Tensor:
        return torch.stack(parts, dim).to(self.device)

    def _represent(self, batch: list[Episode], steps: int) -> Iterator[Summaries]:
        support = self._stacked([self.pool[episode.support] for episode in batch])
        noise = self._stacked([self.noise(episode, steps) for episode in batch], dim=1)
        adapted = adapt_representation(self.representation, support, noise, self.spec.few_shot)
        for n, summaries in enumerate(vmap(self._summarise)(adapted, support)):
            parts = self.queries[batch[n].queries].split(QUERY_BATCH)
            queries = [self._summarise(_nth(adapted, n), x.to(self.device)) for x in parts]
            yield Summaries(summaries, torch.cat(queries))

    def _classify(
        self, batch: list[Episode], seen: list[Summaries], lengths: Sequence[int]
    ) -> Iterator[list[np.ndarray]]:
        settings, support = self.spec.few_shot, self._stacked([each.support for each in seen])
        labels = self._stacked([torch.from_numpy(episode.labels) for episode in batch])
        texts = self._stacked([self.texts[episode.ways] for episode in batch])
        fits = [
            fit_classifier(self.classifier, support, labels, texts, n, settings) for n in lengths
        ]
        for n, each in enumerate(seen):
            inputs = each.queries, texts[n]
            logits = [functional_call(self.classifier, _nth(fit, n), inputs) for fit in fits]
            yield [scores.detach().softmax(1).cpu().numpy() for scores in logits]

    def _corrected(
        self, episode: Episode, seen: Summaries, heads: Sequence[dict[str, Any]]
    ) -> list[np.ndarray]:
        known = Residual.of(*seen, self.texts[episode.ways].to(self.device))
        labels = torch.from_numpy(episode.labels).to(self.device)
        return [known.logits(labels, **head).softmax(1).cpu().numpy() for head in heads]

    def _summarise(self, weights: Weights, clips: Tensor) -> Tensor:
        named = {f"representation.{name}": weight for name, weight in weights.items()}
        return functional_call(self.summary, named, (clips,))


def _probed(episode: Episode, seen: Summaries) -> np.ndarray:
    from models.features.probe import fit_probe  # the other heads need no scikit-learn

    support, queries = (rows[:, None].cpu().numpy() for rows in seen)
    return fit_probe(support, episode.labels).probabilities(queries)


def _nth(stack: Weights, number: int) -> Weights:
    return {name: weights[number] for name, weights in stack.items()}


def chosen_settings(spec: EpisodesSpec) -> dict[str, Any]:
    if spec.choice:
        header, (accuracies,) = load_arrays(spec.choice)
        return dict(header["tried"][accuracies.argmax()])
    (steps,), (head,) = spec.few_shot.representation_steps, spec.few_shot.head_settings(spec.head)
    return {"representation_steps": steps} | head


def main(spec: EpisodesSpec, context: Context) -> None:
    solver, classes = Solver(spec, claim_device(context)), spec.problem.classes
    head, (first, second) = chosen_settings(spec), solver.parameters_adapted()
    steps = head.pop("representation_steps")
    adapted = first + second if steps else second
    facts = {"representation_steps": steps, **head, "parameters_adapted": adapted}
    scores = [results[0] for results in solver.solve(steps, [head])]
    print(
        f"scored {sum(map(len, scores)):,} queries in {len(solver.episodes):,} episode(s): {facts}"
    )
    if spec.problem.queries:
        Scores(solver.ids, {LABEL: classes}, {LABEL: scores[0]}, facts).save(context.output)
    else:
        save_episodes(context.output, solver.ids, spec.problem, solver.episodes, scores, facts)


if __name__ == "__main__":
    run_job(EpisodesSpec, main)
