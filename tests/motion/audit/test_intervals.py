"""Intervals, against exact ones and in simulated studies."""

import numpy as np
import pytest
from scipy import stats

from motion.audit import intervals

N_STUDIES = 400
N_CLIPS = 20  # of each person


def simulate(n_people, accuracy, correlation, size_spread=0.0):
    """Return the intervals [N_STUDIES, 2] of studies whose people differ in accuracy."""
    rng = np.random.default_rng(0)
    concentration = 1 / correlation - 1
    found = []
    for _ in range(N_STUDIES):
        sizes = np.ceil(N_CLIPS * rng.lognormal(0, size_spread, n_people)).astype(int)
        people = np.arange(n_people).repeat(sizes)
        accuracies = rng.beta(accuracy * concentration, (1 - accuracy) * concentration, n_people)
        hits = rng.random(len(people)) < accuracies[people]
        found.append(intervals.by_groups(hits, people))
    return np.array(found)


@pytest.mark.parametrize("n_people", [2, 3, 5, 9, 30])
@pytest.mark.parametrize(("accuracy", "correlation"), [(0.5, 0.3), (0.8, 0.2), (0.95, 0.1)])
@pytest.mark.parametrize("size_spread", [0, 0.8])
def test_the_interval_covers_the_truth_in_simulated_studies(
    n_people, accuracy, correlation, size_spread
):
    low, high = simulate(n_people, accuracy, correlation, size_spread).T
    n_covered = np.sum((low <= 100 * accuracy) & (100 * accuracy <= high))
    assert n_covered >= stats.binom.ppf(0.01, N_STUDIES, 0.95)


def test_with_many_groups_it_is_about_as_narrow_as_it_can_be():
    design_effect = 1 + (N_CLIPS - 1) * 0.2
    ideal = 2 * 1.96 * 100 * np.sqrt(0.7 * 0.3 * design_effect / (60 * N_CLIPS))
    low, high = simulate(60, accuracy=0.7, correlation=0.2).T
    assert np.mean(high - low) == pytest.approx(ideal, rel=0.15)


@pytest.mark.parametrize("n_right", [0, 150, 200])
def test_independent_clips_get_clopper_and_pearsons(n_right):
    exact = stats.binomtest(n_right, 200).proportion_ci()
    found = intervals.by_groups(np.arange(200) < n_right, range(200))
    assert found == pytest.approx((100 * exact.low, 100 * exact.high), abs=0.15)


def test_one_group_is_worth_one_clip():
    assert intervals.by_groups([True] * 50, ["ann"] * 50) == pytest.approx((2.5, 100))


def test_the_jackknife_of_a_mean_is_students_interval_of_its_groups():
    values = np.random.default_rng(0).normal(50, 10, (7, 3))
    groups = np.arange(7).repeat(3)
    _, low, high = intervals.jackknife(lambda kept: values.ravel()[kept].mean(), groups[:, None])
    assert (low, high) == pytest.approx(intervals.of_mean(values.mean(axis=1)))
