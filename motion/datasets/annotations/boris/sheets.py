"""Find the rows of events in a file that BORIS exported, as text or as a workbook."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import dropwhile, islice
from operator import not_
from pathlib import Path
from typing import NamedTuple

from motion.core.errors import InputError
from motion.core.files import read_text
from motion.datasets.annotations.files import (
    DELIMITERS,
    TEXT_SUFFIXES,
    has_suffix,
    read_head,
)
from motion.datasets.tables.spreadsheet import column_name
from motion.datasets.tables.workbook import is_workbook, read_workbook

# BORIS 7 puts a line for each video and each variable above the header.
HEADER_WITHIN_LINES = 500
# Our name for each column that says something of the observation, by BORIS's names for it.
_OBSERVATION_COLUMNS = {
    "observation_id": "observation",
    "observation_type": "type",
    "source": "source",
    "time_offset_(s)": "offset",
    "media_duration_(s)": "lengths",
    **dict.fromkeys(["media_file", "media_file_path"], "video"),
    **dict.fromkeys(["total_length", "total_media_length"], "total"),
}
_EVENT_COLUMNS = {
    "subject": "subject",
    "behavior": "behavior",
    "behavioral_category": "category",
    "time": "time",
    "media_file_name": "video",
    **dict.fromkeys(["status", "behavior_type"], "status"),
    **dict.fromkeys(["start_(s)", "start"], "start"),
    **dict.fromkeys(["stop_(s)", "stop"], "stop"),
}
_MODIFIER_COLUMN = re.compile(r"modifiers|modifier_#?\d+")
# Any column that is none of these is an independent variable.
_UNREAD_COLUMN = re.compile(
    r"observation_(date|duration.*)|description|(coding|total)_duration|duration(_\(s\))?"
    r"|fps(_\(frame/s\))?|comment(_start|_stop)?|image_(index|file_path).*"
)


class EventRow(NamedTuple):
    """A row of an export.

    Attributes:
        position: Where it stands in its file.
        cells: Its text under our names for the columns. Any column that it lacks reads as "".
        variables: The values of the observation's independent variables, by their labels.
    """

    position: str
    cells: defaultdict[str, str]
    variables: dict[str, str]


def is_export(file: Path) -> bool:
    """Tell whether a file is an export of tabular events or of aggregated events."""
    if has_suffix(file, TEXT_SUFFIXES):
        return _find_delimiter(file) is not None
    if not is_workbook(file):
        return False
    with suppress(InputError):
        return any(_has_header(sheet.rows) for sheet in read_workbook(file))
    return False


def read_event_rows(file: Path) -> Iterator[EventRow]:
    """Yield the rows of events of an export, from each sheet that has any."""
    if not is_export(file):
        raise InputError(
            f"{file} is neither a BORIS project nor an export of its events, which has the columns "
            "Subject and Behavior, and either Time or Start (s) and Stop (s)"
        )
    if has_suffix(file, TEXT_SUFFIXES):
        yield from _read_sheet(_read_lines(file))
        return
    for sheet in read_workbook(file):
        yield from _read_sheet((sheet.position(n), row) for n, row in enumerate(sheet.rows, 1))


def _find_delimiter(file: Path) -> str | None:
    head = read_head(file)
    if "behavior" not in head.lower():
        return None
    for delimiter in DELIMITERS:
        if _has_header(csv.reader(head.split("\n"), delimiter=delimiter, skipinitialspace=True)):
            return delimiter
    return None


def _has_header(rows: Iterable[list[str]]) -> bool:
    return any(map(_is_header, islice(rows, HEADER_WITHIN_LINES)))


def _is_header(row: list[str]) -> bool:
    if not any(cell.strip().lower() == "behavior" for cell in row):
        return False
    names = set(map(column_name, row))
    if "path" in names and ("label" in names or "observation_id" not in names):
        return False  # someone has made a clip table of it
    columns = {_EVENT_COLUMNS.get(name) for name in names}
    has_times = {"time", "status"} <= columns or {"start", "stop"} <= columns
    return has_times and "subject" in columns


def _read_lines(file: Path) -> Iterator[tuple[str, list[str]]]:
    text = io.StringIO(read_text(file))
    delimiter = _find_delimiter(file) or ","
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield f"line {line}", [cell.strip() for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file}, line {line}: a quotation mark is astray ({error})") from None


def _read_sheet(rows: Iterable[tuple[str, list[str]]]) -> Iterator[EventRow]:
    """Exports that were pasted together each bring their own header."""
    preamble = _Preamble()
    headings: list[str] = []
    for position, row in rows:
        filled = list(dropwhile(not_, row))  # the table may have been moved to the right
        if not filled:
            continue
        if _is_header(row):
            headings = list(map(column_name, row))
        elif column_name(filled[0]) == "observation_id":
            preamble = _Preamble()
            preamble.add(filled)
            headings = []
        elif headings:
            yield _name_cells(position, row, headings, preamble)
        else:
            preamble.add(filled)


class _Preamble:
    """What BORIS 7 says of an observation above the header of its tabular events."""

    def __init__(self) -> None:
        self.cells: dict[str, str] = {}
        self.variables: dict[str, str] = {}
        self._has_reached_variables = False

    def add(self, row: list[str]) -> None:
        label, value, *_ = [*row, ""]
        name = column_name(label)
        if self._has_reached_variables:
            self.variables[label] = value
        elif name == "variable":
            self._has_reached_variables = True
        elif name == "player_#1":  # it has a row for each video
            self.cells["source"] = ";".join(filter(None, [self.cells.get("source"), value]))
        elif name in _OBSERVATION_COLUMNS:
            self.cells[_OBSERVATION_COLUMNS[name]] = value


def _name_cells(position: str, row: list[str], headings: list[str], above: _Preamble) -> EventRow:
    """A variable may have a column's name. It stands between the two groups of columns."""
    cells = defaultdict(str, above.cells)
    variables = dict(above.variables)
    modifiers = []
    for index, (heading, cell) in enumerate(zip(headings, row, strict=False)):
        is_first = headings.index(heading) == index
        is_last = heading not in headings[index + 1 :]
        if heading in _OBSERVATION_COLUMNS and is_first:
            cells[_OBSERVATION_COLUMNS[heading]] = cell
        elif heading in _EVENT_COLUMNS and is_last:
            cells[_EVENT_COLUMNS[heading]] = cell
        elif _MODIFIER_COLUMN.fullmatch(heading):
            modifiers.append(cell)
        elif heading and not _UNREAD_COLUMN.fullmatch(heading):
            variables[heading] = cell
    cells["modifiers"] = "|".join(modifiers).rstrip("|")
    return EventRow(position, cells, variables)
