"""The user may name any column of a table."""

import pytest

from motion.cli import main
from tests.motion.datasets.helpers import touch

TABLE = "File,Subject,Behavior,Label,Start (s),Stop (s),Set\na.mp4,Ann,walk,good,1,2,test\n"


@pytest.fixture
def info(tmp_path, capsys):
    table = touch(tmp_path, "a.mp4") / "export.csv"
    table.write_text(TABLE)

    def info(*columns):
        main(["info", str(table), *(f"--column={column}" for column in columns)])
        return capsys.readouterr().out

    return info


def test_named_columns_take_their_roles_and_no_other_is_lost(info):
    said = info("path=file", "label=Behavior", "split=Set", "person=Subject")
    assert "split 1: 1 test\nfound by class: walk 1\n" in said
    assert "attribute person: Ann" in said
    assert "attribute table_label: good" in said
    assert "cut by the columns start_(s) and stop_(s)" in said


def test_a_column_that_is_needed_may_have_a_second_role(info):
    said = info("path=File", "quality=label")
    assert "found by class: good 1" in said
    assert "attribute quality: good" in said


def test_a_table_with_an_ethograms_headings_is_asked_for_its_label(info, tmp_path):
    (tmp_path / "export.csv").write_text("path,Subject,Behavior,start,stop\na.mp4,Ann,walk,1,2\n")
    with pytest.raises(SystemExit, match=r"column\(s\) label.*--column"):
        info()
    assert "found by class: walk 1" in info("label=Behavior")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (["label=Behavior"], r"column\(s\) path. The likeliest has file, subject, behavior"),
        (["path=File", "start=Begin"], "no column begin to take for the start, only file, "),
    ],
)
def test_a_heading_that_is_not_there_is_named_with_those_that_are(info, columns, message):
    with pytest.raises(SystemExit, match=message):
        info(*columns)
