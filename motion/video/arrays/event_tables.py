"""Read a text file's table of events, whose numbers may be written as a spreadsheet shows them."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from motion.core.errors import ClipError
from motion.core.files import open_text
from motion.video.arrays.event_columns import (
    StoredEvents,
    find_headings,
    name_columns,
)
from motion.video.arrays.event_header import ERROR_CELL, POLARITY_WORDS, TableHeader, read_header

_BLOCK_LENGTH = 2**24  # characters
_SPACES = "[ '\u2019\u00a0\u202f]"  # that part thousands, and are never a decimal mark
# A spreadsheet saves a number of 12 digits or more with only its first few.
_ROUNDED = re.compile(r"\d([.,]\d{1,5})?E\+1[1-9]")


def read_table(path: Path, max_events: int) -> StoredEvents:
    """Return a table's events.

    Raises:
        ClipError: It has none or over `max_events`, or a cell is no number, or could be two.
    """
    header = read_header(path)
    _check_first_rows(header)
    _check_for_error_cells(path)
    table = _read_cells(path, header, max_events + 1)
    check_count(len(table), max_events)

    headings = find_headings(header.headings)
    places = [header.headings.index(heading) for heading in headings.values()] or [0, 1, 2, 3]
    is_from_spreadsheet = header.delimiter in ";\t"
    if is_from_spreadsheet and any(_may_be_thousands(table[place]) for place in places):
        table = _read_cells(path, header, max_events, dtype=str)
    numbers = [_to_numbers(table[place], header.delimiter) for place in places]
    if headings:
        columns = dict(zip(headings.values(), numbers, strict=True))
    else:
        columns = name_columns(numbers)
    times = columns[headings.get("t", "t")]
    time_unit = header.time_unit if times.dtype.kind in "iu" else None
    return StoredEvents(columns, header.size, time_unit=time_unit)


def check_count(n_events: int, max_events: int) -> None:
    """Raise `ClipError` if there are no events, or too many."""
    if not n_events:
        raise ClipError("it holds no events")
    if n_events > max_events:
        raise ClipError(f"it is past the limit of {max_events:,} events")


def _check_first_rows(header: TableHeader) -> None:
    for number, cells in enumerate(header.first_rows, 1):
        for cell in filter(_ROUNDED.fullmatch, cells):
            raise ClipError(
                f"its event {number} has {cell}, which a spreadsheet has rounded. "
                "Use the file as it was before that saved it"
            )


def _check_for_error_cells(path: Path) -> None:
    """A row that starts with a spreadsheet's error, such as `#REF!`, would pass for a remark."""
    with open_text(path, errors="replace") as file:
        for block in iter(lambda: file.read(_BLOCK_LENGTH) + file.readline(), ""):
            match = ERROR_CELL.search(block)
            if match:
                raise ClipError(f"it has a spreadsheet's error, {match[0]}, in place of a number")


def _read_cells(path: Path, header: TableHeader, max_rows: int, dtype: type | None = None) -> Any:
    """Return the rows that are not empty, as a pandas table whose columns count from 0."""
    import pandas as pd

    n_columns = len(header.headings) or 4
    try:
        with open_text(path, errors="replace") as file:
            for _ in range(header.n_lines):
                file.readline()
            table = pd.read_csv(
                file,
                sep=r"\s+" if header.delimiter == " " else header.delimiter,
                names=range(max(n_columns, header.n_cells)),
                nrows=max_rows,
                comment="#",
                skipinitialspace=True,
                dtype=dtype,
                low_memory=False,
            )
    except ValueError as error:
        cause = str(error).strip()
        raise ClipError(f"its lines, from its first event on, cannot be read: {cause}") from None

    table = table.dropna(how="all")
    too_long = np.flatnonzero(table.iloc[:, n_columns:].notna().any(axis=1))
    if len(too_long):
        raise ClipError(
            f"its event {too_long[0] + 1:,} has more cells than its {n_columns} columns. Give each "
            "column a heading. If numbers hold commas, part the cells with semicolons"
        )
    return table


def _may_be_thousands(column: Any) -> bool:
    """Tell whether a pandas column of fractions may have had points for thousands, as in 2.959."""
    if column.dtype.kind != "f":
        return False
    values = column.abs()
    return bool(((values == 0) | values.between(1, 1000)).all() and values.round(3).equals(values))


def _to_numbers(column: Any, delimiter: str) -> np.ndarray:
    """Convert a pandas column. A cell that is empty becomes NaN."""
    import pandas as pd

    if column.dtype.kind in "biuf":
        return column.to_numpy()
    cells = column.astype("str").str.strip().str.lower().replace(POLARITY_WORDS)
    cells = _remove_thousands_marks(cells, delimiter)
    numbers = pd.to_numeric(cells.str.replace(",", "."), errors="coerce")
    unread = np.flatnonzero(numbers.isna() & column.notna())
    if len(unread):
        cell = str(column.iloc[unread[0]])[:40]
        raise ClipError(f"its event {unread[0] + 1:,} has {cell!r} in place of a number")
    return numbers.to_numpy()


def _remove_thousands_marks(cells: Any, delimiter: str) -> Any:
    """Return a pandas column of text, in which any point or comma that is left is a decimal mark.

    Raises:
        ClipError: A mark could part the thousands or the decimals, as in 2,959.
    """
    usual_decimal_mark = "[,]" if delimiter == ";" else "[.]"
    for mark, decimal_mark in [(_SPACES, "[.,]"), ("[,]", "[.]"), ("[.]", "[,]")]:
        marked = cells[cells.str.contains(mark)]
        grouped = rf"[-+]?[1-9]\d{{0,2}}({mark}\d{{3}})+({decimal_mark}\d+)?"
        if marked.empty or not all(re.fullmatch(grouped, cell) for cell in marked):
            continue
        if mark == _SPACES or marked.str.count("[.,]").max() > 1:
            return cells.str.replace(mark, "", regex=True)
        # A file with three decimals has them in every number, while 959 needs no thousands mark.
        if mark != usual_decimal_mark or len(marked) < cells.count():
            raise ClipError(
                f"it has numbers such as {marked.iloc[0]}, whose mark could part thousands or "
                "decimals. Save them with no mark for thousands, or with four decimals"
            )
    return cells
