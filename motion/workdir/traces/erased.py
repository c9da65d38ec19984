"""Gather the ids, footage and values that must not be found in a working folder."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from motion.core.clips import video_of
from motion.core.errors import InputError
from motion.core.layout import FRAMES, STORES
from motion.store.format.manifest import ClipKey
from motion.store.format.tables import ClipRow
from motion.store.maintenance.erase_choice import Erasure
from motion.store.reading.metadata import read_all_rows
from motion.store.records.erased import FootageSet
from motion.store.records.inventory import Inventory
from motion.workdir.plan import read_documents


@dataclass
class ErasedClips:
    """What to look for in a working folder.

    Attributes:
        ids: The clips that leave the store.
        versions: All footage that goes, with earlier versions of the clips that stay.
        values: The attribute values of those clips that no remaining clip has, such as a name.
        other_stores: The clips of each of the folder's other stores. Another dataset may use the
            same ids, and its results stay.
        recordings: The whole videos that erased footage is part of. A timeline reads all of each.
    """

    ids: set[str]
    versions: set[ClipKey]
    values: set[str]
    other_stores: dict[Path, set[ClipKey]]
    recordings: set[ClipKey] = field(default_factory=set)

    @property
    def all_ids(self) -> set[str]:
        """The `ids`, and those of the `versions` and of the `recordings`."""
        return self.ids | {clip_id for clip_id, _ in self.versions | self.recordings}

    def is_of_another_dataset(self, clip: ClipKey) -> bool:
        """Tell whether a clip is another store's, and not erased footage."""
        is_elsewhere = any(clip in stored for stored in self.other_stores.values())
        return is_elsewhere and clip not in self.versions


def gather_erased(folder: Path, stores: list[Path], erasure: Erasure) -> ErasedClips:
    """Gather what a folder may know of the clips of this erasure, and of earlier ones.

    Args:
        folder: A working folder.
        stores: The store, and then its cache of frames. Nothing has been erased from them yet.
        erasure: What was chosen there.
    """
    store = stores[0]
    erased = ErasedClips(set(erasure.ids), erasure.destroyed, values=set(), other_stores={})
    staying: list[tuple[str, ClipRow]] = []
    for clip_id, row in read_all_rows(store):
        if clip_id in erasure.ids:
            erased.values.update(row.attributes.values())
        else:
            staying.append((clip_id, row))
    staying_ids = {clip_id for clip_id, _ in staying}
    for other in _find_other_stores(folder, stores):
        with suppress(InputError):  # what a damaged store cannot vouch for counts as erased
            erased.other_stores[other] = Inventory(other).stored
            staying += read_all_rows(other)

    erased.recordings = _erased_recordings(store, erasure)

    kept_values: set[str] = set()
    stored_columns: set[str] = set()
    for _, row in staying:
        kept_values.update([row.label, *row.attributes.values()])
        stored_columns.update(row.attributes)

    # The plan knows the rows of the past, and columns that the store was never given.
    erased_earlier = FootageSet.erased_from(store)
    was_erased_earlier = cache(lambda key: key in erased_earlier)  # a clip is in many documents
    for document in read_documents(folder):
        for clip in document.clips:
            key = (clip.id, clip.fingerprint)
            if clip.fingerprint and was_erased_earlier(key):
                erased.versions.add(key)
                if clip.id not in staying_ids:
                    erased.ids.add(clip.id)
            has_erased_id = clip.id in erased.ids and not erased.is_of_another_dataset(key)
            if key in erased.versions or has_erased_id:
                erased.values.update(clip.attributes.values())
            elif clip.id in staying_ids:
                # Where the store has the column, it alone says what the clip's value is now.
                other_columns = clip.attributes.keys() - stored_columns
                kept_values.update(clip.attributes[column] for column in other_columns)
    erased.values -= kept_values
    return erased


def _erased_recordings(store: Path, erasure: Erasure) -> set[ClipKey]:
    """Return the videos of the withdrawn clips, and those of which no clip stays.

    Correcting an interval's times leaves an unlisted clip, which is no reason to lose its video.
    """
    current = Inventory(store).current.items()
    staying = _whole_videos(clip for clip in current if clip[0] not in erasure.ids)
    recordings = _whole_videos(erasure.withdrawn) | (_whole_videos(erasure.unlisted) - staying)
    # A store has no fingerprint of a video that could not be read.
    known = {video for video, _ in recordings | staying}
    unread = {video_of(clip_id) for clip_id in erasure.ids} - known
    return recordings | {(video, "") for video in unread}


def _whole_videos(clips: Iterable[ClipKey]) -> set[ClipKey]:
    return {(video_of(clip_id), fingerprint) for clip_id, fingerprint in clips}


def _find_other_stores(folder: Path, stores: list[Path]) -> list[Path]:
    found = [*folder.glob(f"{STORES}/*.zarr"), *folder.glob(f"{FRAMES}/*.zarr")]
    excluded = {store.resolve() for store in stores}
    return sorted(store for store in found if store.resolve() not in excluded)
