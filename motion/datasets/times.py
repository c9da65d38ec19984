"""Read a table's start and end times, under any usual heading and in any usual form."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from motion.core.errors import a_few

_ROLES = {
    "start": "start|started|begin|onset|from|in|t0|t1|tmin|first|offset|time|timestamp",
    "end": "end|ended|stop|finish|offset|to|until|out|t1|t2|tmax|last",
    "length": "duration|length|dur|num|n",
}
# These say nothing unless the heading has a unit, as `first_frame` and `num_frames` do.
_NEED_A_UNIT = ("first", "last", "num", "n")
# These say "start" only beside a length, and are otherwise one more word for time.
_OF_TIME = ("time", "times", "timestamp", "timecode", "tc", "t", "offset")
_FILLER = "at in point segment temporal clip action activity event annotation video source".split()
_UNITS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1.0),
    **dict.fromkeys(["ms", "msec", "msecs", "millis", "millisecond", "milliseconds"], 1e-3),
    **dict.fromkeys(["us", "μs", "usec", "microsecond", "microseconds"], 1e-6),
    **dict.fromkeys(["ns", "nanosecond", "nanoseconds"], 1e-9),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60.0),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], 3600.0),
}
_FRAMES = ("frame", "frames", "fr", "f")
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
    sure: bool  # its heading has no other word, or names a time outright

    def seconds(self, text: str, rate: Callable[[], float]) -> float | None:
        """Return a cell as seconds. `rate` gives its video's frames a second, if needed."""
        cell = text.casefold()
        if not cell:
            return None
        cell = re.sub(r"^(\d+:\d\d:\d\d):(\d{3})$", r"\1.\2", cell)
        if clock := _CLOCK.fullmatch(cell):
            hours, minutes, rest, half = clock.groups()
            if not hours and (half or re.search(r"h:m+(?![m:])", self.heading)):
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
        total = sum(self._amount(*part, rate) for part in parts)
        # Rounding is for our own arithmetic. Plain seconds are part of a stored clip's id.
        plain = len(parts) == 1 and _UNITS.get(parts[0][1] or self.unit) == 1
        return total if plain else round(total, 9)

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


class TimeColumns:
    """The columns of a table that cut its clips. All others are attributes."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._roles = _chosen(rows)
        # Beside an end, a length only stands in for an empty cell, and stays an attribute.
        used = [x for x in self._roles.values() if x.role != "length" or "end" not in self._roles]
        self.headings, self.notes = [column.heading for column in used], _notes(rows, used)

    def span(self, row: Row, rate: Callable[[], float]) -> tuple[float | None, float | None]:
        """Return a row's start and end in seconds."""

        def seconds(role: str) -> float | None:
            column = self._roles.get(role)
            return column.seconds(row[column.heading], rate) if column else None

        start, end = seconds("start"), seconds("end")
        if end is None and (length := seconds("length")) is not None:
            end = round((start or 0) + length, 9)
        if end is not None and end <= (start or 0):
            raise ValueError(f"the end, {end:g}, is not after the start, {start or 0:g}")
        return start, end


def _chosen(rows: Sequence[Row]) -> dict[str, TimeColumn]:
    """Return the column for each role. Headings other than `start` and `end` count in pairs."""
    found = [
        column
        for heading in rows[0]
        for column in _meanings(heading)
        if heading == column.role != "length"
        or (column.sure and any(_is_time(row[heading]) for row in rows))
    ]
    # Where a table has several, the plain heading is meant, and times are surer than frames.
    found.sort(
        key=lambda x: (x.heading != x.role, x.word in _OF_TIME, x.unit in _FRAMES, x.heading)
    )
    chosen: dict[str, TimeColumn] = {}
    for role in _ROLES:
        taken = {column.heading for column in chosen.values()}
        if fitting := [x for x in found if x.role == role and x.heading not in taken]:
            chosen[role] = fitting[0]
    start = chosen.get("start")
    if start and ("length" in chosen or ("end" in chosen and start.word not in _OF_TIME)):
        return chosen
    return {role: x for role, x in chosen.items() if x.heading == role != "length"}


def _notes(rows: Sequence[Row], columns: list[TimeColumn]) -> list[str]:
    """Say which columns cut the clips, or which look as if they might have."""
    used, notes = [column.heading for column in columns], []
    if set(used) - {"start", "end"}:
        frames = any(column.unit in _FRAMES for column in columns)
        how = ", counting frames from 0 at each video's stated rate" if frames else ""
        notes.append(f"segments are cut by the columns {' and '.join(used)}{how}")
    doubtful = [
        heading
        for heading in rows[0]
        if heading not in used
        and re.search(r"(?<![a-z])(start|begin|onset|end|stop|finish)(?![a-z])", _spaced(heading))
        and any(row[heading][:1].isdecimal() for row in rows)
    ]
    if doubtful and len(used) < 2:
        notes.append(
            f"{a_few(doubtful)}: taken for attributes, and not for times. To cut segments, head "
            "them `start` and `end`, with times from the video's beginning"
        )
    return notes


def _spaced(heading: str) -> str:
    """Headings have lost their case by now, so `startTime` is one word."""
    text = re.sub(r"h+:m+(:s+([.,:]\w+)?)?|m+:s+([.,]\w+)?|ss\.msec", " time ", heading)
    text = re.sub(r"(timestamp|timecode|time|frames?)", r" \1 ", text)
    return re.sub(r"(?<![a-z])t?(started|start|begin|ended|end|stop)(ning)?", r" \1 ", text)


def _meanings(heading: str) -> list[TimeColumn]:
    words = re.findall(r"[^\W_]+", _spaced(heading))
    units = [word for word in words if word in _UNITS or word in _FRAMES]
    meanings = []
    for role, pattern in _ROLES.items():
        for word in words:
            if not re.fullmatch(pattern, word) or (word in _NEED_A_UNIT and not units):
                continue
            rest = [x for x in words if x != word and x not in (*units, *_OF_TIME, *_FILLER)]
            timed = any(len(unit) > 1 and unit != "min" for unit in units) or "time" in words
            # With a word that we do not know, such as `fall_start_time`, only plain roles count.
            sure = not rest or (timed and word in ("start", "begin", "end", "stop"))
            if not (rest and word in _OF_TIME):
                meanings.append(TimeColumn(heading, role, word, units[-1] if units else "s", sure))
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
