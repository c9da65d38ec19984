import csv
import json

import numpy as np
import pytest

from motion.core.clips import Clip
from motion.core.job import Context
from motion.core.scores import EpisodeScores, Scores
from motion.datasets.selection import Selection
from reports import curves, intervals, results, table
from reports.outcomes import Outcome
from reports.settings import Candidate, Cell, Published, Split, TableSpec, Trial, split_of

CLIPS = [Clip(str(n), "ab"[n % 2], (), {"who": "xy"[n % 2]}) for n in range(4)]


@pytest.fixture
def build(tmp_path):
    # The first split gets all four right. The second scores two clips, and gets one right.
    Scores(list("0123"), {"label": ["a", "b"]}, {"label": np.eye(2)[[0, 1, 0, 1]]}).save(
        tmp_path / "1"
    )
    Scores(list("01"), {"label": ["a", "b"]}, {"label": np.eye(2)[[0, 0]]}).save(tmp_path / "2")

    def build(published=(), **changes):
        fields = {
            "method": "net",
            "title": "Net",
            "setting": "p_to_q",
            "heading": "p → q",
            "targets": ["label"],
            "metrics": ["top1"],
            "data": ["p", "q"],
            "trials": [Trial(split="t", output=str(tmp_path / name)) for name in "12"],
        }
        splits = {"t": Split(train=CLIPS, test=CLIPS)}
        spec = TableSpec(
            title="T",
            notes=[],
            cells=[Cell(**fields | changes)],
            splits=splits,
            published=published,
        )
        table.main(spec, Context(tmp_path / "t.csv"))
        text, markdown, latex = (
            (tmp_path / f"t.{kind}").read_text() for kind in ("csv", "md", "tex")
        )
        return list(csv.reader(text.splitlines())), markdown, latex

    return build


def test_a_figure_is_a_mean_over_splits_and_says_what_was_missing(build):
    rows, markdown, latex = build()
    assert rows == [
        ["method", "setting", "metric", "value", "std", "n", "data", "source"],
        [
            "net",
            "p_to_q",
            "top1",
            "75.0000",
            "35.3553",
            "2",
            "p + q (2 of 8 test clips missing)",
            "measured",
        ],
    ]
    assert "| Method | p → q: Top-1 |\n|---|--:|\n| Net | 75.0 ± 35.4 |" in markdown
    assert "Missing test clips: Net, p → q: 2 of 8." in markdown
    assert r"Net & 75.0 $\pm$ 35.4 \\" in latex


def test_a_figure_that_does_not_exist_is_unavailable_with_its_reason(build):
    rows, markdown, _ = build(
        method="always_positive", targets=["who"], metrics=["f1"], trials=[Trial(split="t")]
    )
    assert (rows[1][3], rows[1][7]) == ("", "unavailable: who has no positive class")
    assert "| n/a |" in markdown


def test_a_published_figure_stands_only_beside_the_same_setting(build):
    figures = {"Their Net": [1.5, 2.5]}
    rows, _, _ = build(
        [Published(table="t", citation="A 2020", settings=["p_to_q", "elsewhere"], figures=figures)]
    )
    assert rows[2:] == [
        ["published_their_net", "p_to_q", "top1", "1.5000", "", "", "p_to_q", "published: A 2020"]
    ]


def test_a_gain_is_the_difference_from_other_trials(build, tmp_path):
    one, other = ([Trial(split="t", output=str(tmp_path / name))] for name in "12")
    rows, _, _ = build(trials=one, against=other, metrics=["top1_gain"])
    assert rows[1][3] == "50.0000"


def test_the_best_epoch_and_the_strongest_candidate_stand_for_an_attacker(build, tmp_path):
    epochs = np.eye(2)[[[0, 0, 0, 0], [0, 1, 0, 0], [1, 0, 1, 0]]]
    Scores(list("0123"), {"label": ["a", "b"]}, {"label": epochs}).save(tmp_path / "3")
    candidates = [
        Candidate(title=f"Net {name}, x", trials=[Trial(split="t", output=str(tmp_path / name))])
        for name in "23"
    ]
    rows, markdown, _ = build(trials=[], candidates=candidates)
    assert rows[1][3] == "75.0000"
    assert "Attackers: Net 3." in markdown


def test_chance_is_what_even_guessing_gets(build):
    rows, _, _ = build(method="chance", metrics=["top1", "macro_f1"], trials=[Trial(split="t")])
    assert [row[3] for row in rows[1:]] == ["50.0000", "50.0000"]


def test_episodes_give_a_mean_and_students_interval(build, tmp_path):
    # Each of three episodes has a query of a, and one of b. They get 2, 1 and 1 right.
    ways = np.array([[0, 1], [1, 0], [0, 1]])
    rows = np.array([(0, 0), (0, 1), (1, 0), (1, 1), (2, 2), (2, 3)])
    EpisodeScores(list("0123"), ["a", "b"], {}, ways, rows, np.eye(2)[[0, 1, 1, 1, 0, 0]]).save(
        tmp_path / "e"
    )
    trials = [Trial(split="t", output=str(tmp_path / "e"))]
    rows, _, _ = build(form="episodes", trials=trials, metrics=["top1", "top1_low", "top1_high"])
    assert rows[1][3:6] == ["66.6667", "28.8675", "3"]
    # The mean of 40, 50 and 60 has a standard error of 5.7735, and t is 4.3027.
    assert intervals.of_mean(np.array([40.0, 50, 60])) == pytest.approx((25.16, 74.84), abs=0.01)


