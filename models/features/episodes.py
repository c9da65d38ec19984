"""Draw few-shot episodes. Each is a function of the seed and of its own number."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models.features.files import Features
from models.features.settings import Problem
from motion.core.errors import InputError, a_few
from motion.core.scores import EpisodeScores

QUERY_SHARE = 1 / 3


class Episode(NamedTuple):
    """Numbers of classes, and of clips. `labels` are the support's places in `ways`."""

    number: int
    ways: np.ndarray
    support: np.ndarray
    labels: np.ndarray
    queries: np.ndarray


def draw_episodes(pool: Features, problem: Problem, seed: int) -> list[Episode]:
    """Pick classes, and `shots` clips of each. The rest of those classes' clips are the queries.

    With a `group`, a class's queries are whole groups, so that none is a near copy of a shot.
    """
    labels = pool.labels(problem.classes)
    members = [np.flatnonzero(labels == number) for number in range(len(problem.classes))]
    if len(members) < problem.ways:
        raise InputError(f"{len(members)} classes are too few for {problem.ways}-way episodes")
    groups = np.array(
        [e.attributes[problem.group] if problem.group else e.id for e in pool.examples]
    )
    spare = (len(x) - min(Counter(groups[x]).values(), default=1) for x in members)
    if short := [x for x, most in zip(problem.classes, spare, strict=True) if most < problem.shots]:
        raise InputError(f"{problem.shots} shots would leave no query of {a_few(short)}")

    def parted(clips: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
        clips = rng.permutation(clips)
        if not problem.group:
            return np.split(clips, [problem.shots])
        asked = np.zeros(len(clips), bool)
        for group in dict.fromkeys(groups[clips]):
            more = asked | (groups[clips] == group)
            if asked.mean() < QUERY_SHARE and np.sum(~more) >= problem.shots:
                asked = more
        return [rng.permutation(clips[~asked])[: problem.shots], clips[asked]]

    episodes, places = [], np.arange(problem.ways).repeat(problem.shots)
    for number in range(problem.episodes):
        rng = np.random.default_rng([seed, number])
        ways = rng.choice(len(members), problem.ways, replace=False)
        parts = [parted(members[way], rng) for way in ways]
        support, queries = map(np.concatenate, zip(*parts, strict=True))
        episodes.append(Episode(number, ways, support, places, queries))
    return episodes


def save_episodes(
    path: Path,
    ids: list[str],
    problem: Problem,
    episodes: list[Episode],
    scores: list[np.ndarray],
    facts: Mapping[str, float],
) -> None:
    """`scores` has each episode's probabilities, [queries, ways]."""
    rows = np.concatenate([[(e.number, clip) for clip in e.queries] for e in episodes])
    ways = np.stack([episode.ways for episode in episodes])
    EpisodeScores(ids, problem.classes, facts, ways, rows, np.concatenate(scores)).save(path)
