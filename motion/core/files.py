"""Atomic writes, text files, and the digests that name things."""

import csv
import hashlib
import io
import json
import os
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import yaml
from pydantic_core import to_jsonable_python

from motion.core.errors import InputError

END_BYTES = 65_536


@contextmanager
def atomic(path: Path, *, durable: bool = True, mode: int = 0o666) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block ends well.

    Args:
        path: The file to write. Its folder is made if need be.
        durable: If not, the file may be lost in a power cut, and is not waited for.
        mode: The file gets the permissions that this gives a new one, whoever writes it:
            safetensors would make its own private.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.touch(mode)
        permissions = partial.stat().st_mode
        yield partial
        if partial.stat().st_mode != permissions:
            partial.chmod(permissions)
        if durable:
            with partial.open("rb") as file:
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        if error.errno and not error.filename:  # as from a write to an open file
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def require_writable_folder(folder: Path) -> None:
    """Make a folder if need be, and raise `InputError` unless a file can be written in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write in the folder {folder}: {error.strerror}") from None


def remove_partials(*folders: Path) -> None:
    """Remove what killed writers left in folders where none is at work."""
    for folder in folders:
        for path in folder.glob("*.partial"):
            path.unlink()


def write_text(path: Path, text: str, *, durable: bool = True) -> None:
    """Write a file atomically, unless it already holds this text."""
    data = text.encode()
    if not (path.is_file() and path.read_bytes() == data):
        with atomic(path, durable=durable) as partial:
            partial.write_bytes(data)


def write_secret(path: Path, rows: Iterable[Iterable[str]]) -> None:
    """Write a CSV file that at no time can be read by anyone but its owner."""
    with (
        atomic(path, mode=0o600) as partial,
        partial.open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows(map(spreadsheet_text, row) for row in rows)


def to_json(value: Any, *, indent: int | None = None) -> str:
    """Return JSON with sorted keys. Settings and paths may stand anywhere in `value`."""
    return json.dumps(value, sort_keys=True, indent=indent, default=to_jsonable_python)


def digest(value: Any) -> str:
    """Return 12 hex digits that stand for a value, whatever the order of its keys."""
    return text_digest(to_json(value))


def text_digest(text: str) -> str:
    """Return 12 hex digits that stand for a text. It is quick enough to ask of every video."""
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:12]


def fingerprint(path: str | Path, between: int = 0) -> str:
    """Identify a large file by its size, and a hash of both ends and so many pieces `between`."""
    with open(path, "rb") as file:
        size = file.seek(0, os.SEEK_END)
        hashed = hashlib.sha256()
        n_gaps = min(between, size // END_BYTES) + 1
        for number in range(n_gaps + 1):
            file.seek(max(size - END_BYTES, 0) * number // n_gaps)
            hashed.update(file.read(END_BYTES))
        return f"{size}-{hashed.hexdigest()[:16]}"


def spreadsheet_text(text: str) -> str:
    """Return a CSV cell that a spreadsheet will not run as a formula."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and text != "-"
    return f"'{text}" if is_formula else text


def open_text(path: Path, errors: str = "strict") -> TextIO:
    """Open a file as UTF-8, or as the UTF-16 that spreadsheets call Unicode text.

    Args:
        path: The file. Its first bytes say which it is.
        errors: As for `open`.
    """
    file = path.open("rb")
    return io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors)


def read_text(path: Path) -> str:
    """Read what `open_text` opens. Raise `InputError`, with the line, if it is no such text."""
    try:
        with open_text(path) as file:
            return file.read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not UTF-8 text. "
            'Save the file as UTF-8 (in Excel, "CSV UTF-8").'
        ) from None


def read_json(path: Path) -> Any:
    """Read JSON. Raise `InputError`, with the line, if it is none."""
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}") from None


def read_yaml(path: Path, *, as_text: bool = False) -> Any:
    """Read YAML. `as_text` keeps values such as `007` and `no` as they are written."""
    try:
        return yaml.load(read_text(path), yaml.CBaseLoader if as_text else yaml.CSafeLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
