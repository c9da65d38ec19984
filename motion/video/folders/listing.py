"""Find the frames that a path stands for: a folder, one take in a folder, or an archive.

A take has no file of its own. Its path is its folder, its name and a `#`, as in `walk/take1#`.
"""

import io
import json
import os
import statistics
import time
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TextIO

from motion.core.errors import ClipError, a_few
from motion.core.faults import raise_if_machine_fault
from motion.core.files import open_text
from motion.core.flaws import Flaw
from motion.video.arrays.files import ARRAY_SUFFIXES
from motion.video.folders.archives import UNPACK, Archive, NotOneClipError
from motion.video.folders.arrays import holds_a_frame
from motion.video.folders.grids import are_grids
from motion.video.folders.names import (
    GRID_SUFFIXES,
    is_numbered,
    numbers_in,
    split_suffix,
)
from motion.video.folders.series import Series, candidate_series, choose_frames, group_into_series
from motion.video.folders.takes import Takes, find_takes, name_takes

TAKE_MARK = "#"
CACHED_FOLDERS = 4
_SAMPLED_NAMES = 16
# A folder's time of modification may be so coarse that it misses a change this soon after another.
_SETTLED_NS = 2 * 10**9


def take_path(folder: str | Path, name: str) -> str:
    """Return the path of a take in a folder."""
    return os.path.join(folder, name + TAKE_MARK)


def is_frame_folder(path: str | Path) -> bool:
    """Tell whether a path is a folder, or is a take in one."""
    return os.path.isdir(path) or _is_take_path(path)


def find_take(path: Path) -> str | None:
    """Return the path of the take that a user means by `walk/take1`, if there is one."""
    name = path.name.removesuffix(TAKE_MARK)
    if path.parent.is_dir() and name and name in _takes_in(path.parent):
        return take_path(path.parent, name)
    return None


def only_take(folder: str) -> str | None:
    """Return what a folder's one clip would be called if other takes lay beside it."""
    names = list(_takes_in(Path(folder)))
    return names[0] if len(names) == 1 and names[0] else None


def all_frame_files(path: Path) -> list[Path]:
    """Return all that could be a frame of a folder or a take, of any series."""
    if _is_take_path(path):
        folder = path.parent
        names = [name for series in _take_at(path).values() for name in series]
    else:
        folder = path
        names = frame_names(os.listdir(folder), text_opener(folder))
    return [folder / name for name in sorted(names, key=_all_numbers)]


def sample_frame_suffix(path: Path) -> str:
    """Return the commonest suffix among a few frames of a folder or a take, without listing all."""
    try:
        with os.scandir(path.parent if _is_take_path(path) else path) as entries:
            names = [entry.name for entry in islice(entries, _SAMPLED_NAMES)]
    except OSError as error:
        raise_if_machine_fault(error, path)
        return "unreadable"
    images = list(filter(is_numbered, names))
    frames = images or [name for name in names if is_numbered(name, GRID_SUFFIXES)]
    return statistics.mode([split_suffix(name)[1] for name in frames] or ["no"])


def find_frames(path: Path, key: str | None) -> tuple[list[Path], frozenset[Flaw]]:
    """Return the frames of a folder or a take in order, and what is wrong with them.

    Args:
        path: A folder may hold other files too.
        key: A pattern, a name or a part of one, which chooses where several series could be it.

    Raises:
        ClipError: Several series could be the clip.
    """
    if _is_take_path(path):
        names, flaws = choose_frames(candidate_series(_take_at(path), key))
        return [path.parent / name for name in names], flaws

    series = candidate_series(_series_in(path), key)
    takes = find_takes(series)
    if takes:
        raise ClipError(
            f"it holds the frames of several takes: {a_few(sorted(takes), 8)}. Name each as a clip "
            f"of its own, as in {path.name}/{min(takes)}"
        )
    names, flaws = choose_frames(series)
    return [path / name for name in names], flaws


def archive_series(archive: Archive, key: str | None = None) -> Series:
    """Return the series in an archive that could be its clip.

    Raises:
        NotOneClipError: It has no numbered frames, or those of several takes.
        ClipError: It is damaged.
    """

    def open_member(name: str) -> TextIO:
        (data,) = archive.read([name])
        return as_text(data)

    def is_frame(name: str) -> bool:
        if split_suffix(name)[1] not in ARRAY_SUFFIXES:
            return True
        (data,) = archive.read([name])
        return holds_a_frame(Path(name), data)

    series = group_into_series(frame_names(archive.members, open_member))
    series = {pattern: names for pattern, names in series.items() if is_frame(names[0])}
    series = candidate_series(series, key)
    if all(len(names) < 2 for names in series.values()):
        raise NotOneClipError(f"it is an archive with no numbered frames. {UNPACK}")
    takes = find_takes(series)
    if takes:
        raise NotOneClipError(
            f"it is an archive of several clips: {a_few(sorted(takes))}. {UNPACK}"
        )
    return series


def frame_names(names: Iterable[str], open_file: Callable[[str], TextIO]) -> list[str]:
    """Return the files that could be frames.

    Args:
        names: The files of one folder.
        open_file: Opens one of them. Text counts only where it is grids that outnumber the images,
            since images often have a text file each, with their annotations.
    """
    images = []
    texts = []
    for name in names:
        if is_numbered(name):
            images.append(name)
        elif is_numbered(name, GRID_SUFFIXES):
            texts.append(name)
    grids = []
    if len(texts) > 2 * len(images):
        for series in group_into_series(texts).values():
            if len(series) > max(2 * len(images), 1) and are_grids(series, open_file):
                grids += series
    return images + grids


def text_opener(folder: Path) -> Callable[[str], TextIO]:
    """Return what opens a folder's text files. A title may be in any encoding, and is not read."""

    def open_file(name: str) -> TextIO:
        if not (folder / name).is_file():  # a pipe would never answer
            raise ClipError("it is no file")
        return open_text(folder / name, errors="replace")

    return open_file


def as_text(data: bytes) -> TextIO:
    """Open a file from an archive as `text_opener` opens one on disk."""
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data[:4]), "replace")


def _series_in(folder: Path) -> Series:
    series = group_into_series(frame_names(os.listdir(folder), text_opener(folder)))
    return {
        pattern: names
        for pattern, names in series.items()
        if split_suffix(pattern)[1] != ".npy" or holds_a_frame(folder / names[0])
    }


def _is_take_path(path: str | Path) -> bool:
    return str(path).endswith(TAKE_MARK) and not os.path.lexists(path)


def _take_at(path: Path) -> Series:
    take = _takes_in(path.parent).get(path.name.removesuffix(TAKE_MARK))
    if not take:
        raise FileNotFoundError("its frames are gone")
    return take


def _takes_in(folder: Path) -> Takes:
    """Return a folder's takes. It is listed once for all of them, unless it has just changed."""
    status = folder.stat()
    changed = max(status.st_mtime_ns, status.st_ctime_ns)
    if abs(time.time_ns() - changed) < _SETTLED_NS:
        return _list_takes.__wrapped__(folder, ())
    return _list_takes(folder, (status.st_dev, status.st_ino, changed))


@lru_cache(CACHED_FOLDERS)
def _list_takes(folder: Path, version: tuple[int, ...]) -> Takes:
    return name_takes(candidate_series(_series_in(folder)))


def _all_numbers(name: str) -> list[int]:
    """Stored fingerprints rest on this order, in which the 2 of `.jp2` counts too."""
    return numbers_in(name + ".")
