"""Make a compact copy of a store for others: only the chosen clips, streams and columns."""

import secrets
import shutil
import signal
import sys
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from tqdm import tqdm

from motion.clips import Clip, segment_id
from motion.errors import InputError, a_few
from motion.extraction.cpu import Chunk
from motion.files import digest, write_secret
from motion.flaws import Flaw
from motion.recipe import protecting
from motion.settings import suggest
from motion.store.access import Location
from motion.store.manifest import ROOT, WORK, SideTable
from motion.store.metadata import is_held, lock, publish_table
from motion.store.reader import StreamReader, chosen_streams, read_contents, read_side_table
from motion.store.writer import StreamWriter, seal
from motion.streams import Kind, Stream

Codes = dict[str, dict[str, str]]  # for each column, each value's pseudonym
_EXPORTING = f"{WORK}/exporting"


class Choice(NamedTuple):
    """What to export. Each of `ids`, `labels` and `view` that is given narrows the clips."""

    recipe: str | None = None
    only: Kind | None = None
    ids: Collection[str] | None = None
    labels: Collection[str] = ()
    view: str | None = None
    drop: Collection[str] = ()
    replace_ids: bool = False
    key: Path | None = None  # where to note the old ids and values
    pseudonymise: Collection[str] = ()
    protect: bool = False
    strength: float | None = None


def export(source: Location, target: Path, choice: Choice) -> int:
    """Return how many clips were exported. `target` appears only once it is whole."""
    for path in filter(None, [target, choice.key]):
        if path.exists():
            raise InputError(f"{path} exists already. Name a new one.")
    if choice.key and choice.key.resolve().is_relative_to(target.resolve()):
        raise InputError("the key must lie outside the exported store")
    contents = read_contents(source)
    streams = chosen_streams(source, contents, choice.recipe, only=choice.only)
    streams = [stream for stream in streams if not (choice.protect and stream.protected)]
    written = [_protected(streams, choice.strength)] if choice.protect else streams
    readers = [StreamReader(source, stream) for stream in streams]
    if choice.view and choice.view not in contents.tables:
        raise InputError(
            f"there is no view {choice.view!r}. {suggest(choice.view, contents.tables)}"
        )
    views = [choice.view] if choice.view else contents.tables
    tables = {view: read_side_table(source, view) for view in views}
    ids = _chosen_ids(readers, tables, choice)
    names = _new_ids(ids, tables) if choice.replace_ids else {name: name for name in ids}
    codes = _pseudonyms(tables, choice.pseudonymise)
    _warn_of_versions(readers, ids)
    with _whole_or_not_at_all(target) as partial:
        for reader, stream in zip(readers, written, strict=True):
            _copy(reader, partial, stream, names, choice.replace_ids)
        with lock(partial):
            for view, table in tables.items():
                publish_table(partial, view, _narrowed(table, names, codes, choice.drop))
        if choice.key:
            _write_key(choice.key, names, tables, codes)
    return len(ids & {name for reader in readers for name in reader.rows})


def remove_abandoned(folder: Path) -> None:
    """Remove what killed exports left in a folder."""
    for root in folder.glob(f".{'[0-9a-f]' * 32}.partial/{ROOT}"):
        with suppress(OSError):  # it is another user's, or has just been finished
            if not is_held(root.parent / _EXPORTING):
                shutil.rmtree(root.parent)


@contextmanager
def _whole_or_not_at_all(target: Path) -> Iterator[Path]:
    remove_abandoned(target.parent)
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    # Slurm and `timeout` end a process with this signal, which would skip the clean-up.
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with FileLock(partial / _EXPORTING):
            yield partial
            partial.rename(target)
        shutil.rmtree(target / WORK)
    finally:
        signal.signal(signal.SIGTERM, usual)
        shutil.rmtree(partial, ignore_errors=True)


def _warn_of_versions(readers: list[StreamReader], ids: set[str]) -> None:
    versions = {name: {x.fingerprint(name) for x in readers if name in x.rows} for name in ids}
    if stale := sorted(name for name, known in versions.items() if len(known) > 1):
        print(
            f"warning: {a_few(stale)}: some streams hold footage that has been replaced since. "
            "Extract their recipe again, or choose another with --recipe.",
            file=sys.stderr,
        )


def _protected(flows: list[Stream], strength: float | None) -> Stream:
    """One version of a clip leaves, since several would average their random changes away."""
    if not flows:
        raise InputError("--protect needs unprotected flow, and this flow is protected already")
    if len(flows) > 1:
        raise InputError("the store holds several flows. Choose the one to protect with --recipe.")
    (stream,) = protecting(flows[0]).at_strength(strength).streams().values()
    return stream


