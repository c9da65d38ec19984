"""Find the files of a working folder that nothing reads, and that may hold any clip."""

import re
from pathlib import Path

from motion.core.errors import InputError
from motion.core.layout import (
    CACHE,
    COMPUTING_RULES,
    FINGERPRINTS,
    RESULTS,
    SNAKEMAKE,
    SPECS,
    STUDIES,
)
from motion.store.writing.locks import is_locked

_REHEARSAL_MARKER = "REHEARSAL.txt"
_REHEARSAL_LOCK = ".lock"
_REHEARSAL_FILES = (Path("rehearsal.yaml"), RESULTS, CACHE, SNAKEMAKE)
# The names of our own temporary files, and of those of safetensors.
_TEMPORARY_NAME = re.compile(r"\.[0-9a-f]{32}\.partial|\.tmp\w{6}")


def find_leftovers(folder: Path) -> list[Path]:
    """Return half-written files, what the doctor and rehearsals left, and old caches of file names.

    Raises:
        InputError: A rehearsal is running.
    """
    return [
        *_half_written_files(folder),
        *folder.glob(f"{CACHE}/.doctor-*/"),
        *folder.glob(f"{RESULTS}/.doctor-*/"),
        *_rehearsal_files(folder),
        *_caches_with_paths(folder),
    ]


def _half_written_files(folder: Path) -> list[Path]:
    output_folders = [subfolder for subfolder, _ in COMPUTING_RULES.values()]
    hidden = {*folder.glob(f"{RESULTS}/.*"), *folder.glob(f"{RESULTS}/*/.*")}
    for subfolder in {*output_folders, SPECS, FINGERPRINTS, STUDIES}:
        hidden.update((folder / subfolder).glob("**/.*"))
    return sorted(file for file in hidden if _TEMPORARY_NAME.fullmatch(file.name))


def _rehearsal_files(folder: Path) -> list[Path]:
    files = []
    for marker in folder.glob(f"*/{_REHEARSAL_MARKER}"):
        rehearsal = marker.parent
        if is_locked(rehearsal / _REHEARSAL_LOCK):
            raise InputError(f"a rehearsal is running in {rehearsal}")
        files += [rehearsal / name for name in _REHEARSAL_FILES if (rehearsal / name).exists()]
    return files


def _caches_with_paths(folder: Path) -> list[Path]:
    """Return the caches in which an earlier release filed fingerprints under videos' paths."""
    caches = (folder / FINGERPRINTS).glob("*.json")
    return [cache for cache in caches if b"/" in cache.read_bytes()]
