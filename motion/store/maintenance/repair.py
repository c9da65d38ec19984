"""Save what can be saved of damaged shards, so that only the rest must be extracted again."""

from pathlib import Path

from motion.core.messages import log
from motion.store.format.manifest import Shard
from motion.store.format.paths import DAMAGED, shard_file
from motion.store.format.shards import CLIPS_PER_SHARD, DAMAGE_ERRORS, decompress
from motion.store.maintenance.copying import copy_clips, has_sound_index, read_chunks
from motion.store.maintenance.verify import is_intact
from motion.store.reading.files import StoreFiles
from motion.store.reading.metadata import read_contents
from motion.store.records.journal import read_state
from motion.store.writing.locks import lock_for_stream
from motion.store.writing.numbering import next_shard_number
from motion.store.writing.publish import publish_stream
from motion.streams.kinds import Stream


def repair_store(store: Path) -> None:
    """Repair each of a store's sealed streams."""
    for stream in read_contents(store).streams.values():
        repair_stream(store, stream)


def repair_stream(store: Path, stream: Stream) -> None:
    """Check each shard of a stream, and repair those that are damaged."""
    with lock_for_stream(store, stream):
        shards = read_state(store, stream.name).shards
    for number, shard in shards.items():
        with lock_for_stream(store, stream):  # for each shard, so that writers need not wait long
            repair_shard(store, stream, number, shard)


def repair_shard(store: Path, stream: Stream, number: int, shard: Shard) -> None:
    """If a shard fails its checksum, move it out of the array, and its sound clips to a new one.

    The other clips stay listed, so reading one is an error until it is extracted again. The caller
    holds the store's lock.
    """
    name = shard_file(number, stream)
    path = store / name
    if not path.exists() or is_intact(StoreFiles(store), name, shard):
        return
    is_sealed = stream.name in read_contents(store).streams
    if is_sealed and has_sound_index(path, shard):
        _salvage(store, stream, number, shard)
    aside = store / DAMAGED / name
    aside.parent.mkdir(parents=True, exist_ok=True)
    path.replace(aside)
    log.info(f"{path} is damaged; moved it to {aside}")


def _salvage(store: Path, stream: Stream, number: int, shard: Shard) -> None:
    """Copy the current clips that pass their own checksums to a new shard, and list them there."""
    state = read_state(store, stream.name)
    path = store / shard_file(number, stream)
    current_slots = [
        slot
        for slot, (clip_id, _) in enumerate(shard.clips)
        if state.rows.get(clip_id) == number * CLIPS_PER_SHARD + slot
    ]
    chunks = read_chunks(path, shard, current_slots)
    sound_slots = [slot for slot, chunk in chunks if _is_sound(chunk, stream)]
    if not sound_slots:
        return

    new_number = next_shard_number(store, stream.name, state)
    new_shard = copy_clips(store, path, store / shard_file(new_number, stream), shard, sound_slots)
    state.shards[new_number] = new_shard
    for row, (clip_id, _) in enumerate(new_shard.clips, start=new_number * CLIPS_PER_SHARD):
        state.rows[clip_id] = row
    publish_stream(store, stream, state)


def _is_sound(chunk: bytes, stream: Stream) -> bool:
    try:
        decompress(chunk, stream)
    except DAMAGE_ERRORS:
        return False
    return True
