"""A workbook gives the clips that its CSV file would."""

from datetime import time, timedelta

import openpyxl
import pytest

from motion import InputError
from motion.datasets.read import read_path
from motion.datasets.tables import workbook

HEADER = ["Path", "Label", "Start", "End"]
ROW = ["a.mp4", "walk", 1.5, 90]


@pytest.fixture
def read(tmp_path):
    def read(sheets, change=lambda book: None, **keys):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        change(book)
        book.save(tmp_path / "clips.xlsx")
        return read_path(tmp_path, **keys).clips

    return read


@pytest.mark.parametrize(
    "times",
    [
        [1.5, 90],
        ["1,5", "1:30"],
        [time(0, 0, 1, 500_000), time(0, 1, 30)],
        [timedelta(seconds=1.5), timedelta(seconds=90)],
        [1.5000000000000002, 90.0],
    ],
)
def test_cells_of_any_type_give_the_same_clip(read, times):
    rows = [["Our clips"], [], [None, *HEADER, "Age", "Fell"], [None, "a.mp4", 7, *times, 31, True]]
    (clip,) = read({"Notes": [["about"]], "Clips": rows})
    assert (clip.id, clip.label) == ("a@1.5-90", "7")
    assert clip.attributes == {"age": "31", "fell": "TRUE"}


def test_a_merged_cell_stands_in_each_of_its_rows(read):
    rows = [[*HEADER, "person"], [*ROW, "Ann"], [None, "sit", 90, 95, None]]

    def merge(book):
        book["a"].merge_cells("A2:A3")
        book["a"].merge_cells("E2:E3")

    clips = read({"a": rows}, merge)
    assert [(clip.id, clip.attributes["person"]) for clip in clips] == [
        ("a@1.5-90", "Ann"),
        ("a@90-95", "Ann"),
    ]


def test_one_of_several_tables_is_hidden_or_chosen(read):
    sheets = {"Old": [HEADER, ["a.mp4", "walk", 0, 1]], "New": [HEADER, ROW]}
    with pytest.raises(InputError, match=r"'Old', 'New'. Name one in `--sheet`"):
        read(sheets)
    assert read(sheets, sheet="new")[0].id == "a@1.5-90"

    def hide(book):
        book.active = 1
        book["Old"].sheet_state = "hidden"

    assert read(sheets, hide)[0].id == "a@1.5-90"
    with pytest.raises(InputError, match="no sheet 'Third', only 'Old', 'New'"):
        read(sheets, sheet="Third")


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ([1, "#REF!"], "sheet 'a', row 2: the end is '#REF!'"),
        ([1, "=C2+1"], "the formula in cell D2"),
        ([time(0, 5), time(1, 30)], "whole minutes, such as 01:30:00"),
    ],
)
def test_a_cell_that_would_be_misread_is_refused(read, times, message):
    with pytest.raises(InputError, match=message):
        read({"a": [HEADER, ["a.mp4", "walk", *times]]})


def test_a_workbook_that_is_damaged_or_unpacks_past_the_limit_is_refused(
    read, tmp_path, monkeypatch
):
    monkeypatch.setattr(workbook, "MAX_MEGABYTES", 0.1)
    with pytest.raises(InputError, match="past the limit"):
        read({"a": [HEADER, *[ROW] * 1000]})
    assert (tmp_path / "clips.xlsx").stat().st_size < 100_000
    (tmp_path / "clips.xlsx").write_text("path,label")
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        read_path(tmp_path)
