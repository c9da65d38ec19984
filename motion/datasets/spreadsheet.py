"""Read the rows of a CSV file, however a spreadsheet saved it."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from motion.core.errors import InputError
from motion.core.files import read_text
from motion.datasets.table import MOST_ROWS

MOST_BYTES = 512 * 2**20
MOST_LINES = 10_000_000  # with the empty ones, and those within cells
HEADER_WITHIN_LINES = 50
_LONGEST_HEADER = 65_536  # characters
_UNCLOSED = "a quotation mark is opened but not closed"
_FILE_NAME = re.compile(r"\w[/\\]\w|\w\.[A-Za-z]\w{1,4}$")


class _Header(NamedTuple):
    """`last_line` counts from 1. A heading may be wrapped over several lines."""

    last_line: int
    delimiter: str
    names: list[str]


def column_name(heading: str) -> str:
    """Return a heading as config names it: `Skin Color` is `skin_color`."""
    return re.sub(r"[\s_]+", "_", unicodedata.normalize("NFC", heading).strip().casefold())


def read_rows(path: Path, required: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the number of each row's first line, and its cells under their columns' names.

    Args:
        path: The table. Its header is the first line that has the `required` columns.
        required: The columns that it must have. The first says what a row is about.

    Raises:
        InputError: If it is past a limit, before any row is yielded, or if a row is malformed.
    """
    lines = _read_lines(path)
    header = _find_header(path, lines, required)
    names, delimiter = header.names, header.delimiter
    repeated = [name for name, count in Counter(names).items() if name and count > 1]
    if repeated:
        raise InputError(f"{path}, line {header.last_line}: two columns are named {min(repeated)}")
    _check_row_count(path, lines, header)

    reader = _records(lines, header.last_line, delimiter)
    line = header.last_line + 1
    try:
        for raw in reader:
            last_line = header.last_line + reader.line_num
            if "\n" in "".join(raw):
                _check_quotes(lines[line - 1 : last_line], raw, header, required[0])
            cells = [cell.strip() for cell in raw] + [""] * (len(names) - len(raw))
            if any(cells[len(names) :]):
                raise csv.Error(
                    f"{len(cells)} cells under {len(names)} headings. "
                    f"Put quotes around a cell that holds {delimiter!r}."
                )
            row = dict(zip(names, cells, strict=False))
            row.pop("", None)  # a column with no heading, such as pandas' row numbers
            if any(row.values()) and any(column_name(row[name]) != name for name in required):
                yield line, row
            line = last_line + 1
    except csv.Error as error:
        # Only a quoted cell goes on into the next line, until it is too long for the reader.
        ran_on = "field limit" in str(error) and header.last_line + reader.line_num > line
        raise InputError(f"{path}, line {line}: {_UNCLOSED if ran_on else error}") from None


def _read_lines(path: Path) -> list[str]:
    """Return a table's lines, which all end in a line break."""
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is past the limit of {MOST_BYTES >> 20} MB for a table")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f'{path} is a workbook. Save it as CSV (in Excel, "CSV UTF-8").')
    text = read_text(path)
    if text.count("\n") > MOST_LINES:
        raise InputError(f"{path} is past the limit of {MOST_ROWS:,} rows in {MOST_LINES:,} lines")
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")]


def _records(lines: Iterable[str], skipped: int, delimiter: str, strict: bool = False) -> Any:
    """Return a `csv.reader` of the lines after the first `skipped`."""
    rest = islice(lines, skipped, None)
    return csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _check_row_count(path: Path, lines: list[str], header: _Header) -> None:
    """Count the rows that have a cell, in one quick pass, if there are lines for too many."""
    if len(lines) - header.last_line <= MOST_ROWS:
        return
    filled = filter(any, _records(lines, header.last_line, header.delimiter))
    with suppress(csv.Error):  # reading the rows names its line
        if next(islice(filled, MOST_ROWS, None), None):
            raise InputError(f"{path} is past the limit of {MOST_ROWS:,} rows")


def _check_quotes(lines: list[str], cells: list[str], header: _Header, key: str) -> None:
    """Raise `csv.Error` if a row's line breaks come from a stray quotation mark.

    Args:
        lines: The row as it is written.
        cells: The row as it was read.
        header: The table's.
        key: The column that says what a row is about.
    """
    unpadded = [re.sub(rf'" +(?=[{header.delimiter}\n])', '"', line) for line in lines]
    try:
        next(_records(unpadded, 0, header.delimiter, strict=True))
    except csv.Error:
        raise csv.Error(_UNCLOSED) from None

    # Two stray marks, such as dittos or inches, make one valid cell of the rows between them.
    place = header.names.index(key)
    names_files = place < len(cells) and bool(_FILE_NAME.search(cells[place].strip()))
    for line in lines[1:]:
        pieces = line.split(header.delimiter)
        if len(pieces) < len(header.names) or any('"' in x for x in pieces[: place + 1]):
            continue
        if names_files:
            is_a_row = bool(_FILE_NAME.search(pieces[place].strip()))
        else:
            is_a_row = f"{header.delimiter} " not in line  # as a sentence has
        if is_a_row:
            raise csv.Error(
                f"{_UNCLOSED} until a later row, {line.strip()[:40]!r}. Remove the mark, or "
                "if this is one cell, its line break."
            )


def _find_header(path: Path, lines: list[str], required: list[str]) -> _Header:
    top = [line[:_LONGEST_HEADER] for line in lines[: 2 * HEADER_WITHIN_LINES]]
    for skipped in range(min(len(top), HEADER_WITHIN_LINES)):
        for delimiter in ",;\t|":
            reader = _records(top, skipped, delimiter)
            with suppress(csv.Error):  # a title with a stray quotation mark
                names = [column_name(cell) for cell in next(reader)]
                if set(required) <= set(names):
                    header = _Header(skipped + reader.line_num, delimiter, names)
                    _check_header(path, top[skipped : header.last_line], header, required[0])
                    return header
    raise InputError(
        f"{path} has no header: none of its first {HEADER_WITHIN_LINES} lines names the columns "
        f"{' and '.join(required)}"
    )


def _check_header(path: Path, lines: list[str], header: _Header, key: str) -> None:
    if len(lines) == 1:
        return
    try:
        _check_quotes(lines, header.names, header, key)
    except csv.Error as error:
        raise InputError(f"{path}, line {header.last_line - len(lines) + 1}: {error}") from None
