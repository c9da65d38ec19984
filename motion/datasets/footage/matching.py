"""Find the footage of the clips that a lab's table or a publisher's lists name."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from motion.core.clips import video_of
from motion.datasets.footage.moved import as_path, find_moved
from motion.datasets.footage.search import PathsByClip, only_path, scan
from motion.datasets.names import clip_name, file_stem, match, without_extension
from motion.datasets.table import ClipTable, sort_by_id
from motion.store.records.inventory import Inventory
from motion.video.folders.listing import find_take


class Video(NamedTuple):
    """A video that a table names. Its `path` is empty if it is missing."""

    id: str
    path: str


def find_listed_videos(
    spellings: Iterable[str], root: Path, inventory: Inventory | None = None
) -> dict[str, Video]:
    """Find the videos that a lab's table names by their paths.

    Args:
        spellings: The paths as they are written. They may have backslashes, lack their extension,
            be in another letter case than the files, or be full paths of another machine.
        root: The folder that they are under.
        inventory: The store that was extracted from them, which knows the deleted ones.

    Returns:
        The video of each spelling.
    """
    absolute_root = os.path.abspath(root)
    paths = {spelling: as_path(spelling) for spelling in spellings}
    top, videos = _videos_at(paths, absolute_root)

    absent = {spelling: video for spelling, video in videos.items() if not video.path}
    stored = set(map(video_of, inventory.current)) if inventory and absent else set()
    unknown = {paths[spelling] for spelling, video in absent.items() if video.id not in stored}
    moved = find_moved(unknown, root, stored)
    if moved:
        paths = {spelling: moved.get(path, path) for spelling, path in paths.items()}
        top, videos = _videos_at(paths, absolute_root)

    missing = {video.id for video in videos.values() if not video.path}
    if missing and top == absolute_root and root.is_dir():
        footage = scan(Path(top))
        found_ids = match(missing, footage, any_folder=False)
        for spelling, video in videos.items():
            if not video.path and video.id in found_ids:
                found_id = found_ids[video.id]
                videos[spelling] = Video(found_id, only_path(video.id, footage[found_id]))

    # A search takes a folder's only take for the folder itself.
    for spelling, video in videos.items():
        if not video.path and clip_name(paths[spelling]) == paths[spelling]:
            videos[spelling] = video._replace(path=find_take(root / paths[spelling]) or "")
    return videos


def _videos_at(paths: dict[str, str], root: str) -> tuple[str, dict[str, Video]]:
    """Return the folder that ids start from, and the video at each spelling's path."""
    full_paths = {key: os.path.abspath(os.path.join(root, path)) for key, path in paths.items()}
    # Paths that leave the root move it up, so that no id is absolute.
    top = os.path.commonpath([root, *full_paths.values()])
    return top, {spelling: _video_at(path, top) for spelling, path in full_paths.items()}


def _video_at(path: str, top: str) -> Video:
    name = os.path.relpath(path, top)
    if not os.path.exists(path):
        return Video(clip_name(name), path="")
    if os.path.isdir(path):
        return Video(name, path)
    return Video(without_extension(name), path)


def match_footage(table: ClipTable, footage: PathsByClip) -> ClipTable:
    """Give each clip of a publisher's lists its path, and the id that goes with that path.

    Returns:
        The table, in the order of its new ids. It has a note if several files could be one clip.
    """
    found_ids = match([clip.id for clip in table.clips], footage)
    clips = []
    for clip in table.clips:
        found_id = found_ids.get(clip.id)
        if found_id:
            clip = clip._replace(id=found_id, path=only_path(found_id, footage[found_id]))
        clips.append(clip)
    matched = replace(table, clips=sort_by_id(clips))
    return matched.with_notes(_notes_on_copies(matched.missing(), footage))


def _notes_on_copies(missing: list[str], footage: PathsByClip) -> list[str]:
    """Return a note of the clips that count as missing because several files have their name."""
    if not missing:
        return []
    missing_stems = set(map(file_stem, missing))
    namesakes: dict[str, list[str]] = defaultdict(list)
    for clip_id in footage:
        stem = file_stem(clip_id)
        if stem in missing_stems:
            namesakes[stem].append(clip_id)
    copies = [clip_ids for clip_ids in namesakes.values() if len(clip_ids) > 1]
    if not copies:
        return []
    return [
        f"{len(copies):,} clip(s) count as missing because several files have their name, such as "
        f"{' and '.join(copies[0][:2])}: keep one copy, or name its folder in `videos`"
    ]
