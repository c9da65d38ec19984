"""The job that tries the second phase's settings on held-out base classes."""

import numpy as np

from models.cdtd.episodes import Solver
from models.cdtd.settings import EpisodesSpec
from models.core.device import claim_device
from motion.core.job import Context, run_job
from motion.core.scores import save_arrays


def main(spec: EpisodesSpec, context: Context) -> None:
    solver, heads = Solver(spec, claim_device(context)), spec.few_shot.head_settings(spec.head)
    tried, accuracies = [], []
    for steps in spec.few_shot.representation_steps:
        right = [
            [np.mean(e.ways[scores.argmax(1)] == solver.labels[e.queries]) for scores in results]
            for e, results in zip(solver.episodes, solver.solve(steps, heads), strict=True)
        ]
        tried += [{"representation_steps": steps} | head for head in heads]
        accuracies += list(100 * np.mean(right, axis=0))
    for settings, accuracy in zip(tried, accuracies, strict=True):
        print(f"top-1 of {accuracy:.1f} on held-out base classes with {settings}")
    save_arrays(context.output, {"tried": tried}, [np.array(accuracies)])


if __name__ == "__main__":
    run_job(EpisodesSpec, main)
