"""A ready store, which stands in for a dataset's videos, and for its lists if those are absent."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.datasets.names import match
from motion.datasets.table import ClipTable, sort_by_id
from motion.store.format.contents import Contents
from motion.store.format.paths import ROOT
from motion.store.format.tables import OWN_VIEW
from motion.store.reading.choose import choose_streams
from motion.store.reading.metadata import read_contents, read_side_table
from motion.store.reading.stream import StreamReader


class ReadyStore:
    """A store that was extracted elsewhere.

    It is no `Format`, because it goes with any of them: config names it in the key `store`, and
    `format` still says how to read the dataset's lists, where there are any.

    Attributes:
        address: Its folder or its URL.
    """

    def __init__(self, address: str) -> None:
        self.address = address

    @staticmethod
    def recognises(path: Path) -> bool:
        """Tell whether a folder is a store."""
        return (path / ROOT).exists()

    @cached_property
    def contents(self) -> Contents:
        """Its streams, and the names of its views' tables."""
        return read_contents(self.address)

    def read(self, dataset: str, *, any_name: bool) -> ClipTable:
        """Return the table of a whole dataset.

        Args:
            dataset: What config calls the dataset.
            any_name: Whether whoever extracted it may have called it something else. The table
                with the store's own name counts then, and so does the store's only table.
        """
        views = self.contents.tables
        names = [dataset]
        if any_name:
            without_query = self.address.partition("?")[0]
            names.append(Path(without_query).stem)
            if len(views) == 1:
                names.extend(views)
        view = next((name for name in names if name in views), OWN_VIEW)
        return stored_table(self.address, view)

    def locate(self, table: ClipTable, *, any_folder: bool) -> ClipTable:
        """Give each listed clip its id and its fingerprint here, and the store as its path.

        `any_folder` is as for `match`. A clip that the store lacks is left with no path.
        """
        fingerprints = self._read_fingerprints()
        stored_ids = match([clip.id for clip in table.clips], fingerprints, any_folder=any_folder)
        clips = []
        for clip in table.clips:
            stored_id = stored_ids.get(clip.id)
            if stored_id:
                fingerprint = fingerprints[stored_id]
                clips.append(
                    clip._replace(id=stored_id, path=self.address, fingerprint=fingerprint)
                )
            else:
                clips.append(clip._replace(path=""))
        return replace(table, clips=sort_by_id(clips))

    def _read_fingerprints(self) -> dict[str, str]:
        """Return each clip's fingerprint, which is empty if no stream could be made of it."""
        fingerprints: dict[str, str] = {}
        for stream in choose_streams(self.address, self.contents, None):
            reader = StreamReader(self.address, stream)
            for clip_id in reader.skipped:
                fingerprints.setdefault(clip_id, "")
            for clip_id in reader.rows:
                fingerprints[clip_id] = reader.fingerprint(clip_id)
        return fingerprints


def stored_table(store: str, view: str) -> ClipTable:
    """Return the clip table of one view that travels with a store. Its clips have no paths.

    Raises:
        InputError: If the store has no such view.
    """
    views = read_contents(store).tables
    if view not in views:
        raise InputError(
            f"{store} has no table for this benchmark, only: {', '.join(views) or 'none'}. "
            "Use one of those, or put the dataset's lists under `data_root`."
        )
    table = read_side_table(store, view)
    clips = [
        Clip(clip_id, row.label, row.splits, row.attributes, start=row.start, end=row.end)
        for clip_id, row in sorted(table.clips.items())
    ]
    return ClipTable(clips, table.classes)
