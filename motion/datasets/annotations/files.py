"""List the files under a folder, and read the kinds that annotation tools save."""

import gzip
import json
import os
import zlib
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from motion.core.errors import InputError
from motion.core.files import open_text, read_json
from motion.core.layout import is_a_study
from motion.datasets.tables.spreadsheet import MAX_MEGABYTES
from motion.store.format.paths import ROOT
from motion.video.folders.names import is_hidden

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
DELIMITERS = "\t,;"
HEAD_CHARACTERS = 65_536
_MAX_BYTES = MAX_MEGABYTES * 2**20


class Saved(BaseModel):
    """A part of a tool's JSON. It has the keys that we read, and passes over all others."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def parse(cls, values: Any, place: object) -> Self:
        """Check some JSON. Raise `InputError`, which names its `place` and the wrong key."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            keys = ".".join(map(str, problem["loc"])) or "its content"
            raise InputError(f"{place}: {keys} cannot be read: {problem['msg']}") from None


def walk(root: Path) -> Iterator[Path]:
    """Yield the files under a folder, the nearest first, but for those of stores and studies."""
    folders = deque([root])
    visited = set()
    while folders:
        folder = folders.popleft()
        real_path = os.path.realpath(folder)
        if real_path in visited or not (folder.is_dir() and os.access(folder, os.R_OK | os.X_OK)):
            continue
        visited.add(real_path)
        if folder != root and ((folder / ROOT).exists() or is_a_study(folder)):
            continue
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        for entry in entries:
            if is_hidden(entry.name):
                continue
            if entry.is_dir():
                folders.append(folder / entry.name)
            elif entry.is_file():
                yield folder / entry.name


def has_suffix(file: Path, suffixes: tuple[str, ...]) -> bool:
    """Tell whether a file's name has one of some endings, in any letter case."""
    return file.name.lower().endswith(suffixes)


def check_size(file: Path) -> None:
    """Raise `InputError` if a file is too large to be read."""
    if file.stat().st_size > _MAX_BYTES:
        raise InputError(f"{file} is past the limit of {MAX_MEGABYTES} MB for an annotation file")


def read_head(file: Path) -> str:
    """Return a file's beginning, to know its format by. Reading all of it checks the encoding."""
    with open_text(file, errors="ignore") as opened:
        return opened.read(HEAD_CHARACTERS)


def read_document(file: Path) -> Any:
    """Read JSON, which is compressed if its name ends in `.gz`."""
    if not has_suffix(file, (".gz",)):
        return read_json(file)
    try:
        with gzip.open(file) as opened:
            data = opened.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise InputError(f"{file} unpacks to more than the limit of {MAX_MEGABYTES} MB")
        return json.loads(data)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError) as error:
        raise InputError(f"{file} is not compressed JSON, or is damaged: {error}") from None
