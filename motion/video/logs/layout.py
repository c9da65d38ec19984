"""Tell from a log's first lines which columns are its pixels, and which is its time."""

import codecs
import csv
import io
import re
import statistics
from collections.abc import Generator
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motion.core.errors import ClipError
from motion.core.faults import raise_if_machine_fault
from motion.video.arrays.camera_events import TABLE_SUFFIXES
from motion.video.arrays.event_header import ERROR_CELL
from motion.video.arrays.frames import MIN_PIXELS
from motion.video.logs.clock import CLOCK, DATE, is_time_heading, unit_in_heading
from motion.video.logs.grids import (
    SIZES,
    find_numbered_columns,
    grid_from_count,
    grid_from_headings,
)

LOG_SUFFIXES = TABLE_SUFFIXES | {".log"}
MAX_LINE_BYTES = 4 * 2**20
MAX_TITLE_LINES = 50
SAMPLED_LINES = 12
DELIMITERS = ";\t|, "  # the comma is late, as it may be the decimal mark
_MIN_COUNTING_SHARE = 0.9  # of a line's numbers, for them to be headings
_MIN_RISING_ROWS = 8  # over which a noisy pixel hardly ever rises
_NO_READING = frozenset(["", "-", "na", "n/a", "#n/a", "null", "none"])
_DIGIT_OR_NAN = re.compile(r"(?i)\d|nan")
# The no-break spaces of UTF-8, as Latin-1 reads them.
_GAP_BETWEEN_THOUSANDS = re.compile("(?<=\\d)(\xc2\xa0|\xe2\x80\xaf)(?=\\d)")
_BYTE_ORDER_MARK = codecs.BOM_UTF8.decode("latin-1")


class NotALogError(ClipError):
    """A text file holds something other than frames."""


class Layout(NamedTuple):
    """What the columns of a log hold.

    Attributes:
        header: The line of its headings, or "" if it has none.
        n_title_lines: The lines before its first row, with the header.
        n_cells: Of each row.
        grid: [H, W], the column of each pixel.
        is_grid_stated: Whether the headings give each pixel's row and column.
        time_columns: That of the time, after that of the date if it has its own. There may be none.
        time_heading: It may name a unit.
    """

    delimiter: str
    header: str
    n_title_lines: int
    n_cells: int
    grid: np.ndarray
    is_grid_stated: bool
    time_columns: tuple[int, ...]
    time_heading: str

    def is_note(self, text: str) -> bool:
        """Tell whether a line is no frame: empty, a remark, or the header of a restarted logger."""
        is_remark = text.startswith("#") and not ERROR_CELL.match(text)
        if text == self.header or is_remark or not _DIGIT_OR_NAN.search(text):
            return True
        return text[0].isalpha() and text.count(self.delimiter) < MIN_PIXELS - 1


class Line(NamedTuple):
    """A line of a file, without its ending.

    Attributes:
        offset: The bytes before it.
        is_ended: Whether a line break follows it.
    """

    text: str
    offset: int
    is_ended: bool


def is_thermal_log(path: str | Path) -> bool:
    """Tell from its first lines whether a file is a log of frames, even one that is refused."""
    if Path(path).suffix.lower() not in LOG_SUFFIXES or not Path(path).is_file():
        return False
    try:
        read_layout(Path(path))
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, path)
        return not isinstance(error, NotALogError | OSError)
    return True


def refuse_thermal_log(path: Path) -> None:
    """Raise `ClipError` if a file that is read as another sensor's is a thermal log."""
    if is_thermal_log(path):
        raise ClipError("it is a thermal sensor's log; extract or train with `--sensor thermal`")


