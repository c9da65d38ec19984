"""Find how a text file's table of events begins: its delimiter, its headings and its first row."""

import csv
import re
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from motion.core.errors import ClipError, a_few
from motion.core.files import open_text
from motion.video.arrays.event_columns import find_headings, size_in_headings

MAX_HEADER_LINES = 50
MAX_LINE_LENGTH = 1024
POLARITY_WORDS = {"on": "1", "off": "0", "true": "1", "false": "0"}
# A spreadsheet's error at the start of a row, in any language: `#DIV/0!`, `#NV` or `####`.
ERROR_CELL = re.compile(r"#(?<![^\n]#)[^\sa-z\d][^\sa-z,;|]*(?=[,;\t|] *[-+\d])")

_DELIMITERS = ";\t|, "
_REMARK_MARKS = ("#", "%")
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d\s.,'\u2019]*(e[-+]?\d+)?", re.I)
_POLARITY = re.compile(r"[-+]?[01]([.,]0*)?(e\+00)?")
# Metavision writes the sensor's size as `%geometry:1280,720`, and RPG's files as `346 260`.
_SIZE_LINE = re.compile(r'([#%]\s*(?P<tag>geometry:?)?)?[\s"]*(\d+)[\s",;|x]+(\d+)[\s",;|]*')


class TableHeader(NamedTuple):
    """How a table begins.

    Attributes:
        n_lines: The lines before the first event.
        headings: One for each column, or none.
        size: The sensor's height and width.
        time_unit: The unit in which the tool that wrote it has its whole numbers.
        n_cells: The most that the first rows have, with any empty ones at their end.
        first_rows: The cells of the first few events.
    """

    n_lines: int
    delimiter: str
    headings: list[str]
    size: tuple[int, int] | None
    time_unit: str | None
    n_cells: int
    first_rows: list[list[str]]

    @property
    def has_polarity(self) -> bool:
        """Whether a heading or the values show one column to be a polarity."""
        columns = zip(*filter(_is_event, self.first_rows), strict=True)
        return bool(self.headings) or any(all(map(_is_polarity, cells)) for cells in columns)


def read_header(path: Path) -> TableHeader:
    """Read a table's first lines. Raise `ClipError` if they are not those of events."""
    with open_text(path, errors="replace") as file:
        bounded_lines = iter(partial(file.readline, MAX_LINE_LENGTH), "")
        lines = [line.rstrip("\n") for line in islice(bounded_lines, MAX_HEADER_LINES)]
    n_lines, delimiter, headings = _find_start(lines)
    size = size_in_headings(headings)
    time_unit = "us" if size else None
    for match in filter(None, map(_SIZE_LINE.fullmatch, lines[:n_lines])):
        width, height = match.groups()[-2:]
        size = int(height), int(width)
        time_unit = "us" if match["tag"] else None
    body = [line for line in lines[n_lines:] if not _is_remark(line)]
    n_cells = max((len(_all_cells(line, delimiter)) for line in body), default=0)
    rows = list(filter(None, (_split(line, delimiter) for line in body)))
    return TableHeader(n_lines, delimiter, headings, size, time_unit, n_cells, rows)


def _find_start(lines: list[str]) -> tuple[int, str, list[str]]:
    """Return the number of lines before the first event, the delimiter, and any headings."""
    for number, line in enumerate(lines):
        text = line.lstrip("#% ").rpartition(":")[2] if _is_remark(line) else line
        for delimiter in _DELIMITERS:
            cells = _split(text, delimiter)
            if find_headings(cells):
                if _is_remark(line):  # which need not be parted as the rows are
                    delimiter = _delimiter_of_events(lines[number + 1 :]) or delimiter
                return number + 1, delimiter, cells
            if _is_event(cells) and not _is_remark(line):
                return _count_title_lines(lines[:number], delimiter), delimiter, []
    raise ClipError("it is no table of events: it needs the columns x, y, t and p")


def _delimiter_of_events(lines: list[str]) -> str | None:
    for line in lines:
        for delimiter in _DELIMITERS:
            if _is_event(_split(line, delimiter)):
                return delimiter
    return None


def _count_title_lines(lines: list[str], delimiter: str) -> int:
    """Count the lines before the first whole event that are no broken events, which must be seen.

    Raises:
        ClipError: The last of them has four headings, which are not those of events.
    """
    n_titles = len(lines)
    for number, line in reversed(list(enumerate(lines))):
        cells = _split(line, delimiter)
        if not cells or _SIZE_LINE.fullmatch(line):
            continue
        if sum(map(_is_number, cells)) >= 2 and not _is_remark(line):
            n_titles = number
        elif len(cells) == 4 and all(cells) and delimiter != " " and not _is_remark(line):
            raise ClipError(f"its headings are {a_few(cells, 4)}, and events need x, y, t and p")
        else:
            break
    return n_titles


def _all_cells(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return line.split()
    reader = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(reader, [])]


def _split(line: str, delimiter: str) -> list[str]:
    """Return a line's cells, less the empty ones at its end."""
    cells = _all_cells(line, delimiter)
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_remark(line: str) -> bool:
    return line.lstrip().startswith(_REMARK_MARKS) and not ERROR_CELL.match(line)


def _is_event(cells: list[str]) -> bool:
    return len(cells) == 4 and all(map(_is_number, cells))


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) or cell.lower() in POLARITY_WORDS


def _is_polarity(cell: str) -> bool:
    return bool(_POLARITY.fullmatch(cell)) or cell.lower() in POLARITY_WORDS
