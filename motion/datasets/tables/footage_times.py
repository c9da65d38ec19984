"""Find where one row's times lie in its footage, by that footage's frames and its own clock."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from motion.core.spans import Placement, Span
from motion.datasets.tables.time_columns import RowTimes
from motion.datasets.tables.times import DECIMALS, Form, Time
from motion.video.clocks import Counts, Timecode, Timing
from motion.video.logs.clock import date_numbers

DAY = 86_400  # seconds
_FRAME_DECIMALS = 6  # of seconds that are worked out from frames, or from a clock's large numbers
# A frame that lies so near its time by the stated rate gets that time. Matroska rounds to 1 ms.
_ROUNDING_SECONDS = 0.0006
_NO_RATE = "its footage states no frame rate. Give frame numbers, or the recipe's `source_fps`"


class FootageTimes:
    """Places the rows of one video, folder of frames, array or sensor's file.

    Args:
        timing: What the footage knows of time.
        rows: All the rows that will be placed, so that its frames are looked for once.
    """

    def __init__(self, timing: Timing, rows: Sequence[RowTimes]) -> None:
        self._timing = timing
        frames = [time.value for row in rows for time in row if time and time.form == Form.FRAME]
        self._last_frame = int(max(frames, default=0))

    def place(self, row: RowTimes) -> Placement:
        """Return what a row's times can mean. Raise `ValueError` if they cannot be placed."""
        if row.forms == {Form.FRAME} and not self._timing.frame_times:
            return Placement(row.as_written())
        if not self._may_be_on_own_clock(row):
            span = self._span(row, on_own_clock=False)
            return Placement(span, is_uneven=self._is_uneven(row, span))

        on_clock = self._span(row, on_own_clock=True)
        fits_on_clock = self._fits(on_clock)
        on_clock = on_clock._replace(start=on_clock.start and max(on_clock.start, 0.0))
        if Form.DATE in row.forms:
            if not (fits_on_clock and self._has_date(row.start or row.end)):
                raise ValueError("its date and times lie outside those of its log")
            return Placement(on_clock, is_on_own_clock=True)

        from_beginning = self._span(row, on_own_clock=False)
        fits_from_beginning = self._fits(from_beginning)
        if not fits_on_clock:
            return Placement(from_beginning, False if fits_from_beginning else None)
        if not fits_from_beginning:
            return Placement(on_clock, is_on_own_clock=True)
        # An editor shows a video's timecode, but a player shows a clock from its beginning.
        if self._timing.first_timecode and Form.TIMECODE not in row.forms:
            return Placement(from_beginning, False, other_span=on_clock)
        return Placement(on_clock, True, other_span=from_beginning)

    def _may_be_on_own_clock(self, row: RowTimes) -> bool:
        """Tell whether the footage has a clock that is not at 0, and is written as the row is."""
        forms = {time.form for time in (row.start, row.end) if time}
        timecode = self._timing.first_timecode
        clock = self._timing.sensor_clock
        if not forms:
            return False
        if timecode:
            is_at_zero = not (timecode.seconds or timecode.frames)
            return not is_at_zero and forms <= {Form.TIMECODE, Form.CLOCK}
        if not clock:
            return False
        if clock.counts == Counts.TIME_OF_DAY:
            is_unambiguous = (self._timing.seconds or 0) < DAY
            return is_unambiguous and forms <= {Form.CLOCK, Form.DATE}
        return abs(clock.origin) >= 1 / self._fps and forms <= {Form.SECONDS, Form.CLOCK}

    def _is_uneven(self, row: RowTimes, span: Span) -> bool:
        if row.forms != {Form.FRAME} or row.end is None or span.end is None:
            return False
        n_frames = row.end.value - (row.start.value if row.start else 0)
        start = self._time_of_frame(0) if span.start is None else span.start
        return abs((span.end - start) * self._fps - n_frames) > 0.75

    def _has_date(self, time: Time | None) -> bool:
        """Tell whether the log has a time's date, or one of the two has none."""
        clock = self._timing.sensor_clock
        if not (time and time.date and clock and clock.dates):
            return True
        return date_numbers(time.date) in clock.dates

    def _fits(self, span: Span) -> bool:
        """Tell whether the middle of a span, or its only bound, lies in the footage."""
        bounds = [bound for bound in (span.start, span.end) if bound is not None]
        return 0 <= sum(bounds) / len(bounds) <= (self._timing.seconds or 0)

    def _span(self, row: RowTimes, *, on_own_clock: bool) -> Span:
        to_seconds = self._on_own_clock if on_own_clock else self._from_beginning
        start = to_seconds(row.start) if row.start else None
        end = to_seconds(row.end) if row.end else None
        if row.length:
            end = round((start or 0) + self._length(row.length), DECIMALS)
        return Span(start, end)

    def _from_beginning(self, time: Time) -> float:
        if time.form == Form.DATE:
            raise ValueError(
                "its times are dates, which only a log of under a day has. Give seconds, or if "
                "the files are cut already, `--column start=none`"
            )
        if time.form == Form.FRAME:
            return self._time_of_frame(int(time.value))
        if time.form == Form.TIMECODE:
            return self._after_first_frame(self._frame_number(time) / self._fps)
        return time.value

    def _on_own_clock(self, time: Time) -> float:
        timecode = self._timing.first_timecode
        if timecode:
            nominal_fps = round(self._fps)
            n_frames = self._frame_number(time) - timecode.frame_number(nominal_fps)
            day = timecode._replace(seconds=DAY, frames=0).frame_number(nominal_fps)
            return self._after_first_frame(
                self._past_midnight(n_frames / self._fps, day / self._fps)
            )
        clock = self._timing.sensor_clock
        assert clock is not None
        seconds = time.value - clock.origin
        if clock.counts == Counts.TIME_OF_DAY:
            seconds = self._past_midnight(seconds, DAY)
        return round(seconds, _FRAME_DECIMALS) + 0.0  # which is never -0

    def _past_midnight(self, seconds: float, day: float) -> float:
        """Move a time by whole days, to where it is nearest to the footage."""
        middle = (self._timing.seconds or 0) / 2
        return seconds + day * round((middle - seconds) / day)

    def _length(self, time: Time) -> float:
        if time.form == Form.TIMECODE:
            return round(self._frame_number(time) / self._fps, _FRAME_DECIMALS)
        if time.form == Form.FRAME:
            return round(time.value / self._fps, _FRAME_DECIMALS)
        return time.value

    def _frame_number(self, time: Time) -> float:
        """Return the frames since 00:00:00:00. A video's own timecode says if it skips some."""
        nominal_fps = round(self._fps)
        if time.frames >= nominal_fps:
            raise ValueError(
                f"no timecode has frame {time.frames} at {nominal_fps} frames a second"
            )
        first = self._timing.first_timecode
        is_ntsc = nominal_fps % 30 == 0 and self._fps < nominal_fps
        drops = first.is_drop_frame if first else time.has_semicolon and is_ntsc
        return Timecode(time.value, time.frames, drops).frame_number(nominal_fps)

    def _after_first_frame(self, seconds: float) -> float:
        first = self._time_of_frame(0) if self._timing.frame_times else 0.0
        return round(first + seconds, _FRAME_DECIMALS) + 0.0

    def _time_of_frame(self, number: int) -> float:
        """Return when a frame is shown. Past the last, time goes on at the stated rate."""
        by_rate = number / self._fps
        if not self._timing.frame_times:
            return round(by_rate, _FRAME_DECIMALS)
        last = min(number, len(self._frame_times) - 1)
        time = float(self._frame_times[last]) + (number - last) / self._fps
        is_on_time = abs(time - by_rate) <= min(_ROUNDING_SECONDS, 0.25 / self._fps)
        return round(by_rate if is_on_time else max(time, 0.0), _FRAME_DECIMALS)

    @cached_property
    def _frame_times(self) -> np.ndarray:
        assert self._timing.frame_times is not None
        times = self._timing.frame_times(self._last_frame + 1)
        return times if len(times) else np.zeros(1)

    @property
    def _fps(self) -> float:
        if not self._timing.fps:
            raise ValueError(_NO_RATE)
        return self._timing.fps