def read_layout(path: Path) -> Layout:
    """Find a log's header, its pixels and its time.

    Raises:
        NotALogError: It has no rows of enough numbers, or those have names of their own.
        ClipError: It has pixels, but their grid cannot be told.
    """
    lines, delimiter = _read_wide_lines(path)
    table = {number: split_cells(text, delimiter) for number, text in lines.items()}
    n_title_lines = min(lines)
    header = ""
    headings = []
    if _is_header(table[n_title_lines]):
        header = lines[n_title_lines]
        headings = [as_utf8(cell).strip() for cell in table.pop(n_title_lines)]
        n_title_lines += 1
    numbered = find_numbered_columns(headings)

    rows = [cells for cells in table.values() if not _is_header(cells)]
    if not rows:
        raise (ClipError if numbered else NotALogError)("it has headings, but no row of numbers")
    n_cells = statistics.mode(map(len, rows))
    columns = list(zip(*(cells for cells in rows if len(cells) == n_cells), strict=True))
    if numbered and count_filled(headings) > n_cells:
        raise ClipError(f"its rows have {n_cells:,} cells under {len(headings):,} headings")
    if numbered and count_filled(rows[0]) > len(headings):
        raise ClipError(
            f"its rows have {n_cells:,} cells under {len(headings):,} headings. Give each column "
            "a heading. If commas are the decimal mark, part the cells with semicolons"
        )

    time_columns = _find_time_columns(columns, headings)
    if numbered:
        pixels = sorted(numbered, key=numbered.__getitem__)
    else:
        pixels = _longest_run_of_numbers(columns, time_columns)
        if len(pixels) < MIN_PIXELS or (headings and len(pixels) not in SIZES):
            raise NotALogError("its headings number no pixels, as `P0`, `P1` and so on would")
        if len(pixels) in SIZES and not headings and not time_columns:
            _refuse_time_among_pixels(columns, pixels)
        if len(pixels) - 1 in SIZES and not headings:
            pixels, time_columns = _split_off_rising_column(columns, pixels, time_columns)
    stated_grid = grid_from_headings(numbered)
    has_time_heading = time_columns and time_columns[-1] < len(headings)
    return Layout(
        delimiter=delimiter,
        header=header,
        n_title_lines=n_title_lines,
        n_cells=n_cells,
        grid=grid_from_count(pixels) if stated_grid is None else stated_grid,
        is_grid_stated=stated_grid is not None,
        time_columns=time_columns,
        time_heading=headings[time_columns[-1]] if has_time_heading else "",
    )


def read_lines(path: Path, offset: int = 0) -> Generator[Line, None, None]:
    """Yield a file's lines from a byte on. Latin-1 makes each byte one character."""
    with path.open("rb") as file:
        file.seek(offset)
        with io.TextIOWrapper(file, encoding="latin-1", newline="") as text_file:
            for raw in iter(partial(text_file.readline, MAX_LINE_BYTES), ""):
                # A power cut leaves zero bytes.
                text = raw.removeprefix(_BYTE_ORDER_MARK).strip("\r\n\0 ")
                if not text.isascii():
                    text = _GAP_BETWEEN_THOUSANDS.sub("", text)
                yield Line(text, offset, raw.endswith(("\n", "\r")))
                offset += len(raw)


def split_cells(text: str, delimiter: str) -> list[str]:
    """Return the cells of a line."""
    if '"' not in text:
        return text.split() if delimiter == " " else text.split(delimiter)
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # an unclosed quotation mark has made one huge cell
        return [text]


def count_filled(cells: list[str]) -> int:
    """Count the cells up to the last that is not empty. Many loggers end a row with a delimiter."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)


def as_utf8(cell: str) -> str:
    """Return a cell as its writer saw it, for a heading or a message."""
    return cell.encode("latin-1").decode(errors="replace")


def to_number(cell: str) -> float:
    """Return a cell's value, which is NaN for no reading. Raise `ValueError` if it is text."""
    if cell.strip().casefold() in _NO_READING:
        return np.nan
    return float(cell.replace(",", "."))


def _read_wide_lines(path: Path) -> tuple[dict[int, str], str]:
    """Return the first lines that could hold a frame, by their numbers from 0, and a delimiter."""
    lines: dict[int, str] = {}
    delimiter = ""
    for number, line in enumerate(islice(read_lines(path), MAX_TITLE_LINES + SAMPLED_LINES)):
        if number == 0 and line.text.encode("latin-1").startswith(codecs.BOM_UTF16_LE):
            raise NotALogError('it is UTF-16 text. Save it as UTF-8 (in Excel, "CSV UTF-8")')
        for mark in delimiter or DELIMITERS:
            if line.text.count(mark) >= MIN_PIXELS - 1 and _has_many_digits(line.text, mark):
                lines[number] = line.text
                delimiter = mark
                break
        if len(lines) == SAMPLED_LINES:
            break
    if not lines:
        raise NotALogError(
            f"it is no thermal log, which has a row of {MIN_PIXELS} or more numbers for each frame"
        )
    return lines, delimiter


