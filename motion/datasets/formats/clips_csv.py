"""A lab's clip table: a CSV file with a row for each video or segment."""

from collections.abc import Iterable
from pathlib import Path

from motion.core.errors import InputError
from motion.datasets.formats.class_folders import ClassFolders
from motion.datasets.formats.recognition import recognise_download
from motion.datasets.formats.tabular import TableFormat
from motion.datasets.tables.spreadsheet import Row, read_csv


class ClipsCsv(TableFormat):
    """A folder's `clips.csv`. It also reads any single file that no other format recognises."""

    name = "table"
    default_source = "clips.csv"
    # Whoever put a table in a folder means it, whatever else lies there.
    priority = 100

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return (path / cls.default_source).is_file()

    def read_rows(self) -> Iterable[Row]:
        return read_csv(self.source, required=["path", "label"])

    def check_source(self) -> None:
        """This is config's default format, so the message suggests the one that was meant."""
        if self.source.is_file():
            return
        download = None if self.named_lists.get("lists") else recognise_download(self.root)
        meant = download or ClassFolders
        raise InputError(
            f"{self.source} is missing. Name the table in `lists`, or set `format: {meant.name}`."
        )
