"""The correction of p-values. The tests of `reports.study` simulate whole studies."""

import numpy as np
import pytest
from scipy import stats

from motion.audit.correction import WeightedPValue, correct_p_values, p_from_interval


def test_with_equal_weights_it_is_benjamini_and_hochbergs_times_the_families():
    p_values = np.random.default_rng(0).random(20) ** 4
    family = {test: WeightedPValue(p) for test, p in enumerate(p_values)}
    corrected = correct_p_values(family, n_families=3)
    expected = np.minimum(3 * stats.false_discovery_control(p_values), 1)
    assert [corrected[test] for test in range(20)] == pytest.approx(expected)


def test_an_interval_that_just_reaches_chance_is_a_one_sided_p_of_0_025():
    assert p_from_interval(value=60, low=50, chance=50) == pytest.approx(0.025)
