"""Adapting many CDTD episodes at once, against a plain loop over them, on one thread."""

import argparse
import copy
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import nn

from benchmarks.timing import in_turn, machine
from models.cdtd.episodes import Solver
from models.cdtd.model import Cdtd
from models.cdtd.settings import CdtdConfig, EpisodesSpec
from models.features.episodes import Episode
from models.features.files import save_features
from models.features.settings import FeatureSource, Problem
from workflow.config.layers import load_config

CLASSES, CLIPS = 12, 10


def one_episode_plainly(solver: Solver, episode: Episode, steps: int, length: int) -> np.ndarray:
    """The second phase as anyone would write it. Tests hold the batched form to this."""
    summary, classifier = copy.deepcopy(solver.summary), copy.deepcopy(solver.classifier)
    model, settings = summary.representation, solver.spec.few_shot
    support, texts = solver.pool[episode.support], solver.texts[episode.ways]

    def descend(module: nn.Module, count: int, loss: Callable[[int], torch.Tensor]) -> None:
        weights = module.requires_grad_().parameters()
        optimiser = torch.optim.AdamW(
            weights, settings.learning_rate, weight_decay=settings.weight_decay, fused=True
        )
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, count)
        for step in range(count):
            optimiser.zero_grad()
            loss(step).backward()
            optimiser.step()
            schedule.step()

    def elbo(step: int) -> torch.Tensor:
        terms = model(support, noise[step])
        kl, first_kl = model.settings.kl_weight, model.settings.first_kl_weight
        return terms["reconstruction"] + kl * terms["kl"] + first_kl * terms["first_kl"]

    noise, labels = solver.noise(episode, steps), torch.from_numpy(episode.labels)
    descend(nn.ModuleList([model.encoder, model.estimator]), steps, elbo)
    seen = summary(support).detach()
    descend(
        classifier, length, lambda _: nn.functional.cross_entropy(classifier(seen, texts), labels)
    )
    with torch.no_grad():
        return classifier(summary(solver.queries[episode.queries]), texts).softmax(1).numpy()


def compare(solver: Solver, steps: int, length: int) -> None:
    scores: dict[str, list[np.ndarray]] = {}
    heads = [{"classifier_steps": length}]
    seconds = in_turn(
        {
            "batched": lambda: scores.update(batched=[x[0] for x in solver.solve(steps, heads)]),
            "loop": lambda: scores.update(
                loop=[one_episode_plainly(solver, e, steps, length) for e in solver.episodes]
            ),
        },
        3,
    )
    batched, loop = map(np.concatenate, scores.values())
    print(
        f"{steps} + {length} steps: {seconds['batched']:.1f} s against {seconds['loop']:.1f} s,",
        f"{seconds['loop'] / seconds['batched']:.1f}x;",
        f"{np.mean(batched.argmax(1) == loop.argmax(1)):.1%} of the guesses are the same",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="demo")
    parser.add_argument("--width", type=int, default=512, help="of the features")
    parser.add_argument("--shots", type=int, default=1)
    parser.add_argument("--episodes", type=int, default=100)
    options, device = parser.parse_args(), torch.device("cpu")
    config = load_config({"preset": options.preset})
    steps, few_shot = config.features["resnet"].frames, config.cdtd.few_shot
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as name:
        folder, ids = Path(name), list(map(str, range(CLASSES * CLIPS)))
        noise = np.random.default_rng(0).normal(size=(len(ids), steps, options.width))
        save_features(
            folder / "features", dict(zip(ids, noise.astype(np.float16), strict=True)), {}
        )
        (folder / "listing").write_text(json.dumps([(x, "", str(int(x) % CLASSES)) for x in ids]))
        Cdtd(CdtdConfig(dynamics=config.cdtd.dynamics, features=options.width, steps=steps)).save(
            folder
        )
        pool = FeatureSource(listing=folder / "listing", sets=[[folder / "features"]])
        problem = Problem(
            pool=pool, classes=ids[:CLASSES], shots=options.shots, episodes=options.episodes
        )
        spec = EpisodesSpec(model=folder, head="ce", few_shot=few_shot, problem=problem, seed=0)
        solver = Solver(spec, device)
    print(f"{options.episodes} 5-way {options.shots}-shot episodes on {machine()}")
    for steps in few_shot.representation_steps:
        compare(solver, steps, few_shot.classifier_steps[-1])


if __name__ == "__main__":
    main()
