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
_SNAKEMAKE_LOCK = CACHE / "snakemake.lock"
_SNAKEMAKES_OWN_LOCKS = SNAKEMAKE / "locks"
# Is there while a study runs, so the next call knows that Snakemake's locks were left by a kill.
_RUNNING = CACHE / "running"


@contextmanager
def claimed_for_study(folder: Path) -> Iterator[None]:
    """Be alone in a folder, but for the Snakemake that the block runs."""
    with _only_command(folder):
        with _without_snakemake(folder):
            (folder / _RUNNING).touch()
        try:
            yield
        finally:
            (folder / _RUNNING).unlink()


@contextmanager
def claimed_for_erasing(folder: Path) -> Iterator[None]:
    """Be alone in a folder. A Snakemake that starts meanwhile waits."""
    with _only_command(folder), _without_snakemake(folder):
        yield


def announce_snakemake() -> TextIO:
    """Say that Snakemake works in this folder, for as long as the returned file is open."""
    CACHE.mkdir(exist_ok=True)
    lock = _SNAKEMAKE_LOCK.open("a+")
    fcntl.flock(lock, fcntl.LOCK_SH)
    return lock


@contextmanager
def _only_command(folder: Path) -> Iterator[None]:
    (folder / CACHE).mkdir(exist_ok=True)
    try:
        lock = FileLock(folder / _COMMAND_LOCK, timeout=0).acquire()
    except Timeout:
        where = folder.absolute()
        raise InputError(f"another `motion study` or `erase` is running in {where}") from None
    with lock:
        yield


@contextmanager
def _without_snakemake(folder: Path) -> Iterator[None]:
    """Take over what a killed study has left locked. A killed Snakemake's jobs may be queued."""
    running = f"Snakemake is running in {folder.absolute()}"
    with (folder / _SNAKEMAKE_LOCK).open("a+") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{running}, or one of its jobs is") from None
        if (folder / _RUNNING).exists():
            shutil.rmtree(folder / _SNAKEMAKES_OWN_LOCKS, ignore_errors=True)
            (folder / _RUNNING).unlink()
        elif any((folder / _SNAKEMAKES_OWN_LOCKS).glob("*")):
            raise InputError(f"{running}. If not, run there: snakemake --unlock")
        yield
