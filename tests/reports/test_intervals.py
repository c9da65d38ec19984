import numpy as np
import pytest
from scipy import stats

from reports import intervals

STUDIES = 400


def coverage(groups, clips, accuracy, correlation, *, unequal=False):
    """Simulate studies whose people each have an accuracy of their own, drawn from a beta."""
    rng, covered, widths = np.random.default_rng(0), 0, []
    strength = 1 / correlation - 1
    for _ in range(STUDIES):
        sizes = np.ceil(clips * rng.lognormal(0, 0.8 * unequal, groups)).astype(int)
        members = np.arange(groups).repeat(sizes)
        own = rng.beta(accuracy * strength, (1 - accuracy) * strength, groups)
        low, high = intervals.by_groups(rng.random(len(members)) < own[members], members)
        covered += low <= 100 * accuracy <= high
        widths.append(high - low)
    return covered / STUDIES, np.mean(widths)


@pytest.mark.parametrize("groups", [2, 3, 5, 9, 30])
@pytest.mark.parametrize(("accuracy", "correlation"), [(0.5, 0.3), (0.8, 0.2), (0.95, 0.1)])
@pytest.mark.parametrize("unequal", [False, True])
def test_the_interval_covers_the_truth_in_simulated_studies(groups, accuracy, correlation, unequal):
    least = stats.binom.ppf(0.01, STUDIES, 0.95) / STUDIES
    assert coverage(groups, 20, accuracy, correlation, unequal=unequal)[0] >= least


def test_with_many_groups_it_is_about_as_narrow_as_it_can_be():
    ideal = 2 * 1.96 * 100 * np.sqrt(0.7 * 0.3 * (1 + 19 * 0.2) / (60 * 20))
    assert coverage(60, 20, 0.7, 0.2)[1] == pytest.approx(ideal, rel=0.15)


@pytest.mark.parametrize("right", [0, 150, 200])
def test_independent_clips_get_clopper_and_pearsons(right):
    exact = stats.binomtest(right, 200).proportion_ci()
    found = intervals.by_groups(np.arange(200) < right, range(200))
    assert found == pytest.approx((100 * exact.low, 100 * exact.high), abs=0.15)


def test_one_group_is_worth_one_clip():
    assert intervals.by_groups([True] * 50, ["ann"] * 50) == pytest.approx((2.5, 100))
