"""Read a time in any usual form: a number with or without a unit, a clock, or a timecode."""

import re
from collections.abc import Callable
from dataclasses import dataclass

# Gives the frames a second of a cell's video, from its start up to a frame. That differs from frame
# to frame only in a log, and for 0 it is the usual rate. It opens the video, so it is called only
# if needed.
FrameRate = Callable[[float], float]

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
_FRAME_DECIMALS = 6

_NUMBER = r"(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d\d?)?"
_MILLIONS = r"\d{1,3}(?:,\d{3}){2,}"
_AMOUNT = re.compile(rf"({_MILLIONS}|{_NUMBER})\s*([^\W\d_]*)\s*")  # a number, and any unit
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
# Spreadsheets put their first day before a time, or AM after it, and pandas puts 0 days.
_CLOCK = re.compile(
    r"(?:0 days |(?:1899-12-3[01]|1900-01-00|1970-01-01)[ t])?"
    r"(?:(\d+):)?(\d+):([0-5]?\d(?:[.,]\d*)?)(?:\s*([ap])m)?"
)
_COLON_BEFORE_MILLISECONDS = re.compile(r"^(\d+:\d\d:\d\d):(\d{3})$")
_HOURS_AND_MINUTES = re.compile(r"h:m+(?![m:])")  # in a heading, as in `start (hh:mm)`
_TIMECODE = re.compile(r"(\d+):([0-5]\d):([0-5]\d)([:;])(\d+)")


@dataclass(frozen=True)
class TimeReader:
    """Reads the cells of one column as seconds.

    Attributes:
        heading: The column's name.
        unit: That of a bare number, one of `UNITS`.
        includes_frame: Whether a frame's number stands for its end, as under `last_frame`.
    """

    heading: str
    unit: str
    includes_frame: bool

    def read(self, text: str, rate: FrameRate) -> float | None:
        """Return a cell as seconds, or None if it is empty. Raise `ValueError` if it is no time."""
        if not text:
            return None
        cell = _COLON_BEFORE_MILLISECONDS.sub(r"\1.\2", text.casefold())
        clock = _CLOCK.fullmatch(cell)
        if clock:
            return self._read_clock(clock)
        timecode = _TIMECODE.fullmatch(cell)
        if timecode:
            return self._read_timecode(timecode, text, rate(0))
        amounts = _split_amounts(cell)
        if not amounts:
            raise ValueError(
                f"the {self.heading} is {text!r}, not a time such as 12.5, 0:12.5 or 12500 ms"
            )
        total = sum(self._read_amount(number, unit or self.unit, rate) for number, unit in amounts)
        # Plain seconds are not rounded: every digit of them is part of a stored clip's id.
        _, first_unit = amounts[0]
        is_plain_seconds = len(amounts) == 1 and SECONDS_PER_UNIT.get(first_unit or self.unit) == 1
        return total if is_plain_seconds else round(total, DECIMALS)

    def _read_clock(self, clock: re.Match[str]) -> float:
        hours, minutes, seconds, half_day = clock.groups()
        # Two numbers are minutes and seconds, unless AM, PM or the heading says otherwise.
        if not hours and (half_day or _HOURS_AND_MINUTES.search(self.heading)):
            hours = minutes
            minutes = seconds
            seconds = "0"
        n_hours = int(hours or 0)
        if half_day:
            n_hours %= 12
        if half_day == "p":
            n_hours += 12
        total = 3600 * n_hours + 60 * float(minutes) + float(seconds.replace(",", "."))
        return round(total, DECIMALS)

    def _read_timecode(self, timecode: re.Match[str], text: str, fps: float) -> float:
        hours, minutes, seconds, separator, frames = timecode.groups()
        nominal_fps = round(fps)
        if int(frames) >= nominal_fps:
            raise ValueError(f"the {self.heading} {text!r} is no timecode at {nominal_fps} fps")
        n_minutes = 60 * int(hours) + int(minutes)
        n_frames = (60 * n_minutes + int(seconds)) * nominal_fps + int(frames)
        if separator == ";":
            # A drop-frame timecode skips 2 numbers at 30 fps, in each minute but every tenth.
            n_frames -= (n_minutes - n_minutes // 10) * nominal_fps // 15
        return round(n_frames / fps, _FRAME_DECIMALS)

    def _read_amount(self, number: str, unit: str, rate: FrameRate) -> float:
        if _THOUSANDS.fullmatch(number):
            if unit not in FRAME_UNITS and SECONDS_PER_UNIT[unit] >= 1:
                raise ValueError(
                    f"the {self.heading} {number!r} could be a decimal or thousands. Use a point."
                )
            number = number.replace(",", "")
        value = float(number.replace(",", "."))
        if unit not in FRAME_UNITS:
            return value * SECONDS_PER_UNIT[unit]
        if self.includes_frame:
            value += 1
        return round(value / rate(value), _FRAME_DECIMALS)


def is_time(text: str) -> bool:
    """Tell whether a cell has the form of a time."""
    cell = text.casefold()
    return bool(_CLOCK.fullmatch(cell) or _TIMECODE.fullmatch(cell) or _split_amounts(cell))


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
