"""Draw few-shot episodes. Each is a function of the seed and of its own number."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models.features.settings import Problem
from motion.errors import InputError, a_few
from motion.scores import EpisodeScores


class Episode(NamedTuple):
    """Numbers of classes, and of clips. `labels` are the support's places in `ways`."""

    number: int
    ways: np.ndarray
    support: np.ndarray
    labels: np.ndarray
    queries: np.ndarray


def draw_episodes(labels: np.ndarray, problem: Problem, seed: int) -> list[Episode]:
    """Pick classes, and `shots` clips of each. The rest of those classes' clips are the queries."""
    members = [np.flatnonzero(labels == number) for number in range(len(problem.classes))]
    if len(members) < problem.ways:
        raise InputError(f"{len(members)} classes are too few for {problem.ways}-way episodes")
    pairs = zip(problem.classes, members, strict=True)
    if short := [name for name, clips in pairs if len(clips) <= problem.shots]:
        raise InputError(f"{problem.shots} shots would leave no query of {a_few(short)}")
    episodes, places = [], np.arange(problem.ways).repeat(problem.shots)
    for number in range(problem.episodes):
        rng = np.random.default_rng([seed, number])
        ways = rng.choice(len(members), problem.ways, replace=False)
        parts = [np.split(rng.permutation(members[way]), [problem.shots]) for way in ways]
        support, queries = map(np.concatenate, zip(*parts, strict=True))
        episodes.append(Episode(number, ways, support, places, queries))
    return episodes


def save_episodes(
    path: Path,
    ids: list[str],
    problem: Problem,
    episodes: list[Episode],
    scores: list[np.ndarray],
    facts: Mapping[str, int],
) -> None:
    """`scores` has each episode's probabilities, [queries, ways]."""
    rows = np.concatenate([[(e.number, clip) for clip in e.queries] for e in episodes])
    ways = np.stack([episode.ways for episode in episodes])
    EpisodeScores(ids, problem.classes, facts, ways, rows, np.concatenate(scores)).save(path)