def test_the_segments_of_one_video_do_not_count_as_independent():
    def low(clips):
        scores = Scores([clip.id for clip in clips], {"label": ["a"]}, {"label": np.ones((40, 1))})
        cell = Cell.model_construct(method="net", targets=["label"], group=None)
        _, split = split_of(None, Selection("b", "d", clips), ())
        return results._values("top1_low", cell, [Outcome(scores, split)], {})[0]

    segments = [Clip(f"long@{n}-{n + 1}", "a", start=n, end=n + 1) for n in range(40)]
    assert low(segments) == pytest.approx(2.5)
    assert low([Clip(str(n), "a") for n in range(40)]) == pytest.approx(100 * 0.025 ** (1 / 40))


def test_users_text_stays_text(build):
    rows, markdown, latex = build(setting="=1+1", title=r"<b>a|b</b> *c* \input{x} 5%_#")
    assert rows[1][1] == "'=1+1"
    assert r"| \<b\>a\|b\</b\> \*c\* \\input{x} 5%\_# |" in markdown
    assert r"\textbackslash{}input\{x\} 5\%\_\#" in latex


def trained(folder, name, output, **accuracies):
    """A trial whose run got so much of each target's training clips right, where chance is 50."""
    (folder / name).mkdir()
    learnt = {k: {"balanced_top1": x, "chance": 50} for k, x in accuracies.items()}
    record = {"training_accuracy": learnt, "versions": {}, "spec": {}}
    (folder / name / "run.json").write_text(json.dumps(record))
    return Trial(split="t", output=str(folder / output), runs=[str(folder / name)])


def test_a_figure_is_marked_if_any_of_its_networks_did_not_fit(build, tmp_path):
    good, poor = (trained(tmp_path, str(x), "1", label=x) for x in (75, 74))
    rows, markdown, _ = build(trials=[good, good], min_fit=0.5)
    assert (rows[1][-1], "†" in markdown) == ("measured", False)
    rows, markdown, latex = build(trials=[good, poor], min_fit=0.5)
    assert rows[1][3] == "100.0000"
    assert rows[1][-1] == (
        "measured, but the network did not fit (74% right on its training clips, chance 50%)"
    )
    assert "| 100.0 ± 0.0† |" in markdown
    assert "† The network did not fit its training clips. Net, p → q: 74% right" in markdown
    assert "†" not in latex


def test_an_attacker_that_did_not_fit_gets_no_figure(build, tmp_path):
    Scores(list("0123"), {"who": ["x", "y"]}, {"who": np.eye(2)[[0] * 4]}).save(tmp_path / "who")
    weak = trained(tmp_path, "weak", "who", who=50, other=100)
    attack = {"targets": ["who"], "metrics": ["macro_f1"], "min_fit": 0.5}
    rows, markdown, _ = build(trials=[weak], **attack)
    assert rows[1][3:6] == ["", "", ""]
    assert rows[1][-1].startswith("unavailable: the attacker did not fit (50% right")
    assert rows[1][-1].endswith("its score of 33.3 is no evidence of privacy")
    assert "| n/a† |" in markdown
    assert "33.3" not in markdown
    # A control has nothing to learn, and the strongest of several needs only one that fits.
    assert build(trials=[weak], shuffled=True, **attack)[0][1][3] == "33.3333"
    able = trained(tmp_path, "able", "who", who=99)
    for trials, value in (([weak, weak], ""), ([weak, able], "33.3333")):
        candidates = [Candidate(title="A, flow", trials=[trial]) for trial in trials]
        assert build(trials=[], candidates=candidates, **attack)[0][1][3] == value


@pytest.mark.parametrize(
    ("run", "loss", "height"),
    [
        ("pretrain-i3d_flow-kinetics400-0a", 4.0, 58),
        ("pretrain-i3d_flow-own-0a", 4.0, None),
        ("pretrain-i3d_flow_mhi-kinetics400-0a", 6.0, 44),
        ("attack-i3d_flow-kinetics400-0a", None, None),
    ],
)
def test_a_published_loss_stands_beside_its_models_curve(tmp_path, run, loss, height):
    trained(tmp_path, run, "", label=90)
    (tmp_path / run / "curve.csv").write_text("step,loss,accuracy\n10,9,0\n20,5,50\n")
    figures = {"i3d_flow": [4], "i3d_flow_mhi": [6]}
    entry = Published(
        table="pretrain", citation="X", metric="loss", settings=["kinetics400"], figures=figures
    )
    shown = curves.read_run(tmp_path / run, [entry])
    assert shown.accuracy.points == "0.0,58.0 200.0,30.0"
    published = shown.published
    assert ((published.value, published.y) if published else (None, None)) == (loss, height)
