"""The interface of a dataset's format."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from motion.core.errors import a_few
from motion.datasets.downloads.search import survey
from motion.datasets.footage.matching import match_footage
from motion.datasets.footage.search import PathsByClip, scan
from motion.datasets.names import ARCHIVE_SUFFIXES
from motion.datasets.table import ClipTable
from motion.store.records.inventory import Inventory
from motion.synthetic.clips import Synthetic
from motion.video.sensors.base import Reading


@dataclass
class Format(ABC):
    """A subclass is a format, and an instance reads one dataset in that format.

    Attributes:
        root: The dataset's folder.
        named_videos: The folder of videos, if config names one.
        named_lists: The paths under `root` that config names, by their keys: `lists`, `train`,
            `val`, `test` and `labels`.
        keep: The attribute values that stay as they are written.
        options: What config says under the format's `option_keys`.
        synthetic: What to generate, if the format `is_generated`.
        reading: Gives the recipe's settings for the files, on which their times may depend.
    """

    # What config calls it, as in `format: NAME`.
    name: ClassVar[str]
    # Where several formats recognise one path, the highest wins.
    priority: ClassVar[int] = 0
    # The share of the listed clips that may lack footage, unless config says otherwise.
    max_missing: ClassVar[float] = 0.0
    # Which of config's `OPTION_KEYS` it takes, such as `subject` or `columns`.
    option_keys: ClassVar[tuple[str, ...]] = ()

    # Whether it lists its clips apart from their videos, and so still lists a deleted video.
    lists_clips: ClassVar[bool] = True
    # Whether a lab's own file has a row for each clip, with the path of its video.
    is_table: ClassVar[bool] = False
    # Whether it is a publisher's. Its lists give no paths, but unique names: see `locate`.
    is_published: ClassVar[bool] = False
    # Whether the workflow renders its videos. Its clips have their fingerprints before that.
    is_generated: ClassVar[bool] = False

    root: Path
    named_videos: Path | None = None
    named_lists: Mapping[str, str] = field(default_factory=dict)
    keep: Sequence[str] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    synthetic: Synthetic | None = None
    reading: Callable[[], Reading] = Reading

    @classmethod
    def is_user_footage(cls) -> bool:
        """Tell whether its datasets are a lab's own footage: neither published nor generated."""
        return not (cls.is_published or cls.is_generated)

    @classmethod
    def recognises(cls, path: Path) -> bool:
        """Tell whether a file or a folder that a command was given is in this format.

        It is asked of every input, so it should read little, and raise nothing for another format.
        """
        return False

    @abstractmethod
    def read(self, inventory: Inventory | None = None) -> ClipTable:
        """Return the dataset's clips. They have their paths, unless the format `is_published`.

        Args:
            inventory: The store that was extracted from them, which stands in for deleted videos.

        Raises:
            InputError: If a file is missing or wrong. The message names it, and any line.
        """

    @property
    def source(self) -> Path:
        """The file or the folder that says which clips the dataset has."""
        return self.root

    @cached_property
    def videos(self) -> Path:
        """The folder under which the videos lie. Clips' ids are their paths under it."""
        return self.named_videos or self.root

    @cached_property
    def footage(self) -> PathsByClip:
        """All the footage that the dataset has, whether it is listed or not."""
        return self.find_footage()

    def find_footage(self) -> PathsByClip:
        """Search the folder of videos."""
        return scan(self.videos) if self.videos.is_dir() else {}

    def locate(self, table: ClipTable) -> ClipTable:
        """Give each clip of a publisher's lists its footage in this dataset.

        The lists may be in another format than the dataset, as TC-CLIP's lists of UCF-101 are.

        Returns:
            The table, with the ids that go with those paths. Its notes gain any plain cause of
            missing clips.
        """
        located = match_footage(table, self.footage)
        if located.missing():
            return located.with_notes(self.archive_notes())
        return located

    def archive_notes(self) -> list[str]:
        """Return a note that names the archives in the dataset's folder, if it has any."""
        archives = []
        for level in survey(self.root):
            for folder in level:
                names = filter(self.is_archive, sorted(folder.names))
                archives += [(folder.path / name).relative_to(self.root) for name in names]
        if not archives:
            return []
        return [
            f"archives are not read, so see that these in {self.root} are unpacked: "
            f"{a_few(archives)}"
        ]

    def is_archive(self, name: str) -> bool:
        """Tell from its name whether a file has to be unpacked."""
        return Path(name).suffix.lower() in ARCHIVE_SUFFIXES
