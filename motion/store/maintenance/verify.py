"""Check every file of a store against its manifests."""

import hashlib
import json
from collections.abc import Iterator

from tqdm import tqdm

from motion.core.errors import InputError
from motion.store.format.array import array_metadata
from motion.store.format.manifest import Manifest, Shard
from motion.store.format.paths import ROOT, shard_file
from motion.store.reading.files import Location, StoreFiles
from motion.store.reading.metadata import read_contents, read_manifest, read_side_table
from motion.streams.kinds import Stream

PIECE_BYTES = 16 * 2**20  # of a shard, for each request
# Other keys of an array's metadata may depend on the version of zarr that wrote it.
_CHECKED_ARRAY_KEYS = ("shape", "data_type", "chunk_grid")


def find_faults(location: Location) -> Iterator[str]:
    """Yield a line for each part of a store that is missing, damaged or unsealed."""
    contents = read_contents(location)
    files = StoreFiles(location)
    if not contents.streams:
        yield f"{files.location} is not sealed"
    for stream in contents.streams.values():
        try:
            yield from _find_stream_faults(files, stream)
        except InputError as error:
            yield str(error)
    for view in contents.tables:
        try:
            read_side_table(location, view)
        except InputError as error:
            yield str(error)


def is_intact(files: StoreFiles, name: str, shard: Shard) -> bool:
    """Read all of a shard's file, and tell whether it has the checksum that its manifest gives."""
    checksum = hashlib.sha256()
    for piece in read_in_pieces(files, name, shard.bytes):
        checksum.update(piece)
    return checksum.hexdigest() == shard.sha256


def read_in_pieces(files: StoreFiles, name: str, size: int, start: int = 0) -> Iterator[bytes]:
    """Yield a file's bytes from `start` on. If it lacks the expected `size`, so do they."""
    while start < size:
        end = start + PIECE_BYTES
        if end >= size:
            end = size + 1  # one byte more, which a file of the right size does not have
        piece = files.read(name, start, end)
        if len(piece) == size:  # perhaps from a server that knows no ranges
            piece = piece[start:]
        yield piece
        if len(piece) < end - start:
            return
        start += len(piece)


def _find_stream_faults(files: StoreFiles, stream: Stream) -> Iterator[str]:
    folder = f"{files.location}/{stream.name}"
    manifest = read_manifest(files, stream)
    ids_in_rows = [clip_id for clip_id, _ in manifest.current_clips()]
    if ids_in_rows != list(manifest.rows):
        yield f"{folder} has a damaged manifest: its rows are not those of its shards"

    for number, shard in tqdm(manifest.shards.items(), stream.name, unit="shard", disable=None):
        name = shard_file(number, stream)
        try:
            if not is_intact(files, name, shard):
                files.mark_as_damaged(name)
                yield f"{files.location}/{name} is damaged: it fails its checksum"
        except InputError as error:
            yield str(error)

    if not _has_right_array_metadata(files, stream, manifest):
        yield f"{folder}/{ROOT} is damaged"


def _has_right_array_metadata(files: StoreFiles, stream: Stream, manifest: Manifest) -> bool:
    expected = json.loads(array_metadata(stream, manifest))
    try:
        found = json.loads(files.read(f"{stream.name}/{ROOT}"))
        return all(found[key] == expected[key] for key in _CHECKED_ARRAY_KEYS)
    except (ValueError, KeyError, TypeError):
        return False
