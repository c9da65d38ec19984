"""What counts as a trial, and which clips count as scored."""

import numpy as np
import pytest

from motion.audit.results import Audit
from motion.core.clips import STORED, Clip
from motion.core.scores import EpisodeScores, Scores
from motion.streams.recipe import load_recipe
from reports.grid import grid
from reports.plots import clips as plots
from reports.results import cell_results
from reports.settings import Cell, FigureSpec, Split, TableSpec, Trial

CLIPS = [Clip(str(n), label) for n, label in enumerate("aaab")]
SPLITS = {"t": Split(train=CLIPS, test=CLIPS)}


def scored(path, ids, guesses, confidence=1.0):
    probabilities = confidence * np.eye(2)[["ab".index(guess) for guess in guesses]]
    Scores(list(ids), {"label": ["a", "b"]}, {"label": probabilities}).save(path)
    return Trial(split="t", output=path)


def cell(trials, **changes):
    names = dict.fromkeys(["method", "title", "setting", "heading"], "x")
    usual = {"targets": ["label"], "metrics": ["top1"], "data": ["d"], "trials": trials}
    return Cell(**names | usual | changes)


def test_identical_trials_are_one_and_have_no_spread(tmp_path):
    same = cell([scored(tmp_path / str(n), "0123", "aabb") for n in range(3)])
    (result,) = cell_results(same, SPLITS)
    assert (result.value, result.std, result.n) == (75, None, 1)
    laid_out = grid(TableSpec(title="T", notes=[], cells=[same], splits=SPLITS), [result])
    assert laid_out.rows == [["x", "75.0"]]
    assert "identical count once, which leaves: x, x: 1 of 3." in " ".join(laid_out.notes)


def test_draws_that_test_the_same_clips_do_not_narrow_the_interval(tmp_path):
    draws = [scored(tmp_path / str(n), "0123", "aaab", 1 - n / 10) for n in range(5)]
    (result,) = cell_results(cell(draws, metrics=["top1_low"]), SPLITS)
    assert (result.value, result.n) == (pytest.approx(100 * 0.025 ** (1 / 4)), 5)


def test_episodes_that_repeat_count_once(tmp_path):
    ways = np.array([[0, 1], [1, 0], [0, 1]])
    rows = np.array([(0, 0), (0, 3), (1, 3), (1, 0), (2, 1), (2, 3)])
    probabilities = np.eye(2)[[0, 1, 0, 1, 1, 1]]  # the second episode is the first, reordered
    EpisodeScores(list("0123"), ["a", "b"], {}, ways, rows, probabilities).save(tmp_path / "e")
    (result,) = cell_results(
        cell([Trial(split="t", output=tmp_path / "e")], form="episodes"), SPLITS
    )
    assert (result.value, result.n) == (75, 2)


def test_every_clip_counts_alike_in_folds_of_unlike_size(tmp_path):
    folds = [scored(tmp_path / "1", "012", "aaa"), scored(tmp_path / "2", "3", "a")]
    assert cell_results(cell(folds, pooled=True), SPLITS)[0].value == 75


def test_a_baseline_is_not_scored_on_a_clip_that_was_skipped(tmp_path):
    beside = [scored(tmp_path / "learner", "03", "ab").output]
    (result,) = cell_results(cell([Trial(split="t", beside=beside)], method="majority"), SPLITS)
    assert (result.value, result.data) == (50, "d (2 of 4 test clips missing)")


def test_an_audits_chance_is_among_the_people_who_were_scored(tmp_path):
    for name, values in (("baselines", [0, 1, 2, 3]), ("attack", [0, 3])):
        zeros, ids = np.zeros(len(values), int), list(map(str, values))
        arrays = np.array(values), np.array(values)[:, None], zeros, {"majority": zeros}
        Audit(ids, list("pqrs"), [], {"majority": 1}, [], *arrays).save(tmp_path / name)
    for baseline in ("chance", "majority"):
        files = {"output": tmp_path / "baselines", "beside": [tmp_path / "attack"]}
        trial = Trial(split="t", attacker=baseline, **files)
        (result,) = cell_results(cell([trial], form="guesses"), SPLITS)
        assert (result.value, result.missing) == (50, 2)


def test_examples_pass_over_clips_whose_video_is_gone(tmp_path, monkeypatch):
    drawn = []
    monkeypatch.setattr(
        plots, "_frames", lambda clip, _: drawn.append(clip.id) or np.zeros((6, 4, 4, 3), np.uint8)
    )
    cells = [cell([scored(tmp_path / "s", "0123", "aaab")])]
    table = TableSpec(title="T", notes=[], cells=cells, splits=SPLITS)
    clips = [clip._replace(path="there.mp4" if clip.id == "1" else STORED) for clip in CLIPS]
    common = {"kind": "examples", "caption": "", "recipe": load_recipe("demo")}
    plots.examples(FigureSpec(table=table, clips=clips, **common))
    assert drawn == ["1"]
