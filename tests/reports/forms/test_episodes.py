import numpy as np
import pytest
from scipy import stats

from motion.core.scores import EpisodeScores
from reports.specs.table import Trial
from tests.reports.cells import make_cell, measure, write_table

WAYS = np.array([[0, 1], [1, 0], [0, 1]])  # of three episodes
# Each has a query of a, and one of b. The second has the first's, in another order.
QUERIES = np.array([(0, 0), (0, 3), (1, 3), (1, 0), (2, 1), (2, 3)])


def episodes_cell(path, chosen_ways, **changes):
    EpisodeScores(list("0123"), ["a", "b"], {}, WAYS, QUERIES, np.eye(2)[chosen_ways]).save(path)
    return make_cell([Trial(split="t", output=path)], form="episodes", **changes)


def test_episodes_give_a_mean_and_students_interval(tmp_path):
    n_episodes = 40
    ways = np.tile([0, 1], (n_episodes, 1))
    queries = np.array([(episode, 0) for episode in range(n_episodes)])
    right = np.linspace(0.32, 0.9, n_episodes)  # the probability of the true class
    probabilities = np.stack([right, 1.001 - right], axis=1)
    EpisodeScores(list("0123"), ["a", "b"], {}, ways, queries, probabilities).save(tmp_path / "e")
    estimate = measure(make_cell([Trial(split="t", output=tmp_path / "e")], form="episodes"))

    accuracies = 100 * (right > 0.5005)
    assert estimate.n_trials == n_episodes
    assert estimate.value == pytest.approx(accuracies.mean())
    assert estimate.std == pytest.approx(accuracies.std(ddof=1))
    assert estimate.interval == pytest.approx(
        stats.ttest_1samp(accuracies, 0).confidence_interval()
    )


def test_episodes_that_repeat_count_once(tmp_path):
    estimate = measure(episodes_cell(tmp_path / "e", [0, 1, 0, 1, 1, 1]))
    assert estimate.value == 75
    assert estimate.n_trials == 2


def test_the_note_on_repeats_leaves_out_a_metric_that_episodes_lack(tmp_path):
    cell = episodes_cell(tmp_path / "e", [0, 1, 0, 1, 1, 1], metrics=["top1", "f1"])
    markdown = write_table(tmp_path, cell).markdown
    assert "count once, which leaves: Net, p → q: 2 of 3.\n" in markdown
    assert "n/a marks a figure that is unavailable: episodes have only top-1." in markdown
