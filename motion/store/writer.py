"""Append clips to a store, and seal it. Any number of processes may do so at once.

A writer fills a shard of its own. Then, under the store's lock, it gives the shard the next number
and notes it in a journal. Sealing folds the journal into the manifest.
"""

import hashlib
import os
import time
import uuid
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Self

from filelock import FileLock

from motion.clips import Clip
from motion.errors import InputError, a_few
from motion.files import write_text
from motion.store.manifest import (
    MANIFEST,
    WORK,
    ClipRow,
    Manifest,
    Shard,
    SideTable,
    parse_manifest,
)
from motion.store.metadata import lock, publish_stream, publish_table, spare_manifest
from motion.store.shards import CLIPS_PER_SHARD, encode_index, shard_name
from motion.streams import Stream

ABANDONED_SECONDS = 24 * 3600


class StreamWriter:
    """Appends clips to one stream. Leaving the `with` block keeps all that was appended."""

    def __init__(self, store: Path, stream: Stream) -> None:
        self._store, self._stream = store, stream
        with _lock(store, stream):
            known = read_state(store, stream)
        self._present = _intact_rows(store, stream, known)
        self._next_number = max(known.shards, default=-1) + 1
        self._skipped: dict[str, str] = {}
        self._start_shard()

    def lacks(self, clip: Clip) -> bool:
        return (clip.id, clip.fingerprint) not in self._present

    def append(self, clip: Clip, chunk: bytes, flaws: Sequence[str] = ()) -> None:
        self._write(chunk)
        if flaws:
            self._flaws[clip.id] = list(map(str, flaws))
        self._lengths.append(len(chunk))
        self._clips.append((clip.id, clip.fingerprint))
        if len(self._clips) == CLIPS_PER_SHARD:
            self._commit()

    def skip(self, clip: Clip, reason: str) -> None:
        self._skipped[clip.id] = reason

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            # After a failed write, the file holds part of a chunk that no clip owns.
            if not self._file or self._file.tell() == sum(self._lengths):
                self._commit()
        finally:
            self._partial.unlink(missing_ok=True)

    def _start_shard(self) -> None:
        self._partial = self._store / WORK / f"{uuid.uuid4().hex}.partial"
        self._file: BinaryIO | None = None
        self._hash = hashlib.sha256()
        self._lengths: list[int] = []
        self._clips: list[tuple[str, str]] = []
        self._flaws: dict[str, list[str]] = {}

    def _write(self, data: bytes) -> None:
        self._file = self._file or self._partial.open("xb")
        self._file.write(data)
        self._hash.update(data)

    def _commit(self) -> None:
        if not (self._clips or self._skipped):
            return
        entry = Manifest(skipped=self._skipped)
        if self._clips and self._file:
            self._write(encode_index(self._lengths))
            self._file.flush()
            os.fsync(self._file.fileno())
        folder, journal = self._store / self._stream.name, _journal(self._store, self._stream)
        with _lock(self._store, self._stream):
            if self._clips and self._file:
                folder.mkdir(exist_ok=True)
                taken = (int(path.name.split(".")[1]) + 1 for path in folder.glob("c.*"))
                number = max([self._next_number, *taken])
                entry.shards[number] = Shard(
                    bytes=self._file.tell(),
                    sha256=self._hash.hexdigest(),
                    clips=self._clips,
                    flaws=self._flaws,
                )
                finished, self._skipped = self._partial, {}
                self._file.close()
                self._start_shard()
                finished.rename(folder / shard_name(number, self._stream))
            last = max((int(path.stem) for path in journal.glob("[0-9]*.json")), default=0)
            write_text(journal / f"{last + 1:08}.json", entry.model_dump_json())


def seal(
    store: Path, stream: Stream, clips: Sequence[Clip], others: Collection[str] = ()
) -> dict[str, str]:
    """Publish a stream, with these extracted clips in its index. Return those skipped, and why.

    Clips that were in the index stay there only if their ids are among `others`.
    """
    folder = store / stream.name
    with _lock(store, stream):
        known = read_state(store, stream)
        intact = _intact_rows(store, stream, known)
        rows = {name: row for name, row in known.rows.items() if name in others}
        skipped = {name: why for name, why in known.skipped.items() if name in others}
        for clip in clips:
            rows.pop(clip.id, None)
            skipped.pop(clip.id, None)
            if (clip.id, clip.fingerprint) in intact:
                rows[clip.id] = intact[clip.id, clip.fingerprint]
            elif not clip.path:
                skipped[clip.id] = "its file was not found"
            elif clip.id in known.skipped:
                skipped[clip.id] = known.skipped[clip.id]
        if lacking := [c.id for c in clips if c.id not in rows and c.id not in skipped]:
            raise InputError(f"{folder} lacks {a_few(lacking)}. Extract again.")
        # A lost shard that other clips need stays listed, so that reading them is an error.
        numbers = {row // CLIPS_PER_SHARD for row in [*intact.values(), *rows.values()]}
        shards = {number: known.shards[number] for number in sorted(numbers)}
        manifest = Manifest(shards=shards, rows=dict(sorted(rows.items())), skipped=skipped)
        publish_stream(store, stream, manifest)
        _tidy(store, stream, shards)
    return {clip.id: skipped[clip.id] for clip in clips if clip.id in skipped}


def write_side_table(store: Path, view: str, classes: list[str], clips: Sequence[Clip]) -> None:
    rows = {c.id: ClipRow(c.label, c.splits, dict(c.attributes), c.start, c.end) for c in clips}  # type: ignore[arg-type]
    with lock(store):
        publish_table(store, view, SideTable.model_construct(classes=classes, clips=rows))


def read_state(store: Path, stream: Stream) -> Manifest:
    """Return the manifest, with all that has been appended since it was sealed."""
    sealed, spare = store / stream.name / MANIFEST, spare_manifest(store, stream)
    try:
        state = parse_manifest(sealed.read_bytes(), sealed.parent)
    except (FileNotFoundError, InputError):
        # With no spare, no shard is known, and all clips are extracted again.
        state = parse_manifest(spare.read_bytes(), spare.parent) if spare.exists() else Manifest()
    for path in sorted(_journal(store, stream).glob("[0-9]*.json")):
        entry = parse_manifest(path.read_bytes(), path.parent)
        state.shards |= entry.shards
        state.skipped |= entry.skipped
    return state


def _lock(store: Path, stream: Stream) -> FileLock:
    return lock(store, rgb=not stream.is_motion)


def _journal(store: Path, stream: Stream) -> Path:
    return store / WORK / "journal" / stream.name


def _intact_rows(store: Path, stream: Stream, state: Manifest) -> dict[tuple[str, str], int]:
    """Map id and fingerprint to row, for shards that are on disk at their full size."""
    rows, folder = dict[tuple[str, str], int](), store / stream.name
    for number, shard in sorted(state.shards.items()):
        path = folder / shard_name(number, stream)
        if path.exists() and path.stat().st_size == shard.bytes:
            rows |= {key: row for row, key in enumerate(shard.clips, number * CLIPS_PER_SHARD)}
    return rows


def _tidy(store: Path, stream: Stream, listed: Collection[int]) -> None:
    """Remove the folded journal, and what killed writers left."""
    for path in _journal(store, stream).glob("*.json"):
        path.unlink()
    for path in (store / WORK).glob("*.partial"):
        with suppress(FileNotFoundError):  # its writer has just ended
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                path.unlink()
    for path in (store / stream.name).glob("c.*"):
        if int(path.name.split(".")[1]) not in listed:  # named, but killed before its journal entry
            path.unlink()
