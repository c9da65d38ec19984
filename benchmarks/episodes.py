"""Time adapting many CDTD episodes at once against a plain loop over them, on one thread."""

import argparse
import copy
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from benchmarks.timing import in_turn, machine
from models.cdtd.heads import MlpHead
from models.cdtd.model import Cdtd
from models.cdtd.settings import CdtdConfig, EpisodesSpec, FewShot
from models.cdtd.solver import EpisodeSolver
from models.features.episodes import Episode
from models.features.files import save_features
from models.features.settings import FeatureSource, Problem
from workflow.config.layers import load_config

N_CLASSES = 12
CLIPS_PER_CLASS = 10
N_ROUNDS = 3


def solve_plainly(
    solver: EpisodeSolver, episode: Episode, representation_steps: int, classifier_steps: int
) -> np.ndarray:
    """Solve one episode as anyone would write it. Tests hold the batched form to this.

    Returns:
        The probabilities [queries, ways].
    """
    assert isinstance(solver.head, MlpHead)
    model = copy.deepcopy(solver.representation)
    classifier = copy.deepcopy(solver.head.classifier)
    support = solver.pool[episode.support]
    labels = torch.from_numpy(episode.labels)
    texts = solver.texts[episode.ways]
    noise = solver.noise(episode, representation_steps)

    def negative_elbo(step: int) -> Tensor:
        terms = model(support, noise[step])
        kl = model.settings.kl_weight * terms["kl"]
        first_kl = model.settings.first_kl_weight * terms["first_kl"]
        return terms["reconstruction"] + kl + first_kl

    adapting = nn.ModuleList([model.encoder, model.estimator])
    _train(adapting, negative_elbo, representation_steps, solver.spec.few_shot)
    latents = model.latents(support).detach()

    def class_loss(step: int) -> Tensor:
        return cross_entropy(classifier(latents, texts), labels)

    _train(classifier, class_loss, classifier_steps, solver.spec.few_shot)
    with torch.no_grad():
        logits = classifier(model.latents(solver.queries[episode.queries]), texts)
    return logits.softmax(1).numpy()


def _train(
    module: nn.Module, loss: Callable[[int], Tensor], n_steps: int, settings: FewShot
) -> None:
    module.requires_grad_()
    optimiser = torch.optim.AdamW(
        module.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, n_steps)
    for step in range(n_steps):
        optimiser.zero_grad()
        loss(step).backward()
        optimiser.step()
        schedule.step()


def compare(solver: EpisodeSolver, representation_steps: int, classifier_steps: int) -> None:
    """Print the time of both forms, and how often they agree."""
    guesses = {}

    def solve_batched() -> None:
        solved = solver.solve(representation_steps, [{"classifier_steps": classifier_steps}])
        guesses["batched"] = np.concatenate([scores for (scores,) in solved]).argmax(1)

    def solve_in_loop() -> None:
        solved = [
            solve_plainly(solver, episode, representation_steps, classifier_steps)
            for episode in solver.episodes
        ]
        guesses["loop"] = np.concatenate(solved).argmax(1)

    seconds = in_turn({"batched": solve_batched, "loop": solve_in_loop}, N_ROUNDS)
    agreement = np.mean(guesses["batched"] == guesses["loop"])
    print(
        f"{representation_steps} + {classifier_steps} steps:",
        f"{seconds['batched']:.1f} s against {seconds['loop']:.1f} s,",
        f"{seconds['loop'] / seconds['batched']:.1f}x;",
        f"{agreement:.1%} of the guesses are the same",
    )


def _write_random_pool(folder: Path, classes: list[str], steps: int, width: int) -> FeatureSource:
    n_clips = len(classes) * CLIPS_PER_CLASS
    noise = np.random.default_rng(0).normal(size=(n_clips, steps, width)).astype(np.float16)
    features = {str(index): clip for index, clip in enumerate(noise)}
    save_features(folder / "features", features, skipped={})
    rows = [(str(index), "", classes[index % len(classes)]) for index in range(n_clips)]
    (folder / "listing").write_text(json.dumps(rows))
    return FeatureSource(listing=folder / "listing", sets=[[folder / "features"]])


def main() -> None:
    """Compare both forms on random features, with a preset's model and settings."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="demo")
    parser.add_argument("--width", type=int, default=512, help="of the features")
    parser.add_argument("--shots", type=int, default=1)
    parser.add_argument("--episodes", type=int, default=100)
    options = parser.parse_args()

    torch.set_num_threads(1)
    config = load_config({"preset": options.preset})
    few_shot = config.cdtd.few_shot
    steps = config.features["resnet"].frames
    classes = [str(number) for number in range(N_CLASSES)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = Cdtd(CdtdConfig(dynamics=config.cdtd.dynamics, features=options.width, steps=steps))
        model.save(folder)
        problem = Problem(
            pool=_write_random_pool(folder, classes, steps, options.width),
            classes=classes,
            shots=options.shots,
            episodes=options.episodes,
        )
        spec = EpisodesSpec(model=folder, head="ce", few_shot=few_shot, problem=problem, seed=0)
        solver = EpisodeSolver(spec, torch.device("cpu"))

    print(f"{options.episodes} 5-way {options.shots}-shot episodes on {machine()}")
    for representation_steps in few_shot.representation_steps:
        compare(solver, representation_steps, few_shot.classifier_steps[-1])


if __name__ == "__main__":
    main()
