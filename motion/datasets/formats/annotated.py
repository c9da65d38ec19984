"""What the formats of annotation tools share: one file or a folder, whose videos are looked for."""

from abc import abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import ClassVar

from motion.core.errors import InputError, a_few
from motion.datasets.annotations.files import (
    TEXT_SUFFIXES,
    check_size,
    has_suffix,
    walk,
)
from motion.datasets.annotations.intervals import Interval
from motion.datasets.annotations.rows import keep_labelled, make_rows, name_people
from motion.datasets.annotations.tracks import choose_tracks
from motion.datasets.annotations.videos import VideoFinder, is_video
from motion.datasets.footage.matching import Video
from motion.datasets.formats.tabular import TableFormat
from motion.datasets.table import ClipTable, format_notes
from motion.datasets.tables.spreadsheet import Row
from motion.datasets.tables.workbook import WORKBOOK_SUFFIXES
from motion.store.records.inventory import Inventory

# A folder is recognised by its nearest files, so that a large dataset costs little.
MAX_LISTED_FILES = 10_000
MAX_OPENED_FILES = 200
_EXPORT_SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, ".json")


class AnnotationFormat(TableFormat):
    """A tool's files, which mark intervals in tracks: its subjects, or its tiers.

    Attributes:
        finder: Finds the videos, while the files are read.
        notes: What was left out or assumed so far, while the files are read.
    """

    priority = -1
    # How the names of the files end that the tool itself saves and opens.
    own_suffixes: ClassVar[tuple[str, ...]] = ()
    # What the tool's tracks are called, which is also the key that chooses among them.
    track_kind: ClassVar[str] = "tier"
    # The attribute that names people, and its value for an interval that is about none of them.
    person_column: ClassVar[str] = ""
    nobody: ClassVar[str] = ""

    finder: VideoFinder
    notes: list[str]

    @classmethod
    @abstractmethod
    def is_export(cls, file: Path) -> bool:
        """Tell by its content whether a file is one of the tool's exports."""

    @abstractmethod
    def read_intervals(self, files: list[Path]) -> Iterable[Interval]:
        """Yield the intervals of all tracks in some files, with videos from `self.finder`."""

    @classmethod
    def recognises(cls, path: Path) -> bool:
        if path.is_file():
            return cls._is_own(path)
        nearest = list(islice(walk(path), MAX_LISTED_FILES))
        opened = [file for file in nearest if has_suffix(file, _EXPORT_SUFFIXES)][:MAX_OPENED_FILES]
        has_own_file = any(has_suffix(file, cls.own_suffixes) for file in nearest)
        if not (has_own_file or any(map(cls.is_export, opened))):
            return False
        return not cls(path)._is_stray()

    def read(self, inventory: Inventory | None = None) -> ClipTable:
        self._begin(inventory)
        table = super().read(inventory)
        rates = {
            clip.video: self.finder.rates[Path(clip.path)]
            for clip in table.clips
            if Path(clip.path) in self.finder.rates
        }
        return replace(table, rates=rates).with_notes(self.notes)

    def read_rows(self) -> Iterable[Row]:
        intervals = keep_labelled(self._read_files(), self.notes)
        if not intervals:
            raise InputError(
                f"{self.source} has no labelled interval of a video.{format_notes(self.notes)}"
            )
        intervals = choose_tracks(intervals, self.options.get(self.track_kind, []), self.track_kind)
        self._note_missing(intervals)
        return make_rows(name_people(intervals, self.person_column, self.nobody), self.notes)

    def find_videos(
        self, spellings: Collection[str], inventory: Inventory | None
    ) -> dict[str, Video]:
        videos = self.finder.identify([Path(spelling) for spelling in spellings])
        return {str(path): video for path, video in videos.items()}

    @classmethod
    def _is_own(cls, file: Path) -> bool:
        return has_suffix(file, cls.own_suffixes) or cls.is_export(file)

    def _begin(self, inventory: Inventory | None) -> None:
        self.finder = VideoFinder(self.videos, inventory)
        self.notes = []

    def _read_files(self) -> list[Interval]:
        files = [self.source]
        if self.source.is_dir():
            files = list(filter(self._is_own, walk(self.source)))
        if not files:
            raise InputError(f"{self.source} has no file of the format {self.name}")
        for file in files:
            check_size(file)
        return list(self.read_intervals(files))

    def _is_stray(self) -> bool:
        """Tell whether the folder is class folders, of whose videos the files name none."""
        self._begin(None)
        folders = {path.parent.absolute() for path in walk(self.root) if is_video(path)}
        if len(folders) < 2 or self.root.absolute() in folders:
            return False
        try:
            self._read_files()
        except InputError:  # reading will say it again
            return False
        return not self.finder.has_found_any

    def _note_missing(self, intervals: list[Interval]) -> None:
        missing = self.finder.missing
        files = {found.video: found.file for found in intervals if found.video in missing}
        if files:
            names = a_few(f"{missing[video]} (for {file.name})" for video, file in files.items())
            self.notes.append(
                f"{len(files):,} video(s) were looked for by name under {self.videos}, and not "
                f"found: {names}. Put them there under those names, or name a folder that holds "
                "both them and the annotations"
            )
