import json

import numpy as np
import pytest

from models.features.episodes import draw_episodes
from models.features.files import Features
from models.features.settings import Problem
from motion import InputError
from tests.feature_files import CLASSES, write_features


def draw(source, seed=0, **changes):
    fields = {"ways": 3, "shots": 2, "episodes": 9} | changes
    return draw_episodes(Features(source), Problem(pool=source, classes=CLASSES, **fields), seed)


@pytest.fixture
def pool(tmp_path):
    """Six clips of each class."""
    return write_features(tmp_path, "pool")


@pytest.fixture
def films(tmp_path):
    """Twelve clips of each class, of which each three in a row are from one `film`."""
    source = write_features(tmp_path, "films", per_class=12)
    rows = json.loads(source.listing.read_text())
    rows = [(*row, {"film": f"f{index // 3}"}) for index, row in enumerate(rows)]
    source.listing.write_text(json.dumps(rows))
    return source


def test_an_episode_follows_from_the_seed_and_its_own_number(pool):
    nine = draw(pool)
    np.testing.assert_equal(draw(pool, episodes=4), nine[:4])
    reseeded = draw(pool, seed=1, episodes=4)
    assert len({tuple(episode.support) for episode in nine + reseeded}) == 13


def test_each_clip_of_an_episodes_classes_is_either_support_or_query(pool):
    labels = np.arange(4).repeat(6)
    for episode in draw(pool):
        clips_of_its_classes = np.flatnonzero(np.isin(labels, episode.ways))
        assert sorted([*episode.support, *episode.queries]) == clips_of_its_classes.tolist()
        np.testing.assert_array_equal(episode.ways[episode.labels], labels[episode.support])


def test_no_query_is_from_the_film_of_a_shot(films):
    for episode in draw(films, group="film", shots=7, episodes=20):
        assert len(set(episode.support)) == 3 * 7
        assert len(episode.queries) == 3 * 3
        assert set(episode.support // 3).isdisjoint(episode.queries // 3)


def test_shots_that_would_leave_no_query_are_refused(pool, films):
    with pytest.raises(InputError, match="6 shots would leave no query"):
        draw(pool, shots=6)
    with pytest.raises(InputError, match="10 shots would leave no query"):
        draw(films, group="film", shots=10)
