"""Adapting many CDTD episodes at once, against one at a time, on one thread."""

import argparse
import json
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import torch

from benchmarks.timing import in_turn, machine
from models.cdtd.episodes import Solver
from models.cdtd.model import Cdtd
from models.cdtd.settings import CdtdBlueprint, EpisodesSpec, Problem
from models.features.files import save_features
from models.features.settings import FeatureSource
from workflow.configuration import load_config

CLASSES, CLIPS = 12, 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="demo")
    parser.add_argument("--width", type=int, default=512, help="of the features")
    parser.add_argument("--shots", type=int, default=1)
    parser.add_argument("--episodes", type=int, default=40)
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
        Cdtd(
            CdtdBlueprint(dynamics=config.cdtd.dynamics, features=options.width, steps=steps)
        ).save(folder)
        pool = FeatureSource(listing=folder / "listing", sets=[[folder / "features"]])
        problem = Problem(
            pool=pool, classes=ids[:CLASSES], shots=options.shots, episodes=options.episodes
        )
        spec = EpisodesSpec(model=folder, head="ce", few_shot=few_shot, problem=problem, seed=0)
        solver = Solver(spec, problem, device)
    print(f"{options.episodes} 5-way {options.shots}-shot episodes on {machine()}")
    for length in few_shot.representation_steps:
        solve = partial(solver.solve, length, few_shot.classifier_steps[-1:])
        seconds = in_turn({"batched": solve, "loop": partial(solve, at_once=1)}, 1)
        gap = np.abs(
            np.concatenate(solve()[:2], axis=1) - np.concatenate(solve(at_once=1)[:2], axis=1)
        ).max()
        print(
            f"{length} + {few_shot.classifier_steps[-1]} steps:",
            f"{seconds['batched']:.1f} s against {seconds['loop']:.1f} s,",
            f"{seconds['loop'] / seconds['batched']:.1f}x;",
            f"probabilities differ by at most {gap:.0e}",
        )


if __name__ == "__main__":
    main()
