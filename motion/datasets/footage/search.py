"""Find the footage under a folder."""

import os
from pathlib import Path
from typing import NamedTuple

from motion.core.errors import InputError
from motion.datasets.footage.contents import holds_footage, is_preview_folder, sort_files
from motion.datasets.names import file_stem

# Each clip's paths, by its id. There are several where only their extensions differ.
PathsByClip = dict[str, list[str]]

_SYSTEM_FOLDERS = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"})


class _Candidate(NamedTuple):
    """A clip, unless it `is_array` and turns out to be the annotation of one."""

    id: str
    path: str
    is_array: bool = False


def scan(root: Path, left_out: list[str] | None = None) -> PathsByClip:
    """Find every video, array and folder of frames under a folder.

    Args:
        root: The folder. A clip's id is its path from here, without the extension.
        left_out: A list that gains the paths of previews, and of arrays that are no footage.
    """
    if left_out is None:
        left_out = []
    candidates = _walk(str(root), "", frozenset(), left_out)
    video_names = {file_stem(found.id) for found in candidates if not found.is_array}
    footage: PathsByClip = {}
    for clip_id, path, is_array in candidates:
        is_doubtful = is_array and bool(video_names)
        if is_doubtful and (file_stem(clip_id) in video_names or not holds_footage(path)):
            left_out.append(path)
        else:
            # If the root is itself a folder of frames, its id so far is empty.
            footage.setdefault(clip_id or root.resolve().name, []).append(path)
    return footage


def is_hidden(name: str) -> bool:
    """Tell whether a file or folder is the system's, and so no part of any dataset."""
    return name.startswith(".") or name in _SYSTEM_FOLDERS


def only_path(clip_id: str, paths: list[str]) -> str:
    """Return a clip's path, or raise `InputError` if it has several."""
    if len(paths) > 1:
        raise InputError(f"{' and '.join(paths)} would both be the clip {clip_id}. Move one away.")
    return paths[0]


def _walk(
    folder: str, prefix: str, parents: frozenset[str], left_out: list[str]
) -> list[_Candidate]:
    """Return what may be clips in and under a folder, in the order of their paths.

    Args:
        folder: Its path.
        prefix: What the ids of its clips begin with, such as `walk/`.
        parents: The real paths of the folders above it.
        left_out: As for `scan`.
    """
    real_path = os.path.realpath(folder)
    if real_path in parents:  # a link back to a parent
        return []
    with os.scandir(folder) as listing:
        entries = [entry for entry in listing if not is_hidden(entry.name)]
    subfolders = sorted(entry.name for entry in entries if entry.is_dir())
    files = sort_files(Path(folder), sorted(entry.name for entry in entries if not entry.is_dir()))

    def candidate(name: str, *, is_array: bool) -> _Candidate:
        stem, _ = os.path.splitext(_printable(name))
        return _Candidate(prefix + stem, os.path.join(folder, name), is_array)

    found = [candidate(name, is_array=False) for name in files.videos]
    found += [candidate(name, is_array=True) for name in files.arrays]
    left_out += [os.path.join(folder, name) for name in files.previews]

    has_files = bool(found or files.frames)
    previews = [name for name in subfolders if is_preview_folder(name, subfolders, has_files)]
    # Folders of previews come last, since they count as footage where there is no other.
    for name in sorted(subfolders, key=lambda name: name in previews):
        path = os.path.join(folder, name)
        if name in previews and (found or files.frames):
            left_out.append(path)
        else:
            found += _walk(path, f"{prefix}{_printable(name)}/", parents | {real_path}, left_out)

    is_folder_of_frames = bool(files.frames) and all(other.is_array for other in found)
    if is_folder_of_frames:
        left_out += [array.path for array in found]
        return [_Candidate(prefix.removesuffix("/"), folder)]
    left_out += [os.path.join(folder, name) for name in files.frames]
    return sorted(found, key=lambda clip: clip.path.split(os.sep))


def _printable(name: str) -> str:
    """Spell out the bytes of a file name that are not UTF-8, so that it can be an id."""
    return os.fsencode(name).decode(errors="backslashreplace")
