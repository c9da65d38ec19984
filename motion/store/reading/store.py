"""`motion.open_store`: a store as users' own programs see it."""

from functools import partial

import numpy as np

from motion.core.errors import InputError
from motion.core.settings import suggest
from motion.store.format.tables import SideTable
from motion.store.reading.choose import choose_one_recipe
from motion.store.reading.dataset import ClipRecord, StoreDataset
from motion.store.reading.files import Location, StoreFiles
from motion.store.reading.metadata import read_contents, read_side_table
from motion.store.reading.stream import StreamReader
from motion.streams.kinds import Kind, Stream
from motion.streams.recipe import RecipeLike


def open_store(location: Location, *, recipe: RecipeLike | None = None) -> "Store":
    """Open a store of motion for reading.

    Args:
        location: The store's folder, or its `http(s)://` or `s3://` address.
        recipe: The recipe whose motion to read, if the store holds several. It is the name of a
            built-in recipe, a YAML file or a dict.

    Raises:
        InputError: There is no finished store of motion there, or it is not clear which recipe is
            meant.
    """
    return Store(location, choose_one_recipe(location, recipe))


class Store:
    """The flow and motion history images of a set of clips, which `open_store` returns.

    Attributes:
        ids: The sorted ids of the clips that can be read.
        kinds: Which of `flow` and `mhi` the store has, in the recipe that was opened.
        skipped: A dict from the id of each clip that could not be extracted to the reason.
    """

    def __init__(self, location: Location, streams: list[Stream]) -> None:
        self._location = location
        self._readers = {stream.kind: StreamReader(location, stream) for stream in streams}
        self.kinds = list(self._readers)
        ids_by_stream = [set(reader.rows) for reader in self._readers.values()]
        self.ids: list[str] = sorted(set.intersection(*ids_by_stream))
        self.skipped: dict[str, str] = {}
        for reader in self._readers.values():
            self.skipped |= reader.skipped

    def flow(self, clip_id: str) -> np.ndarray:
        """Read a clip's optical flow.

        Args:
            clip_id: One of `ids`.

        Returns:
            The flow as float32 `[T, 2, H, W]`, with x before y. It is in pixels at the stored size,
                unless it is protected, and then it has no unit.
        """
        return self._read_values("flow", clip_id)

    def mhi(self, clip_id: str) -> np.ndarray:
        """Read a clip's motion history images (MHI).

        Args:
            clip_id: One of `ids`.

        Returns:
            The images as float32 `[T, H, W]`. A pixel is 1 where it has just moved, and fades to 0.
        """
        return self._read_values("mhi", clip_id)

    def clips(self, view: str | None = None) -> list[ClipRecord]:
        """Return the id, label, splits and attributes of each readable clip, sorted by id.

        Args:
            view: The view to read. A view is one of the store's tables of clips, such as a
                benchmark's. You must name one if the store has several.
        """
        return self._records(self._read_table(view))

    def dataset(
        self, split: str | None = None, *, view: str | None = None, number: int = 1
    ) -> StoreDataset:
        """Return clips with their labels, as a dataset for PyTorch's DataLoader.

        Args:
            split: The part of the split to return: `train`, `val` or `test`. None returns all
                clips.
            view: The view to read, as in `clips`.
            number: Which split is meant, counting from 1, if the view has several. UCF-101 has
                three.
        """
        table = self._read_table(view)
        clips = self._records(table)
        if split is not None:
            clips = self._choose_part(clips, split, number)
        readers = {str(kind): partial(self._read_values, kind) for kind in self.kinds}
        return StoreDataset(clips, table.classes, readers)

    def __repr__(self) -> str:
        return f"<motion store {StoreFiles(self._location).location}: {len(self.ids):,} clips>"

    def _read_table(self, view: str | None) -> SideTable:
        views = read_contents(self._location).tables
        if not views:
            raise InputError(f"{self._location} has no table of labels")
        if view is None and len(views) > 1:
            raise InputError(f"{self._location} has several views. Name one: {', '.join(views)}.")
        if view is not None and view not in views:
            raise InputError(f"{self._location} has no view {view!r}. {suggest(view, views)}")
        return read_side_table(self._location, view or views[0])

    def _records(self, table: SideTable) -> list[ClipRecord]:
        records = []
        for clip_id in self.ids:
            row = table.clips.get(clip_id)
            if row:
                records.append(ClipRecord(clip_id, row.label, row.splits, row.attributes))
        return records

    def _choose_part(self, clips: list[ClipRecord], part: str, number: int) -> list[ClipRecord]:
        """Return the clips that play a `part` in the split of this `number`."""
        n_splits = len(clips[0].splits) if clips else 0
        if n_splits == 0:
            raise InputError(f"{self._location} has no split. Leave `split` out, for all clips.")
        if not 1 <= number <= n_splits:
            raise InputError(f"{self._location} has {n_splits} split(s), and no number {number}")
        parts = sorted({clip.splits[number - 1] for clip in clips})
        if part not in parts:
            raise InputError(f"{self._location} has no {part} clips. {suggest(part, parts)}")
        return [clip for clip in clips if clip.splits[number - 1] == part]

    def _read_values(self, kind: Kind, clip_id: str) -> np.ndarray:
        if kind not in self._readers:
            raise InputError(f"{self._location} has no {kind} in this recipe")
        reader = self._readers[kind]
        return reader.stream.values(reader.read(clip_id))
