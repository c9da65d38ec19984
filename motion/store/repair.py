"""Save what can be saved of damaged shards, so that only the rest must be extracted again."""

import sys
from contextlib import suppress
from pathlib import Path

from motion.store.access import StoreFiles
from motion.store.manifest import WORK, Manifest, Shard
from motion.store.metadata import lock, publish_stream
from motion.store.reader import read_contents
from motion.store.shards import CLIPS_PER_SHARD, INDEX_BYTES, decode_index, decompress, shard_name
from motion.store.verify import is_intact
from motion.store.writer import ShardFile, next_number, read_state
from motion.streams.kinds import Stream


def set_damaged_aside(store: Path, stream: Stream) -> None:
    """Move each shard that fails its checksum out of the array, and its sound clips to a new one.

    The other clips stay listed, so reading one is an error until it is extracted again.
    """
    with lock(store, rgb=not stream.is_motion):
        shards = read_state(store, stream.name).shards
    for number, shard in shards.items():
        with lock(store, rgb=not stream.is_motion):
            set_aside_if_damaged(store, stream, number, shard)


def set_aside_if_damaged(store: Path, stream: Stream, number: int, shard: Shard) -> None:
    """Do so for one shard. The caller holds the store's lock."""
    name = f"{stream.name}/{shard_name(number, stream)}"
    if not (store / name).exists() or is_intact(StoreFiles(store), name, shard):
        return
    if stream.name in read_contents(store).streams:
        _salvage(store, stream, number, shard)
    aside = store / WORK / "damaged" / name
    aside.parent.mkdir(parents=True, exist_ok=True)
    (store / name).replace(aside)
    print(f"{store / name} is damaged; moved it to {aside}", file=sys.stderr)


def shard_spans(path: Path, shard: Shard) -> list[list[int]] | None:
    """Return the offset and length of each clip in a shard, or nothing if its index is damaged."""
    with path.open("rb") as file, suppress(ValueError):
        file.seek(shard.bytes - INDEX_BYTES)
        return decode_index(file.read(INDEX_BYTES))
    return None


def repair_all(store: Path) -> None:
    """Set the damaged shards of every stream aside."""
    for stream in read_contents(store).streams.values():
        set_damaged_aside(store, stream)


def _salvage(store: Path, stream: Stream, number: int, shard: Shard) -> None:
    """Copy the current clips that pass their own checksums to a new shard, and list them there."""
    state = read_state(store, stream.name)
    folder, new = store / stream.name, next_number(store, stream.name, state)
    rows = dict(state.rows)
    path = folder / shard_name(number, stream)
    spans = shard_spans(path, shard)
    if not spans:
        return
    with path.open("rb") as file, ShardFile(store) as written:
        for slot, key in enumerate(shard.clips):
            if rows.get(key[0]) != number * CLIPS_PER_SHARD + slot:
                continue
            file.seek(spans[slot][0])
            chunk = file.read(spans[slot][1])
            with suppress(ValueError, RuntimeError):
                decompress(chunk, stream)
                rows[key[0]] = new * CLIPS_PER_SHARD + len(written.clips)
                written.append(key, chunk, shard.flaws.get(key[0], ()))
        if not written.clips:
            return
        shards = state.shards | {new: written.finish(shard.keyed)}
        written.path.rename(folder / shard_name(new, stream))
    publish_stream(store, stream, Manifest(shards=shards, rows=rows, skipped=state.skipped))
