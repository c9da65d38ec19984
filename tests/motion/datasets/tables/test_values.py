"""A table's attribute values, as people and their programs write them."""

import pytest

from motion.datasets.read import read_path
from tests.motion.datasets.helpers import write


def read_ages(folder, cells, keep=()):
    """Return the value that is read of each cell, and the table's notes."""
    lines = [f"{number}.mp4;walk;{cell}" for number, cell in enumerate(cells)]
    write(folder, {"clips.csv": "\n".join(["path;label;age", *lines])})
    table = read_path(folder, keep)
    return [clip.attributes.get("age") for clip in table.clips], table.notes


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["31", "31.0", "31,00", "3.1E+01"], ["31", "31", "31", "31"]),
        (["0.0", "1.0", "1,50", "100.0"], ["0", "1", "1.5", "100"]),
    ],
)
def test_a_number_is_one_value_however_it_is_written(tmp_path, cells, expected):
    ages, notes = read_ages(tmp_path, cells)
    assert ages == expected
    assert not notes


def test_codes_stay_as_they_are_written(tmp_path):
    codes = ["007", "1,200", "1e5", "1.2.0", "12345678901234567890"]
    ages, _ = read_ages(tmp_path, codes)
    assert ages == codes


def test_marks_for_unknown_are_counted(tmp_path):
    ages, (note,) = read_ages(tmp_path, ["N/A", "NA", "NA", "nan", "?", "Nan", "none"])
    assert ages == [None, None, None, None, None, "Nan", "none"]
    assert note.startswith("5 attribute value(s) count as unknown: 1 'N/A' in age, 2 'NA' in age")


def test_a_mark_that_is_kept_is_a_value(tmp_path):
    ages, _ = read_ages(tmp_path, ["N/A", "NA", "nan"], keep=["NA"])
    assert ages == [None, "NA", None]


def test_labels_stay_text(tmp_path):
    (tmp_path / "clips.csv").write_text("path,label\na,NA\nb,31\nc,31.0\nd,?\n")
    assert read_path(tmp_path).classes == ["31", "31.0", "?", "NA"]
