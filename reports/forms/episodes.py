"""Cells whose one output holds many few-shot episodes. Each episode counts as a trial."""

from dataclasses import replace

import numpy as np

from motion.audit.intervals import of_mean
from motion.core.scores import EpisodeScores
from reports.core.estimates import Coverage, Interval, Outcome, Result, Unavailable, mean_of_trials
from reports.core.splits import Split
from reports.forms.base import Form, Splits, make_result
from reports.metrics.accuracy import Top1
from reports.metrics.base import Metric
from reports.specs.table import Cell

# Two episodes are the same if their probabilities agree to one part in so many.
PROBABILITY_STEPS = 1000


class EpisodesForm(Form):
    """Gives the top-1 over a job's few-shot episodes."""

    names = ("episodes",)

    def results(self, cell: Cell, splits: Splits) -> list[Result]:
        (trial,) = cell.trials
        scores = EpisodeScores.load(trial.output_file)
        split = splits[str(trial.split)]
        accuracies = _episode_accuracies(scores, split)
        coverage = Coverage(len(split.test), n_missing=len(split.test) - len(scores.ids))

        def measure(metric: Metric) -> Outcome:
            if not isinstance(metric, Top1):
                return Unavailable("episodes have only top-1", coverage)
            low, high = of_mean(accuracies)
            return replace(
                mean_of_trials(accuracies.tolist()),
                interval=Interval(low, high),
                n_repeats=len(scores.ways) - len(accuracies),
                coverage=coverage,
            )

        return [make_result(cell, measure)]


def _episode_accuracies(scores: EpisodeScores, split: Split) -> np.ndarray:
    """Return each episode's top-1, in percent. A small pool repeats episodes, which count once."""
    labels = {clip.id: clip.label for clip in split.test}
    truths = np.array([scores.classes.index(labels[clip_id]) for clip_id in scores.ids])
    episodes, clips = scores.rows.T
    guesses = scores.ways[episodes, scores.probabilities.argmax(axis=1)]
    n_right = np.bincount(episodes, guesses == truths[clips])
    accuracies = 100 * n_right / np.bincount(episodes)
    return accuracies[_distinct_episodes(scores, guesses)]


def _distinct_episodes(scores: EpisodeScores, guesses: np.ndarray) -> list[int]:
    """Return the episodes that do not give the same clips the same answers as an earlier one."""
    episodes, clips = scores.rows.T
    confidences = np.round(PROBABILITY_STEPS * scores.probabilities.max(axis=1))
    answers = np.stack([clips, guesses, confidences], axis=1)
    by_episode_and_clip = answers[np.lexsort((clips, episodes))]
    episode_ends = np.cumsum(np.bincount(episodes))

    first_episodes: dict[bytes, int] = {}
    for episode, its_answers in enumerate(np.split(by_episode_and_clip, episode_ends[:-1])):
        first_episodes.setdefault(its_answers.tobytes(), episode)
    return list(first_episodes.values())
