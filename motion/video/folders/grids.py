"""Read one frame from a text table of temperatures, as thermal cameras' software exports them."""

import re
import statistics
from collections.abc import Callable, Sequence
from typing import TextIO

import numpy as np

from motion.core.errors import ClipError
from motion.core.faults import raise_if_machine_fault
from motion.video.logs.grids import SIZES
from motion.video.logs.layout import DELIMITERS, count_filled, split_cells, to_number

MAX_CHARACTERS = 64 * 2**20
MAX_TITLE_LINES = 200
MIN_WIDTH = 8  # narrower tables are events, boxes or poses
MIN_HEIGHT = 4
_MAX_ASPECT = 4
_UNIT = re.compile(r" ?(?:[°\ufffd][CF]?|℃|℉)")
_NUMBER = re.compile(r"(?i)\s*(?:[-+]?[.,]?\d[\d.,]*(?:\s\d{3}[\d.,]*)?(?:e[-+]?\d+)?|nan)\s*")
_HEADING = re.compile(r"[^\d.,-]*(\d+)(?:[.,]0+)?\D*")  # such as `7`, `Col 7` or `7.00`
_NO_GRID = f"it holds no grid of {MIN_HEIGHT} or more rows of {MIN_WIDTH} or more numbers"

Rows = dict[int, list[str]]  # the cells of some lines, by their numbers from 1


def read_grid(file: TextIO) -> np.ndarray:
    """Return a file's grid of numbers as [H, W], with NaN where a pixel has no reading.

    Lines of text may stand above and below it, and its rows and columns may be numbered.

    Raises:
        ClipError: It holds no such grid, or a damaged one.
    """
    lines, delimiter = _read_lines(file)
    grid = _find_grid(lines, delimiter)
    if delimiter == "," and _has_split_decimals(grid):
        raise ClipError(
            "commas are both its decimal mark and its delimiter. Export it with semicolons"
        )
    return grid


