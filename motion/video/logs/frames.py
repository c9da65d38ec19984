"""Find each row of a log once, and then read the frames of any part of it."""

import math
import re
from array import array
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, tee, zip_longest
from pathlib import Path

import numpy as np

from motion.core.errors import ClipError
from motion.core.flaws import Flaw
from motion.video.logs.clock import TimeColumn
from motion.video.logs.grids import rearrange_as_strip
from motion.video.logs.layout import (
    Layout,
    Line,
    as_utf8,
    read_layout,
    read_lines,
    split_cells,
    to_number,
)
from motion.video.picture import Steps, check_enough_frames, is_pause

CACHED_LOGS = 16  # whose rows' places and times a process keeps, at 20 bytes a row
SAMPLED_FRAMES = 512
# Steps are even if this share of them lie within so many periods of a whole number of those.
MIN_EVEN_SHARE = 0.95
MAX_JITTER = 0.25


@dataclass(frozen=True)
class LogTiming:
    """When a log's frames were taken.

    Attributes:
        times: Each row's seconds from the first.
        period: The usual seconds from one frame to the next.
        origin: The seconds that the log's own clock shows at its first row, if it tells them.
        is_time_of_day: Whether those count from midnight.
        dates: Those of its rows, as `TimeColumn` gives them.
    """

    times: np.ndarray
    period: float
    steps: Steps
    origin: float | None = None
    is_time_of_day: bool = False
    dates: frozenset[tuple[int, ...]] = frozenset()

    @property
    def duration(self) -> float:
        """The seconds until the last frame ends."""
        return float(self.times[-1]) + self.period


@dataclass(frozen=True)
class FrameLog:
    """A log whose rows have been found, but not their values.

    Attributes:
        offsets: The bytes before each row.
        lines: Each row's line, from 1.
        timing: None if it has no time column.
    """

    path: Path
    layout: Layout
    offsets: "array[int]"
    lines: "array[int]"
    timing: LogTiming | None
    flaws: frozenset[Flaw]

    @property
    def length(self) -> int:
        """The number of frames."""
        return len(self.offsets)

    def frames(self, start: int, stop: int) -> Iterator[np.ndarray]:
        """Yield those rows as float32 [H, W], with NaN where a pixel has no reading."""
        columns = self.layout.grid.ravel().tolist()
        last_column = max(columns)
        with closing(read_lines(self.path, self.offsets[start])) as lines:
            for row in range(start, stop):
                line = next((line for line in lines if line.offset == self.offsets[row]), None)
                cells = split_cells(line.text, self.layout.delimiter) if line else []
                if len(cells) <= last_column:
                    raise _wrong_cell_count(self.lines[row], len(cells), self.layout)
                values = _read_values([cells[column] for column in columns], self.lines[row])
                yield values.reshape(self.layout.grid.shape)


def open_log(path: Path) -> FrameLog:
    """Return a log's rows. A process looks for them once, however many segments it cuts.

    Raises:
        ClipError: It is no log, or its grid, a row or a time cannot be read.
    """
    status = path.stat()
    return _find_rows(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(CACHED_LOGS)
def _find_rows(path: Path, version: tuple[int, ...]) -> FrameLog:
    """Pass over a log, and read only its times. `version` keeps a changed file from the cache."""
    layout = read_layout(path)
    time_column = TimeColumn(layout.time_heading)
    offsets = array("Q")
    lines = array("I")
    flaws = set()

    numbered = islice(enumerate(read_lines(path), 1), layout.n_title_lines, None)
    rows, ahead = tee((number, line) for number, line in numbered if not layout.is_note(line.text))
    previous = None
    for (number, line), following in zip_longest(rows, islice(ahead, 1, None)):
        if following is None and previous and _is_cut_off(line, previous, layout):
            flaws.add(Flaw.CUT_OFF_ROW)
            break
        time = _time_cell(line.text, number, layout)
        if layout.time_columns:
            try:
                time_column.add(time)
            except ValueError:
                raise ClipError(
                    f"its time on line {number:,} is {as_utf8(time)[:40]!r}. All must be "
                    "numbers, or all clocks such as 15:43:14.2, with or without a date"
                ) from None
        offsets.append(line.offset)
        lines.append(number)
        previous = line

    check_enough_frames(len(offsets))
    timing = None
    if layout.time_columns:
        times, origin = time_column.seconds(lines)
        timing = replace(
            _measure_steps(times),
            origin=origin,
            is_time_of_day=time_column.is_time_of_day,
            dates=time_column.dates,
        )
    return _with_sure_grid(FrameLog(path, layout, offsets, lines, timing, frozenset(flaws)))


def _time_cell(text: str, line: int, layout: Layout) -> str:
    """Return a row's date and time. Check its length, but split off no more cells than needed."""
    if '"' in text or layout.delimiter == " ":
        cells = split_cells(text, layout.delimiter)
        n_cells = len(cells)
    else:
        cells = text.split(layout.delimiter, max(layout.time_columns, default=0) + 1)
        n_cells = text.count(layout.delimiter) + 1
    if n_cells != layout.n_cells:
        raise _wrong_cell_count(line, n_cells, layout)
    return " ".join(cells[column] for column in layout.time_columns)


def _wrong_cell_count(line: int, n_cells: int, layout: Layout) -> ClipError:
    return ClipError(
        f"its line {line:,} has {n_cells:,} cells, where the first rows have {layout.n_cells:,}. "
        "Mend or remove that line"
    )


def _is_cut_off(last: Line, previous: Line, layout: Layout) -> bool:
    """Tell whether the logger was stopped before it had written the last row's last number."""
    cells = split_cells(last.text, layout.delimiter)
    if len(cells) != layout.n_cells or last.is_ended:
        return len(cells) < layout.n_cells
    cell_above = split_cells(previous.text, layout.delimiter)[-1]
    digits, digits_above = (re.sub(r"[.,]\d*$|\D", "", cell) for cell in (cells[-1], cell_above))
    return len(digits) < len(digits_above)


def _read_values(cells: list[str], line: int) -> np.ndarray:
    try:
        return np.array(cells, np.float32)
    except ValueError:  # some are blank, or have decimal commas
        values = np.empty(len(cells), np.float32)
    for pixel, cell in enumerate(cells):
        try:
            values[pixel] = to_number(cell)
        except ValueError:
            text = as_utf8(cell)[:40]
            raise ClipError(f"its line {line:,} has {text!r} for a temperature") from None
    return values


def _measure_steps(times: np.ndarray) -> LogTiming:
    """Tell a sensor that keeps its rate, but for jitter and lost frames, from one that does not."""
    steps = np.diff(times)
    median = float(np.median(steps))
    steps = steps[[not is_pause(step, median) for step in steps]]
    n_periods = np.maximum(np.rint(steps / median), 1)
    if np.mean(np.abs(steps / median - n_periods) <= MAX_JITTER) >= MIN_EVEN_SHARE:
        return LogTiming(times, float(steps.sum() / n_periods.sum()), Steps.EVEN)
    return LogTiming(times, float(steps.mean()), Steps.UNEVEN)


def _with_sure_grid(log: FrameLog) -> FrameLog:
    """Two kinds of sensor have 64 pixels, so their values must tell which this is."""
    if log.layout.is_grid_stated or log.layout.grid.shape != (8, 8):
        return log
    rows = range(0, log.length, math.ceil(log.length / SAMPLED_FRAMES))
    frames = np.stack([frame for row in rows for frame in log.frames(row, row + 1)])
    return replace(
        log, layout=log.layout._replace(grid=rearrange_as_strip(log.layout.grid, frames))
    )
