"""A lab's videos in a folder for each class."""

import os
import unicodedata

from motion.core.clips import Clip
from motion.core.errors import InputError, a_few
from motion.datasets.footage.deleted import find_deleted
from motion.datasets.footage.search import PathsByClip, only_path, scan
from motion.datasets.formats.base import Format
from motion.datasets.table import ClipTable
from motion.datasets.tables.spellings import SPLIT_SPELLINGS, Spellings
from motion.store.records.inventory import Inventory


class ClassFolders(Format):
    """`CLASS/clip`, or `train/CLASS/clip` and `test/CLASS/clip`.

    It reads any folder that no other format recognises.
    """

    name = "folders"
    lists_clips = False

    def read(self, inventory: Inventory | None = None) -> ClipTable:
        """The clips in a store's `inventory` stay the folder's when their videos are gone."""
        left_out: list[str] = []
        footage: PathsByClip = {}
        if self.videos.is_dir() or not inventory:
            footage = scan(self.videos, left_out)
        if inventory:
            footage |= {clip_id: [""] for clip_id in find_deleted(footage, inventory)}
        if not footage:
            raise InputError(f"{self.videos} holds no videos")

        table = ClipTable.from_clips(_label_by_folder(footage))
        if not left_out:
            return table
        names = a_few(os.path.relpath(path, self.videos) for path in left_out)
        note = (
            f"{len(left_out):,} file(s) were taken for previews or annotations, not clips: {names}"
        )
        return table.with_notes([note])


def _label_by_folder(footage: PathsByClip) -> list[Clip]:
    has_split_folders = all(map(_is_in_split_folder, footage))
    spellings = Spellings()
    clips = []
    for clip_id, paths in footage.items():
        folders = clip_id.split("/")[:-1]
        splits: tuple[str, ...] = ()
        if has_split_folders:
            split_folder = folders.pop(0)
            splits = (SPLIT_SPELLINGS[split_folder.lower()],)
        label = unicodedata.normalize("NFC", folders[0]) if folders else ""
        path = only_path(clip_id, paths)
        spellings.add("label", label, where=path or clip_id)
        clips.append(Clip(clip_id, label, splits, path=path))
    return clips


def _is_in_split_folder(clip_id: str) -> bool:
    folder, slash, _ = clip_id.partition("/")
    return bool(slash) and folder.lower() in SPLIT_SPELLINGS
