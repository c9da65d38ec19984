"""Append clips to a store, and seal it. Any number of processes may do so at once.

A writer fills a shard of its own. Then, under the store's lock, it gives the shard the next number
and notes it in a journal. Sealing folds the journal into the manifest.
"""

import hashlib
import os
import time
import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from filelock import FileLock

from motion.core.clips import STORED, Clip
from motion.core.errors import InputError, a_few
from motion.core.files import write_text
from motion.store.erased import Key, Stretches
from motion.store.manifest import MANIFEST, WORK, Manifest, Shard, parse_manifest
from motion.store.metadata import is_held, lock, publish_stream, spare_manifest
from motion.store.shards import CLIPS_PER_SHARD, encode_index, shard_name
from motion.streams.kinds import Stream

ABANDONED_SECONDS = 24 * 3600
NOT_FOUND = "its file was not found"
ONLY_OTHER_RECIPES = "its video is gone, and the store has its motion only by another recipe"
WRITERS, RETIRED = f"{WORK}/writers", f"{WORK}/retired"


class ShardFile:
    """A shard that is being filled. It is removed at the end of the `with` block, unless moved."""

    def __init__(self, store: Path) -> None:
        self.path = store / WORK / f"{uuid.uuid4().hex}.partial"
        self.clips: list[Key] = []
        self._file: BinaryIO | None = None
        self._hash = hashlib.sha256()
        self._lengths: list[int] = []
        self._flaws: dict[str, list[str]] = {}

    @property
    def is_sound(self) -> bool:
        """After a failed write, the file holds part of a chunk that no clip owns."""
        return not self._file or (not self._file.closed and self._file.tell() == sum(self._lengths))

    def append(self, key: Key, chunk: bytes, flaws: Sequence[str]) -> None:
        self._write(chunk)
        if flaws:
            self._flaws[key[0]] = list(map(str, flaws))
        self._lengths.append(len(chunk))
        self.clips.append(key)

    def finish(self, keyed: bool) -> Shard:
        with self._write(encode_index(self._lengths)) as file:
            file.flush()
            os.fsync(file.fileno())
            return Shard(
                bytes=file.tell(),
                sha256=self._hash.hexdigest(),
                clips=self.clips,
                flaws=self._flaws,
                keyed=keyed,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.path.unlink(missing_ok=True)

    def _write(self, data: bytes) -> BinaryIO:
        self._file = self._file or self.path.open("xb")
        self._file.write(data)
        self._hash.update(data)
        return self._file


class StreamWriter:
    """Appends clips to one stream. Leaving the `with` block keeps all that was appended.

    `keyed` says of a protected stream whether a secret seeded the draws of the new clips.
    """

    def __init__(self, store: Path, stream: Stream, *, keyed: bool = True) -> None:
        self._keyed = keyed and stream.protected
        self._store, self._stream = store, stream
        with _lock(store, stream):
            self._known = read_state(store, stream.name)
            self._at_work = FileLock(store / WRITERS / uuid.uuid4().hex, thread_local=False)
            self._at_work.acquire()
        self._present = intact_rows(store, stream, self._known)
        self._erased = Stretches.erased_from(store)
        self._skipped: dict[str, str] = {}
        self._shard = ShardFile(store)

    def lacks(self, clip: Clip) -> bool:
        key = clip.id, clip.fingerprint
        return key not in self._present and key not in self._erased

    def append(self, clip: Clip, chunk: bytes, flaws: Sequence[str] = ()) -> None:
        self._shard.append((clip.id, clip.fingerprint), chunk, flaws)
        if len(self._shard.clips) == CLIPS_PER_SHARD:
            self._commit()

    def skip(self, clip: Clip, reason: str) -> None:
        self._skipped[clip.id] = reason

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            with self._shard:
                if self._shard.is_sound and (self._shard.clips or self._skipped):
                    self._commit()
        finally:
            self._at_work.release()
            Path(self._at_work.lock_file).unlink(missing_ok=True)

    def _commit(self) -> None:
        store, name, entry = self._store, self._stream.name, Manifest(skipped=self._skipped)
        shard = self._shard.finish(self._keyed) if self._shard.clips else None
        with _lock(store, self._stream):
            if shard:
                (store / name).mkdir(exist_ok=True)
                entry.shards[number := next_number(store, name, self._known)] = shard
                self._shard.path.rename(store / name / shard_name(number, self._stream))
                self._shard, self._skipped = ShardFile(store), {}
            entries = journal(store, name)
            last = max((int(path.stem) for path in entries.glob("[0-9]*.json")), default=0)
            write_text(entries / f"{last + 1:08}.json", entry.model_dump_json())


def refuse_writers(store: Path) -> None:
    if any(map(is_held, (store / WRITERS).glob("*"))):
        raise InputError(f"an extraction is writing to {store}. Let it end, or stop it.")


def next_number(store: Path, name: str, known: Manifest) -> int:
    """Return a number that no shard has had: a reader may still know the old one."""
    files = [*(store / name).glob("c.*"), *(store / RETIRED / name).glob("c.*")]
    return max([-1, *known.shards, *(int(path.name.split(".")[1]) for path in files)]) + 1


def retire(store: Path, name: str, count: int) -> None:
    """Keep so many numbers from being used again, though their shards may go."""
    write_text(store / RETIRED / name / f"c.{count - 1}", "")


def seal(
    store: Path, stream: Stream, clips: Sequence[Clip], others: Collection[str] = ()
) -> dict[str, str]:
    """Publish one stream, with these extracted clips in its index. Return those skipped, and why.

    Clips that were in the index stay there only if their ids are among `others`.
    """
    with _lock(store, stream):
        manifest = next_manifest(store, stream, clips, others)
        publish_stream(store, stream, manifest)
        tidy(store, stream.name, manifest.shards)
    return {clip.id: manifest.skipped[clip.id] for clip in clips if clip.id in manifest.skipped}


def next_manifest(
    store: Path, stream: Stream, clips: Sequence[Clip], others: Collection[str]
) -> Manifest:
    """Return the manifest that `seal` would publish. The caller holds the store's lock."""
    known = read_state(store, stream.name)
    intact = intact_rows(store, stream, known)
    reasons = dict(known.skipped)
    for entry in _journal_entries(store, stream.name):
        reasons |= entry.skipped
    rows = {name: row for name, row in known.rows.items() if name in others}
    skipped = {name: why for name, why in known.skipped.items() if name in others}
    for clip in clips:
        rows.pop(clip.id, None)
        skipped.pop(clip.id, None)
        key = clip.id, clip.fingerprint
        if clip.path == STORED and clip.id in known.rows:  # with no video, any version is the one
            key = known.occupant(known.rows[clip.id]) or key
        if key in intact:
            rows[clip.id] = intact[key]
        elif not clip.has_video:
            skipped[clip.id] = ONLY_OTHER_RECIPES if clip.path == STORED else NOT_FOUND
        elif clip.id in reasons:
            skipped[clip.id] = reasons[clip.id]
    if lacking := [c.id for c in clips if c.id not in rows and c.id not in skipped]:
        raise InputError(f"{store / stream.name} lacks {a_few(lacking)}. Extract again.")
    # A lost shard that other clips need stays listed, so that reading them is an error.
    numbers = {row // CLIPS_PER_SHARD for row in [*intact.values(), *rows.values()]}
    shards = {number: known.shards[number] for number in sorted(numbers)}
    return Manifest(shards=shards, rows=dict(sorted(rows.items())), skipped=skipped)


def read_state(store: Path, name: str) -> Manifest:
    """Return a stream's manifest, with all the shards that were appended since it was sealed."""
    sealed, spare = store / name / MANIFEST, store / spare_manifest(name)
    try:
        state = parse_manifest(sealed.read_bytes(), sealed.parent)
    except (FileNotFoundError, InputError):
        # With no spare, no shard is known, and all clips are extracted again.
        state = parse_manifest(spare.read_bytes(), spare.parent) if spare.exists() else Manifest()
    for entry in _journal_entries(store, name):
        state.shards |= entry.shards
    return state


def _journal_entries(store: Path, name: str) -> Iterator[Manifest]:
    for path in sorted(journal(store, name).glob("[0-9]*.json")):
        with suppress(FileNotFoundError):  # a reader without the lock has met a sealing
            yield parse_manifest(path.read_bytes(), path.parent)


def journal(store: Path, name: str) -> Path:
    return store / WORK / "journal" / name


def tidy(store: Path, name: str, listed: Collection[int]) -> None:
    """Remove a stream's folded journal, and what killed writers left."""
    for path in journal(store, name).glob("*.json"):
        path.unlink()
    for path in (store / WORK).glob("*.partial"):
        with suppress(FileNotFoundError):  # its writer has just ended
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                path.unlink()
    for path in (store / name).glob("c.*"):
        if int(path.name.split(".")[1]) not in listed:  # named, but killed before its journal entry
            path.unlink()


def _lock(store: Path, stream: Stream) -> AbstractContextManager[None]:
    return lock(store, rgb=not stream.is_motion)


def intact_rows(store: Path, stream: Stream, state: Manifest) -> dict[Key, int]:
    """Map id and fingerprint to row, for shards that are on disk at their full size.

    A clip that was written twice keeps the row that readers know, or else its first.
    """
    rows, folder = dict[Key, int](), store / stream.name
    for number, shard in sorted(state.shards.items()):
        path = folder / shard_name(number, stream)
        if path.exists() and path.stat().st_size == shard.bytes:
            for row, key in enumerate(shard.clips, number * CLIPS_PER_SHARD):
                if key not in rows or state.rows.get(key[0]) == row:
                    rows[key] = row
    return rows
