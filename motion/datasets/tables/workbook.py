"""Read the sheets of a workbook: XLSX, XLS or ODS."""

import re
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from motion.core.errors import InputError, a_few
from motion.datasets.tables.spreadsheet import (
    HEADER_WITHIN_LINES,
    MAX_MEGABYTES,
    MAX_ROWS,
    NoHeaderError,
    Row,
    check_headings,
    column_name,
    name_cells,
)

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# A program that writes a formula leaves out its result. One whose result is "" has the type `str`.
_FORMULA_WITHOUT_RESULT = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(<v ?/>|<v></v>)?</c>'
)


class Sheet(NamedTuple):
    """A sheet's name, and the text of its cells, row by row from A1."""

    name: str
    rows: list[list[str]]
    is_hidden: bool

    def position(self, row: int) -> str:
        """Say where a row stands, which is counted from 1."""
        return f"sheet {self.name!r}, row {row}"


def is_workbook(path: Path) -> bool:
    """Tell from its name whether a file is a workbook."""
    return path.suffix.lower() in WORKBOOK_SUFFIXES


def read_workbook(path: Path) -> list[Sheet]:
    """Return a workbook's sheets. Raise `InputError` if it is damaged, or past a limit."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = []
    try:
        _check_contents(path)
        # From an open file the library goes by the content, since many an .xls is an .xlsx.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            for about in workbook.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet:
                    rows = _read_cells(path, workbook, about.name)
                    sheets.append(
                        Sheet(about.name, rows, about.visible != SheetVisibleEnum.Visible)
                    )
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} cannot be read as a workbook: {error}. If it is text, name it .csv."
        ) from None
    return sheets


def read_sheet(path: Path, required: list[str], name: str | None = None) -> Iterator[Row]:
    """Yield the rows of a workbook's table, as `read_csv` does those of a text file.

    Args:
        path: The workbook.
        required: The columns that the table must have.
        name: The table's sheet. By default it is the only visible one that has those columns.
    """
    sheet, header = _find_table(path, required, name)
    names = [column_name(cell) for cell in sheet.rows[header]]
    check_headings(names, f"{path}, {sheet.position(header + 1)}")
    for number, record in enumerate(sheet.rows[header + 1 :], header + 2):
        cells = name_cells(record, names, required)
        if cells:
            yield Row(path, number, cells, sheet.position(number))


def _find_table(path: Path, required: list[str], name: str | None) -> tuple[Sheet, int]:
    """Return the table's sheet, and the index of its header among that sheet's rows."""
    sheets = read_workbook(path)
    candidates = [sheet for sheet in sheets if not sheet.is_hidden]
    if name:
        candidates = [sheet for sheet in sheets if column_name(sheet.name) == column_name(name)]
        if not candidates:
            names = a_few((repr(sheet.name) for sheet in sheets), 12)
            raise InputError(f"{path} has no sheet {name!r}, only {names}")
    tables = []
    for sheet in candidates:
        for index, row in enumerate(sheet.rows[:HEADER_WITHIN_LINES]):
            if set(required) <= set(map(column_name, row)):
                tables.append((sheet, index))
                break
    if not tables:
        tops = [row for sheet in candidates for row in sheet.rows[:HEADER_WITHIN_LINES]]
        raise NoHeaderError(path, required, tops)
    if len(tables) > 1:
        names = a_few((repr(sheet.name) for sheet, _ in tables), 12)
        raise InputError(
            f"{path} has a table on each of the sheets {names}. Name one in `--sheet`, or in the "
            "dataset's key `sheet`."
        )
    return tables[0]


def _check_contents(path: Path) -> None:
    """Refuse a workbook that unpacks to too much, or in which a formula would be read as empty."""
    too_large = InputError(f"{path} is past the limit of {MAX_MEGABYTES} MB for a table")
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise too_large
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_MEGABYTES * 2**20:
            raise too_large
        for name in archive.namelist():
            is_sheet = name.startswith("xl/worksheets/")
            found = is_sheet and _FORMULA_WITHOUT_RESULT.search(archive.read(name))
            if found:
                raise InputError(
                    f"{path}: the formula in cell {found[1].decode()} has never been worked out. "
                    "Open the workbook in a spreadsheet, and save it."
                )


def _read_cells(path: Path, workbook: Any, name: str) -> list[list[str]]:
    """Return a sheet's text. A cell that is merged over several rows stands in each."""
    has_merges = path.suffix.lower() != ".ods"  # of which the library cannot tell
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
    if sheet.height > MAX_ROWS + HEADER_WITHIN_LINES:
        raise InputError(f"{path} is past the limit of {MAX_ROWS:,} rows")
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [list(map(_cell_text, row)) for row in values]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else []:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return rows


def _cell_text(value: Any) -> str:
    """Return a cell as a spreadsheet would save it in a text file."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else f"{value:.15g}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        hours, minutes = divmod(int(minutes), 60)
        sign = "-" if value < timedelta(0) else ""
        return f"{sign}{hours}:{minutes:02}:{seconds:09.6f}".removesuffix(".000000")
    return str(getattr(value, "value", value)).strip()  # an error has its text there, as `#REF!`
