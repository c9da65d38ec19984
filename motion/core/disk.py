"""Say that a disk is full, and which."""

import errno
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

_CAUSES = {errno.ENOSPC: "the disk is full", errno.EDQUOT: "your disk quota is used up"}
_PROBE_BYTES = 2**20


def full_disk_in_error(error: BaseException) -> str | None:
    """Return the message for an error that came from a lack of room, and None for any other."""
    if not (isinstance(error, OSError) and error.errno in _CAUSES):
        return None
    if isinstance(error.filename, str | Path):
        return _message(error.errno, _existing_folder(Path(error.filename)))
    # A write to an open file names none. Commands write where their arguments say.
    return _message(error.errno, _fullest(map(Path, [".", *sys.argv[1:]])))


def full_disk_in_log(log: str, folders: Iterable[Path]) -> str | None:
    """Return the message if a job that writes to these folders has logged a lack of room."""
    for number in _CAUSES:
        if os.strerror(number) in log:
            return _message(number, _fullest(folders))
    return None


def full_disk_among(folders: Iterable[Path]) -> str | None:
    """Return the message if one of these folders takes no more. Only a write shows a quota."""
    for folder in map(_existing_folder, folders):
        try:
            with tempfile.TemporaryFile(dir=folder) as probe:
                probe.write(os.urandom(_PROBE_BYTES))  # which no filesystem compresses
                probe.flush()
                os.fsync(probe.fileno())
        except OSError as error:
            if error.errno in _CAUSES:
                return _message(error.errno, folder)
    return None


def full_disk_under(log: Path) -> str | None:
    """Return the message if a log cannot take one more line."""
    try:
        with log.open("a") as file:
            file.write("\n")
    except OSError as error:
        if error.errno in _CAUSES:
            return _message(error.errno, log.parent.resolve())
    return None


def _message(number: int, folder: Path) -> str:
    return f"{_CAUSES[number]} at {folder}. Make room there, and run the same command to go on"


def _fullest(paths: Iterable[Path]) -> Path:
    """Return the folder with the least room. Of several on one disk it is the last."""
    by_disk = {folder.stat().st_dev: folder for folder in map(_existing_folder, paths)}
    writable = [folder for folder in by_disk.values() if os.access(folder, os.W_OK)]
    return min(writable or by_disk.values(), key=lambda folder: shutil.disk_usage(folder).free)


def _existing_folder(path: Path) -> Path:
    path = Path(os.path.realpath(path))
    return next(folder for folder in (path, *path.parents) if os.path.isdir(folder))
