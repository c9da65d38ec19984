"""Find an event camera's (x, y, t, p) in a table or among arrays."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from motion.core.errors import ClipError, a_few
from motion.core.faults import raise_if_machine_fault
from motion.video.arrays.array import Array, check_byte_limit, choose_clip
from motion.video.arrays.files import ARRAY_SUFFIXES, open_arrays

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".txt"})
MAX_EVENTS = 50_000_000
MAX_TABLE_BYTES = 2**30
MAX_SIDE = 4096
_HEADINGS = {
    "x": r"(xs?|col(umn)?)([\W_]*(addr|coord|pos|px|pixel)\w*\W*)?",
    "y": r"(ys?|row)([\W_]*(addr|coord|pos|px|pixel)\w*\W*)?",
    "t": r"(ts?|time_?(stamp)?s?)([\W_]+(?P<unit>[mnuμ]|milli|micro|nano|)s(ec(ond)?s?)?\W*)?",
    "p": r"ps?|pol|polarit(y|ies)|on|sign",
}
_UNIT_BY_PREFIX = {"": "s", "m": "ms", "milli": "ms", "n": "ns", "nano": "ns"}  # or else micro
_POLARITY_WORDS = {"on": "1", "off": "0", "true": "1", "false": "0"}
_POLARITY_CELL = re.compile(r"[-+]?[01]([.,]0*)?(e\+00)?")
_ROW_OF_NUMBERS = re.compile(r"[-+\d][-+\d\s.,;eE]+")
_MAX_HEADER_LINES = 50

Columns = dict[str, np.ndarray]  # by their headings


class EventList(NamedTuple):
    """A camera's events that a file holds, not yet read."""

    name: str
    length: int
    load: Callable[[], Columns]
    named: bool = True  # its columns have headings

    def __str__(self) -> str:
        return f"{self.name} ({self.length:,} events)"


class StoredEvents(NamedTuple):
    """A file's events, and what it states about them.

    Attributes:
        size: The sensor's height and width.
        time_offset: What is to be added to each time, in the times' unit.
    """

    columns: Columns
    size: tuple[int, int] | None
    time_offset: float = 0


class _TableHeader(NamedTuple):
    """How a table begins. A line of two whole numbers before it is its width and height."""

    n_lines: int  # before the first event
    delimiter: str
    headings: list[str]
    size: tuple[int, int] | None
    has_polarity: bool


def read_event_columns(path: Path, key: str | None) -> StoredEvents:
    """Return a file's events. `key` is the recipe's, and chooses among several lists."""
    if path.suffix.lower() in TABLE_SUFFIXES and path.is_file():
        return StoredEvents(*_read_table(path))
    if path.suffix.lower() not in ARRAY_SUFFIXES or path.is_dir():
        path.stat()  # so that a missing file is called missing
        raise ClipError("events must be a table or an array of (x, y, t, p), and this is neither")
    with open_arrays(path) as arrays:
        events = choose_clip(find_event_lists(arrays), arrays, key, "events (x, y, t, p)")
        _check_count(events.length)
        return StoredEvents(events.load(), _stated_size(arrays), _stated_offset(arrays))


def find_headings(headings: Collection[str]) -> dict[str, str]:
    """Return the heading of each of x, y, t and p, or nothing unless all are there."""
    found = {}
    for role, pattern in _HEADINGS.items():
        for heading in headings:
            if re.fullmatch(pattern, heading.strip().casefold()):
                found[role] = heading
    return found if len(found) == len(_HEADINGS) else {}


def time_unit_in_heading(heading: str) -> str | None:
    """Return the unit that the heading of the times names, as `t_ms` does."""
    match = re.fullmatch(_HEADINGS["t"], heading.strip().casefold())
    if not match or match["unit"] is None:
        return None
    return _UNIT_BY_PREFIX.get(match["unit"], "us")


def find_event_lists(arrays: list[Array]) -> list[EventList]:
    """Find events as records, as four columns, or as four arrays side by side."""
    found = []
    vectors_by_group = defaultdict[str, dict[str, Array]](dict)
    for array in arrays:
        if array.dtype.hasobject:
            continue
        sides = [side for side in array.shape if side != 1]
        if array.dtype.names and find_headings(array.dtype.names):
            length = max(sides, default=1)
            found.append(EventList(array.name, length, partial(_load_records, array)))
        elif len(sides) == 2 and 4 in sides and array.dtype.kind in "iuf":
            load = partial(_load_four_columns, array)
            found.append(EventList(array.name, max(sides), load, named=False))
        elif len(sides) == 1:
            group, _, name = array.name.rpartition("/")
            vectors_by_group[group][name] = array

    for group, vectors in vectors_by_group.items():
        columns = {name: vectors[name] for name in find_headings(vectors).values()}
        if columns:
            length = max(max(array.shape) for array in columns.values())
            found.append(EventList(group or "/", length, partial(_load_vectors, columns)))
    return found


def is_event_table(path: str | Path) -> bool:
    """Tell from its first lines whether a text file lists a camera's events."""
    try:
        return _read_header(Path(path)).has_polarity
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, path)
        return False


def has_two_values(column: np.ndarray) -> bool:
    """Tell whether a column has no more than two values, as a polarity does."""
    return bool(((column == column.min()) | (column == column.max())).all())


