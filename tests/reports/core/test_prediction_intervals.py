"""Each simulation draws a study and new recordings alike, and counts how often it is covered."""

import numpy as np
import pytest

from motion.timeline.scoring.segmental import Ratio, pool
from reports.core.estimates import Unavailable
from reports.core.prediction_intervals import median_interval, rate_interval, share_interval

N_STUDIES = 120
N_CHECKS = 20  # sets of new recordings for each study
MIN_COVERAGE = 0.92  # 95%, less two standard errors of such a simulation


def draw_accuracy(rng, n):
    """Recordings of unequal length, of which a few go badly."""
    seconds = rng.lognormal(4.7, 0.5, n)
    return list(map(Ratio, seconds * rng.beta(7, 2, n), seconds))


def draw_falls(rng, n):
    """About 16 falls in 14 recordings, which are often all found."""
    falls = rng.poisson(1.15, n)
    return list(map(Ratio, rng.binomial(falls, rng.beta(9, 1, n)), falls))


def draw_false_alarms(rng, n):
    """Some recordings have many more than others."""
    hours = rng.lognormal(-3.3, 0.5, n)
    return list(map(Ratio, rng.poisson(hours * rng.gamma(1, 10, n)), hours))


def draw_delays(rng, n):
    return [rng.lognormal(rng.normal(1, 0.3), 0.4, rng.poisson(3)) for _ in range(n)]


def of_share(ratios, groups):
    return share_interval(ratios, groups, sum(ratio.whole for ratio in ratios))


def percent(ratios):
    return None if pool(ratios) is None else 100 * pool(ratios)


def median(delays):
    return np.median(np.concatenate(delays)) if any(map(len, delays)) else None


def coverage(draw, find_interval, measure, n_recordings, n_new=5):
    """An unknown end claims nothing, so an interval that has none is left out."""
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(N_STUDIES):
        study = draw(rng, n_recordings)
        if measure(study) is None:
            continue
        low, high = find_interval(study, list(map(str, range(n_recordings))))
        if isinstance(low, Unavailable):
            continue
        high = np.inf if isinstance(high, Unavailable) else high
        values = [measure(draw(rng, n_new)) for _ in range(N_CHECKS)]
        covered += [low <= value <= high for value in values if value is not None]
    return np.mean(covered)


@pytest.mark.parametrize("n_recordings", [2, 3, 6, 14])
@pytest.mark.parametrize(
    ("draw", "find_interval", "measure"),
    [
        (draw_accuracy, of_share, percent),
        (draw_falls, of_share, percent),
        (draw_false_alarms, rate_interval, pool),
        (draw_delays, median_interval, median),
    ],
)
def test_intervals_cover_what_new_recordings_give(draw, find_interval, measure, n_recordings):
    assert coverage(draw, find_interval, measure, n_recordings) >= MIN_COVERAGE


def test_a_large_study_still_allows_for_the_luck_of_a_few_recordings_and_no_more():
    assert MIN_COVERAGE <= coverage(draw_accuracy, of_share, percent, 100) <= 0.98


def test_finding_all_of_16_falls_is_no_promise_to_find_all():
    ratios = [Ratio(2, 2)] * 2 + [Ratio(1, 1)] * 12
    # Of 6 new falls, 4 or fewer are found with a chance of 5.9%, and 3 or fewer with 1.1%.
    assert of_share(ratios, list("abcdefghijklmn")) == pytest.approx((100 * 4 / 6, 100))


def test_recordings_of_one_group_count_as_one():
    ratios = [Ratio(70, 100)] * 4 + [Ratio(75, 100)] * 4 + [Ratio(80, 100)] * 4
    apart = of_share(ratios, list("abcdefghijkl"))
    grouped = of_share(ratios, list("aaaabbbbcccc"))
    # Student's t for 2 degrees of freedom, a deviation of 5, and 1.25 new groups.
    assert grouped.low == pytest.approx(75 - 4.303 * 5 * np.sqrt(1 / 3 + 1 / 1.25), abs=0.01)
    assert grouped.low < apart.low
    assert isinstance(of_share(ratios, ["a"] * 12).low, Unavailable)
