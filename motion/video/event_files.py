"""Find an event camera's (x, y, t, p) in a table or among arrays."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motion.core.errors import ClipError, a_few
from motion.core.faults import raise_if_machine_fault
from motion.video.arrays import ARRAY_SUFFIXES, Array, check_bytes, choose, open_arrays

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".txt"})
MOST_EVENTS = 50_000_000
MOST_TABLE_BYTES = 2**30
LONGEST_SIDE = 4096
_HEADINGS = {
    "x": r"(xs?|col(umn)?)([\W_]*(addr|coord|pos|px|pixel)\w*\W*)?",
    "y": r"(ys?|row)([\W_]*(addr|coord|pos|px|pixel)\w*\W*)?",
    "t": r"(ts?|time_?(stamp)?s?)([\W_]+(?P<unit>[mnuμ]|milli|micro|nano|)s(ec(ond)?s?)?\W*)?",
    "p": r"ps?|pol|polarit(y|ies)|on|sign",
}
_PREFIXES = {"": "s", "m": "ms", "milli": "ms", "n": "ns", "nano": "ns"}  # all others are micro
_WORDS = {"on": "1", "off": "0", "true": "1", "false": "0"}
_HEADER_WITHIN_LINES = 50

Columns = dict[str, np.ndarray]  # by their headings


class Recording(NamedTuple):
    """Events that a file holds, not yet read."""

    name: str
    length: int
    load: Callable[[], Columns]
    named: bool = True

    def __str__(self) -> str:
        return f"{self.name} ({self.length:,} events)"


def read_columns(path: Path, key: str | None) -> tuple[Columns, tuple[int, int] | None]:
    """Return a file's events under their headings, and the sensor's size if it states that."""
    if path.suffix.lower() in TABLE_SUFFIXES and path.is_file():
        return _table(path)
    if path.suffix.lower() not in ARRAY_SUFFIXES or path.is_dir():
        path.stat()
        raise ClipError("events must be a table or an array of (x, y, t, p), and this is neither")
    with open_arrays(path) as arrays:
        recording = choose(recordings(arrays), arrays, key, "events (x, y, t, p)")
        _check_count(recording.length)
        return recording.load(), _stated_size(arrays)


def unit_of(heading: str) -> str | None:
    """Return the unit that the heading of the times names."""
    named = re.fullmatch(_HEADINGS["t"], heading.strip().casefold())
    return _PREFIXES.get(named["unit"], "us") if named and named["unit"] is not None else None


def recordings(arrays: list[Array]) -> list[Recording]:
    """Find events as records, as four columns, or as four arrays side by side."""
    found, groups = [], defaultdict[str, dict[str, Array]](dict)
    for array in arrays:
        group, _, name = array.name.rpartition("/")
        sides = [side for side in array.shape if side != 1]
        if array.dtype.hasobject:
            continue
        if array.dtype.names and roles_of(array.dtype.names):
            found.append(Recording(array.name, max(sides, default=1), partial(_fields, array)))
        elif len(sides) == 2 and 4 in sides and array.dtype.kind in "iuf":
            found.append(Recording(array.name, max(sides), partial(_four_columns, array), False))
        elif len(sides) == 1:
            groups[group][name] = array
    for group, members in groups.items():
        if roles := roles_of(members):
            parts = {name: members[name] for name in roles.values()}
            length = max(max(array.shape) for array in parts.values())
            found.append(Recording(group or "/", length, partial(_side_by_side, parts)))
    return found


def is_event_table(path: str | Path) -> bool:
    """Tell from its first lines whether a text file lists events."""
    try:
        return _layout(Path(path)).has_polarity
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, path)
        return False


def _fields(array: Array) -> Columns:
    records = array.whole().ravel()
    return {name: records[name] for name in records.dtype.names or ()}


def _side_by_side(arrays: dict[str, Array]) -> Columns:
    return {name: array.whole().ravel() for name, array in arrays.items()}


def _four_columns(array: Array) -> Columns:
    values = array.whole().squeeze()
    return _unnamed(list(values.T if values.shape[1] == 4 else values))


def _unnamed(columns: list[np.ndarray]) -> Columns:
    """Columns are (x, y, t, p), unless another is the time: too wide, fractional, or rising."""
    spans = [np.ptp(x.astype(float)) for x in columns]
    if max(spans) >= LONGEST_SIDE:
        time = int(np.argmax(spans))
    else:
        rising = [n for n, x in enumerate(columns) if (x[1:] >= x[:-1]).all() and x[-1] > x[0]]
        fractional = [n for n, x in enumerate(columns) if x.dtype.kind == "f" and (x % 1).any()]
        time = next((x[0] for x in (fractional, rising) if len(x) == 1), 2)
    rest = [column for n, column in enumerate(columns) if n != time]
    polarity = rest.pop(next((n for n in (2, 0) if has_two_values(rest[n])), 2))
    return {"x": rest[0], "y": rest[1], "t": columns[time], "p": polarity}


def has_two_values(column: np.ndarray) -> bool:
    return bool(((column == column.min()) | (column == column.max())).all())


def roles_of(headings: Collection[str]) -> dict[str, str]:
    """Return the heading of each of x, y, t and p, or nothing unless all are there."""
    roles = {
        role: heading
        for role, pattern in _HEADINGS.items()
        for heading in headings
        if re.fullmatch(pattern, heading.strip().casefold())
    }
    return roles if len(roles) == len(_HEADINGS) else {}


def _stated_size(arrays: list[Array]) -> tuple[int, int] | None:
    single = {
        array.name.rpartition("/")[2].lower(): array
        for array in arrays
        if set(array.shape) <= {1} and array.dtype.kind in "iuf"
    }
    if not {"height", "width"} <= set(single):
        return None
    return int(single["height"].whole().item()), int(single["width"].whole().item())


class _Layout(NamedTuple):
    """How a table begins. A line of two whole numbers before it is its width and height."""

    skipped: int
    delimiter: str
    headings: list[str]
    size: tuple[int, int] | None
    has_polarity: bool


def _layout(path: Path) -> _Layout:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = list(islice(iter(partial(file.readline, 1024), ""), _HEADER_WITHIN_LINES))
    size = None
    for number, line in enumerate(lines):
        delimiter = next((x for x in ";\t," if x in line), " ")
        text = line.lstrip("#% ").rstrip()
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
        if roles_of(cells):
            return _Layout(number + 1, delimiter, cells, size, True)
        if len(cells) == 2 and all(cell.strip().isdecimal() for cell in cells):
            size = int(cells[1]), int(cells[0])
        elif len(cells) == 4 and re.fullmatch(r"[-+\d][-+\d\s.,;eE]+", line.lstrip()):
            rows = [re.split(rf"[\s{delimiter}]+", row.strip()) for row in lines[number:]]
            sign = re.compile(r"[-+]?[01]([.,]0*)?(e\+00)?")
            columns = zip(*(row for row in rows if len(row) == 4), strict=True)
            polar = any(all(map(sign.fullmatch, column)) for column in columns)
            return _Layout(number, delimiter, [], size, polar)
        elif len(cells) == 4 and all(cells) and text == line.rstrip() and delimiter != " ":
            raise ClipError(f"its headings are {a_few(cells, 4)}, and events need x, y, t and p")
    raise ClipError("it is no table of events: it needs the columns x, y, t and p, in UTF-8")


def _table(path: Path) -> tuple[Columns, tuple[int, int] | None]:
    import pandas as pd

    check_bytes(path.stat().st_size, MOST_TABLE_BYTES)
    layout = _layout(path)
    places = [layout.headings.index(x) for x in roles_of(layout.headings).values()] or [0, 1, 2, 3]
    try:
        table = pd.read_csv(
            path,
            sep=r"\s+" if layout.delimiter == " " else layout.delimiter,
            header=None,
            skiprows=layout.skipped,
            usecols=places,
            nrows=MOST_EVENTS + 1,
            comment="#",
            skipinitialspace=True,
            encoding="utf-8-sig",
            low_memory=False,
        ).dropna(how="all")
        _check_count(len(table))
        columns = [table[place] for place in places]
        # Where semicolons part the cells, commas are decimal points.
        columns = [
            x if x.dtype.kind in "biuf" else x.str.lower().replace(_WORDS).str.replace(",", ".")
            for x in columns
        ]
        values = [pd.to_numeric(column).to_numpy() for column in columns]
    except pd.errors.EmptyDataError:
        raise ClipError("it holds no events") from None
    except (ValueError, AttributeError) as error:
        raise ClipError(f"its table of events cannot be read: {error}") from None
    if not layout.headings:
        return _unnamed(values), layout.size
    return {layout.headings[n]: x for n, x in zip(places, values, strict=True)}, layout.size


def _check_count(count: int) -> None:
    if not count:
        raise ClipError("it holds no events")
    if count > MOST_EVENTS:
        raise ClipError(f"it is past the limit of {MOST_EVENTS:,} events")
