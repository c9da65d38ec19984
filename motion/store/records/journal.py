"""A stream's state: its manifest, and the journal of what was appended since it was sealed.

A journal is a folder of numbered entries. Each has the form of a manifest, with one new shard and
the clips that its writer skipped.
"""

from collections.abc import Iterator
from pathlib import Path

from motion.core.errors import InputError
from motion.core.files import write_text
from motion.store.format.manifest import ClipKey, Manifest, parse_manifest
from motion.store.format.paths import (
    ANY_SHARD,
    JOURNALS,
    MANIFEST,
    shard_name,
    spare_manifest_file,
)
from motion.store.format.shards import CLIPS_PER_SHARD
from motion.store.reading.metadata import read_contents
from motion.streams.kinds import Stream

_ANY_ENTRY = "[0-9]*.json"


def all_stream_names(store: Path) -> list[str]:
    """Return the name of each stream, sealed or not."""
    with_journals = {path.name for path in store.glob(f"{JOURNALS}/*")}
    return sorted({*read_contents(store).streams, *_streams_with_shards(store), *with_journals})


def unsealed_streams(store: Path) -> list[str]:
    """Return the streams to which a run has appended clips that it did not get to seal."""
    never_sealed = _streams_with_shards(store).difference(read_contents(store).streams)
    appended_to = {path.parent.name for path in store.glob(f"{JOURNALS}/*/*.json")}
    return sorted(never_sealed | appended_to)


def read_state(store: Path, stream_name: str) -> Manifest:
    """Return a stream's manifest, with all the shards that were appended since it was sealed.

    Its rows and its skipped clips are the sealed ones. A new stream has an empty state.
    """
    sealed = store / stream_name / MANIFEST
    spare = store / spare_manifest_file(stream_name)
    try:
        state = parse_manifest(sealed.read_bytes(), sealed.parent)
    except (FileNotFoundError, InputError):
        # With no spare, no shard is known, and all clips are extracted again.
        state = parse_manifest(spare.read_bytes(), spare.parent) if spare.exists() else Manifest()
    for entry in read_journal(store, stream_name):
        state.shards |= entry.shards
    return state


def find_intact_rows(store: Path, stream: Stream, state: Manifest) -> dict[ClipKey, int]:
    """Return the row of each clip, current or not, whose shard is on disk at its full size.

    A clip that was written twice keeps the row that readers know, or else its first.
    """
    rows: dict[ClipKey, int] = {}
    folder = store / stream.name
    for number, shard in sorted(state.shards.items()):
        path = folder / shard_name(number, stream)
        if not path.exists() or path.stat().st_size != shard.bytes:
            continue
        for row, key in enumerate(shard.clips, start=number * CLIPS_PER_SHARD):
            clip_id, _ = key
            if key not in rows or state.rows.get(clip_id) == row:
                rows[key] = row
    return rows


def read_journal(store: Path, stream_name: str) -> Iterator[Manifest]:
    """Yield the entries of a stream's journal, the oldest first."""
    folder = store / JOURNALS / stream_name
    for path in sorted(folder.glob(_ANY_ENTRY)):
        try:
            data = path.read_bytes()
        except FileNotFoundError:  # a caller without the lock has met a sealing
            continue
        yield parse_manifest(data, folder)


def append_to_journal(store: Path, stream_name: str, entry: Manifest) -> None:
    """Add an entry to a stream's journal. The caller holds the store's lock."""
    folder = store / JOURNALS / stream_name
    last = max((int(path.stem) for path in folder.glob(_ANY_ENTRY)), default=0)
    write_text(folder / f"{last + 1:08}.json", entry.model_dump_json())


def clear_journal(store: Path, stream_name: str) -> None:
    """Delete a journal's entries, once a manifest has them. The caller holds the store's lock."""
    for path in (store / JOURNALS / stream_name).glob("*.json"):
        path.unlink()


def _streams_with_shards(store: Path) -> set[str]:
    return {path.parent.name for path in store.glob(f"[!.]*/{ANY_SHARD}")}
