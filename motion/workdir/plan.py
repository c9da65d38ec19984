"""Read a working folder's plan: the specs of all jobs that were ever planned, and their listings.

Each of those documents is a row of an SQLite file, under its path. Once its job has come up, it is
a file too.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.core.layout import LISTINGS, PLAN, SPECS, JobName

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Document(NamedTuple):
    """A spec or a listing: its `clips`, the `stores` that it reads, and all other `texts` in it.

    One that is not `whole` cannot be parsed, and may hold anything.
    """

    path: str
    clips: list[Clip]
    stores: set[str]
    texts: set[str]
    whole: bool = True


def documents(folder: Path) -> Iterator[Document]:
    """Yield the plan's documents. A path comes twice where its row and its file differ."""
    hashes = {}
    for path, text in _rows(folder):
        hashes[path] = hash(text)
        yield _parsed(path, text)
    for file in sorted((folder / SPECS).glob("**/*.json")):
        path, text = str(file.relative_to(folder)), file.read_text("utf-8", "replace")
        if hashes.get(path) != hash(text):
            yield _parsed(path, text)


def job_of_spec(path: str) -> JobName | None:
    """Return the job that a document is the spec of. A listing has none."""
    if path.startswith(f"{LISTINGS}/"):
        return None
    rule, _, file = path.removeprefix(f"{SPECS}/").partition("/")
    return JobName(rule, file.rsplit(".", 2)[0])  # NAME.VERSION.json


def forget(folder: Path, paths: Collection[str]) -> None:
    """Delete some documents and their jobs' entries, so that no byte of them is left."""
    for path in paths:
        (folder / path).unlink(missing_ok=True)
    if not (folder / PLAN).exists():
        return
    entries = {f"{job.rule}:{job.name}" for job in map(job_of_spec, paths) if job}
    try:
        with closing(sqlite3.connect(folder / PLAN)) as plan:
            # Free pages hold earlier rows, so they go first: a kill then leaves nothing unnoticed.
            plan.execute("vacuum")
            plan.execute("pragma secure_delete = on")
            with plan:
                plan.executemany("delete from plan where key = ?", zip([*paths, *entries]))
            plan.execute("vacuum")
    except sqlite3.Error as error:
        _raise_unless_damaged(error, folder)
        for file in folder.glob(f"{PLAN}*"):  # with its journal. The next run plans again.
            file.unlink()


def texts_in(value: Any) -> Iterator[str]:
    """Yield each text in a JSON value, its keys included."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from value
        yield from texts_in(list(value.values()))
    elif isinstance(value, list):
        for each in value:
            yield from texts_in(each)


def _rows(folder: Path) -> Iterator[tuple[str, str]]:
    if not (folder / PLAN).exists():
        return
    try:
        with closing(sqlite3.connect(folder / PLAN)) as plan:
            yield from plan.execute("select key, text from plan where key like ?", [f"{SPECS}/%"])
    except sqlite3.Error as error:
        _raise_unless_damaged(error, folder)


def _raise_unless_damaged(error: sqlite3.Error, folder: Path) -> None:
    if error.sqlite_errorcode not in _DAMAGED and "no such table" not in str(error):
        raise InputError(f"{folder / PLAN}: {error}") from None


def _parsed(path: str, text: str) -> Document:
    document = Document(path, [], set(), set())
    with suppress(json.JSONDecodeError):
        content = json.loads(text)
        if job_of_spec(path):
            _gather(content, document)
        else:
            _gather_listing(content, document)
        return document
    return document._replace(whole=False)


def _gather_listing(rows: list[list[Any]], into: Document) -> None:
    for row in rows:
        match row:
            case [str(name), str(fingerprint)]:
                into.clips.append(Clip(name, fingerprint=fingerprint))
            case [str(name), str(fingerprint), _, dict(attributes)]:
                into.clips.append(Clip(name, attributes=attributes, fingerprint=fingerprint))
            case _:  # such as a clip's part in an attack
                into.texts.update(texts_in(row))


def _gather(value: Any, into: Document) -> None:
    match value:
        case [str(name), _, list(), dict(attributes), _, _, _, str(fingerprint), *_]:
            into.clips.append(Clip(name, attributes=attributes, fingerprint=fingerprint))
        case list():
            for each in value:
                _gather(each, into)
        case dict():
            into.texts.update(value)
            into.stores.update(_stores_in(value))
            _gather(list(value.values()), into)
        case str():
            into.texts.add(value)


def _stores_in(settings: Mapping[str, Any]) -> list[str]:
    several = settings.get("stores")
    named = [settings.get("store"), *(several.values() if isinstance(several, dict) else [])]
    return [store for store in named if isinstance(store, str)]
