import csv

import numpy as np
import pytest

from motion.clips import Clip
from motion.job import Context
from motion.scores import Scores
from reports import table
from reports.settings import Cell, Published, TableSpec, Trial, Truth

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
            "questions": ["label"],
            "metrics": ["top1"],
            "data": ["p", "q"],
            "trials": [Trial(truth="t", scores=str(tmp_path / name)) for name in "12"],
        }
        truths = {"t": Truth(train=CLIPS, test=CLIPS)}
        spec = TableSpec(
            title="T",
            notes=[],
            cells=[Cell(**fields | changes)],
            truths=truths,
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
        method="always_positive", questions=["who"], metrics=["f1"], trials=[Trial(truth="t")]
    )
    assert (rows[1][3], rows[1][7]) == ("", "unavailable: who has no positive class")
    assert "| n/a |" in markdown


def test_a_published_figure_stands_only_beside_the_same_setting(build):
    quoted = {
        "table": "t",
        "method": "theirs",
        "metric": "top1",
        "value": 1.5,
        "citation": "A 2020",
    }
    rows, _, _ = build(
        [Published(**quoted, setting=setting) for setting in ("p_to_q", "elsewhere")]
    )
    assert rows[2:] == [
        ["theirs", "p_to_q", "top1", "1.5000", "", "", "p_to_q", "published: A 2020"]
    ]


def test_users_text_stays_text(build):
    rows, markdown, latex = build(setting="=1+1", title=r"<b>a|b</b> *c* \input{x} 5%_#")
    assert rows[1][1] == "'=1+1"
    assert r"| \<b\>a\|b\</b\> \*c\* \\input{x} 5%\_# |" in markdown
    assert r"\textbackslash{}input\{x\} 5\%\_\#" in latex
