"""Turn a log's time column into seconds from its first row."""

import math
import re
from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motion.core.errors import ClipError

# What stands around the clock is its date and its zone. A spreadsheet may leave only `43:14.2`.
CLOCK = re.compile(
    r"(?i)(?P<before>.*?)(?<![\d:])(?P<parts>\d+:\d\d?(?::\d\d?)?)(?:[.,:](?P<fraction>\d+))?"
    r"\s*(?:(?P<half_day>[ap])\.?m\.?)?(?P<after>.*)"
)
DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}")
_NUMERIC_DATE = re.compile(r"\d+([-/.])\d+\1\d+")
MAX_STEP_BACK = 1.0  # seconds, by which a computer may correct its clock
MAX_SHARE_BACK = 0.1  # of the rows. A column that falls more often is no time
MAX_RESOLUTION = 1.0  # seconds, of a clock that gives several rows the same time
MAX_LOG_FPS = 500
# A number with no unit is in the one that gives such a rate, or that makes it a date of our time.
_USUAL_FPS = (0.4, 70)
_EPOCH_SECONDS = (1e9, 4e9)
_HOUR = 3600
_DAY = 24 * _HOUR
_UNITS = {
    1.0: {"s", "sec", "secs", "second", "seconds"},
    1e-3: {"ms", "msec", "millis", "millisecond", "milliseconds"},
    1e-6: {"us", "μs", "usec", "micros", "microsecond", "microseconds"},
    1e-9: {"ns", "nanos", "nanosecond", "nanoseconds"},
    60.0: {"min", "mins", "minute", "minutes"},
}
_TIME_WORDS = {"ts", "time", "timestamp", "datetime", "date", "epoch", "unix", "elapsed"}
_TIME_WORDS |= {"uptime", "unixtime", "clock", "utc", "seconds", "ms", "millis", "micros"}


class _Runs(NamedTuple):
    """The runs of rows that have the same time.

    Attributes:
        times: That of each run.
        lengths: Its number of rows.
    """

    times: np.ndarray
    lengths: np.ndarray

    @property
    def steps(self) -> np.ndarray:
        """From row to row in each run but the last, if its rows lie evenly until the next run."""
        return np.diff(self.times) / self.lengths[:-1]

    @property
    def usual_step(self) -> float:
        return float(np.median(np.repeat(self.steps, self.lengths[:-1])))


class TimeColumn:
    """Collects a log's times row by row, as numbers, so that their text need not be kept."""

    def __init__(self, heading: str) -> None:
        self._heading = heading
        self._values = array("d")
        self._is_clock = False
        self._wraps_after = _DAY
        self._dates: dict[int, str] = {}  # as midnight, by the row from which each holds
        self._last_date = ("", "")

    def add(self, cell: str) -> None:
        """Take the next row's time. Raise `ValueError` if it is none, or unlike the first."""
        cell = cell.strip()
        if not self._values:
            self._is_clock = ":" in cell
        value = self._read_clock(cell) if self._is_clock else float(cell.replace(",", "."))
        if not math.isfinite(value):
            raise ValueError(cell)
        self._values.append(value)

    @property
    def is_time_of_day(self) -> bool:
        """Whether its cells are clocks."""
        return self._is_clock

    @property
    def dates(self) -> frozenset[tuple[int, ...]]:
        """The `date_numbers` of its dates, if those are written in numbers."""
        found = (_NUMERIC_DATE.search(text) for text in self._dates.values())
        return frozenset(date_numbers(date[0]) for date in found if date)

    def seconds(self, lines: Sequence[int]) -> tuple[np.ndarray, float | None]:
        """Return each row's seconds from the first, which strictly rise, and the first's own.

        A clock that has lost its hours does not tell the first row's own time.

        Args:
            lines: Each row's line in the file, for messages. There are at least two.

        Raises:
            ClipError: The times go back, are too coarse, or have no sure unit.
        """
        values = np.array(self._values)
        if self._is_clock:
            seconds = values + self._days_passed(values)
            zero = 0.0
        else:
            unit = self._find_unit(values)
            seconds = (values - values[0]) * unit
            zero = values[0] * unit

        steps_back = np.maximum.accumulate(seconds) - seconds
        too_far = np.flatnonzero(steps_back > MAX_STEP_BACK)
        if len(too_far):
            raise ClipError(
                f"its time goes back by {steps_back[too_far[0]]:g} s on line "
                f"{lines[too_far[0]]:,}, as when a logger restarts or summer time ends. "
                "Split the log there"
            )
        if np.mean(np.diff(seconds) < 0) > MAX_SHARE_BACK:
            raise ClipError(
                f"its time, under {self._heading!r}, often goes back. Sort its rows by time, or "
                "if that column is no time, give it another heading"
            )
        spread = _spread_repeats(_find_runs(seconds))
        origin = float(zero + spread[0]) if self._wraps_after == _DAY else None
        return (spread - spread[0]).round(6), origin

    def _read_clock(self, cell: str) -> float:
        clock = CLOCK.fullmatch(cell)
        if not clock:
            raise ValueError(cell)
        parts = [int(part) for part in clock["parts"].split(":")]
        if len(parts) == 2:
            if not clock["fraction"]:
                raise ClipError(
                    f"its time {cell!r} is too coarse to place a frame. A spreadsheet drops the "
                    "seconds in saving: use the logger's own file"
                )
            self._wraps_after = _HOUR
            parts.insert(0, 0)
        hours, minutes, seconds = parts
        if clock["half_day"]:
            hours = hours % 12 + (12 if clock["half_day"].lower() == "p" else 0)
        date = (clock["before"], clock["after"])
        if date != self._last_date and date[0]:
            self._dates[len(self._values)] = f"{date[0].replace('_', ' ')}00:00:00 {date[1]}"
            self._last_date = date
        return _HOUR * hours + 60 * minutes + seconds + float(f"0.{clock['fraction'] or 0}")

    def _days_passed(self, clocks: np.ndarray) -> np.ndarray:
        """Return the seconds to add to each row's clock, by its date or else by midnights."""
        if len(self._dates) <= 1:
            has_wrapped = np.diff(clocks, prepend=clocks[0]) < -self._wraps_after / 2
            return np.cumsum(has_wrapped) * self._wraps_after
        n_rows = np.diff([0, *list(self._dates)[1:], len(clocks)])
        return np.repeat(_read_dates(list(self._dates.values())), n_rows)

    def _find_unit(self, values: np.ndarray) -> float:
        """Return the seconds that 1 stands for in a column of numbers."""
        stated = unit_in_heading(self._heading)
        step = _find_runs(values).usual_step
        if stated and step * stated < 1 / MAX_LOG_FPS:
            raise ClipError(
                f"its times rise by {step:g} a row, which under {self._heading!r} is too fast for "
                "a sensor. Check their unit, and write them with no mark between thousands"
            )
        if stated:
            return stated
        units = []
        for unit in (1.0, 1e-3, 1e-6, 1e-9):
            has_usual_rate = _USUAL_FPS[0] <= 1 / (step * unit) <= _USUAL_FPS[1]
            is_date = _EPOCH_SECONDS[0] <= values[0] * unit <= _EPOCH_SECONDS[1]
            may_count_frames = step == 1 and not is_date
            if (has_usual_rate and not may_count_frames) or (is_date and step * unit < _HOUR):
                units.append(unit)
        if len(units) != 1:
            raise ClipError(
                f"its times rise by {step:g} a row, which does not tell their unit. "
                "Head their column `time_s` or `time_ms`"
            )
        return units[0]


