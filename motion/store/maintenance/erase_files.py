"""Erase clips for good: from every shard, manifest, table and leftover of a store.

Callers hold the store's lock.
"""

import shutil
from pathlib import Path

from tqdm import tqdm

from motion.core.clips import video_of
from motion.core.errors import InputError
from motion.core.files import remove_partials
from motion.store.format.manifest import ClipKey, Manifest, Shard
from motion.store.format.paths import CHECKSUMS, DAMAGED, PULLING, shard_file
from motion.store.format.shards import CLIPS_PER_SHARD
from motion.store.maintenance.copying import copy_clips, has_sound_index
from motion.store.maintenance.erase_choice import Erasure
from motion.store.maintenance.repair import repair_shard
from motion.store.reading.files import StoreFiles
from motion.store.reading.metadata import read_contents, read_manifest, read_side_table
from motion.store.records.checksums import VideoVersions
from motion.store.records.erased import FootageSet
from motion.store.records.journal import all_stream_names, append_to_journal, read_state
from motion.store.writing.export import remove_abandoned_exports
from motion.store.writing.numbering import next_shard_number, retire_numbers_below
from motion.store.writing.publish import publish_stream, publish_table
from motion.store.writing.sealing import tidy_stream
from motion.store.writing.writer import refuse_writers
from motion.streams.kinds import Stream


def check_erasable(store: Path, erasure: Erasure) -> None:
    """Raise `InputError` if an extraction is at work, or if erasing would cost other clips."""
    refuse_writers(store)
    for name, stream in read_contents(store).streams.items():
        # Without its manifest, all of a stream's shards would pass for leftovers.
        read_manifest(StoreFiles(store), stream)
        for number, shard in _shards_with(read_state(store, name), erasure.destroyed).items():
            path = store / shard_file(number, stream)
            if path.exists() and not has_sound_index(path, shard):
                raise InputError(
                    f"{path} is damaged, so its other clips cannot be kept. Restore it, or "
                    "extract again. Deleting it loses them. Nothing was erased."
                )


def erase(store: Path, erasure: Erasure) -> None:
    """Carry out an erasure that `check_erasable` has passed. After a kill, call it again."""
    contents = read_contents(store)
    _remember_withdrawn(store, erasure)
    # Damage must not be copied into a new shard, whose checksum would then vouch for it.
    for name, stream in contents.streams.items():
        for number, shard in _shards_with(read_state(store, name), erasure.destroyed).items():
            repair_shard(store, stream, number, shard)
    _remove_leftovers(store)

    for name in all_stream_names(store):
        if name in contents.streams:
            _erase_from_sealed_stream(store, contents.streams[name], erasure)
        else:
            _erase_from_unsealed_stream(store, name, erasure)
    for view in contents.tables:
        publish_table(store, view, read_side_table(store, view).without(erasure.ids))


def _remember_withdrawn(store: Path, erasure: Erasure) -> None:
    """Note the withdrawn clips, so that no extraction brings them back."""
    erased = FootageSet.erased_from(store)
    versions = VideoVersions.read(store / CHECKSUMS)
    ambiguous = {fingerprint for _, fingerprint in erasure.lookalikes}
    for clip_id, fingerprint in erasure.withdrawn:
        if fingerprint not in ambiguous:
            erased.add(clip_id, fingerprint)
        # Such a video may get a checksum added to its fingerprint later.
        if fingerprint in ambiguous or fingerprint not in versions.of(video_of(clip_id)):
            erased.add_under_own_id(clip_id, fingerprint)
        erased.add_under_own_id(clip_id, "")  # its row may outlast its video
    erased.save(store)


def _remove_leftovers(store: Path) -> None:
    """Remove the files that no manifest describes, since they may hold any clip."""
    for folder in (store / DAMAGED, store / PULLING):
        if folder.exists():
            shutil.rmtree(folder)
    remove_partials(*store.glob("**/"))
    remove_abandoned_exports(store.resolve().parent)


def _erase_from_sealed_stream(store: Path, stream: Stream, erasure: Erasure) -> None:
    """Replace each shard that has a destroyed clip by a new one, which has its other clips."""
    state = read_state(store, stream.name)
    destroyed = erasure.destroyed
    first_number = next_shard_number(store, stream.name, state)
    retire_numbers_below(store, stream.name, first_number)

    affected = _shards_with(state, destroyed)
    shards = {number: shard for number, shard in state.shards.items() if number not in affected}
    moved_rows = {}
    progress = tqdm(affected.items(), stream.name, unit="shard", disable=None)
    for new_number, (number, shard) in enumerate(progress, start=first_number):
        slots = [slot for slot, clip in enumerate(shard.clips) if clip not in destroyed]
        if not slots:
            continue
        source = store / shard_file(number, stream)
        target = store / shard_file(new_number, stream)
        shards[new_number] = _copy_or_list(store, source, target, shard, slots)
        for new_row, slot in enumerate(slots, start=new_number * CLIPS_PER_SHARD):
            moved_rows[number * CLIPS_PER_SHARD + slot] = new_row

    rows = {}
    for clip_id, row in sorted(state.rows.items()):
        is_destroyed = row // CLIPS_PER_SHARD in affected and row not in moved_rows
        if clip_id not in erasure.ids and not is_destroyed:
            rows[clip_id] = moved_rows.get(row, row)
    needed = {row // CLIPS_PER_SHARD for row in rows.values()}
    for number in shards.keys() - needed:
        if not (store / shard_file(number, stream)).exists():
            del shards[number]  # it is lost, and no clip misses it

    manifest = Manifest(shards=shards, rows=rows, skipped=_still_skipped(state, erasure))
    publish_stream(store, stream, manifest)
    tidy_stream(store, stream.name, manifest)


def _erase_from_unsealed_stream(store: Path, stream_name: str, erasure: Erasure) -> None:
    """Delete each shard that has a destroyed clip. Its other clips will be extracted again.

    A stream that was never sealed has no reader and no rows, and only a journal describes it.
    """
    state = read_state(store, stream_name)
    retire_numbers_below(store, stream_name, next_shard_number(store, stream_name, state))
    affected = _shards_with(state, erasure.destroyed)
    shards = {number: shard for number, shard in state.shards.items() if number not in affected}
    entry = Manifest(shards=shards, skipped=_still_skipped(state, erasure))
    tidy_stream(store, stream_name, entry)
    append_to_journal(store, stream_name, entry)


def _shards_with(state: Manifest, clips: set[ClipKey]) -> dict[int, Shard]:
    """Return the shards that hold any of these clips, by number."""
    return {
        number: shard for number, shard in state.shards.items() if not clips.isdisjoint(shard.clips)
    }


def _still_skipped(state: Manifest, erasure: Erasure) -> dict[str, str]:
    return {clip: reason for clip, reason in state.skipped.items() if clip not in erasure.ids}


def _copy_or_list(store: Path, source: Path, target: Path, shard: Shard, slots: list[int]) -> Shard:
    """Copy some clips of a shard. If it is lost they stay listed, so reading them is an error."""
    if source.exists():
        return copy_clips(store, source, target, shard, slots)
    clips = [shard.clips[slot] for slot in slots]
    return shard.model_copy(update={"clips": clips, "flaws": {}})