def _load_records(array: Array) -> Columns:
    records = array.whole().ravel()
    return {name: records[name] for name in records.dtype.names or ()}


def _load_vectors(arrays: dict[str, Array]) -> Columns:
    return {name: array.whole().ravel() for name, array in arrays.items()}


def _load_four_columns(array: Array) -> Columns:
    values = array.whole().squeeze()
    return _name_columns(list(values.T if values.shape[1] == 4 else values))


def _name_columns(columns: list[np.ndarray]) -> Columns:
    """Take four columns for (x, y, t, p), unless their values show another order."""
    others = list(columns)
    times = others.pop(_find_time_column(columns))
    polarity_is_first = not has_two_values(others[2]) and has_two_values(others[0])
    polarities = others.pop(0 if polarity_is_first else 2)
    return {"x": others[0], "y": others[1], "t": times, "p": polarities}


def _find_time_column(columns: list[np.ndarray]) -> int:
    """The time is the one that is too wide for pixels, or fractional, or rising; or the third."""
    spans = [np.ptp(column.astype(float)) for column in columns]
    if max(spans) >= MAX_SIDE:
        return int(np.argmax(spans))
    fractional = [column.dtype.kind == "f" and bool((column % 1).any()) for column in columns]
    rising = [
        bool((column[1:] >= column[:-1]).all() and column[-1] > column[0]) for column in columns
    ]
    for signs in (fractional, rising):
        if signs.count(True) == 1:
            return signs.index(True)
    return 2


def _stated_size(arrays: list[Array]) -> tuple[int, int] | None:
    scalars = {
        array.name.rpartition("/")[2].lower(): array
        for array in arrays
        if set(array.shape) <= {1} and array.dtype.kind in "iuf"
    }
    if not {"height", "width"} <= set(scalars):
        return None
    return int(scalars["height"].whole().item()), int(scalars["width"].whole().item())


def _stated_offset(arrays: list[Array]) -> float:
    offsets = [array for array in arrays if array.name == "t_offset" and set(array.shape) <= {1}]
    return offsets[0].whole().item() if offsets else 0


def _read_header(path: Path) -> _TableHeader:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        bounded_lines = iter(partial(file.readline, 1024), "")
        lines = list(islice(bounded_lines, _MAX_HEADER_LINES))
    size = None
    for number, line in enumerate(lines):
        delimiter = next((mark for mark in ";\t," if mark in line), " ")
        text = line.lstrip("#% ").rstrip()
        is_comment = text != line.rstrip()
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
        if find_headings(cells):
            return _TableHeader(number + 1, delimiter, cells, size, has_polarity=True)
        if len(cells) == 2 and all(cell.strip().isdecimal() for cell in cells):
            size = int(cells[1]), int(cells[0])
        elif len(cells) == 4 and _ROW_OF_NUMBERS.fullmatch(line.lstrip()):
            has_polarity = _has_polarity_column(lines[number:], delimiter)
            return _TableHeader(number, delimiter, [], size, has_polarity)
        elif len(cells) == 4 and all(cells) and not is_comment and delimiter != " ":
            raise ClipError(f"its headings are {a_few(cells, 4)}, and events need x, y, t and p")
    raise ClipError("it is no table of events: it needs the columns x, y, t and p, in UTF-8")


def _has_polarity_column(lines: list[str], delimiter: str) -> bool:
    rows = [re.split(rf"[\s{delimiter}]+", line.strip()) for line in lines]
    rows = [row for row in rows if len(row) == 4]
    if not rows:
        return False
    return any(all(_POLARITY_CELL.fullmatch(row[place]) for row in rows) for place in range(4))


def _read_table(path: Path) -> tuple[Columns, tuple[int, int] | None]:
    import pandas as pd

    check_byte_limit(path.stat().st_size, MAX_TABLE_BYTES)
    header = _read_header(path)
    headings = list(find_headings(header.headings).values())
    places = [header.headings.index(heading) for heading in headings] or [0, 1, 2, 3]
    try:
        table = pd.read_csv(
            path,
            sep=r"\s+" if header.delimiter == " " else header.delimiter,
            header=None,
            skiprows=header.n_lines,
            usecols=places,
            nrows=MAX_EVENTS + 1,
            comment="#",
            skipinitialspace=True,
            encoding="utf-8-sig",
            low_memory=False,
        ).dropna(how="all")
        _check_count(len(table))
        columns = [_to_numbers(table[place]) for place in places]
    except pd.errors.EmptyDataError:
        raise ClipError("it holds no events") from None
    except (ValueError, AttributeError) as error:
        raise ClipError(f"its table of events cannot be read: {error}") from None
    if not headings:
        return _name_columns(columns), header.size
    return dict(zip(headings, columns, strict=True)), header.size


def _to_numbers(column: Any) -> np.ndarray:
    """Convert a pandas column. Where semicolons part the cells, commas are decimal points."""
    import pandas as pd

    if column.dtype.kind not in "biuf":
        column = column.str.lower().replace(_POLARITY_WORDS).str.replace(",", ".")
    return pd.to_numeric(column).to_numpy()


def _check_count(n_events: int) -> None:
    if not n_events:
        raise ClipError("it holds no events")
    if n_events > MAX_EVENTS:
        raise ClipError(f"it is past the limit of {MAX_EVENTS:,} events")
