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

MAX_ROWS = 2_000_000
MAX_LINES = 10_000_000  # with the empty ones, and those within cells
MAX_MEGABYTES = 512
HEADER_WITHIN_LINES = 50
_MAX_HEADER_CHARACTERS = 65_536
_DELIMITERS = ",;\t|"
_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")
_UNCLOSED = "a quotation mark is opened but not closed"
_FILE_NAME = re.compile(r"\w[/\\]\w|\w\.[A-Za-z]\w{1,4}$")
_WORD_GAP = re.compile(r"[\s_]+")


class Row(NamedTuple):
    """A row of a table, and where it stands.

    Attributes:
        file: The file that has it.
        line: The number of its first line there, counted from 1.
        cells: Its text under each column's name, as `column_name` spells that.
        part: Words such as `task 7`, which say where it stands if the file's lines do not.
    """

    file: Path
    line: int
    cells: dict[str, str]
    part: str = ""

    @property
    def position(self) -> str:
        """Where it stands in its file, for a message."""
        return self.part or f"line {self.line}"

    @property
    def place(self) -> str:
        """Its file and its position there, for a message."""
        return f"{self.file}, {self.position}"


class _Header(NamedTuple):
    """A table's headings, which may be wrapped over several lines."""

    last_line: int  # counted from 1
    delimiter: str
    names: list[str]


def column_name(heading: str) -> str:
    """Return a heading as config names it: `Skin Color` is `skin_color`."""
    return _WORD_GAP.sub("_", unicodedata.normalize("NFC", heading).strip().casefold())


def read_csv(path: Path, required: list[str]) -> Iterator[Row]:
    """Yield a table's rows, except for empty ones and repeats of the header.

    Args:
        path: The table. Its header is the first line that has the `required` columns.
        required: The columns that it must have. The first says what a row is about.

    Raises:
        InputError: If it is past a limit, before any row is yielded, or if a row is malformed.
    """
    lines = _read_lines(path)
    header = _find_header(path, lines, required)
    repeated = [name for name, count in Counter(header.names).items() if name and count > 1]
    if repeated:
        raise InputError(f"{path}, line {header.last_line}: two columns are named {min(repeated)}")
    _check_row_count(path, lines, header)

    reader = _csv_reader(lines, header.delimiter, skip=header.last_line)
    line = header.last_line + 1
    try:
        for record in reader:
            last_line = header.last_line + reader.line_num
            if "\n" in "".join(record):
                _check_quotes(lines[line - 1 : last_line], record, header, key=required[0])
            cells = _name_cells(record, header)
            is_header = all(column_name(cells[name]) == name for name in required)
            if any(cells.values()) and not is_header:
                yield Row(path, line, cells)
            line = last_line + 1
    except csv.Error as error:
        # Only a quoted cell goes on into the next line, until it is too long for the reader.
        ran_on = "field limit" in str(error) and header.last_line + reader.line_num > line
        raise InputError(f"{path}, line {line}: {_UNCLOSED if ran_on else error}") from None


def _read_lines(path: Path) -> list[str]:
    """Return a table's lines, which all end in a line break."""
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise InputError(f"{path} is past the limit of {MAX_MEGABYTES} MB for a table")
    if path.suffix.lower() in _WORKBOOK_SUFFIXES:
        raise InputError(f'{path} is a workbook. Save it as CSV (in Excel, "CSV UTF-8").')
    text = read_text(path)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path} is past the limit of {MAX_ROWS:,} rows in {MAX_LINES:,} lines")
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")]


def _csv_reader(lines: Iterable[str], delimiter: str, skip: int = 0, strict: bool = False) -> Any:
    rest = islice(lines, skip, None)
    return csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _find_header(path: Path, lines: list[str], required: list[str]) -> _Header:
    # A header that begins on the last of those lines may be wrapped over further ones.
    top = [line[:_MAX_HEADER_CHARACTERS] for line in lines[: 2 * HEADER_WITHIN_LINES]]
    for n_above in range(min(len(top), HEADER_WITHIN_LINES)):
        for delimiter in _DELIMITERS:
            reader = _csv_reader(top, delimiter, skip=n_above)
            try:
                names = [column_name(cell) for cell in next(reader)]
            except csv.Error:  # a title with a stray quotation mark
                continue
            if set(required) <= set(names):
                header = _Header(n_above + reader.line_num, delimiter, names)
                _check_wrapped_header(path, top[n_above : header.last_line], header, required[0])
                return header
    raise InputError(
        f"{path} has no header: none of its first {HEADER_WITHIN_LINES} lines names the columns "
        f"{' and '.join(required)}"
    )


def _check_wrapped_header(path: Path, lines: list[str], header: _Header, key: str) -> None:
    if len(lines) == 1:
        return
    try:
        _check_quotes(lines, header.names, header, key)
    except csv.Error as error:
        first_line = header.last_line - len(lines) + 1
        raise InputError(f"{path}, line {first_line}: {error}") from None


def _check_row_count(path: Path, lines: list[str], header: _Header) -> None:
    """Count the rows that have a cell, in one quick pass, if there are lines for too many."""
    if len(lines) - header.last_line <= MAX_ROWS:
        return
    filled = filter(any, _csv_reader(lines, header.delimiter, skip=header.last_line))
    with suppress(csv.Error):  # reading the rows names its line
        past_the_limit = islice(filled, MAX_ROWS, None)
        if next(past_the_limit, None):
            raise InputError(f"{path} is past the limit of {MAX_ROWS:,} rows")


def _name_cells(record: list[str], header: _Header) -> dict[str, str]:
    """Put a row's cells under their columns' names. Raise `csv.Error` if it has too many."""
    n_columns = len(header.names)
    texts = [cell.strip() for cell in record]
    if any(texts[n_columns:]):
        raise csv.Error(
            f"{len(texts)} cells under {n_columns} headings. "
            f"Put quotes around a cell that holds {header.delimiter!r}."
        )
    texts += [""] * (n_columns - len(texts))
    cells = dict(zip(header.names, texts, strict=False))
    cells.pop("", None)  # a column with no heading, such as pandas' row numbers
    return cells


def _check_quotes(lines: list[str], cells: list[str], header: _Header, key: str) -> None:
    """Raise `csv.Error` if a row's line breaks come from a stray quotation mark.

    Args:
        lines: The row as it is written.
        cells: The row as it was read.
        header: The table's.
        key: The column that says what a row is about.
    """
    # A strict reader would also refuse spaces after a closing mark.
    unpadded = [re.sub(rf'" +(?=[{header.delimiter}\n])', '"', line) for line in lines]
    try:
        next(_csv_reader(unpadded, header.delimiter, strict=True))
    except csv.Error:
        raise csv.Error(_UNCLOSED) from None

    # Two stray marks, such as dittos or inches, make one valid cell of the rows between them.
    key_index = header.names.index(key)
    keys_are_files = key_index < len(cells) and _is_file_name(cells[key_index])
    for line in lines[1:]:
        pieces = line.split(header.delimiter)
        if len(pieces) < len(header.names):
            continue
        if any('"' in piece for piece in pieces[: key_index + 1]):
            continue
        if keys_are_files:
            is_a_row = _is_file_name(pieces[key_index])
        else:
            is_a_row = f"{header.delimiter} " not in line  # as a sentence has
        if is_a_row:
            raise csv.Error(
                f"{_UNCLOSED} until a later row, {line.strip()[:40]!r}. Remove the mark, or "
                "if this is one cell, its line break."
            )


def _is_file_name(cell: str) -> bool:
    return bool(_FILE_NAME.search(cell.strip()))
