"""The job that tries the second phase's settings on episodes of held-out base classes."""

import numpy as np

from models.cdtd.settings import EpisodesSpec, HeadSettings
from models.cdtd.solver import EpisodeSolver
from models.core.device import claim_device
from motion.core.job import Context, run_job
from motion.core.messages import log
from motion.core.scores import save_arrays


def _accuracies(
    solver: EpisodeSolver, n_steps: int, head_settings: list[HeadSettings]
) -> np.ndarray:
    """Return the episodes' mean top-1 in percent, for each of the head's settings."""
    by_episode = []
    for episode, scores in zip(solver.episodes, solver.solve(n_steps, head_settings), strict=True):
        truths = solver.labels[episode.queries]
        all_guesses = [episode.ways[probabilities.argmax(1)] for probabilities in scores]
        by_episode.append([np.mean(guesses == truths) for guesses in all_guesses])
    return 100 * np.mean(by_episode, axis=0)


def main(spec: EpisodesSpec, context: Context) -> None:
    """Save every combination of the settings with its accuracy. `episodes.py` takes the best."""
    solver = EpisodeSolver(spec, claim_device(context))
    head_settings = spec.few_shot.head_settings(spec.head)
    tried = []
    accuracies: list[float] = []
    for n_steps in spec.few_shot.representation_steps:
        tried += [{"representation_steps": n_steps} | settings for settings in head_settings]
        accuracies.extend(_accuracies(solver, n_steps, head_settings))
    for settings, accuracy in zip(tried, accuracies, strict=True):
        log.info(f"top-1 of {accuracy:.1f} on held-out base classes with {settings}")
    save_arrays(context.output, {"tried": tried}, [np.array(accuracies)])


if __name__ == "__main__":
    run_job(EpisodesSpec, main)
