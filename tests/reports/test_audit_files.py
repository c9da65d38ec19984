"""An audit's figures, against scikit-learn and sums worked by hand."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import balanced_accuracy_score, f1_score, roc_auc_score

from motion.audit.results import AuditResult
from reports.forms.audit_files import audit_statistics


def measure(folder, form, values, guesses, group_indices, classes=(), **other_guesses):
    """Save a result of one fold, and return the figures of its strongest attacker."""
    all_guesses = {"strongest": guesses} | other_guesses
    result = AuditResult(
        ids=[],
        classes=list(classes),
        groups=[],
        p_values={"strongest": 0.5},
        chosen=[],
        values=np.array(values),
        group_indices=np.reshape(group_indices, (len(values), -1)),
        folds=np.zeros(len(values), int),
        guesses={attacker: np.array(guessed) for attacker, guessed in all_guesses.items()},
    )
    result.save(folder / "audit")
    return audit_statistics(folder / "audit", form, "strongest")


def test_a_rare_value_counts_as_much_as_a_common_one(tmp_path):
    values = [0] * 8 + [1] * 2
    guesses = [0] * 9 + [1]
    found = measure(tmp_path, "guesses", values, guesses, range(10), "ab", action_only=[0] * 10)
    assert found["balanced_top1"] == pytest.approx(100 * balanced_accuracy_score(values, guesses))
    assert found["top1"] == pytest.approx(90)
    assert found["beyond_action"] == pytest.approx(25)
    assert found["balanced_top1_low"] < found["top1_low"]


def test_macro_f1_is_over_the_tested_classes_whatever_else_is_guessed(tmp_path):
    rng = np.random.default_rng(0)
    values = rng.choice([0, 2, 3], 50)
    guesses = rng.integers(-1, 5, 50)
    found = measure(tmp_path, "guesses", values, guesses, range(50), "abcde")
    expected = f1_score(values, guesses, labels=[0, 2, 3], average="macro")
    assert found["macro_f1"] == pytest.approx(100 * expected)


def test_linking_has_the_auc_and_the_equal_error_rate_of_two_normal_curves(tmp_path):
    rng = np.random.default_rng(0)
    is_same = np.arange(20_000) % 4 == 0
    scores = (rng.normal(size=len(is_same)) + 2 * is_same).round(2)
    found = measure(tmp_path, "pairs", is_same, scores, rng.integers(0, 9, (len(is_same), 2)))
    assert found["auc"] == pytest.approx(100 * roc_auc_score(is_same, scores))
    assert found["eer"] == pytest.approx(100 * stats.norm.cdf(-1), abs=0.7)


def test_a_reconstruction_is_scored_against_the_mean_picture(tmp_path):
    found = measure(tmp_path, "pictures", [0.1] * 4, [0.005, 0.015] * 2, range(4))
    assert found["explained"] == pytest.approx(90)
    assert found["psnr"] == pytest.approx(20)
    assert found["mean_picture_psnr"] == pytest.approx(10)