def _chosen_ids(
    readers: list[StreamReader], tables: dict[str, SideTable], choice: Choice
) -> set[str]:
    rows = [(name, row) for table in tables.values() for name, row in table.clips.items()]
    stored = {name for reader in readers for name in [*reader.rows, *reader.skipped]}
    # A stream that was not extracted again still has the clips that have left the table.
    ids = {name for name, _ in rows} if tables else set(stored)
    if not choice.view and (unlisted := len(stored - ids)):
        print(f"note: left out {unlisted:,} clip(s) that no table lists.", file=sys.stderr)
    for what, asked, known in [
        ("clip", choice.ids or (), ids),
        ("class", choice.labels, {row.label for _, row in rows}),
        (
            "column",
            [*choice.drop, *choice.pseudonymise],
            {x for _, row in rows for x in row.attributes},
        ),
    ]:
        if unknown := sorted(set(asked) - known):
            raise InputError(
                f"the store has no {what} {a_few(unknown)}. It has {a_few(sorted(known), 8)}."
            )
    if choice.ids is not None:
        ids &= set(choice.ids)
    if choice.labels:
        ids &= {name for name, row in rows if row.label in choice.labels}
    if not ids & stored:
        raise InputError("that leaves no clip to export")
    return ids


def _new_ids(ids: set[str], tables: dict[str, SideTable]) -> dict[str, str]:
    """Draw a name for each video. Its segments share it, so that folds can keep them together."""
    rows = {name: row for table in tables.values() for name, row in table.clips.items()}
    names, secret = {}, secrets.token_hex()
    for name in ids:
        start, end = (rows[name].start, rows[name].end) if name in rows else (None, None)
        video = Clip(name, start=start, end=end).video
        names[name] = segment_id(digest([secret, video]) + digest([video, secret]), start, end)
    return names


def _pseudonyms(tables: dict[str, SideTable], columns: Collection[str]) -> Codes:
    """Draw a name for each value, which is the same in all views. None looks like a number."""
    rows = [row for table in tables.values() for row in table.clips.values()]
    return {
        column: {
            value: f"x{secrets.token_hex(6)}"
            for value in {row.attributes[column] for row in rows if column in row.attributes}
        }
        for column in columns
    }


def _chunk(reader: StreamReader, name: str, stream: Stream) -> tuple[bytes, list[str]]:
    known = reader.manifest.flaws(name)
    if stream == reader.stream:
        return reader.checked_chunk(name), known
    found = set[Flaw]()
    data, flaws = Chunk.of(stream, stream.from_source(reader.read(name), found), found)
    return data, sorted({*known, *flaws})


def _copy(
    reader: StreamReader, store: Path, stream: Stream, names: dict[str, str], anonymous: bool
) -> None:
    """Rows go in the order of their new ids, which says nothing of the old ones."""
    clips = []
    with StreamWriter(store, stream) as writer:
        for old in tqdm(sorted(names, key=names.__getitem__), stream.name, disable=None):
            clip = Clip(names[old], path="exported")
            if old in reader.rows:
                # A fingerprint would let anyone who has a video find it in the store.
                clip = clip._replace(fingerprint=clip.id if anonymous else reader.fingerprint(old))
                writer.append(clip, *_chunk(reader, old, stream))
            elif old in reader.skipped:
                writer.skip(clip, "it could not be extracted" if anonymous else reader.skipped[old])
            else:
                continue
            clips.append(clip)
    seal(store, stream, clips)


def _narrowed(
    table: SideTable, names: dict[str, str], codes: Codes, drop: Collection[str]
) -> SideTable:
    clips = {
        names[name]: row._replace(
            attributes={
                k: codes[k][v] if k in codes else v
                for k, v in row.attributes.items()
                if k not in drop
            }
        )
        for name, row in table.clips.items()
        if name in names
    }
    left = {row.label for row in clips.values()}
    return SideTable(
        classes=[c for c in table.classes if c in left], clips=dict(sorted(clips.items()))
    )


def _write_key(
    path: Path, names: dict[str, str], tables: dict[str, SideTable], codes: Codes
) -> None:
    """Each clip has a row: its new and its old id, and the same for each pseudonymised column."""
    known = defaultdict[str, dict[str, str]](dict)
    for name, row in (pair for table in tables.values() for pair in table.clips.items()):
        known[name] |= row.attributes
    rows = [[x for column in ("id", *codes) for x in (column, f"original_{column}")]]
    for old, new in sorted(names.items()):
        values = {column: known[old].get(column, "") for column in codes}
        rows.append([new, old, *(x for k, v in values.items() for x in (codes[k].get(v, ""), v))])
    write_secret(path, rows)
