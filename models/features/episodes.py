"""Draw few-shot episodes, and save their scores. Each follows from the seed and its own number."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models.features.files import Features
from models.features.settings import Problem
from motion.core.errors import InputError, a_few
from motion.core.scores import EpisodeScores

QUERY_SHARE = 1 / 3  # of a class's clips, where queries are taken by whole groups


class Episode(NamedTuple):
    """One few-shot task: a few labelled support clips, and queries to classify.

    Attributes:
        number: Its place among the problem's episodes.
        ways: Its classes, as indices into the problem's.
        support: The indices of its support clips.
        labels: The class of each support clip, as an index into `ways`.
        queries: The indices of its query clips.
    """

    number: int
    ways: np.ndarray
    support: np.ndarray
    labels: np.ndarray
    queries: np.ndarray


def draw_episodes(pool: Features, problem: Problem, seed: int) -> list[Episode]:
    """Draw a problem's episodes from its pool of clips.

    Each has `ways` random classes, and `shots` support clips of each. The other clips of those
    classes are its queries. With a `group`, a class's queries are whole groups, so that none is a
    near copy of a support clip.

    Raises:
        InputError: There are too few classes, or a class has too few clips.
    """
    if len(problem.classes) < problem.ways:
        raise InputError(
            f"{len(problem.classes)} classes are too few for {problem.ways}-way episodes"
        )
    labels = pool.labels(problem.classes)
    clips_by_class = [np.flatnonzero(labels == label) for label in range(len(problem.classes))]
    if problem.group:
        groups = np.array([example.attributes[problem.group] for example in pool.examples])
    else:
        groups = np.array(pool.ids)
    _require_queries(problem, clips_by_class, groups)

    support_labels = np.arange(problem.ways).repeat(problem.shots)
    episodes = []
    for number in range(problem.episodes):
        rng = np.random.default_rng([seed, number])
        ways = rng.choice(len(problem.classes), problem.ways, replace=False)
        support = []
        queries = []
        for way in ways:
            clips = rng.permutation(clips_by_class[way])
            if problem.group:
                is_query = _choose_query_groups(groups[clips], problem.shots)
                support.append(rng.permutation(clips[~is_query])[: problem.shots])
                queries.append(clips[is_query])
            else:
                support.append(clips[: problem.shots])
                queries.append(clips[problem.shots :])
        episodes.append(
            Episode(number, ways, np.concatenate(support), support_labels, np.concatenate(queries))
        )
    return episodes


def save_episodes(
    path: Path,
    ids: list[str],
    problem: Problem,
    episodes: list[Episode],
    scores: list[np.ndarray],
    facts: Mapping[str, float],
) -> None:
    """Write the `EpisodeScores` of some episodes.

    Args:
        path: The file.
        ids: The ids of the clips that the episodes index.
        problem: What the episodes were drawn from.
        episodes: The episodes.
        scores: Each episode's probabilities, [queries, ways].
        facts: Figures about the learner that a table may show, such as `parameters_adapted`.
    """
    rows = [(episode.number, query) for episode in episodes for query in episode.queries]
    EpisodeScores(
        ids=ids,
        classes=problem.classes,
        facts=facts,
        ways=np.stack([episode.ways for episode in episodes]),
        rows=np.array(rows),
        probabilities=np.concatenate(scores),
    ).save(path)


def _require_queries(
    problem: Problem, clips_by_class: list[np.ndarray], groups: np.ndarray
) -> None:
    """Check that each class has enough shots left, once its smallest group is kept for queries."""
    too_small = []
    for name, clips in zip(problem.classes, clips_by_class, strict=True):
        smallest_group = min(Counter(groups[clips]).values(), default=1)
        if len(clips) - smallest_group < problem.shots:
            too_small.append(name)
    if too_small:
        raise InputError(f"{problem.shots} shots would leave no query of {a_few(too_small)}")


def _choose_query_groups(groups: np.ndarray, shots: int) -> np.ndarray:
    """Mark whole groups of a class's clips as queries, in their order, until there are enough.

    A group is passed over if it would leave fewer than `shots` clips for the support.
    """
    is_query = np.zeros(len(groups), bool)
    for group in dict.fromkeys(groups):
        with_group = is_query | (groups == group)
        if is_query.mean() < QUERY_SHARE and np.sum(~with_group) >= shots:
            is_query = with_group
    return is_query
