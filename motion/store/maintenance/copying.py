"""Copy some clips of a shard into a new one, without decompressing them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from motion.store.format.manifest import Shard
from motion.store.format.shards import INDEX_BYTES, ShardIndex, decode_index
from motion.store.writing.shard_file import ShardFile


def has_sound_index(path: Path, shard: Shard) -> bool:
    """Tell whether a shard's file still says where its clips lie. If not, none can be copied."""
    with path.open("rb") as file:
        try:
            _read_index(file, shard)
        except ValueError:
            return False
    return True


def read_chunks(path: Path, shard: Shard, slots: Iterable[int]) -> Iterator[tuple[int, bytes]]:
    """Yield each of some slots with its compressed bytes, unchecked. The index must be sound."""
    with path.open("rb") as file:
        index = _read_index(file, shard)
        for slot in slots:
            offset, length = index[slot]
            file.seek(offset)
            yield slot, file.read(length)


def copy_clips(store: Path, source: Path, target: Path, shard: Shard, slots: list[int]) -> Shard:
    """Write a new shard with some clips of another.

    Args:
        store: The store's folder.
        source: The old shard's file.
        target: The new one's. It appears only once it is whole.
        shard: The old one's entry in its manifest.
        slots: The slots to copy, at least one. They become the slots 0, 1, 2 and so on.

    Returns:
        The new shard's entry.
    """
    with ShardFile(store) as copy:
        for slot, chunk in read_chunks(source, shard, slots):
            key = shard.clips[slot]
            clip_id, _ = key
            copy.append(key, chunk, shard.flaws.get(clip_id, ()))
        entry = copy.finish(shard.keyed)
        copy.path.rename(target)
    return entry


def _read_index(file: BinaryIO, shard: Shard) -> ShardIndex:
    file.seek(shard.bytes - INDEX_BYTES)
    return decode_index(file.read(INDEX_BYTES))
