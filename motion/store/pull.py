"""Copy a store. Every name that is written is made here, and none is taken from the source."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from motion.core.errors import InputError
from motion.store.access import Location, StoreFiles
from motion.store.datasheet import DATASHEET, read_datasheet
from motion.store.erased import Stretches
from motion.store.holdings import Holdings, listed_keys
from motion.store.manifest import WORK, Manifest, Shard
from motion.store.metadata import lock, publish
from motion.store.reader import StreamReader, chosen_streams, read_contents, read_side_table
from motion.store.sealing import following
from motion.store.shards import shard_name
from motion.store.verify import is_intact, pieces
from motion.store.writer import read_state
from motion.streams.kinds import Stream

CONNECTIONS = 4


def pull(source: Location, target: Path, recipe: str | None = None) -> int:
    """Bring `target` up to date with `source`. Return the number of shards that were fetched."""
    contents, fetched = read_contents(source), 0
    streams = chosen_streams(source, contents, recipe)
    manifests = {stream: StreamReader(source, stream).manifest for stream in streams}
    tables = {view: read_side_table(source, view) for view in contents.tables}
    datasheet = read_datasheet(source)
    with lock(target):
        _check_nothing_is_lost(target, manifests)
        for stream, manifest in manifests.items():
            fetched += _pull_stream(StoreFiles(source), target, stream, manifest)
        older = _older_streams(target, manifests)
        publish(target, manifests | older, tables, {DATASHEET: datasheet} if datasheet else {})
    return fetched


def _check_nothing_is_lost(target: Path, theirs: dict[Stream, Manifest]) -> None:
    erased, ids = Stretches.erased_from(target), set[str]()
    refusal = f"{target} has clips that the source lacks. Pull into a new folder."
    for stream, manifest in theirs.items():
        known = {clip for shard in manifest.shards.values() for clip in shard.clips}
        if any(clip in erased for clip in known):
            raise InputError(
                f"the source has clips that were erased from {target}. Erase them there."
            )
        ours = read_state(target, stream.name).shards.values()
        if any(clip not in known for shard in ours for clip in shard.clips):
            raise InputError(refusal)
        ids.update(name for name, _ in known)
    # The source's tables replace the target's, which list the clips of its other streams too.
    held = Holdings(target).current
    if held and ids.isdisjoint(held):
        raise InputError(refusal)


def _older_streams(target: Path, pulled: dict[Stream, Manifest]) -> dict[Stream, Manifest]:
    """Return the manifests of the target's other streams, less the footage that was replaced."""
    footage, older = dict(listed_keys(pulled.values())), {}
    for name, stream in read_contents(target).streams.items():
        if stream not in pulled:
            older[stream] = following(target, stream, read_state(target, name), footage, ())
    return {stream: manifest for stream, manifest in older.items() if manifest}


def _pull_stream(files: StoreFiles, target: Path, stream: Stream, manifest: Manifest) -> int:
    def one(number: int) -> bool:
        name, shard = f"{stream.name}/{shard_name(number, stream)}", manifest.shards[number]
        if (target / name).exists() and is_intact(StoreFiles(target), name, shard):
            return False
        _fetch(files, name, shard, target)
        return True

    pool = ThreadPoolExecutor(CONNECTIONS)
    try:
        done = pool.map(one, manifest.shards)
        return sum(tqdm(done, stream.name, len(manifest.shards), unit="shard", disable=None))
    finally:
        pool.shutdown(cancel_futures=True)


def _fetch(files: StoreFiles, name: str, shard: Shard, target: Path) -> None:
    """Go on from what an earlier pull left. If that fails the checksum, start afresh, once."""
    part = f"{WORK}/pulling/{name}"
    for path in (target / part, target / name):
        path.parent.mkdir(parents=True, exist_ok=True)
    for _ in range(2):
        with (target / part).open("ab") as file:
            for piece in pieces(files, name, shard.bytes, file.tell()):
                file.write(piece)
                file.flush()
            os.fsync(file.fileno())
        if is_intact(StoreFiles(target), part, shard):
            (target / part).replace(target / name)
            return
        (target / part).unlink()
        print(f"{name} failed its checksum", file=sys.stderr)
    raise InputError(f"{files.location}/{name} is damaged at the source: it fails its checksum")