def date_numbers(date: str) -> tuple[int, ...]:
    """Return what is the same in all ways to write a date: its three numbers, in order of size."""
    return tuple(sorted(int(number) % 100 for number in re.findall(r"\d+", date)))


def is_time_heading(heading: str) -> bool:
    """Tell whether a heading says that its column is a time."""
    words = set(_words(heading))
    # `t` and `t_s` are times, but `T_ambient` is not.
    return bool(words & _TIME_WORDS) or words.difference(*_UNITS.values()) == {"t"}


def unit_in_heading(heading: str) -> float | None:
    """Return the seconds of the unit that a heading names, as `Time (ms)` does."""
    words = _words(heading)
    return next((unit for unit, names in _UNITS.items() if not names.isdisjoint(words)), None)


def _words(heading: str) -> list[str]:
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return re.findall(r"[^\W_]+", parted.casefold())


def _read_dates(dates: list[str]) -> np.ndarray:
    """Return seconds from the first date. Day and month have the order that leaps least."""
    import pandas as pd  # it is slow to load, and few logs pass midnight

    has_year_first = re.match(r"\W*\d{4}", dates[0])
    readings = []
    for day_first in [False] if has_year_first else [False, True]:
        try:
            days = pd.to_datetime(dates, format="mixed", dayfirst=day_first, utc=True)
        except ValueError:
            raise ClipError("its dates cannot be read. Write them as in 2024-12-31") from None
        readings.append((days - days[0]).total_seconds().to_numpy())
    return min(readings, key=lambda seconds: np.abs(np.diff(seconds)).sum())


def _find_runs(times: np.ndarray) -> _Runs:
    """A time that is a little behind an earlier one counts as a repeat of it."""
    runs = _Runs(*np.unique(np.maximum.accumulate(times), return_counts=True))
    if len(runs.times) < 2:
        raise ClipError("its time never rises. Remove that column, and give `source_fps`")
    return runs


def _spread_repeats(runs: _Runs) -> np.ndarray:
    """Spread rows that share a time until the next, as a clock of whole seconds needs."""
    resolution = np.diff(runs.times).min()
    if runs.lengths.mean() >= 2 and resolution > 1.001 * MAX_RESOLUTION:
        raise ClipError(
            f"its time rises only every {resolution:g} s, which is too coarse to place a frame. "
            "A spreadsheet rounds times in saving: use the logger's own file"
        )
    usual = runs.usual_step
    steps = np.append(runs.steps, usual)
    steps[steps > 1.5 * usual] = usual  # a pause follows such a run
    starts = runs.times.copy()
    if runs.lengths[0] < np.median(runs.lengths) and resolution > 1.5 * usual:
        # The log began within a tick of its clock, so those rows lie at the end of that tick.
        steps[0] = usual
        starts[0] += max(resolution - runs.lengths[0] * usual, 0)
    first_rows = np.cumsum(runs.lengths) - runs.lengths
    places = np.arange(runs.lengths.sum()) - np.repeat(first_rows, runs.lengths)
    return np.repeat(starts, runs.lengths) + places * np.repeat(steps, runs.lengths)
