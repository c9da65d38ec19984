"""Find the videos that came along with a table of another machine's full paths."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from urllib.parse import unquote

from motion.core.errors import InputError, a_few
from motion.datasets.footage.search import scan
from motion.datasets.names import clip_name, count_shared_folders, fold_case

_FULL_PATH = re.compile(r"/|~/|[A-Za-z]:/")

Parts = tuple[str, ...]  # of a path


def as_path(spelling: str) -> str:
    """Return a table's path with forward slashes. Windows copies one in quotation marks."""
    path = spelling.strip('"').replace("\\", "/")
    if path.lower().startswith("file:"):
        return "/" + unquote(path[len("file:") :]).lstrip("/")
    return path


def find_moved(paths: Collection[str], root: Path, stored: Collection[str]) -> dict[str, str]:
    """Say where under a folder the full paths lead that are not this machine's.

    A path goes with the video that has the longest ending in common with it. That shows which
    folder there has become which folder here. The outermost such folder holds for all paths in it,
    so a missing `walk/01.mp4` is never taken for `run/01.mp4`.

    Args:
        paths: Those at which there is nothing, as `as_path` gives them.
        root: The folder to look in.
        stored: The ids of the videos that were extracted from it, which may be deleted now.

    Returns:
        The path under `root` of each one that was moved. It may be missing there too.

    Raises:
        InputError: If a path could mean several videos, or several paths one video.
    """
    own_prefix = os.path.join(os.path.abspath(root), "")
    foreign = {
        path: tuple(path.split("/"))
        for path in sorted(paths)
        if _FULL_PATH.match(path) and not path.startswith(own_prefix)
    }
    if not foreign:
        return {}
    folders_by_name = _index_videos(root, stored)

    moves: dict[Parts, Parts] = {}  # each folder here, by the folder there, in lower case
    doubts: dict[str, list[Parts]] = {}
    for path, parts in foreign.items():
        folders = folders_by_name.get(_name_key(parts[-1]), [])
        n_shared = {folder: count_shared_folders(parts[:-1], folder) for folder in folders}
        most_shared = max(n_shared.values(), default=0)
        best = [folder for folder in folders if n_shared[folder] == most_shared]
        if len(best) > 1:
            doubts[path] = best
        elif best:
            there = parts[: len(parts) - 1 - most_shared]
            moves.setdefault(_folded(there), best[0][: len(best[0]) - most_shared])

    moved = {}
    for path, parts in foreign.items():
        outermost = next((n for n in range(len(parts)) if _folded(parts[:n]) in moves), None)
        if outermost is not None:
            moved[path] = "/".join([*moves[_folded(parts[:outermost])], *parts[outermost:]])
        elif path in doubts:
            places = a_few(root.joinpath(*folder) for folder in doubts[path])
            raise InputError(
                f"{path} is not on this machine, and could be its namesake in {places}. "
                "Write its path from the table's folder."
            )
    _refuse_merged(moved)
    return moved


def notes_on_moved(found: Mapping[str, str]) -> list[str]:
    """Return a note if some full paths led elsewhere. `found` has each spelling's file, or ""."""
    moved = {
        spelling: file
        for spelling, file in found.items()
        if file and _FULL_PATH.match(as_path(spelling)) and not os.path.exists(as_path(spelling))
    }
    if not moved:
        return []
    first = min(moved)
    return [
        f"{len(moved):,} full path(s) are not on this machine, and were found by their ends, as "
        f"{first} at {moved[first]}"
    ]


def _index_videos(root: Path, stored: Collection[str]) -> dict[str, list[Parts]]:
    """Return the folders under `root` that have, or had, footage of each name."""
    ids = {*stored, *(scan(root) if root.is_dir() else ())}
    folders = defaultdict(list)
    for video_id in sorted(ids):
        *folder, name = video_id.split("/")
        folders[fold_case(name)].append(tuple(folder))
    return folders


def _name_key(file_name: str) -> str:
    return fold_case(clip_name(file_name))


def _folded(parts: Iterable[str]) -> Parts:
    return tuple(map(fold_case, parts))


def _refuse_merged(moved: dict[str, str]) -> None:
    first_paths: dict[str, str] = {}
    for path, here in moved.items():
        first = first_paths.setdefault(fold_case(here), path)
        if fold_case(first) != fold_case(path):
            raise InputError(
                f"{first} and {path} are not on this machine, and would both be {here}. Put them "
                "in folders that tell them apart, or write their paths from the table's folder."
            )
