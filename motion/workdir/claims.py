"""Keep apart those who write to one working folder: Snakemake, `motion study` and `motion erase`.

The system drops these locks when their holder ends, even if it is killed.
"""

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from filelock import FileLock, Timeout

from motion.core.errors import InputError
from motion.core.layout import CACHE, SNAKEMAKE

_COMMAND_LOCK = CACHE / "study.lock"
# Snakemake and all its jobs share this one. filelock has only exclusive locks, and so we use flock.
_SNAKEMAKE_LOCK = CACHE / "snakemake.lock"
# The files by which Snakemake itself marks a folder as taken. They outlast a kill.
_SNAKEMAKE_MARKERS = SNAKEMAKE / "locks"
# Is there while a study runs, so the next call knows that those markers were left by a kill.
_STUDY_MARKER = CACHE / "running"


@contextmanager
def claimed_for_study(folder: Path) -> Iterator[None]:
    """Be alone in a folder, but for the Snakemake that the block runs.

    Raises:
        InputError: Another command, Snakemake or one of its jobs is running there.
    """
    with _exclude_other_commands(folder):
        with _exclude_snakemake(folder):
            (folder / _STUDY_MARKER).touch()
        try:
            yield
        finally:
            (folder / _STUDY_MARKER).unlink()


@contextmanager
def claimed_for_erasing(folder: Path) -> Iterator[None]:
    """Be alone in a folder. A Snakemake that starts meanwhile waits.

    Raises:
        InputError: Another command, Snakemake or one of its jobs is running there.
    """
    with _exclude_other_commands(folder), _exclude_snakemake(folder):
        yield


def announce_snakemake() -> TextIO:
    """Say that Snakemake works in the current folder, for as long as the returned file is open."""
    CACHE.mkdir(exist_ok=True)
    lock = _SNAKEMAKE_LOCK.open("a+")
    fcntl.flock(lock, fcntl.LOCK_SH)
    return lock


@contextmanager
def _exclude_other_commands(folder: Path) -> Iterator[None]:
    (folder / CACHE).mkdir(exist_ok=True)
    try:
        lock = FileLock(folder / _COMMAND_LOCK, timeout=0).acquire()
    except Timeout:
        raise InputError(
            f"another `motion study` or `erase` is running in {folder.absolute()}"
        ) from None
    with lock:
        yield


@contextmanager
def _exclude_snakemake(folder: Path) -> Iterator[None]:
    """Keep Snakemake out of a folder, and clear the markers that a killed study has left.

    Those of a Snakemake that the user ran are for the user to clear: its jobs may still be queued.
    """
    is_running = f"Snakemake is running in {folder.absolute()}"
    with (folder / _SNAKEMAKE_LOCK).open("a+") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{is_running}, or one of its jobs is") from None
        if (folder / _STUDY_MARKER).exists():
            shutil.rmtree(folder / _SNAKEMAKE_MARKERS, ignore_errors=True)
            (folder / _STUDY_MARKER).unlink()
        elif any((folder / _SNAKEMAKE_MARKERS).glob("*")):
            raise InputError(f"{is_running}. If not, run there: snakemake --unlock")
        yield
