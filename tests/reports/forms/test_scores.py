"""What counts as a trial, and which clips count as scored."""

import numpy as np
import pytest

from motion.core.clips import Clip
from motion.core.scores import Scores
from motion.datasets.benchmarks.selection import Selection
from reports.core.estimates import Coverage
from reports.core.splits import make_split
from reports.specs.table import Trial
from tests.reports.cells import make_cell, measure, scored_trial


def test_identical_trials_are_one_and_have_no_spread(tmp_path):
    trials = [scored_trial(tmp_path / str(n), "0123", "aabb") for n in range(3)]
    estimate = measure(make_cell(trials))
    assert estimate.value == 75
    assert estimate.std is None
    assert estimate.n_trials == 1
    assert estimate.n_repeats == 2


def test_draws_that_test_the_same_clips_do_not_narrow_the_interval(tmp_path):
    draws = [scored_trial(tmp_path / str(n), "0123", "aaab", 1 - n / 10) for n in range(5)]
    estimate = measure(make_cell(draws, metrics=["top1_low"]))
    assert estimate.interval.low == pytest.approx(100 * 0.025 ** (1 / 4))
    assert estimate.n_trials == 5


def test_the_segments_of_one_video_do_not_count_as_independent(tmp_path):
    def low_end(clips):
        key, split = make_split(None, Selection("b", "d", clips), ())
        trial = scored_trial(tmp_path / key, [clip.id for clip in clips], "a" * len(clips))
        cell = make_cell([trial], metrics=["top1_low"])
        return measure(cell, splits={"t": split}).interval.low

    segments = [Clip(f"long@{n}-{n + 1}", "a", start=n, end=n + 1) for n in range(40)]
    videos = [Clip(str(n), "a") for n in range(40)]
    assert low_end(segments) == pytest.approx(2.5)
    assert low_end(videos) == pytest.approx(100 * 0.025 ** (1 / 40))


def test_every_clip_counts_alike_in_folds_of_unlike_size(tmp_path):
    folds = [scored_trial(tmp_path / "1", "012", "aaa"), scored_trial(tmp_path / "2", "3", "a")]
    assert measure(make_cell(folds, pooled=True)).value == 75


def test_every_class_counts_alike_in_balanced_top1(tmp_path):
    cell = make_cell([scored_trial(tmp_path / "1", "0123", "aaaa")], metrics=["balanced_top1"])
    assert measure(cell, "balanced_top1").value == 50


def test_a_gain_is_the_difference_from_other_trials(tmp_path):
    after = scored_trial(tmp_path / "after", "0123", "aaab")
    before = scored_trial(tmp_path / "before", "03", "aa")
    cell = make_cell([after], reference_trials=[before], metrics=["top1_gain"])
    assert measure(cell, "top1_gain").value == 50


def test_the_best_epoch_stands_for_an_attacker(tmp_path):
    # The true values are x, y, x and y, so the epochs get 2, 3 and 0 right.
    epochs = np.eye(2)[[[0, 0, 0, 0], [0, 1, 0, 0], [1, 0, 1, 0]]]
    Scores(list("0123"), {"who": ["x", "y"]}, {"who": epochs}).save(tmp_path / "epochs")
    cell = make_cell([Trial(split="t", output=tmp_path / "epochs")], targets=["who"])
    assert measure(cell).value == 75


@pytest.mark.parametrize("metric", ["top1", "macro_f1"])
def test_chance_is_what_even_guessing_gets(metric):
    cell = make_cell([Trial(split="t")], method="chance", targets=["who"], metrics=[metric])
    assert measure(cell, metric).value == 50


def test_a_baseline_is_not_scored_on_a_clip_that_was_skipped(tmp_path):
    learner = scored_trial(tmp_path / "learner", "03", "ab")
    estimate = measure(
        make_cell([Trial(split="t", compared_outputs=[learner.output])], method="majority")
    )
    assert estimate.value == 50
    assert estimate.coverage == Coverage(n_listed=4, n_missing=2)
