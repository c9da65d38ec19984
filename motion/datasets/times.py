"""Read a table's start and end times, under any usual heading and in any usual form."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

_ROLES = {
    "start": "start|begin|beginning|onset|from|in|t0|t1|first",
    "end": "end|stop|finish|offset|to|until|out|t1|t2|last",
    "length": "duration|length|dur",
}
_FILLER = re.compile(
    r"t|time|times|timestamp|timecode|tc|at|in|point|segment|clip|action|no|number|idx|index|[hms]+"
)
_UNITS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1.0),
    **dict.fromkeys(["ms", "msec", "msecs", "millis", "millisecond", "milliseconds"], 1e-3),
    **dict.fromkeys(["us", "μs", "usec", "microsecond", "microseconds"], 1e-6),
    **dict.fromkeys(["ns", "nanosecond", "nanoseconds"], 1e-9),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60.0),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], 3600.0),
}
_FRAMES = ("frame", "frames", "f")
_NUMBER = r"(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d\d?)?"
# Spreadsheets put their first day before a time, or AM after it, and pandas puts 0 days.
_CLOCK = re.compile(
    r"(?:0 days |(?:1899-12-3[01]|1900-01-00|1970-01-01)[ t])?"
    r"(?:(\d+):)?(\d+):([0-5]?\d(?:[.,]\d*)?)(?:\s*([ap])m)?"
)
_TIMECODE = re.compile(r"(\d+):([0-5]\d):([0-5]\d)([:;])(\d+)")

Row = dict[str, str]


class TimeColumn(NamedTuple):
    """`unit` is a key of `_UNITS`, or one of `_FRAMES`."""

    heading: str
    role: str
    word: str
    unit: str

    def seconds(self, text: str, rate: Callable[[], float]) -> float | None:
        """Return a cell as seconds. `rate` gives its video's frames a second, if needed."""
        cell = text.casefold()
        if not cell:
            return None
        if clock := _CLOCK.fullmatch(cell):
            hours, minutes, rest, half = clock.groups()
            if half and not hours:
                hours, minutes, rest = minutes, rest, "0"
            whole = int(hours or 0) % 12 + 12 * (half == "p") if half else int(hours or 0)
            return round(3600 * whole + 60 * float(minutes) + float(rest.replace(",", ".")), 9)
        if code := _TIMECODE.fullmatch(cell):
            minutes, nominal = 60 * int(code[1]) + int(code[2]), round(rate())
            if int(code[5]) >= nominal:
                raise ValueError(f"the {self.heading} {text!r} is no timecode at {nominal} fps")
            dropped = (minutes - minutes // 10) * nominal // 15 * (code[4] == ";")
            return round(
                ((60 * minutes + int(code[3])) * nominal + int(code[5]) - dropped) / rate(), 6
            )
        parts = _amounts(cell)
        if not parts:
            raise ValueError(
                f"the {self.heading} is {text!r}, not a time such as 12.5, 0:12.5 or 12500 ms"
            )
        return round(sum(self._amount(*part, rate) for part in parts), 9)

    def _amount(self, number: str, unit: str, rate: Callable[[], float]) -> float:
        unit = unit or self.unit
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", number):
            if unit not in _FRAMES and _UNITS[unit] >= 1:
                raise ValueError(
                    f"the {self.heading} {number!r} could be a decimal or thousands. Use a point."
                )
            number = number.replace(",", "")
        value = float(number.replace(",", "."))
        if unit in _FRAMES:
            return round((value + (self.word == "last")) / rate(), 6)
        return value * _UNITS[unit]


def time_columns(rows: Sequence[Row]) -> dict[str, TimeColumn]:
    """Return the columns for `start`, and for `end` or `length`. Any others are attributes."""
    found = [
        column
        for heading in rows[0]
        for column in _meanings(heading)
        if heading == column.role != "length" or any(_is_time(row[heading]) for row in rows)
    ]
    # Where a table has several, the plain heading is meant, and times are surer than frames.
    found.sort(key=lambda column: (column.heading != column.role, column.unit in _FRAMES))
    words, chosen = {column.word for column in found}, dict[str, TimeColumn]()
    for column in found:
        partners = _PARTNERS.get((column.role, column.word))
        if partners is None or words & partners:
            chosen.setdefault(column.role, column)
    if "end" in chosen or "start" not in chosen:
        chosen.pop("length", None)
    return chosen


# Words that mean a time only beside one of these others.
_PARTNERS = {
    ("start", "from"): {"to", "until"},
    ("start", "in"): {"out"},
    ("start", "t0"): {"t1"},
    ("start", "t1"): {"t2"},
    ("end", "to"): {"from"},
    ("end", "out"): {"in"},
    ("end", "t1"): {"t0"},
    ("end", "t2"): {"t1"},
    ("end", "offset"): {"onset"},
}


def _meanings(heading: str) -> list[TimeColumn]:
    text = re.sub(r"h+:m+:s+([.,:]\w+)?|m+:s+([.,]\w+)?|ss\.msec", "", heading)
    # Headings have lost their case by now, so `startTime` is one word.
    text = re.sub(r"(start|begin|end|stop|timestamp|timecode|time|frames?)", r" \1 ", text)
    words = re.findall(r"[^\W_]+", text.replace("begin ning", "begin"))
    units = [word for word in words if word in _UNITS or word in _FRAMES]
    meanings = []
    for role, pattern in _ROLES.items():
        for word in words[:]:
            rest = [x for x in words if x != word and x not in units and not _FILLER.fullmatch(x)]
            if (
                re.fullmatch(pattern, word)
                and not rest
                and (units or word not in ("first", "last"))
            ):
                meanings.append(TimeColumn(heading, role, word, units[-1] if units else "s"))
    return meanings


def _amounts(cell: str) -> list[tuple[str, str]]:
    """Split `1m 30s` into numbers and their units. Return nothing unless that is all of it."""
    amount = rf"(\d{{1,3}}(?:,\d{{3}}){{2,}}|{_NUMBER})\s*([^\W\d_]*)\s*"
    text, parts = cell.removeprefix("pt"), []
    while text and (found := re.match(amount, text)):
        parts.append((found[1], found[2]))
        text = text[found.end() :]
    known = {*_UNITS, *_FRAMES, *[""] * (len(parts) == 1)}
    return parts if not text and all(unit in known for _, unit in parts) else []


def _is_time(text: str) -> bool:
    cell = text.casefold()
    return bool(_CLOCK.fullmatch(cell) or _TIMECODE.fullmatch(cell) or _amounts(cell))
