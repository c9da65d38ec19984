"""Read an event camera's (x, y, t, p), and sum them into frames."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motion.errors import ClipError
from motion.flaws import Flaw
from motion.framing import Events, Framing
from motion.video.arrays import ARRAY_SUFFIXES, Array, check_bytes, choose, open_arrays
from motion.video.picture import MOST_FRAMES, SENSOR_SIZES

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".txt"})
MOST_EVENTS = 50_000_000
MOST_TABLE_BYTES = 2**30
LONGEST_SIDE = 4096
_UNITS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_HEADINGS = {
    "x": r"x(s|_?(addr|coord|pos)\w*)?",
    "y": r"y(s|_?(addr|coord|pos)\w*)?",
    "t": r"(ts?|time_?(stamp)?s?)([\W_]+(?P<unit>[mnuμ]?s)(ec)?\W*)?",
    "p": r"ps?|pol|polarit(y|ies)|on",
}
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


class EventFrames(NamedTuple):
    """Events in order of time: each one's pixel, its sign, and the frame that it falls in."""

    size: tuple[int, int]
    pixels: np.ndarray
    signs: np.ndarray
    numbers: np.ndarray

    @property
    def length(self) -> int:
        return int(self.numbers[-1]) + 1

    def frames(self, start: int, stop: int) -> Iterator[np.ndarray]:
        """Yield each pixel's sum of polarities over [t, t + dt), as in the paper's section 5."""
        if stop - start > MOST_FRAMES:
            raise ClipError(
                f"it is past the limit of {MOST_FRAMES:,} frames; check `events.time_unit`"
            )
        bounds = np.searchsorted(self.numbers, np.arange(start, stop + 1))
        for span in map(slice, bounds, bounds[1:]):
            sums = np.bincount(self.pixels[span], self.signs[span], self.size[0] * self.size[1])
            yield sums.reshape(self.size).astype(np.float32)


def read_events(path: Path, framing: Framing, flaws: set[Flaw]) -> EventFrames:
    settings, suffix = framing.events or Events(), path.suffix.lower()
    if suffix in TABLE_SUFFIXES and path.is_file():
        columns, size = _table(path)
    elif suffix in ARRAY_SUFFIXES and path.is_file():
        with open_arrays(path) as arrays:
            recording = choose(recordings(arrays), arrays, framing.key, "events (x, y, t, p)")
            _check_count(recording.length)
            columns, size = recording.load(), _stated_size(arrays)
    else:
        path.stat()
        raise ClipError("events must be a table or an array of (x, y, t, p), and this is neither")
    return _framed(columns, settings, settings.size or size, flaws)


def recordings(arrays: list[Array]) -> list[Recording]:
    """Find events as records, as four columns, or as four arrays side by side."""
    found, groups = [], defaultdict[str, dict[str, Array]](dict)
    for array in arrays:
        group, _, name = array.name.rpartition("/")
        sides = [side for side in array.shape if side != 1]
        if array.dtype.hasobject:
            continue
        if array.dtype.names and _roles(array.dtype.names):
            found.append(Recording(array.name, max(sides, default=1), partial(_fields, array)))
        elif len(sides) == 2 and 4 in sides and array.dtype.kind in "iuf":
            found.append(Recording(array.name, max(sides), partial(_four_columns, array), False))
        elif len(sides) == 1:
            groups[group][name] = array
    for group, members in groups.items():
        if roles := _roles(members):
            parts = {name: members[name] for name in roles.values()}
            length = max(max(array.shape) for array in parts.values())
            found.append(Recording(group or "/", length, partial(_side_by_side, parts)))
    return found


def is_event_table(path: str | Path) -> bool:
    """Tell from its first lines whether a text file lists events."""
    try:
        layout = _layout(Path(path))
    except (ClipError, OSError):
        return False
    return bool(layout.headings) or layout.ends_in_polarity


def _fields(array: Array) -> Columns:
    records = array.whole().ravel()
    return {name: records[name] for name in records.dtype.names or ()}


def _side_by_side(arrays: dict[str, Array]) -> Columns:
    return {name: array.whole().ravel() for name, array in arrays.items()}


def _four_columns(array: Array) -> Columns:
    values = array.whole().squeeze()
    return _unnamed(list(values.T if values.shape[1] == 4 else values))


