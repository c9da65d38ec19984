"""An audit's figures, against scikit-learn and sums worked by hand."""

import math
from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from motion.audit.results import Audit
from reports import intervals
from reports.figure import fonts_for
from reports.leakage import figures
from reports.study.chart import RADIUS, badges


def measured(path, form, values, guesses, members, classes=(), **others):
    named = {"strongest": np.array(guesses)} | {k: np.array(x) for k, x in others.items()}
    arrays = np.array(values), np.reshape(members, (len(values), -1)), np.zeros(len(values), int)
    Audit([], list(classes), [], {"strongest": 0.5}, [], *arrays, named).save(path / "audit")
    return figures(path / "audit", form, "strongest")


def test_a_rare_value_counts_as_much_as_a_common_one(tmp_path):
    values, guesses = [0] * 8 + [1] * 2, [0] * 9 + [1]
    found = measured(tmp_path, "guesses", values, guesses, range(10), "ab", action_only=[0] * 10)
    assert found["balanced_top1"] == pytest.approx(100 * balanced_accuracy_score(values, guesses))
    assert (found["top1"], found["beyond_action"]) == pytest.approx((90, 25))
    assert found["balanced_top1_low"] < found["top1_low"]


def test_linking_has_the_auc_and_the_equal_error_rate_of_two_normal_curves(tmp_path):
    rng, same = np.random.default_rng(0), np.arange(20_000) % 4 == 0
    scores = (rng.normal(size=len(same)) + 2 * same).round(2)
    found = measured(tmp_path, "pairs", same, scores, rng.integers(0, 9, (len(same), 2)))
    assert found["auc"] == pytest.approx(100 * roc_auc_score(same, scores))
    assert found["eer"] == pytest.approx(100 * stats.norm.cdf(-1), abs=0.7)


def test_a_reconstruction_is_scored_against_the_mean_picture(tmp_path):
    found = measured(tmp_path, "pictures", [0.1] * 4, [0.005, 0.015] * 2, range(4))
    assert [found[x] for x in ("explained", "psnr", "mean_picture_psnr")] == pytest.approx(
        [90, 20, 10]
    )


def test_the_jackknife_of_a_mean_is_students_interval_of_its_groups():
    values, groups = np.random.default_rng(0).normal(50, 10, (7, 3)), np.arange(7).repeat(3)
    _, *ends = intervals.jackknife(lambda at: values.ravel()[at].mean(), groups[:, None])
    assert ends == pytest.approx(intervals.of_mean(values.mean(axis=1)))


def test_inputs_with_the_same_figures_get_badges_that_do_not_touch():
    assert all(math.dist(*x) > 2 * RADIUS for x in combinations(badges([(340, 16)] * 16), 2))


def test_a_character_that_the_usual_font_lacks_brings_in_one_that_has_it():
    assert fonts_for("walk") == ["DejaVu Sans"]
    assert len(fonts_for("walk \N{MATHEMATICAL SCRIPT CAPITAL A}")) == 2
