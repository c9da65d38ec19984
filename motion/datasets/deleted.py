"""Clips whose videos have been deleted. They go on with the motion that their store has."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace

from motion.core.clips import STORED, Clip
from motion.core.errors import InputError
from motion.datasets.identity import with_fingerprints
from motion.datasets.names import match
from motion.datasets.table import Table
from motion.store.erased import span_of, video_of
from motion.store.holdings import Holdings
from motion.store.sources import Sources


def with_stored_motion(table: Table, held: Holdings, *, any_folder: bool) -> Table:
    """Give each clip that has no video its id and fingerprint in a store, if the store has it.

    `any_folder` is as for `match`. Such a clip's path is `STORED`.
    """
    missing = [clip.id for clip in table.clips if not clip.path]
    if not missing:
        return table
    free = held.recoverable.keys() - {clip.id for clip in table.clips if clip.path}
    # A clip that is listed now counts before one that had its name in another folder.
    pairs = match(missing, free, any_folder=any_folder)
    pairs |= match(missing, free & held.current.keys(), any_folder=any_folder)
    for name in missing:
        # With no file to look at, an unusual extension was taken for a part of the name.
        bare = os.path.splitext(video_of(name))[0] + span_of(name)
        if name not in pairs and bare in free:
            pairs[name] = bare
    clips = [
        clip._replace(id=pairs[clip.id], path=STORED, fingerprint=held.recoverable[pairs[clip.id]])
        if clip.id in pairs
        else clip
        for clip in table.clips
    ]
    return replace(table, clips=sorted(clips, key=lambda clip: clip.id))


def deleted_videos(found: Mapping[str, list[str]], held: Holdings) -> list[str]:
    """Return the ids of a store's whole videos that are not `found`, under that id or a new one."""
    gone = [name for name in held.current if name not in found and not span_of(name)]
    if not gone:
        return []
    new = [Clip(name, path=paths[0]) for name, paths in found.items() if name not in held.current]
    moved = renamed(gone, with_fingerprints(new, [held]), held)
    deleted = [name for name in gone if name not in moved]
    if deleted and Sources.read(held.store).has_a_table():
        # Their folders would be taken for their classes.
        raise InputError(
            f"a table gave the clips of {held.store} their classes, and is missing now. Put it "
            "back, or name that store in place of the videos."
        )
    return deleted


def renamed(gone: Collection[str], clips: Collection[Clip], held: Holdings) -> set[str]:
    """Return those ids of a store whose footage is that of a clip which the store lacks."""
    arrived = {clip.fingerprint for clip in clips if clip.id not in held.current}
    return {name for name in gone if held.current.get(name) in arrived}


def deletion_notes(clips: Collection[Clip]) -> list[str]:
    count = sum(clip.path == STORED for clip in clips)
    return [f"{count:,} clip(s) have no video to read, and keep their stored motion"] * bool(count)
