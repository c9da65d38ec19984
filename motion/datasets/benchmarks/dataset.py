"""One of config's datasets: its lists, its footage and its stores."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.core.layout import FRAMES, STORES
from motion.datasets.footage.deleted import deletion_notes, with_stored_motion
from motion.datasets.footage.identity import with_fingerprints
from motion.datasets.formats.base import Format
from motion.datasets.formats.store import ReadyStore
from motion.datasets.names import match
from motion.datasets.settings import Dataset
from motion.datasets.table import ClipTable, check_found
from motion.store.records.erased import refuse_erased
from motion.store.records.inventory import Inventory
from motion.store.records.sources import SourceLocation, SourceRegistry
from motion.video.sensors.base import Reading


@contextmanager
def errors_under(key: str) -> Iterator[None]:
    """Begin the message of an `InputError` with the part of config that it belongs to."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


class ConfiguredDataset:
    """A dataset as config describes it. Each of its files is read once, when it is first needed.

    Args:
        name: What config calls it.
        settings: What config says of it.
        data_root: The folder that its `root` is under.
        cache_folder: The planner's cache, which lies in the working folder.
        ready_store: The store that config names in place of its videos, if any.
        reading: Gives the recipe's settings for its files.
    """

    def __init__(
        self,
        name: str,
        settings: Dataset,
        data_root: Path,
        cache_folder: Path,
        ready_store: ReadyStore | None,
        reading: Callable[[], Reading],
    ) -> None:
        self.name = name
        self.settings = settings
        self.ready_store = ready_store
        self.root = data_root / Path(settings.root or name).expanduser()
        self._cache_folder = cache_folder
        self._reading = reading

    @cached_property
    def reader(self) -> Format:
        """What reads its format. Generated videos are rendered into the cache."""
        if self.settings.format_class.is_generated:
            return self.settings.reader(self.root, self._cache_folder / "footage" / self.name)
        return self.settings.reader(self.root)

    def store_path(self, *, rgb: bool = False) -> Path:
        """Return the store into which the workflow extracts its motion, or its `rgb` frames."""
        working_folder = self._cache_folder.parent
        return working_folder / (FRAMES if rgb else STORES) / f"{self.name}.zarr"

    @cached_property
    def inventory(self) -> Inventory:
        """What the workflow has extracted of it so far."""
        return Inventory(self.store_path())

    @property
    def has_videos_to_read(self) -> bool:
        """Whether its footage is files of the user's, which have to be found and identified."""
        return not (self.ready_store or self.reader.is_generated)

    def has_lists(self) -> bool:
        """Tell whether its folder is there, or config says where its files are."""
        if self.reader.is_generated:
            return False
        settings = self.settings
        return self.root.is_dir() or bool(settings.videos or settings.lists or settings.train)

    @cached_property
    def table(self) -> ClipTable:
        """All its clips, from its lists, or else from its ready store."""
        with errors_under(f"datasets.{self.name}"):
            if self.ready_store and not self.has_lists():
                return self.ready_store.read(self.name, any_name=not self.reader.is_published)
            self._check_root()
            return self.read_lists(self.reader)

    def read_lists(self, reader: Format) -> ClipTable:
        """Read the dataset's lists, or a benchmark's lists of its videos."""
        reader.reading = self._reading
        return reader.read(None if self.ready_store else self.inventory)

    def footage_ids(self) -> list[str]:
        """Return the ids of all its clips that have a video, or had one when it was extracted."""
        if not self.reader.is_published:
            table = with_stored_motion(self.table, self.inventory, any_folder=False)
            return [clip.id for clip in table.clips if clip.path]
        on_disk = self.reader.footage.keys()
        in_store = self.inventory.current.keys()
        gone = in_store - on_disk
        moved = match(gone, on_disk - in_store)
        return [*on_disk, *(gone - moved.keys())]

    def find_paths(self, table: ClipTable, *, is_published: bool) -> ClipTable:
        """Give each clip of a benchmark its path, if its footage or its motion is there.

        Args:
            table: The benchmark's clips.
            is_published: Whether they come from a publisher's lists.
        """
        with errors_under(f"datasets.{self.name}"):
            if self.ready_store:
                return self.ready_store.locate(table, any_folder=is_published)
            if self.reader.is_generated:
                return table
            videos = self.reader.videos
            if not (videos.is_dir() or self.inventory.current):
                raise InputError(f"{videos} is missing. Put the videos there, or correct `videos`.")
            if is_published:
                table = self.reader.locate(table)
            return with_stored_motion(table, self.inventory, any_folder=is_published)

    def identify(self, table: ClipTable) -> ClipTable:
        """Give the clips of a result of `find_paths` their fingerprints.

        Raises:
            InputError: If too many are missing, or if the store is another dataset's.
        """
        with errors_under(f"datasets.{self.name}"):
            if self.reader.is_table and not self.ready_store:
                refuse_erased(self.store_path(), [clip for clip in table.clips if not clip.path])
            check_found(table, self.settings.max_missing)
        if not self.has_videos_to_read:
            return table
        stores = [self.inventory, Inventory(self.store_path(rgb=True))]
        cache_file = self._cache_folder / "fingerprints" / f"{self.name}.json"
        clips = with_fingerprints(table.clips, stores, cache_file)
        if not self.reader.is_published:
            self._refuse_another_dataset(clips)
        return replace(table, clips=clips).with_notes(deletion_notes(clips))

    def _check_root(self) -> None:
        if self.reader.is_generated or self.has_lists():
            return
        # With no list to lose, a dataset goes on from its store when its whole folder is deleted.
        if not self.reader.lists_clips and self.inventory.is_sealed:
            return
        raise InputError(
            f"{self.root} is missing. Put the dataset there (docs/reference/datasets.md says how), "
            "or correct `data_root` or the dataset's `root`."
        )

    def _refuse_another_dataset(self, clips: list[Clip]) -> None:
        """Stop if footage from another place would take over the store of the same name."""
        inventory = self.inventory
        source = self.reader.source
        if not SourceRegistry.read(inventory.store).are_all_elsewhere(
            SourceLocation.of(source, inventory.store)
        ):
            return
        if self.reader.lists_clips:
            evidence = [clip for clip in clips if clip.path]
        else:
            # A folder does not list its deleted videos, so they say nothing of which folder it is.
            evidence = [clip for clip in clips if clip.has_video]
        shares_footage = any(
            inventory.current.get(clip.id) == clip.fingerprint for clip in evidence
        )
        if inventory.current and evidence and not shares_footage:
            raise InputError(
                f"{inventory.store} was extracted from another place than {source}, and has "
                "none of its footage. Give this dataset another name, or its study another folder."
            )
