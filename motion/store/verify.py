"""Check every file of a store against its manifests."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from motion.core.errors import InputError
from motion.store.access import Location, StoreFiles
from motion.store.manifest import ROOT, WORK, Manifest, Shard
from motion.store.metadata import array_metadata
from motion.store.reader import StreamReader, read_contents, read_side_table
from motion.store.shards import shard_name
from motion.streams.kinds import Stream

PIECE_BYTES = 16 * 2**20


def pieces(files: StoreFiles, name: str, size: int, start: int = 0) -> Iterator[bytes]:
    """Yield a shard's bytes from `start` on. There are too few or too many if it is damaged."""
    while start < size:
        # The last request asks for one byte more, which a shard of the right size has not.
        end = start + PIECE_BYTES if start + PIECE_BYTES < size else size + 1
        piece = files.read(name, start, end)
        if len(piece) == size:  # perhaps from a server that knows no ranges
            piece = piece[start:]
        yield piece
        if len(piece) < end - start:
            return
        start += len(piece)


def is_intact(files: StoreFiles, name: str, shard: Shard) -> bool:
    checksum = hashlib.sha256()
    for piece in pieces(files, name, shard.bytes):
        checksum.update(piece)
    return checksum.hexdigest() == shard.sha256


def faults(location: Location) -> Iterator[str]:
    """Yield a line for each part that is missing, damaged or unsealed."""
    contents, files = read_contents(location), StoreFiles(location)
    if not contents.streams:
        yield f"{files.location} is not sealed"
    for stream in contents.streams.values():
        try:
            yield from _stream_faults(files, stream, StreamReader(location, stream).manifest)
        except InputError as error:
            yield str(error)
    for view in contents.tables:
        try:
            read_side_table(location, view)
        except InputError as error:
            yield str(error)


def unsealed_streams(store: Path) -> list[str]:
    """Return the streams to which a run has appended clips that it did not get to seal."""
    started = {path.parent.name for path in store.glob("[!.]*/c.*")}
    appended = {path.parent.name for path in store.glob(f"{WORK}/journal/*/*.json")}
    return sorted(started - set(read_contents(store).streams) | appended)


def _stream_faults(files: StoreFiles, stream: Stream, manifest: Manifest) -> Iterator[str]:
    folder = f"{files.location}/{stream.name}"
    if any((manifest.occupant(row) or [None])[0] != name for name, row in manifest.rows.items()):
        yield f"{folder} has a damaged manifest: its rows are not those of its shards"
    for number, shard in tqdm(manifest.shards.items(), stream.name, unit="shard", disable=None):
        name = f"{stream.name}/{shard_name(number, stream)}"
        try:
            if not is_intact(files, name, shard):
                files.mark_as_damaged(name)
                yield f"{files.location}/{name} is damaged: it fails its checksum"
        except InputError as error:
            yield str(error)
    wanted = json.loads(array_metadata(stream, manifest))
    try:
        found = json.loads(files.read(f"{stream.name}/{ROOT}"))
        agrees = all(found[key] == wanted[key] for key in ("shape", "data_type", "chunk_grid"))
    except (ValueError, KeyError, TypeError):
        agrees = False
    if not agrees:
        yield f"{folder}/{ROOT} is damaged"
