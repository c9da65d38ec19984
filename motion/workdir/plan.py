"""Read a working folder's plan, and delete parts of it.

The plan has a *spec* for each job that was ever planned, and the *listings* of clips that specs
refer to. Each of those JSON documents is a row of an SQLite file, under its path. Once its job has
come up, it is a file too.

They are read by their shape, and not by their classes, since an earlier version may have written
them.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.core.layout import LISTINGS, PLAN, SPECS, JobName

_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@dataclass
class Document:
    """What a spec or a listing mentions.

    Attributes:
        path: Its path in the working folder.
        clips: The clips in it, with whatever it says of their fingerprints and attributes.
        stores: The stores that it names under the key `store` or `stores`.
        texts: All strings in it that are not part of a clip, keys included.
        is_damaged: Whether it cannot be parsed, and so may hold anything.
    """

    path: str
    clips: list[Clip] = field(default_factory=list)
    stores: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)
    is_damaged: bool = False


def read_documents(folder: Path) -> Iterator[Document]:
    """Yield the plan's documents. A path comes twice where its row and its file differ."""
    row_hashes = {}  # the texts themselves may be too large to keep
    for path, text in _read_rows(folder):
        row_hashes[path] = hash(text)
        yield _parse(path, text)
    for file in sorted((folder / SPECS).glob("**/*.json")):
        path = str(file.relative_to(folder))
        text = file.read_text("utf-8", errors="replace")
        if row_hashes.get(path) != hash(text):
            yield _parse(path, text)


def job_of_spec(path: str) -> JobName | None:
    """Return the job that a document is the spec of, or None for a listing."""
    if path.startswith(f"{LISTINGS}/"):
        return None
    rule, _, file = path.removeprefix(f"{SPECS}/").partition("/")
    name = file.rsplit(".", 2)[0]  # of NAME.VERSION.json
    return JobName(rule, name)


def delete_documents(folder: Path, paths: Collection[str]) -> None:
    """Delete some documents and their jobs' entries, so that no byte of them is left."""
    for path in paths:
        (folder / path).unlink(missing_ok=True)
    if not (folder / PLAN).exists():
        return
    jobs = [job_of_spec(path) for path in paths]
    keys = {*paths, *(f"{job.rule}:{job.name}" for job in jobs if job)}
    try:
        with closing(sqlite3.connect(folder / PLAN)) as database:
            # Free pages hold earlier rows, so they go first: a kill then leaves nothing unnoticed.
            database.execute("vacuum")
            database.execute("pragma secure_delete = on")
            with database:
                database.executemany("delete from plan where key = ?", [(key,) for key in keys])
            database.execute("vacuum")
    except sqlite3.Error as error:
        _raise_unless_damaged(error, folder)
        for file in folder.glob(f"{PLAN}*"):  # with its journal. The next run plans again
            file.unlink()


def strings_in(value: Any) -> Iterator[str]:
    """Yield each string in a JSON value, its keys included."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from value.keys()
        yield from strings_in(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item)


def _read_rows(folder: Path) -> Iterator[tuple[str, str]]:
    """Yield the path and the text of each document in the SQLite file, up to any damage."""
    if not (folder / PLAN).exists():
        return
    query = "select key, text from plan where key like ?"
    try:
        with closing(sqlite3.connect(folder / PLAN)) as database:
            yield from database.execute(query, [f"{SPECS}/%"])
    except sqlite3.Error as error:
        _raise_unless_damaged(error, folder)


def _raise_unless_damaged(error: sqlite3.Error, folder: Path) -> None:
    """Raise `InputError` if the file may be sound, as when it is locked or the disk is full."""
    if error.sqlite_errorcode not in _DAMAGE_CODES and "no such table" not in str(error):
        raise InputError(f"{folder / PLAN}: {error}") from None


def _parse(path: str, text: str) -> Document:
    try:
        content = json.loads(text)
    except json.JSONDecodeError:
        return Document(path, is_damaged=True)
    document = Document(path)
    if job_of_spec(path):
        _collect_from_spec(content, document)
    else:
        _collect_from_listing(content, document)
    return document


def _collect_from_listing(rows: list[list[Any]], document: Document) -> None:
    for row in rows:
        match row:
            case [str(clip_id), str(fingerprint)]:
                document.clips.append(Clip(clip_id, fingerprint=fingerprint))
            case [str(clip_id), str(fingerprint), _label, dict(attributes)]:
                document.clips.append(Clip(clip_id, attributes=attributes, fingerprint=fingerprint))
            case _:  # such as a clip's part in an attack
                document.texts.update(strings_in(row))


def _collect_from_spec(value: Any, document: Document) -> None:
    match value:
        # A `Clip` is written as the list of its fields.
        case [str(clip_id), _label, list(), dict(attributes), _path, _, _, str(fingerprint), *_]:
            document.clips.append(Clip(clip_id, attributes=attributes, fingerprint=fingerprint))
        case list():
            for item in value:
                _collect_from_spec(item, document)
        case dict():
            document.texts.update(value.keys())
            document.stores.update(_named_stores(value))
            _collect_from_spec(list(value.values()), document)
        case str():
            document.texts.add(value)


def _named_stores(settings: dict[str, Any]) -> list[str]:
    candidates = [settings.get("store")]
    if isinstance(settings.get("stores"), dict):
        candidates += settings["stores"].values()
    return [store for store in candidates if isinstance(store, str)]
