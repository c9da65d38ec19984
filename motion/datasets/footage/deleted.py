"""Clips whose videos have been deleted. They go on with the motion that their store has."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace

from motion.core.clips import STORED, Clip, video_of
from motion.core.errors import InputError
from motion.datasets.footage.identity import with_fingerprints
from motion.datasets.footage.search import PathsByClip, as_take
from motion.datasets.names import file_stem, match, without_extension
from motion.datasets.table import ClipTable, sort_by_id
from motion.store.records.inventory import Inventory
from motion.store.records.sources import SourceRegistry


def with_stored_motion(table: ClipTable, inventory: Inventory, *, any_folder: bool) -> ClipTable:
    """Give each clip that has no video its id and its fingerprint in a store, if that has it.

    Args:
        table: Clips whose footage has been looked for.
        inventory: The store that was extracted from them.
        any_folder: As for `match`.

    Returns:
        The table, in which such a clip has the path `STORED`.
    """
    table = _with_stored_takes(table, inventory)
    missing = table.missing()
    if not missing:
        return table
    unclaimed = inventory.recoverable.keys() - {clip.id for clip in table.clips if clip.path}
    stored_ids = match(missing, unclaimed, any_folder=any_folder)
    # A clip that the store lists now counts before one that had its name in another folder.
    stored_ids |= match(missing, unclaimed & inventory.current.keys(), any_folder=any_folder)
    for clip_id in missing:
        # With no file to look at, an unusual extension was taken for a part of the name.
        for shorter_id in _without_extensions(clip_id):
            if shorter_id in unclaimed:
                stored_ids.setdefault(clip_id, shorter_id)

    clips = []
    for clip in table.clips:
        if clip.id in stored_ids:
            stored_id = stored_ids[clip.id]
            clip = clip._replace(
                id=stored_id, path=STORED, fingerprint=inventory.recoverable[stored_id]
            )
        clips.append(clip)
    return replace(table, clips=sort_by_id(clips))


def _without_extensions(clip_id: str) -> list[str]:
    """Return `talk.tar@1-2` and `talk@1-2` for `talk.tar.gz@1-2`."""
    video = video_of(clip_id)
    stems = [os.path.splitext(video)[0], without_extension(video)]
    return [stem + clip_id.removeprefix(video) for stem in stems]


def find_stored_takes(paths: Mapping[str, str], inventory: Inventory) -> dict[str, tuple[str, str]]:
    """Find the folders that look like one clip only because their other takes were deleted.

    Args:
        paths: The path of each clip, by its id.
        inventory: The store, which has those other takes.

    Returns:
        The id and the path of the take that each such folder holds, by the folder's id.
    """
    stored_folders = {clip_id.rpartition("/")[0] for clip_id in inventory.current}
    takes = {}
    for clip_id in (stored_folders & paths.keys()) - inventory.current.keys():
        take = as_take(clip_id, paths[clip_id]) if os.path.isdir(paths[clip_id]) else None
        if take:
            takes[clip_id] = take
    return takes


def _with_stored_takes(table: ClipTable, inventory: Inventory) -> ClipTable:
    takes = find_stored_takes({clip.id: clip.path for clip in table.clips}, inventory)
    if not takes:
        return table
    clips = []
    for clip in table.clips:
        if clip.id in takes:
            take_id, path = takes[clip.id]
            clip = clip._replace(id=take_id, path=path, label=clip.label or file_stem(clip.id))
        clips.append(clip)
    return replace(table, clips=sort_by_id(clips), classes=sorted({clip.label for clip in clips}))


def find_deleted(footage: PathsByClip, inventory: Inventory) -> list[str]:
    """Return the ids of a store's whole videos that class folders have under no name any more.

    Raises:
        InputError: If there are some, and it was a table that listed them.
    """
    absent = [clip_id for clip_id in inventory.current if clip_id not in footage]
    gone = [clip_id for clip_id in absent if video_of(clip_id) == clip_id]
    if not gone:
        return []
    new_ids = [clip_id for clip_id in footage if clip_id not in inventory.current]
    new_clips = [Clip(clip_id, path=footage[clip_id][0]) for clip_id in new_ids]
    renamed = find_renamed(gone, with_fingerprints(new_clips, [inventory]), inventory)
    deleted = [clip_id for clip_id in gone if clip_id not in renamed]
    if deleted and SourceRegistry.read(inventory.store).has_a_table():
        # Their folders would be taken for their classes.
        raise InputError(
            f"a table gave the clips of {inventory.store} their classes, and is missing now. "
            "Put it back, or name that store in place of the videos."
        )
    return deleted


def find_renamed(gone: Collection[str], clips: Collection[Clip], inventory: Inventory) -> set[str]:
    """Return the ids whose footage has come back under a new id.

    Args:
        gone: Ids that a store has, and that its source no longer has.
        clips: The source's clips, with their fingerprints.
        inventory: The store.
    """
    new_footage = {clip.fingerprint for clip in clips if clip.id not in inventory.current}
    return {clip_id for clip_id in gone if inventory.current.get(clip_id) in new_footage}


def deletion_notes(clips: Collection[Clip]) -> list[str]:
    """Return a note that counts the clips whose videos were deleted, if there are any."""
    n_deleted = sum(clip.path == STORED for clip in clips)
    if n_deleted == 0:
        return []
    return [f"{n_deleted:,} clip(s) have no video to read, and keep their stored motion"]