def are_grids(names: Sequence[str], open_file: Callable[[str], TextIO]) -> bool:
    """Tell a series of frames from one of logs, events or annotations, by its first and last file.

    If those disagree, the one in the middle decides, since one file may be damaged.
    """
    lengths = set()
    for name in dict.fromkeys([names[0], names[-1], names[len(names) // 2]]):
        try:
            with open_file(name) as file:
                lines, delimiter = _read_lines(file)
            n_rows = sum(line.count(delimiter) >= MIN_WIDTH - 1 for line in lines)
            if n_rows in lengths:  # logs differ in length, so few of them are parsed
                return _is_picture(_find_grid(lines, delimiter))
            lengths.add(n_rows)
        except (ClipError, OSError) as error:
            raise_if_machine_fault(error, name)
    return False


def _read_lines(file: TextIO) -> tuple[list[str], str]:
    """Return a file's lines, and the delimiter of its rows. Other text is given up on early."""
    text = ""
    delimiter = None
    for _ in range(MAX_TITLE_LINES):
        line = _plain(file.readline(MAX_CHARACTERS - len(text)))
        text += line
        marks = (mark for mark in DELIMITERS if _are_numbers(split_cells(line.strip(), mark)))
        delimiter = next(marks, None)
        if delimiter:
            break
    if not delimiter:
        raise ClipError(_NO_GRID)
    text += _plain(file.read(MAX_CHARACTERS - len(text)))
    if file.read(1):
        raise ClipError(f"it is past the limit of {MAX_CHARACTERS >> 20} MB for a frame as text")
    return text.split("\n"), delimiter


def _plain(text: str) -> str:
    """Return text without degree signs, and with a minus that Python knows."""
    return text if text.isascii() else _UNIT.sub("", text).replace("\N{MINUS SIGN}", "-")


def _find_grid(lines: list[str], delimiter: str) -> np.ndarray:
    table = {number: split_cells(line, delimiter) for number, line in enumerate(lines, 1)}
    filled = {number: cells for number, cells in table.items() if count_filled(cells)}
    rows = _without_headings(_find_rows(filled))
    return np.array([_read_row(cells, line) for line, cells in rows.items()])


def _find_rows(lines: Rows) -> Rows:
    """Return the block of equally long rows of numbers, without any delimiter at their ends."""
    widths = {line: count_filled(cells) for line, cells in lines.items() if _are_numbers(cells)}
    if not widths:
        raise ClipError(_NO_GRID)
    width = statistics.mode(widths.values())

    def fits(line: int) -> bool:
        return count_filled(lines[line]) <= width <= len(lines[line])

    block = list(filter(fits, widths))
    rows = {}
    for line, cells in lines.items():
        if block[0] <= line <= block[-1]:
            if not fits(line):
                count = count_filled(cells)
                raise ClipError(f"its line {line:,} has {count:,} cells, and others {width:,}")
            rows[line] = cells[:width]

    above = next((lines[line] for line in reversed(lines) if line < block[0]), [])
    headings = above[: count_filled(above)]
    if width - 1 <= len(headings) <= width and not _count_up(headings[1:], first=(0, 1, 2)):
        raise ClipError("its columns have names, so it is no grid of pixels")
    return rows


def _without_headings(rows: Rows) -> Rows:
    """Take off a first row and a first column that number the others, or that are blank."""
    (_, first_row), *others = rows.items()
    if _count_up(first_row[1:], first=(0, 1, 2)):
        rows = dict(others)
    if len(rows) < MIN_HEIGHT:
        raise ClipError(_NO_GRID)
    first_column = [cells[0] for cells in rows.values()]
    # FLIR's software writes `Frame 1` beside the first row, and nothing beside the others.
    if _count_up(first_column, first=(0, 1)) or not count_filled(first_column[1:]):
        return {line: cells[1:] for line, cells in rows.items()}
    return rows


def _read_row(cells: list[str], line: int) -> np.ndarray:
    try:
        return np.array(cells, float)
    except ValueError:  # some are blank, or have decimal commas
        values = np.empty(len(cells))
    for column, cell in enumerate(cells):
        try:
            values[column] = to_number(cell)
        except ValueError:
            raise ClipError(f"its line {line:,} has {cell[:40]!r} for a temperature") from None
    return values


def _are_numbers(cells: list[str]) -> bool:
    """Tell from its first filled cells whether a line is a row of numbers."""
    filled = [cell for cell in cells[: 4 * MIN_WIDTH] if cell.strip()] or cells[-4 * MIN_WIDTH :]
    n_numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in filled)
    return len(cells) >= MIN_WIDTH and n_numbers > max(len(filled) // 2, MIN_WIDTH // 2)


def _count_up(cells: list[str], first: tuple[int, ...]) -> bool:
    """Tell whether cells hold whole numbers that rise by one, from one of the `first`."""
    headings = [_HEADING.fullmatch(cell) for cell in cells]
    numbers = [int(heading[1]) for heading in headings if heading]
    return any(numbers == list(range(start, start + len(cells))) for start in first)


def _roughness(grid: np.ndarray, distance: int) -> float:
    """Return the mean difference of values that lie so many columns apart."""
    return float(np.nan_to_num(np.abs(grid[:, distance:] - grid[:, :-distance])).mean())


def _has_split_decimals(grid: np.ndarray) -> bool:
    """Tell whether `20,5,20,7` stands for 20.5 and 20.7: every other column is unlike the rest."""
    if grid.shape[1] % 2 or (grid % 1).any():
        return False
    return _roughness(grid, 1) > 8 * max(_roughness(grid[:, ::2], 1), 1)


def _is_picture(grid: np.ndarray) -> bool:
    """Tell a frame from a table of features, and from a log that has a frame in each row."""
    height, width = grid.shape
    if max(height, width) > _MAX_ASPECT * min(height, width):
        return False
    has_times = any((np.diff(grid[:, column]) > 0).all() for column in (0, -1))
    if width - 1 in SIZES or (width > min(SIZES) and has_times):
        return False
    if width not in SIZES or 3 * max(height, width) == 4 * min(height, width):
        return True
    # In a log, the pixel below stands a sensor's width away, and is as alike as the one beside.
    _, sensor_width = SIZES[width]
    return _roughness(grid, sensor_width) > 3 * _roughness(grid, 1)
