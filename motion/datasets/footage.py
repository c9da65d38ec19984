"""Find the footage under a folder."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from motion.core.errors import InputError
from motion.datasets.contents import holds_footage, is_preview_folder, sort_files

_SYSTEM_FOLDERS = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"})


class _Found(NamedTuple):
    """An `array` is a clip only if it does not turn out to be the annotation of one."""

    name: str
    path: str
    array: bool = False


def scan(root: Path, left_out: list[str] | None = None) -> dict[str, list[str]]:
    """Map each clip's id to its paths. There are several where only their extensions differ.

    The paths of previews, and of arrays that are no footage, are added to `left_out`.
    """
    left_out = [] if left_out is None else left_out
    everything = list(_walk(str(root), "", frozenset(), left_out))
    videos = {each.name.rpartition("/")[2] for each in everything if not each.array}
    found: dict[str, list[str]] = {}
    for name, path, array in everything:
        if array and videos and (name.rpartition("/")[2] in videos or not holds_footage(path)):
            left_out.append(path)
        else:
            found.setdefault(name or root.resolve().name, []).append(path)
    return found


def is_hidden(name: str) -> bool:
    """Tell whether a file or folder is the system's, and so no part of any dataset."""
    return name.startswith(".") or name in _SYSTEM_FOLDERS


def only_path(name: str, paths: list[str]) -> str:
    if len(paths) > 1:
        raise InputError(f"{' and '.join(paths)} would both be the clip {name}. Move one away.")
    return paths[0]


def _walk(folder: str, prefix: str, above: frozenset[str], left_out: list[str]) -> Iterator[_Found]:
    real = os.path.realpath(folder)
    if real in above:  # a link back to a parent
        return
    with os.scandir(folder) as listing:
        entries = [e for e in listing if not is_hidden(e.name)]
    files = sort_files(Path(folder), sorted(e.name for e in entries if not e.is_dir()))
    found = [
        _Found(prefix + os.path.splitext(_printable(name))[0], os.path.join(folder, name), array)
        for names, array in ((files.videos, False), (files.arrays, True))
        for name in names
    ]
    left_out += [os.path.join(folder, name) for name in files.previews]
    inner, beside_files = sorted(e.name for e in entries if e.is_dir()), bool(found or files.frames)
    previews = [name for name in inner if is_preview_folder(name, inner, beside_files)]
    for name in sorted(inner, key=previews.__contains__):
        path = os.path.join(folder, name)
        if name in previews and (found or files.frames):
            left_out.append(path)
        else:
            found += _walk(path, f"{prefix}{_printable(name)}/", above | {real}, left_out)
    if files.frames and all(each.array for each in found):
        left_out += [each.path for each in found]
        yield _Found(prefix.removesuffix("/"), folder)
    else:
        left_out += [os.path.join(folder, name) for name in files.frames]
        yield from sorted(found, key=lambda each: each.path.split(os.sep))


def _printable(name: str) -> str:
    """Spell out the bytes of a file name that are not UTF-8, so that it can be an id."""
    return os.fsencode(name).decode(errors="backslashreplace")
