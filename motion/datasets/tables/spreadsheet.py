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

from motion.core.errors import InputError, a_few
from motion.core.files import read_text

MAX_ROWS = 2_000_000
MAX_LINES = 10_000_000  # with the empty ones, and those within cells
MAX_MEGABYTES = 512
HEADER_WITHIN_LINES = 50
_MAX_HEADER_CHARACTERS = 65_536
_DELIMITERS = ",;\t|"
_LISTED_HEADINGS = 12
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


class NoHeaderError(InputError):
    """A table lacks a column that it needs.

    Args:
        path: The table.
        required: The columns that it needs.
        rows: Its first rows. The one that has most of those columns is taken for its header.
    """

    def __init__(self, path: Path, required: list[str], rows: Iterable[list[str]]) -> None:
        filled = [[column_name(cell) for cell in row if cell.strip()] for row in rows]
        header = max(filled, key=lambda row: (len(set(required) & set(row)), len(row)), default=[])
        missing = [name for name in required if name not in header]
        headings = a_few([name[:40] for name in header], _LISTED_HEADINGS)
        super().__init__(
            f"{path} has no header: none of its first {HEADER_WITHIN_LINES} rows names the "
            f"column(s) {' and '.join(missing)}. The likeliest has {headings or 'nothing'}"
        )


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
    check_headings(header.names, f"{path}, line {header.last_line}")
    _check_row_count(path, lines, header)

    reader = _csv_reader(lines, header.delimiter, skip=header.last_line)
    line = header.last_line + 1
    try:
        for record in reader:
            last_line = header.last_line + reader.line_num
            if "\n" in "".join(record):
                _check_quotes(lines[line - 1 : last_line], record, header, key=required[0])
            _check_cell_count(record, header)
            cells = name_cells(record, header.names, required)
            if cells:
                yield Row(path, line, cells)
            line = last_line + 1
    except csv.Error as error:
        # Only a quoted cell goes on into the next line, until it is too long for the reader.
        ran_on = "field limit" in str(error) and header.last_line + reader.line_num > line
        raise InputError(f"{path}, line {line}: {_UNCLOSED if ran_on else error}") from None


def check_headings(names: list[str], place: str) -> None:
    """Raise `InputError` if two columns of the header at some `place` have one name."""
    repeated = [name for name, count in Counter(names).items() if name and count > 1]
    if repeated:
        raise InputError(f"{place}: two columns are named {min(repeated)}")


def name_cells(record: list[str], names: list[str], required: list[str]) -> dict[str, str]:
    """Put a row's cells under their columns' names. An empty row has none, nor has the header."""
    texts = [cell.strip() for cell in record]
    texts += [""] * (len(names) - len(texts))
    cells = dict(zip(names, texts, strict=False))
    cells.pop("", None)  # a column with no heading, such as pandas' row numbers
    is_header = all(column_name(cells[name]) == name for name in required)
    return cells if any(cells.values()) and not is_header else {}


def _read_lines(path: Path) -> list[str]:
    """Return a table's lines, which all end in a line break."""
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise InputError(f"{path} is past the limit of {MAX_MEGABYTES} MB for a table")
    if path.suffix.lower() == ".numbers":
        raise InputError(f"{path} is in the format of Numbers. Export it as Excel or as CSV.")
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
    tried = []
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
            tried.append(names)
    raise NoHeaderError(path, required, tried)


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


def _check_cell_count(record: list[str], header: _Header) -> None:
    n_columns = len(header.names)
    if any(cell.strip() for cell in record[n_columns:]):
        raise csv.Error(
            f"{len(record)} cells under {n_columns} headings. "
            f"Put quotes around a cell that holds {header.delimiter!r}."
        )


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
