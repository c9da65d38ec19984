"""A lab's videos in a folder for each class."""

import unicodedata

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.datasets.footage.deleted import find_deleted, find_stored_takes
from motion.datasets.footage.left_out import Kind, LeftOut
from motion.datasets.footage.search import PathsByClip, only_path, scan
from motion.datasets.formats.base import Format
from motion.datasets.formats.split_folders import notes_on_classes, read_folders
from motion.datasets.table import ClipTable, format_notes
from motion.datasets.tables.spellings import Spellings
from motion.store.records.inventory import Inventory


class ClassFolders(Format):
    """`CLASS/clip`, or `train/CLASS/clip` and `test/CLASS/clip`.

    It reads any folder that no other format recognises.
    """

    name = "folders"
    lists_clips = False

    def read(self, inventory: Inventory | None = None) -> ClipTable:
        """The clips in a store's `inventory` stay the folder's when their videos are gone."""
        left_out = LeftOut(self.videos)
        footage: PathsByClip = {}
        if self.videos.is_dir() or not inventory:
            footage = scan(self.videos, left_out)
        if inventory:
            paths = {clip_id: paths[0] for clip_id, paths in footage.items()}
            for folder_id, (take_id, path) in find_stored_takes(paths, inventory).items():
                del footage[folder_id]
                footage[take_id] = [path]
            footage |= {clip_id: [""] for clip_id in find_deleted(footage, inventory)}
        if not footage:
            raise InputError(f"{self.videos} holds no videos.{format_notes(left_out.notes())}")
        return self._label_by_folder(footage, left_out)

    def _label_by_folder(self, footage: PathsByClip, left_out: LeftOut) -> ClipTable:
        folders = {clip_id: tuple(clip_id.split("/")[:-1]) for clip_id in footage}
        places = read_folders(set(folders.values()))
        spellings = Spellings()
        clips = []
        for clip_id, paths in footage.items():
            place = places.get(folders[clip_id])
            if place is None:
                left_out.add(self.videos, [clip_id], Kind.OUTSIDE_SPLITS)
                continue
            label = unicodedata.normalize("NFC", place.label)
            path = only_path(clip_id, paths)
            spellings.add("label", label, where=path or clip_id)
            clips.append(Clip(clip_id, label, place.splits, path=path))
        return ClipTable.from_clips(clips).with_notes(notes_on_classes(places) + left_out.notes())