def _unnamed(columns: list[np.ndarray]) -> Columns:
    """Columns are (x, y, t, p), unless another one is the time: it alone never falls."""
    rising = [n for n, x in enumerate(columns) if (x[1:] >= x[:-1]).all() and x[-1] > x[0]]
    fractional = [n for n, x in enumerate(columns) if x.dtype.kind == "f" and (x % 1).any()]
    widest = int(np.argmax([np.ptp(x.astype(float)) for x in columns]))
    if np.ptp(columns[widest].astype(float)) >= LONGEST_SIDE:
        time = widest
    else:
        time = next((x[0] for x in (fractional, rising) if len(x) == 1), 2)
    rest = [column for n, column in enumerate(columns) if n != time]
    return dict(zip("xyp", rest, strict=True)) | {"t": columns[time]}


def _roles(headings: Collection[str]) -> dict[str, str]:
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
    ends_in_polarity: bool


def _layout(path: Path) -> _Layout:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = list(islice(iter(partial(file.readline, 1024), ""), _HEADER_WITHIN_LINES))
    size = None
    for number, line in enumerate(lines):
        delimiter = next((x for x in ";\t," if x in line), " ")
        text = line.lstrip("#% ").rstrip()
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
        if _roles(cells):
            return _Layout(number + 1, delimiter, cells, size, True)
        if len(cells) == 2 and all(cell.strip().isdecimal() for cell in cells):
            size = int(cells[1]), int(cells[0])
        elif len(cells) == 4 and re.fullmatch(r"[-+\d][-+\d\s.,;eE]+", line.lstrip()):
            last = [re.split(rf"[\s{delimiter}]+", row.strip())[-1] for row in lines[number:]]
            polar = all(re.fullmatch(r"([-+]?[01]([.,]0*)?(e\+00)?)?", x) for x in last)
            return _Layout(number, delimiter, [], size, polar)
    raise ClipError("it is no table of events: it needs the columns x, y, t and p, in UTF-8")


def _table(path: Path) -> tuple[Columns, tuple[int, int] | None]:
    import pandas as pd

    check_bytes(path.stat().st_size, MOST_TABLE_BYTES)
    layout = _layout(path)
    places = [layout.headings.index(x) for x in _roles(layout.headings).values()] or [0, 1, 2, 3]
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
        columns = [x if x.dtype.kind in "biuf" else x.str.replace(",", ".") for x in columns]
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


def _framed(
    columns: Columns, settings: Events, size: tuple[int, int] | None, flaws: set[Flaw]
) -> EventFrames:
    roles = _roles(columns)
    x, y, t, p = values = [np.asarray(columns[roles[role]]) for role in "xytp"]
    if len({len(each) for each in values}) > 1:
        raise ClipError("its x, y, t and p differ in length")
    _check_count(len(t))
    if not all(each.dtype.kind in "biuf" and np.isfinite(each).all() for each in values):
        raise ClipError("its events hold something that is not a number")
    if not np.isin(p, (-1, 0, 1)).all():
        raise ClipError("its events are not (x, y, t, p): a polarity is not 1, 0 or -1")
    reach = int(y.max()) + 1, int(x.max()) + 1
    if min(x.min(), y.min()) < 0 or max(*reach, *size or ()) > LONGEST_SIDE:
        raise ClipError(f"its events lie past the limit of pixels 0 to {LONGEST_SIDE - 1}")
    if size and (reach[0] > size[0] or reach[1] > size[1]):
        raise ClipError(f"its events need a height and width of {reach}; `events.size` is {size}")
    if not size and reach not in SENSOR_SIZES:
        flaws.add(Flaw.SENSOR_SIZE)
    size = size or (max(reach[0], 2), max(reach[1], 2))
    elapsed = (t - t.min()).astype(np.float64)
    unit = settings.time_unit or _unit(roles["t"], t, float(elapsed.max()))
    # Events on a bin's edge, give or take rounding, open it.
    numbers = np.minimum(elapsed * (_UNITS[unit] / settings.dt) + 1e-3, 2**53).astype(np.int64)
    if not numbers.any():
        raise ClipError(
            f"its events last {elapsed.max():g} {unit}, which is less than `events.dt`; "
            "check `events.time_unit`"
        )
    order = slice(None) if (numbers[1:] >= numbers[:-1]).all() else np.argsort(numbers)
    pixels = y.astype(np.int32) * size[1] + x.astype(np.int32)
    signs = np.where(p > 0, np.int8(1), np.int8(-1))
    return EventFrames(size, pixels[order], signs[order], numbers[order])


def _unit(heading: str, times: np.ndarray, span: float) -> str:
    """Cameras count whole microseconds. Fractions are seconds, unless that would make a day."""
    named = re.fullmatch(_HEADINGS["t"], heading.strip().casefold())
    if named and named["unit"]:
        return named["unit"].replace("μ", "u")
    return "s" if times.dtype.kind == "f" and span < 86_400 and (times % 1).any() else "us"
