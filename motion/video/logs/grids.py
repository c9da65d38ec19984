"""Arrange a log's columns as a picture. A grid is an array [H, W] of each pixel's column."""

import re
from collections import defaultdict

import numpy as np

from motion.core.errors import ClipError
from motion.video.arrays.frames import MIN_PIXELS, frame_size

# The height and width of common thermal sensors, by their number of pixels.
SIZES = {
    height * width: (height, width)
    for height, width in [
        *[(8, 8), (12, 16), (24, 32), (32, 32), (40, 60), (60, 80), (62, 80), (64, 80), (84, 120)],
        *[(120, 160), (156, 206), (192, 256), (240, 320), (288, 384)],
    ]
}
_NUMBER = re.compile(r"\d+")
_COLUMN_COMES_FIRST = re.compile(r"[^#]*(?<![a-z])(x|c|col|column)[\W_]*#.*#[^#]*")
_NAMES_AN_AXIS = re.compile(r"(?<![a-z])(x|y|r|c|row|col|column)[\W_]*#.*#")
_MIN_CORRELATION = 0.05
_CHANCE_DEVIATIONS = 5

NumberedColumns = dict[int, tuple[int, ...]]  # the numbers in each column's heading


def find_numbered_columns(headings: list[str]) -> NumberedColumns:
    """Return the columns whose headings differ only in their numbers, if they could fill a frame.

    Such headings are `P000`, `pixel 1`, `17` or `r2c5`. Of a row and a column, the row is put
    first.
    """
    by_pattern = defaultdict[str, NumberedColumns](dict)
    for column, heading in enumerate(headings):
        numbers = tuple(map(int, _NUMBER.findall(heading)))
        if numbers:
            by_pattern[_NUMBER.sub("#", heading.casefold())][column] = numbers
    pattern = max(by_pattern, key=lambda pattern: len(by_pattern[pattern]), default="")
    columns = by_pattern[pattern]
    if len(columns) < MIN_PIXELS:
        return {}

    if _NAMES_AN_AXIS.search(pattern):
        is_reversed = bool(_COLUMN_COMES_FIRST.fullmatch(pattern))
    else:  # pixels come row by row, so the row's number changes last
        first, second, *_ = columns.values()
        is_reversed = first[0] != second[0]
    if is_reversed:
        return {column: numbers[::-1] for column, numbers in columns.items()}
    return columns


def grid_from_headings(columns: NumberedColumns) -> np.ndarray | None:
    """Return the grid that headings spell out by row and column, or None if they only count."""
    axes = [set(numbers) for numbers in zip(*columns.values(), strict=True)]
    size = tuple(len(axis) for axis in axes if len(axis) > 1)
    if len(size) != 2:
        return None
    if not frame_size(size) or size[0] * size[1] != len(columns):
        raise ClipError(f"its {len(columns):,} pixels do not fill {size[0]} rows of {size[1]}")
    return np.reshape(sorted(columns, key=columns.__getitem__), size)


def grid_from_count(columns: list[int]) -> np.ndarray:
    """Return the grid of the common sensor that has so many pixels, row by row."""
    if len(columns) not in SIZES:
        raise ClipError(
            f"its {len(columns):,} columns of numbers are the pixels of no common sensor, as 64, "
            "192, 768 or 1,024 are. Head each pixel with its row and column, as in `r0c0`, and "
            "give other columns other names"
        )
    return np.reshape(columns, SIZES[len(columns)])


def rearrange_as_strip(grid: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Tell a sensor of 16 x 4 from one of 8 x 8, by which pixels grow warm together.

    Args:
        grid: The 64 columns, as 8 x 8.
        frames: [T, 8, 8], from all over the log.

    Returns:
        The grid as 4 rows of 16 if the values clearly show that, and otherwise as it is.
    """
    pixels = np.ma.masked_invalid(frames.reshape(len(frames), -1).astype(float))
    changes = pixels - pixels.mean(axis=0)
    changes = (changes - changes.mean(axis=1, keepdims=True)).filled(0)

    def covariance(distance: int) -> float:
        return float(np.mean(changes[:, distance:] * changes[:, :-distance]))

    by_chance = max(_CHANCE_DEVIATIONS / np.sqrt(changes.size), _MIN_CORRELATION) * changes.var()
    to_beat = max(2 * covariance(8), by_chance)
    if covariance(4) > to_beat:  # an MLX90621 sends its pixels column by column
        return grid.reshape(16, 4).T
    if covariance(16) > to_beat:
        return grid.reshape(4, 16)
    return grid
