"""Find the footage under a folder."""

import os
from pathlib import Path
from typing import NamedTuple

from motion.core.errors import InputError
from motion.core.faults import raise_if_machine_fault
from motion.datasets.footage.contents import holds_footage, sort_files
from motion.datasets.footage.left_out import Kind, LeftOut, printable
from motion.datasets.names import file_stem, without_extension
from motion.video.folders.listing import only_take, take_path
from motion.video.folders.names import is_hidden, is_litter, is_preview_folder

# Each clip's paths, by its id. There are several where only their extensions differ.
PathsByClip = dict[str, list[str]]


class _Candidate(NamedTuple):
    """A clip, unless it `is_array` and turns out to be the annotation of one."""

    id: str
    path: str
    is_array: bool = False
    is_folder: bool = False
    is_take: bool = False


class _Listing(NamedTuple):
    """The names in a folder. Broken links are among its files."""

    files: list[str]
    subfolders: list[str]
    broken_links: set[str]


def scan(root: Path, left_out: LeftOut | None = None) -> PathsByClip:
    """Find every video, array, folder of frames and take under a folder.

    Args:
        root: The folder. A clip's id is its path from here, without the extension.
        left_out: It gains all else that lies there.
    """
    left_out = left_out or LeftOut(root)
    candidates = _with_lone_takes(_walk(str(root), "", frozenset(), left_out))
    video_names = {file_stem(found.id) for found in candidates if not found.is_array}
    footage: PathsByClip = {}
    for found in candidates:
        is_doubtful = found.is_array and bool(video_names)
        if is_doubtful and (file_stem(found.id) in video_names or not holds_footage(found.path)):
            left_out.add("", [found.path], Kind.ANNOTATION)
        else:
            # If the root is itself a folder of frames, its id so far is empty.
            footage.setdefault(found.id or root.resolve().name, []).append(found.path)
    return footage


def only_path(clip_id: str, paths: list[str]) -> str:
    """Return a clip's path, or raise `InputError` if it has several."""
    if len(paths) > 1:
        raise InputError(f"{' and '.join(paths)} would both be the clip {clip_id}. Move one away.")
    return paths[0]


def as_take(clip_id: str, folder: str) -> tuple[str, str] | None:
    """Return the id and the path that a folder's one clip has as a take, if its frames name it."""
    name = only_take(folder)
    return (f"{clip_id}/{printable(name)}", take_path(folder, name)) if name else None


def _walk(folder: str, prefix: str, parents: frozenset[str], left_out: LeftOut) -> list[_Candidate]:
    """Return what may be clips in and under a folder, in the order of their paths.

    Args:
        folder: Its path.
        prefix: What the ids of its clips begin with, such as `walk/`.
        parents: The real paths of the folders above it.
        left_out: As for `scan`.
    """
    real_path = os.path.realpath(folder)
    if real_path in parents:
        left_out.add("", [folder], Kind.LOOP)
        return []
    try:
        listing = _list_folder(folder, left_out)
    except OSError as error:
        raise_if_machine_fault(error, folder)
        if not parents:
            raise
        left_out.add("", [folder], Kind.UNREADABLE_FOLDER)
        return []
    subfolders = listing.subfolders
    files = sort_files(Path(folder), listing.files, subfolders)
    for name, kind in files.others.items():
        left_out.add(folder, [name], Kind.BROKEN_LINK if name in listing.broken_links else kind)

    def candidate(name: str, *, is_array: bool) -> _Candidate:
        clip_id = prefix + without_extension(printable(name))
        return _Candidate(clip_id, os.path.join(folder, name), is_array)

    found = [candidate(name, is_array=False) for name in files.videos]
    found += [candidate(name, is_array=True) for name in files.arrays]
    found += [
        _Candidate(prefix + printable(name), take_path(folder, name), files.has_grids, is_take=True)
        for name in files.takes
    ]

    has_files = bool(found or files.frames)
    previews = [name for name in subfolders if is_preview_folder(name, subfolders, has_files)]
    # Folders of previews come last, since they count as footage where there is no other.
    for name in sorted(subfolders, key=lambda name: name in previews):
        path = os.path.join(folder, name)
        if name in previews and (found or files.frames):
            left_out.add(folder, [name], Kind.PREVIEW_FOLDER)
        else:
            found += _walk(path, f"{prefix}{printable(name)}/", parents | {real_path}, left_out)

    if files.frames and not files.takes:
        if all(other.is_array for other in found):
            left_out.add("", [array.path for array in found], Kind.ANNOTATION)
            return [_Candidate(prefix.removesuffix("/"), folder, files.has_grids, is_folder=True)]
        left_out.add(folder, files.frames, None if files.has_grids else Kind.IMAGE)
    return sorted(found, key=lambda clip: clip.path.split(os.sep))


def _list_folder(folder: str, left_out: LeftOut) -> _Listing:
    """List a folder's entries in order, and leave out the hidden ones."""
    listing = _Listing([], [], set())
    with os.scandir(folder) as entries:
        for entry in entries:
            if is_hidden(entry.name):
                left_out.add(folder, [] if is_litter(entry.name) else [entry.name], Kind.HIDDEN)
            elif entry.is_symlink() and not os.path.exists(entry.path):
                listing.broken_links.add(entry.name)
                listing.files.append(entry.name)
            elif entry.is_dir():
                listing.subfolders.append(entry.name)
            else:
                listing.files.append(entry.name)
    listing.files.sort()
    listing.subfolders.sort()
    return listing


def _with_lone_takes(candidates: list[_Candidate]) -> list[_Candidate]:
    """Where folders hold takes, a folder at their depth that has only one holds a take too."""
    depths = {found.id.count("/") - 1 for found in candidates if found.is_take}
    renamed = []
    for found in candidates:
        may_be_take = found.is_folder and found.id.count("/") in depths
        take = as_take(found.id, found.path) if may_be_take else None
        renamed.append(_Candidate(*take, found.is_array, is_take=True) if take else found)
    return renamed
