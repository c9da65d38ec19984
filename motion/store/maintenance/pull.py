"""Copy a store. Every name that is written is made here, and none is taken from the source."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from motion.core.errors import InputError
from motion.core.messages import log
from motion.store.format.manifest import Manifest, Shard
from motion.store.format.paths import DATASHEET, PULLING, shard_file
from motion.store.maintenance.verify import is_intact, read_in_pieces
from motion.store.reading.choose import choose_streams
from motion.store.reading.files import Location, StoreFiles
from motion.store.reading.metadata import (
    read_contents,
    read_datasheet,
    read_manifest,
    read_side_table,
)
from motion.store.records.erased import FootageSet
from motion.store.records.inventory import Inventory
from motion.store.writing.locks import lock
from motion.store.writing.publish import publish
from motion.store.writing.sealing import revise_manifest
from motion.streams.kinds import Stream

CONNECTIONS = 4
# The first attempt goes on from what an earlier pull left, and the second starts afresh.
ATTEMPTS_PER_SHARD = 2


def pull(source: Location, target: Path, recipe: str | None = None) -> int:
    """Bring a copy of a store up to date. A pull that was cut short goes on where it stopped.

    Args:
        source: The store's folder or address.
        target: The copy's folder, which may be new.
        recipe: The recipe whose streams are copied, or None for all.

    Returns:
        The number of shards that were fetched.

    Raises:
        InputError: The source is damaged, or the copy would lose clips or regain erased ones.
    """
    files = StoreFiles(source)
    contents = read_contents(source)
    streams = choose_streams(source, contents, recipe)
    manifests = {stream: read_manifest(files, stream) for stream in streams}
    tables = {view: read_side_table(source, view) for view in contents.tables}
    datasheet = read_datasheet(source)
    other_files = {DATASHEET: datasheet} if datasheet else {}

    with lock(target):
        inventory = Inventory(target)
        _check_target(inventory, manifests)
        n_fetched = 0
        for stream, manifest in manifests.items():
            n_fetched += _pull_stream(files, target, stream, manifest)
        revised = _revise_other_streams(inventory, manifests)
        publish(target, manifests | revised, tables, other_files)
    return n_fetched


def _check_target(target: Inventory, manifests: dict[Stream, Manifest]) -> None:
    """Refuse a pull of these manifests if the target would lose clips, or regain erased ones."""
    erased = FootageSet.erased_from(target.store)
    would_lose_clips = f"{target.store} has clips that the source lacks. Pull into a new folder."
    source_ids: set[str] = set()
    for stream, manifest in manifests.items():
        source_clips = set(manifest.stored_clips())
        if any(clip in erased for clip in source_clips):
            raise InputError(
                f"the source has clips that were erased from {target.store}. Erase them there."
            )
        if not source_clips.issuperset(target.state(stream.name).stored_clips()):
            raise InputError(would_lose_clips)
        source_ids.update(clip_id for clip_id, _ in source_clips)
    # The source's tables replace the target's, which list the clips of its other streams too.
    if target.current and source_ids.isdisjoint(target.current):
        raise InputError(would_lose_clips)


def _revise_other_streams(
    target: Inventory, pulled: dict[Stream, Manifest]
) -> dict[Stream, Manifest]:
    """Return new manifests for the streams that were not pulled, if they list replaced footage."""
    fingerprints: dict[str, str] = {}
    for manifest in pulled.values():
        fingerprints.update(manifest.current_clips())
    revised = {}
    for name, stream in read_contents(target.store).streams.items():
        if stream in pulled:
            continue
        revision = revise_manifest(target.store, stream, target.state(name), fingerprints, ())
        if revision is not None:
            revised[stream] = revision
    return revised


def _pull_stream(source: StoreFiles, target: Path, stream: Stream, manifest: Manifest) -> int:
    """Fetch the shards that the target lacks or has damaged, and return how many they were."""

    def fetch_if_needed(number: int) -> bool:
        name = shard_file(number, stream)
        shard = manifest.shards[number]
        if (target / name).exists() and is_intact(StoreFiles(target), name, shard):
            return False
        _fetch_shard(source, target, name, shard)
        return True

    pool = ThreadPoolExecutor(CONNECTIONS)
    try:
        fetched = pool.map(fetch_if_needed, manifest.shards)
        return sum(tqdm(fetched, stream.name, len(manifest.shards), unit="shard", disable=None))
    finally:
        pool.shutdown(cancel_futures=True)  # after an error, `with` would fetch all the others


def _fetch_shard(source: StoreFiles, target: Path, name: str, shard: Shard) -> None:
    partial_name = f"{PULLING}/{name}"
    partial = target / partial_name
    partial.parent.mkdir(parents=True, exist_ok=True)
    (target / name).parent.mkdir(parents=True, exist_ok=True)
    for _ in range(ATTEMPTS_PER_SHARD):
        with partial.open("ab") as file:
            for piece in read_in_pieces(source, name, shard.bytes, start=file.tell()):
                file.write(piece)
                file.flush()
            os.fsync(file.fileno())
        if is_intact(StoreFiles(target), partial_name, shard):
            partial.replace(target / name)
            return
        partial.unlink()
        log.info(f"{name} failed its checksum")
    raise InputError(f"{source.location}/{name} is damaged at the source: it fails its checksum")
