"""Read a time in any usual form: a number with or without a unit, a clock, or a timecode."""

import re
import unicodedata
from enum import StrEnum, auto
from typing import NamedTuple

SECONDS_PER_UNIT = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1.0),
    **dict.fromkeys(["ms", "msec", "msecs", "millis", "millisecond", "milliseconds"], 1e-3),
    **dict.fromkeys(["us", "μs", "usec", "microsecond", "microseconds"], 1e-6),
    **dict.fromkeys(["ns", "nanosecond", "nanoseconds"], 1e-9),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60.0),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], 3600.0),
}
FRAME_UNITS = ("frame", "frames", "fr", "f")
UNITS = frozenset([*SECONDS_PER_UNIT, *FRAME_UNITS])

# Results of our own arithmetic are rounded to so many decimals, since they become parts of ids.
DECIMALS = 9
HOURS_AND_MINUTES = re.compile(r"h:m+(?![m:])")  # in a heading, as in `start (hh:mm)`

_PLAIN_SECONDS = re.compile(r"\d+(\.\d+)?")
_NUMBER = r"(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d\d?)?"
_MILLIONS = r"\d{1,3}(?:,\d{3}){2,}"
_AMOUNT = re.compile(rf"({_MILLIONS}|{_NUMBER})\s*([^\W\d_]*)\s*")  # a number, and any unit
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_GAP_BETWEEN_THOUSANDS = re.compile(r"(?<=\d)[ '\u2019](?=\d{3}(?![\d:]))")
# Spreadsheets put their first day before a time, or AM after it, and pandas puts 0 days.
_CLOCK = re.compile(
    r"(?:0 days |(?:1899-12-3[01]|1900-01-00|1970-01-01)[ t]|(?P<date>\d+[-/.]\d+[-/.]\d+)[ t])?"
    r"(?:(?P<hours>\d+):)?(?P<minutes>\d+):(?P<seconds>[0-5]?\d(?:[.,]\d*)?)"
    r"(?:\s*(?P<half_day>[ap])m)?"
)
_COLON_BEFORE_MILLISECONDS = re.compile(r"^(\d+:\d\d:\d\d):(\d{3})$")
_TIMECODE = re.compile(r"(\d+)[:;]([0-5]\d)[:;]([0-5]\d)[:;](\d+)")


class Form(StrEnum):
    """How a time is written."""

    SECONDS = auto()  # 61.5, 61500 ms or 1:01.5
    CLOCK = auto()  # 00:01:01.5, which may as well be a time of day
    DATE = auto()  # 2024-05-01 10:30:00
    TIMECODE = auto()  # 00:01:01:12
    FRAME = auto()


class Time(NamedTuple):
    """A cell, read without its footage.

    Attributes:
        value: Seconds, or a frame's number. Of a date, it is the seconds since midnight.
        frames: The last number of a timecode, whose other numbers are in `value`.
        has_semicolon: Whether a timecode is written as one that drops frames is.
        date: The text before the clock, if it is a date.
    """

    form: Form
    value: float
    frames: int = 0
    has_semicolon: bool = False
    date: str = ""


def read_time(text: str, heading: str, unit: str = "s") -> Time:
    """Read a cell.

    Args:
        text: The cell.
        heading: Its column's name.
        unit: That of a bare number, one of `UNITS`.

    Raises:
        ValueError: If it is no time.
    """
    if unit == "s" and _PLAIN_SECONDS.fullmatch(text):  # as nearly all cells of a long table are
        return Time(Form.SECONDS, float(text))
    cell = _simplify(text)
    clock = _CLOCK.fullmatch(cell)
    if clock:
        return _read_clock(clock, heading)
    timecode = _TIMECODE.fullmatch(cell)
    if timecode:
        hours, minutes, seconds, frames = map(int, timecode.groups())
        return Time(Form.TIMECODE, 3600 * hours + 60 * minutes + seconds, frames, ";" in cell)

    amounts = [(number, own_unit or unit) for number, own_unit in _split_amounts(cell)]
    if len(amounts) == 1 and amounts[0][1] in FRAME_UNITS:
        return _read_frame(amounts[0][0], heading)
    if not amounts or any(own_unit in FRAME_UNITS for _, own_unit in amounts):
        raise ValueError(f"the {heading} is {text!r}, not a time such as 12.5, 0:12.5 or 12500 ms")
    total = sum(_read_amount(number, own_unit, heading) for number, own_unit in amounts)
    # Plain seconds are not rounded: every digit of them is part of a stored clip's id.
    is_plain_seconds = len(amounts) == 1 and SECONDS_PER_UNIT[amounts[0][1]] == 1
    return Time(Form.SECONDS, total if is_plain_seconds else round(total, DECIMALS))


def is_time(text: str) -> bool:
    """Tell whether a cell has the form of a time."""
    cell = _simplify(text)
    return bool(_CLOCK.fullmatch(cell) or _TIMECODE.fullmatch(cell) or _split_amounts(cell))


def _simplify(text: str) -> str:
    """Return a cell with plain digits and marks, in lower case, with nothing between thousands."""
    cell = unicodedata.normalize("NFKC", text).casefold()
    cell = _GAP_BETWEEN_THOUSANDS.sub("", cell)
    return _COLON_BEFORE_MILLISECONDS.sub(r"\1.\2", cell)


def _read_clock(clock: re.Match[str], heading: str) -> Time:
    date, hours, minutes, seconds, half_day = clock.groups()
    # Two numbers are minutes and seconds, unless a date, AM, PM or the heading says otherwise.
    if not hours and (date or half_day or HOURS_AND_MINUTES.search(heading)):
        hours = minutes
        minutes = seconds
        seconds = "0"
    n_hours = int(hours or 0)
    if half_day:
        n_hours %= 12
    if half_day == "p":
        n_hours += 12
    total = 3600 * n_hours + 60 * float(minutes) + float(seconds.replace(",", "."))
    form = Form.CLOCK if hours else Form.SECONDS
    return Time(Form.DATE if date else form, round(total, DECIMALS), date=date or "")


def _read_frame(number: str, heading: str) -> Time:
    value = float(number.replace(",", "" if _THOUSANDS.fullmatch(number) else "."))
    if not value.is_integer():
        raise ValueError(f"the {heading} counts frames, and {number} is no whole number")
    return Time(Form.FRAME, value)


def _read_amount(number: str, unit: str, heading: str) -> float:
    if _THOUSANDS.fullmatch(number):
        if SECONDS_PER_UNIT[unit] >= 1:
            raise ValueError(
                f"the {heading} {number!r} could be a decimal or thousands. Use a point."
            )
        number = number.replace(",", "")
    return float(number.replace(",", ".")) * SECONDS_PER_UNIT[unit]


def _split_amounts(cell: str) -> list[tuple[str, str]]:
    """Split `1m 30s` into numbers and their units. Return nothing unless that is all of it."""
    rest = cell.removeprefix("pt")  # as ISO 8601 begins a duration
    amounts = []
    while rest:
        found = _AMOUNT.match(rest)
        if not found:
            return []
        amounts.append((found[1], found[2]))
        rest = rest[found.end() :]
    units = [unit for _, unit in amounts]
    is_bare_number = units == [""]
    return amounts if is_bare_number or UNITS.issuperset(units) else []
