"""Tell which of a file's columns are an event camera's x, y, t and p."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

MAX_SIDE = 4096
_PIXEL = r"([\W_]*(addr|coord|pos|px|pixel)\w*\W*)?(@(?P<side>\d+))?"
# In a file that is not UTF-8, the micro sign is read as the replacement character.
_UNIT = r"([\W_]+?(?P<unit>[mnuμ\ufffd]|milli|micro|nano|)s(ec(ond)?s?)?\W*)?"
_HEADINGS = {
    "x": rf"(xs?|col(umn)?){_PIXEL}",
    "y": rf"(ys?|row){_PIXEL}",
    "t": rf"(ts?|time_?(stamp)?s?){_UNIT}",
    "p": r"ps?|pol|polarit(y|ies)|on|sign",
}
_UNIT_BY_PREFIX = {"": "s", "m": "ms", "milli": "ms", "n": "ns", "nano": "ns"}  # or else micro

Columns = dict[str, np.ndarray]  # by their headings


class StoredEvents(NamedTuple):
    """A file's events, and what it states about them.

    Attributes:
        size: The sensor's height and width.
        time_offset: What is to be added to each time, in the times' unit.
        time_unit: The unit that the file's format prescribes.
    """

    columns: Columns
    size: tuple[int, int] | None
    time_offset: float = 0
    time_unit: str | None = None


def find_headings(headings: Collection[str]) -> dict[str, str]:
    """Return the heading of each of x, y, t and p, or nothing unless all are there."""
    found = {role: heading for role in _HEADINGS for heading in headings if _match(role, heading)}
    return found if len(found) == len(_HEADINGS) else {}


def time_unit_in_heading(heading: str) -> str | None:
    """Return the unit that the heading of the times names, as `t_ms` does."""
    match = _match("t", heading)
    if not match or match["unit"] is None:
        return None
    return _UNIT_BY_PREFIX.get(match["unit"], "us")


def size_in_headings(headings: Collection[str]) -> tuple[int, int] | None:
    """Return the height and width that faery's headings state, as in `x@346` and `y@260`."""
    found = find_headings(headings)
    y = _match("y", found.get("y", ""))
    x = _match("x", found.get("x", ""))
    if y and x and y["side"] and x["side"]:
        return int(y["side"]), int(x["side"])
    return None


def name_columns(columns: list[np.ndarray]) -> Columns:
    """Take four columns for (x, y, t, p), unless their values show another order."""
    time_place = _find_time_column(columns)
    others = columns[:time_place] + columns[time_place + 1 :]
    polarity_is_first = not has_two_values(others[2]) and has_two_values(others[0])
    names = list("pxy" if polarity_is_first else "xyp")
    names.insert(time_place, "t")
    return dict(zip(names, columns, strict=True))


def has_two_values(column: np.ndarray) -> bool:
    """Tell whether a column has no more than two values, as a polarity does."""
    return bool(((column == column.min()) | (column == column.max())).all())


def _match(role: str, heading: str) -> re.Match[str] | None:
    return re.fullmatch(_HEADINGS[role], heading.strip().casefold())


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
