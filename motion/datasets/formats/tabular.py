"""What the formats share in which a lab lists its clips: clip tables, annotation tools' files."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import ClassVar

from motion.core.errors import InputError
from motion.datasets.footage.matching import Video, find_listed_videos
from motion.datasets.footage.moved import notes_on_moved
from motion.datasets.formats.base import Format
from motion.datasets.table import ClipTable
from motion.datasets.tables.placement import Placer
from motion.datasets.tables.rows import table_from_rows
from motion.datasets.tables.spreadsheet import Row
from motion.store.records.inventory import Inventory


class TableFormat(Format):
    """A file, or a folder of files, that labels videos or intervals of them.

    A subclass only turns its files into the rows of a `clips.csv`. Finding the videos, reading
    times, naming segments and checking the rows are then the same for all.
    """

    is_table = True
    # What to read under the dataset's folder, if config names no `lists`. "" is that folder.
    default_source: ClassVar[str] = ""

    @abstractmethod
    def read_rows(self) -> Iterable[Row]:
        """Yield a row for each clip that `self.source` lists, which is a file or a folder.

        All rows have the same columns, and their cells are text:

        - `path` is the video, under `self.videos`, and `label` is the class. Both are required.
        - `start` and `end` cut an interval, in seconds or as a clock such as `1:01.5`.
        - `split` is `train`, `val`, `test` or `unused`.
        - Any other column is an attribute, such as `person`. An empty cell is unknown.
        """

    @property
    def source(self) -> Path:
        return self.root / (self.named_lists.get("lists") or self.default_source)

    def read(self, inventory: Inventory | None = None) -> ClipTable:
        self.check_source()
        rows = list(self.read_rows())
        if not rows:
            raise InputError(f"{self.source} lists no clips")
        videos = self.find_videos({row.cells["path"] for row in rows}, inventory)
        placer = Placer(self.reading, inventory)
        table = table_from_rows(rows, videos, placer, self.keep, self.named_times())
        found = {spelling: video.path for spelling, video in videos.items()}
        return table.with_notes(notes_on_moved(found))

    def named_times(self) -> Mapping[str, str]:
        """Return the headings of any time columns that the user has named, by those names."""
        return {}

    def find_videos(
        self, spellings: Collection[str], inventory: Inventory | None
    ) -> dict[str, Video]:
        """Return the video that each of the rows' paths means. The store knows deleted ones."""
        return find_listed_videos(spellings, self.videos, inventory)

    def check_source(self) -> None:
        """Raise `InputError` if there is nothing to read."""
        if not self.source.exists():
            raise InputError(f"{self.source} is missing. Put it there, or correct `lists`.")
