"""Read the rows of a CSV file, however a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from motion.datasets.table import MOST_ROWS
from motion.errors import InputError
from motion.files import read_text

MOST_BYTES = 512 * 2**20
HEADER_WITHIN_LINES = 50


def column_name(heading: str) -> str:
    """Return a heading as config names it: `Skin Color` is `skin_color`."""
    return re.sub(r"[\s_]+", "_", unicodedata.normalize("NFC", heading).strip().casefold())


def read_rows(path: Path, required: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's line number and cells. The header is the first line with `required`."""
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is past the limit of {MOST_BYTES >> 20} MB for a table")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f'{path} is a workbook. Save it as CSV (in Excel, "CSV UTF-8").')
    text = read_text(path)
    if text.count("\n") > MOST_ROWS + HEADER_WITHIN_LINES:
        raise InputError(f"{path} is past the limit of {MOST_ROWS:,} rows")
    lines = io.StringIO(text)
    header_line, delimiter, names = _find_header(path, lines, required)
    if twice := {name for name in names if name and names.count(name) > 1}:
        raise InputError(f"{path}, line {header_line}: two columns are named {min(twice)}")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = header_line + 1
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw] + [""] * (len(names) - len(raw))
            row = dict(zip(names, cells, strict=False))
            if any("\n" in row[name] for name in required) or _swallows_rows(
                cells, delimiter, names
            ):
                raise InputError(f"{path}, line {line}: a quotation mark is opened but not closed")
            if any(cells[len(names) :]):
                raise InputError(
                    f"{path}, line {line}: {len(cells)} cells under {len(names)} headings. "
                    f"Put quotes around a cell that holds {delimiter!r}."
                )
            row.pop("", None)  # a column with no heading, such as pandas' row numbers
            if any(row.values()) and any(column_name(row[name]) != name for name in required):
                yield line, row
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}") from None


def _swallows_rows(cells: list[str], delimiter: str, names: list[str]) -> bool:
    """Tell whether a cell of several lines holds what looks like the table's next rows."""
    later_lines = (line for cell in cells if "\n" in cell for line in cell.split("\n")[1:])
    return any(line.count(delimiter) >= len(names) - 1 for line in later_lines)


def _find_header(
    path: Path, lines: Iterator[str], required: list[str]
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(lines, HEADER_WITHIN_LINES), 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:65_536]], delimiter=delimiter, skipinitialspace=True))
            names = [column_name(cell) for cell in cells]
            if set(required) <= set(names):
                return number, delimiter, names
    raise InputError(
        f"{path} has no header: none of its first {HEADER_WITHIN_LINES} lines names the columns "
        f"{' and '.join(required)}"
    )
