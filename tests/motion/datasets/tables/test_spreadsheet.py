"""Dialects, cells of several lines, stray quotation marks, and the limits of a table."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion import InputError
from motion.datasets.tables import spreadsheet

CELLS = st.text(st.sampled_from("ab01 ,;\t|\"'#=é漢\\"), min_size=1).map(str.strip).filter(bool)


@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_any_cells_survive_any_dialect(
    tmp_path_factory, written, delimiter, ending, quoting, encoding
):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting)
    writer.writerows([("path", "label"), *written])
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    found = list(spreadsheet.read_csv(path, ["path", "label"]))
    assert [(row.cells["path"], row.cells["label"]) for row in found] == written
    assert [row.line for row in found] == list(range(2, 2 + len(written)))


@pytest.fixture
def rows(tmp_path):
    def read(text):
        (tmp_path / "clips.csv").write_text(text, newline="")
        return spreadsheet.read_csv(tmp_path / "clips.csv", ["path", "label"])

    return read


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("column", ["label", "the_note"])
@pytest.mark.parametrize(
    "cell", ["sit\ndown", "fell\nrose, sat, left", "a\nb,c,d\n\ne", 'said "oh",\nsee b.mp4']
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_quoted_line_break_stays_in_its_cell(tmp_path, ending, column, cell, order):
    first = {"path": "a.mp4", "label": "x", "the_note": ""} | {column: cell}
    second = {"path": "b.mp4", "label": "y", "the_note": "z"}
    path = tmp_path / "clips.csv"
    with path.open("w", newline="") as file:
        written = [["Path", "Label", "The\nnote"], [*first.values()], [*second.values()]]
        csv.writer(file, lineterminator=ending).writerows(row[::order] for row in written)
    found = [(row.line, row.cells) for row in spreadsheet.read_csv(path, ["path", "label"])]
    assert found == [(3, first), (4 + cell.count("\n"), second)]


@pytest.mark.parametrize(
    "text",
    [
        'a.mp4,x,"oh',
        'a.mp4,x,"oh\n',
        'a.mp4,x,"oh\nb.mp4,y\n',
        'a.mp4,x,"oh\nb.mp4,"y",\n',
        'a.mp4,x,"\nb.mp4,y,"\n',
        'a.mp4,",1\nb.mp4,",2\n',
        'frames1,x,"tall\nframes2,y,6 ft 2"\n',
        pytest.param('a.mp4,x,"oh\n' + "b.mp4,y,\n" * 20_000, id="a long table"),
    ],
)
def test_a_stray_quotation_mark_is_named_and_swallows_no_row(rows, text):
    with pytest.raises(InputError, match="line 3: a quotation mark is opened but not closed"):
        list(rows(f"path,label,note\nfirst.mp4,x,\n{text}"))


def test_a_stray_quotation_mark_in_the_header_is_named(rows):
    with pytest.raises(InputError, match="line 1: a quotation mark"):
        list(rows('path,label,"note\na.mp4,x,\n'))


@pytest.mark.parametrize("last", ["a,b\n", "a,b"])
def test_one_row_past_the_limit_is_refused_before_any_is_read(rows, monkeypatch, last):
    monkeypatch.setattr(spreadsheet, "MAX_ROWS", 10)
    with pytest.raises(InputError, match="past the limit of 10 rows"):
        next(rows("path,label\n" + "a,b\n" * 10 + last))


def test_empty_rows_and_lines_within_cells_are_not_counted(rows, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_ROWS", 100)
    text = "path,label\n" + 'a.mp4,"b\nc"\n,\n\n' * 100
    assert len(list(rows(text))) == 100
    monkeypatch.setattr(spreadsheet, "MAX_LINES", 400)
    with pytest.raises(InputError, match="100 rows in 400 lines"):
        next(rows(text))
