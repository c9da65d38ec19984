"""What the formats of public datasets share: finding the lists, and saying what is lacking."""

import os
import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NamedTuple

from motion.core.clips import TEST, TRAIN, VAL
from motion.core.errors import InputError
from motion.datasets.downloads.lists import Entry, merge_entries
from motion.datasets.downloads.repositories import Repository
from motion.datasets.downloads.search import ListFile, ListFolder, Survey, find_nearest, survey
from motion.datasets.formats.base import Format
from motion.datasets.names import clip_name
from motion.datasets.table import ClipTable, format_notes
from motion.store.records.inventory import Inventory
from motion.video.folders.names import is_hidden

# Reads one list, and yields each clip's line number, name and label.
ListReader = Callable[[Path], Iterable[tuple[int, str, str]]]


class Download(NamedTuple):
    """How to know a publisher's download even if it lacks its lists.

    Attributes:
        title: The dataset's name.
        sign: Matches the end of a path that only this download has.
        lists_advice: A sentence that says where to get the lists.
    """

    title: str
    sign: re.Pattern[str]
    lists_advice: str


class PublishedFormat(Format):
    """The lists of a public dataset or benchmark, as its publisher gives them.

    A folder is recognised by the lists of its `layout`, so a subclass writes no `recognises`.
    """

    is_published = True
    # The lists that are found by themselves, by the config key that could name them instead.
    layout: ClassVar[dict[str, ListFile | ListFolder]] = {}
    # The download of the videos, if the publisher has one.
    download: ClassVar[Download | None] = None
    # The repository in which lists of this format are published, if there is one.
    repository: ClassVar[Repository | None] = None

    @abstractmethod
    def read_lists(self, paths: dict[str, Path]) -> ClipTable:
        """Return the clips that the lists name, with no paths.

        Args:
            paths: Each list that config names or that `layout` found, by its config key.
        """

    def read(self, inventory: Inventory | None = None) -> ClipTable:
        named = self._find_named_lists()
        wanted = [key for key in self.layout if key not in named]
        found = self._search_for_lists(wanted)
        not_found = [key for key in wanted if key not in found]
        absent = {key: self.layout[key].explain_absence(self.root) for key in not_found}
        self._check_dispensable(absent)
        # A list that config gives one part does not also play its usual one.
        found = {key: path for key, path in found.items() if path not in named.values()}
        return self.read_lists(found | named).with_notes(absent.values())

    def read_one_split(
        self, paths: dict[str, Path], read_list: ListReader, classes: list[str] | None = None
    ) -> ClipTable:
        """Read a format that has one split, with a list for each side.

        Args:
            paths: As for `read_lists`.
            read_list: Reads one of those lists.
            classes: The classes in the publisher's order. With None, the labels are sorted.
        """

        def entries() -> Iterator[Entry]:
            for side in (TRAIN, VAL, TEST):
                if side in paths:
                    path = paths[side]
                    for line, name, label in read_list(path):
                        yield Entry(path, line, clip_name(name), label, split=1, side=side)

        clips = merge_entries(entries(), n_splits=1)
        if not clips:
            raise InputError(
                f"no clips are listed. Name the {self.name} lists in `train` or `test`."
            )
        return ClipTable(clips, classes or sorted({clip.label for clip in clips}))

    def labels_file(self, paths: dict[str, Path]) -> Path:
        """Return the file of class names, for a format that cannot do without."""
        if "labels" not in paths:
            raise InputError(f"{self.name} lists need their file of class names, in `labels`")
        return paths["labels"]

    @cached_property
    def download_folder(self) -> Path:
        """The folder that the publisher's archives were unpacked into."""
        return self.root

    @cached_property
    def videos(self) -> Path:
        if self.named_videos:
            return self.named_videos
        if has_videos_folder(self.download_folder):
            return self.download_folder / "videos"
        return self.download_folder

    @classmethod
    def find_any_list(cls, levels: Survey) -> Path | None:
        """Return a list of this format that a survey holds. Class names alone prove nothing."""
        for key, listing in cls.layout.items():
            if key != "labels":
                paths = find_nearest(levels, listing.find_in)
                if paths:
                    return paths[0]
        return None

    def lists_advice(self) -> str:
        """Return sentences that say where the lists come from, to end an error with."""
        advice = f" {self.download.lists_advice}" if self.download else ""
        return advice + format_notes(self.archive_notes())

    def _find_named_lists(self) -> dict[str, Path]:
        paths = {key: self.root / name for key, name in self.named_lists.items()}
        if self.repository:
            paths = {key: self.repository.find(path) for key, path in paths.items()}
        for key, path in paths.items():
            if not path.exists():
                raise InputError(
                    f"{path} is missing. Put it there, or say where it is with `{key}`."
                )
        return paths

    def _search_for_lists(self, keys: list[str]) -> dict[str, Path]:
        """Return the path of each of these lists that is there. The nearest to the root counts."""
        levels = survey(self.root) if keys else []
        found = {}
        for key in keys:
            paths = find_nearest(levels, self.layout[key].find_in)
            if len(paths) > 1:
                raise InputError(
                    f"{paths[0]} and {paths[1]} could both be the dataset's `{key}`. "
                    f"Move one away, or name the right one in `{key}`."
                )
            if paths:
                found[key] = paths[0]
        return found

    def _check_dispensable(self, absent: dict[str, str]) -> None:
        """Raise `InputError` unless these lists can be spared. `absent` says why each is so."""
        # Someone who only tests on Kinetics has no use for its training list.
        if list(absent) in ([], [TRAIN], [TEST]):
            return
        keys = " and ".join(f"`{key}`" for key in absent)
        raise InputError(
            f"{'; '.join(absent.values())}. Put the lists there, or say where they are with "
            f"{keys}.{self.lists_advice()}"
        )


def has_videos_folder(folder: Path) -> bool:
    """Tell whether a folder has a `videos/` with something in it."""
    videos = folder / "videos"
    if not videos.is_dir():
        return False
    with os.scandir(videos) as entries:
        return any(not is_hidden(entry.name) for entry in entries)
