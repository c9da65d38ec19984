"""Append clips to a stream. Readers see them only once it is sealed."""

import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from filelock import FileLock

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.store.format.manifest import Manifest
from motion.store.format.paths import WRITER_LOCKS, shard_file
from motion.store.format.shards import CLIPS_PER_SHARD
from motion.store.records.erased import FootageSet
from motion.store.records.journal import append_to_journal, find_intact_rows, read_state
from motion.store.writing.locks import is_locked, lock_for_stream
from motion.store.writing.numbering import next_shard_number
from motion.store.writing.shard_file import ShardFile
from motion.streams.kinds import Stream


class StreamWriter:
    """Appends clips to one stream. Leaving the `with` block, even by an error, keeps them all.

    Args:
        store: The store's folder. It is made if it is new.
        stream: The stream.
        keyed: Whether a secret seeded the draws of the new clips, if the stream is protected.
    """

    def __init__(self, store: Path, stream: Stream, *, keyed: bool = True) -> None:
        self._store = store
        self._stream = stream
        self._keyed = keyed and stream.protected
        # This lock only shows that we are at work, so that nobody erases meanwhile.
        self._own_lock = FileLock(store / WRITER_LOCKS / uuid.uuid4().hex, thread_local=False)
        with lock_for_stream(store, stream):
            self._state = read_state(store, stream.name)
            self._own_lock.acquire()
        self._present = find_intact_rows(store, stream, self._state)
        self._erased = FootageSet.erased_from(store)
        self._skipped: dict[str, str] = {}
        self._shard = ShardFile(store)

    def lacks(self, clip: Clip) -> bool:
        """Tell whether a clip is to be extracted: it was neither in the stream, nor erased."""
        key = (clip.id, clip.fingerprint)
        return key not in self._present and key not in self._erased

    def append(self, clip: Clip, chunk: bytes, flaws: Iterable[str] = ()) -> None:
        """Add a clip's compressed bytes, with the codes of what extraction found wrong with it."""
        self._shard.append((clip.id, clip.fingerprint), chunk, flaws)
        if len(self._shard.clips) == CLIPS_PER_SHARD:
            self._commit()

    def skip(self, clip: Clip, reason: str) -> None:
        """Note why a clip could not be extracted."""
        self._skipped[clip.id] = reason

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            with self._shard:
                if self._shard.can_finish and (self._shard.clips or self._skipped):
                    self._commit()
        finally:
            self._own_lock.release()
            Path(self._own_lock.lock_file).unlink(missing_ok=True)

    def _commit(self) -> None:
        """Move the shard into the stream, and note it and the skipped clips in the journal."""
        store = self._store
        stream = self._stream
        entry = Manifest(skipped=self._skipped)
        shard = self._shard.finish(self._keyed) if self._shard.clips else None
        with lock_for_stream(store, stream):
            if shard:
                (store / stream.name).mkdir(exist_ok=True)
                number = next_shard_number(store, stream.name, self._state)
                entry.shards[number] = shard
                self._shard.path.rename(store / shard_file(number, stream))
                self._shard = ShardFile(store)
                self._skipped = {}
            append_to_journal(store, stream.name, entry)


def refuse_writers(store: Path) -> None:
    """Raise `InputError` if some process is appending clips to a store."""
    if any(is_locked(path) for path in (store / WRITER_LOCKS).glob("*")):
        raise InputError(f"an extraction is writing to {store}. Let it end, or stop it.")
