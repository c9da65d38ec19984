"""Clips whose videos have been deleted. They go on with the motion that their store has."""

import os
from collections.abc import Collection
from dataclasses import replace

from motion.core.clips import STORED, Clip, video_of
from motion.core.errors import InputError
from motion.datasets.footage.identity import with_fingerprints
from motion.datasets.footage.search import PathsByClip
from motion.datasets.names import match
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
    missing = table.missing()
    if not missing:
        return table
    unclaimed = inventory.recoverable.keys() - {clip.id for clip in table.clips if clip.path}
    stored_ids = match(missing, unclaimed, any_folder=any_folder)
    # A clip that the store lists now counts before one that had its name in another folder.
    stored_ids |= match(missing, unclaimed & inventory.current.keys(), any_folder=any_folder)
    for clip_id in missing:
        # With no file to look at, an unusual extension was taken for a part of the name.
        if clip_id not in stored_ids and _without_extension(clip_id) in unclaimed:
            stored_ids[clip_id] = _without_extension(clip_id)

    clips = []
    for clip in table.clips:
        if clip.id in stored_ids:
            stored_id = stored_ids[clip.id]
            clip = clip._replace(
                id=stored_id, path=STORED, fingerprint=inventory.recoverable[stored_id]
            )
        clips.append(clip)
    return replace(table, clips=sort_by_id(clips))


def _without_extension(clip_id: str) -> str:
    """Return `talk@1-2` for `talk.raw@1-2`."""
    video = video_of(clip_id)
    stem, _ = os.path.splitext(video)
    return stem + clip_id.removeprefix(video)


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