def _has_many_digits(text: str, delimiter: str) -> bool:
    """Tell a row or its header from prose, and from a title that a spreadsheet has padded."""
    cells = filter(_DIGIT_OR_NAN.search, text.split(delimiter))
    return len(list(islice(cells, MIN_PIXELS))) >= MIN_PIXELS // 2


def _is_header(cells: list[str]) -> bool:
    """Headings are mostly text, or else they count up, as those that pandas writes."""
    numbers = [to_number(cell) for cell in cells if _is_number(cell)]
    if len(numbers) < len(cells) / 2:
        return True
    return bool(np.mean(np.diff(numbers) == 1) >= _MIN_COUNTING_SHARE)


def _is_number(cell: str) -> bool:
    try:
        to_number(cell)
    except ValueError:
        return False
    return "_" not in cell  # Python reads the heading `2_5` as 25


def _find_time_columns(columns: list[tuple[str, ...]], headings: list[str]) -> tuple[int, ...]:
    """Prefer a number whose heading has its unit, then a clock, then any number headed as time."""
    first_row = [column[0].strip() for column in columns]
    clocks = [number for number, cell in enumerate(first_row) if CLOCK.fullmatch(cell)]
    dates = [number for number, cell in enumerate(first_row) if DATE.fullmatch(cell)]
    headed = [
        number
        for number, heading in enumerate(headings[: len(columns)])
        if is_time_heading(heading) and number not in dates
    ]
    clocks.sort(key=lambda number: number not in headed)
    # Such a column that does not rise is a length of time, as that of an exposure.
    rising = [number for number in headed if _rises(columns[number])]
    with_unit = [number for number in rising if unit_in_heading(headings[number])]
    if with_unit:
        return (with_unit[0],)
    if clocks:
        return (*dates[:1], clocks[0])
    return tuple((rising or headed)[:1])


def _rises(column: tuple[str, ...]) -> bool:
    if not all(map(_is_number, column)):
        return False
    steps = np.diff([to_number(cell) for cell in column])
    return bool((steps >= 0).all() and steps.any())


def _longest_run_of_numbers(
    columns: list[tuple[str, ...]], time_columns: tuple[int, ...]
) -> list[int]:
    def holds_numbers(number: int) -> bool:
        return number not in time_columns and any(map(_is_number, columns[number]))

    n_filled = max(count_filled(list(cells)) for cells in zip(*columns, strict=True))
    runs = [list(run) for is_numeric, run in groupby(range(n_filled), holds_numbers) if is_numeric]
    return max(runs, key=len, default=[])


def _refuse_time_among_pixels(columns: list[tuple[str, ...]], run: list[int]) -> None:
    """Where one pixel's column is empty, the time would fill the grid in its place."""
    first, second = columns[run[0]], columns[run[1]]
    always_rises = _rises(first) and len(set(first)) == len(first) >= _MIN_RISING_ROWS
    if always_rises and not _rises(second):
        raise ClipError(
            f"its first column rises as a time does, and the other {len(run) - 1:,} are one pixel "
            "too few. Head its pixels `P0`, `P1` and so on, and its time `time_s` or `time_ms`"
        )


def _split_off_rising_column(
    columns: list[tuple[str, ...]], run: list[int], time_columns: tuple[int, ...]
) -> tuple[list[int], tuple[int, ...]]:
    """Take a time, or a count of frames, from one end of a run of numbers that have no headings."""
    rising = [number for number in (run[0], run[-1]) if _rises(columns[number])]
    if not rising:
        return run, time_columns
    steps = np.diff([to_number(cell) for cell in columns[rising[0]]])
    is_count = bool((steps == 1).all())
    pixels = [number for number in run if number != rising[0]]
    return pixels, time_columns or (() if is_count else (rising[0],))
