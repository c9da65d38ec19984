"""A lab's clip table: a CSV file or a workbook, with a row for each video or segment."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from motion.core.errors import InputError, a_few
from motion.datasets.formats.class_folders import ClassFolders
from motion.datasets.formats.recognition import recognise_download
from motion.datasets.formats.tabular import TableFormat
from motion.datasets.tables.columns import ColumnNames
from motion.datasets.tables.spreadsheet import NoHeaderError, Row, read_csv
from motion.datasets.tables.workbook import WORKBOOK_SUFFIXES, is_workbook, read_sheet

_OTHER_NAMES = [f"clips{suffix}" for suffix in (".tsv", *WORKBOOK_SUFFIXES)]


class ClipsCsv(TableFormat):
    """A folder's `clips.csv`. It also reads any single file that no other format recognises.

    A folder with no `clips.csv` may have its table as `clips.tsv`, or as a workbook of that name.
    """

    name = "table"
    default_source = "clips.csv"
    option_keys = ("columns", "sheet")
    # Whoever put a table in a folder means it, whatever else lies there.
    priority = 100

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return any((path / name).is_file() for name in [cls.default_source, *_OTHER_NAMES])

    @property
    def source(self) -> Path:
        named = super().source
        if self.named_lists.get("lists") or named.exists():
            return named
        others = [self.root / name for name in _OTHER_NAMES if (self.root / name).is_file()]
        if len(others) > 1:
            names = a_few(path.name for path in others)
            raise InputError(f"{self.root} holds several clip tables: {names}. Name one.")
        return others[0] if others else named

    def read_rows(self) -> Iterator[Row]:
        required = [self._columns.heading_of(name) for name in ("path", "label")]
        sheet = self.options.get("sheet")
        if is_workbook(self.source):
            rows = read_sheet(self.source, required, sheet)
        elif sheet:
            raise InputError(f"{self.source} is no workbook, and so has no `sheet`")
        else:
            rows = read_csv(self.source, required)
        try:
            yield from self._columns.apply(rows)
        except NoHeaderError as error:
            raise InputError(
                f"{error}. Name other headings as in `--column path=File --column label=Behavior`, "
                "or in the dataset's key `columns`."
            ) from None

    def named_times(self) -> Mapping[str, str]:
        return self._columns.times

    def check_source(self) -> None:
        """This is config's default format, so the message suggests the one that was meant."""
        if self.source.is_file():
            return
        download = None if self.named_lists.get("lists") else recognise_download(self.root)
        meant = download or ClassFolders
        raise InputError(
            f"{self.source} is missing. Name the table in `lists`, or set `format: {meant.name}`."
        )

    @cached_property
    def _columns(self) -> ColumnNames:
        return ColumnNames(self.options.get("columns", {}))
