"""Read the clips of one sealed stream, as they are stored."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from motion.core.errors import InputError
from motion.core.flaws import summarise_flaws
from motion.store.format.manifest import Manifest
from motion.store.format.paths import MANIFEST, shard_file
from motion.store.format.shards import (
    CLIPS_PER_SHARD,
    DAMAGE_ERRORS,
    INDEX_BYTES,
    ShardIndex,
    decode_index,
    decompress,
)
from motion.store.reading.files import Location, MissingError, StoreFiles
from motion.store.reading.metadata import read_manifest
from motion.streams.kinds import Stream


class UnknownClipError(InputError, KeyError):
    """A stream has no clip of this id."""

    __str__ = InputError.__str__  # KeyError would put the message in quotes


class StreamReader:
    """Reads one sealed stream. Several threads may read at once, while others write to the store.

    Its methods raise `UnknownClipError` for an id that the stream lacks, and `InputError` for a
    clip that is missing or damaged.

    Attributes:
        stream: The stream's settings.
        manifest: Its manifest.
        rows: The row of each clip that can be read, by id.
        skipped: Why each of the others could not be extracted, by id.
    """

    def __init__(self, store: Location, stream: Stream) -> None:
        self.stream = stream
        self._files = StoreFiles(store)
        self._folder = f"{self._files.location}/{stream.name}"
        self._load_manifest()

    def fingerprint(self, clip_id: str) -> str:
        """Return the fingerprint of the footage that a clip was extracted from."""
        _, fingerprint = self._locate(self.manifest, clip_id)
        return fingerprint

    def read(self, clip_id: str, out: np.ndarray | None = None) -> np.ndarray:
        """Return a clip, in the stream's shape and 8-bit type. It is `out`, if that is given."""
        _, clip = self._read(clip_id, out)
        return clip

    def checked_chunk(self, clip_id: str) -> bytes:
        """Return a clip's compressed bytes, once they have passed their checksum."""
        chunk, _ = self._read(clip_id, None)
        return chunk

    def _load_manifest(self) -> None:
        self.manifest = read_manifest(self._files, self.stream)
        self.rows = self.manifest.rows
        self.skipped = self.manifest.skipped
        self._indexes: dict[int, ShardIndex] = {}  # of the shards that were read so far

    def _locate(self, manifest: Manifest, clip_id: str) -> tuple[int, str]:
        """Return a clip's row, and the fingerprint of its footage."""
        if clip_id not in manifest.rows:
            message = f"{self._folder} has no clip {clip_id!r}"
            if clip_id in manifest.skipped:
                message += f": it was skipped ({manifest.skipped[clip_id]})"
            raise UnknownClipError(message)
        row = manifest.rows[clip_id]
        stored_id, fingerprint = manifest.clip_in_row(row) or (None, "")
        if stored_id != clip_id:
            raise InputError(f"{self._folder}/{MANIFEST} is damaged at {clip_id!r}")
        return row, fingerprint

    def _read(self, clip_id: str, out: np.ndarray | None) -> tuple[bytes, np.ndarray]:
        """Return a clip's chunk, and the clip that it holds."""
        # Another thread may load a newer manifest meanwhile, so we keep to the present one.
        manifest = self.manifest
        indexes = self._indexes
        row, fingerprint = self._locate(manifest, clip_id)
        number, slot = divmod(row, CLIPS_PER_SHARD)
        file = shard_file(number, self.stream)
        size = manifest.shards[number].bytes
        try:
            if number not in indexes:
                indexes[number] = decode_index(self._read_range(file, size - INDEX_BYTES, size))
            start, length = indexes[number][slot]
            if start + length > size:
                raise ValueError("its index points past its end")
            chunk = self._read_range(file, start, start + length)
            return chunk, decompress(chunk, self.stream, out)
        except MissingError as error:
            self._load_manifest()  # erasing other clips, or a repair, may have moved this one
            new_row, new_fingerprint = self._locate(self.manifest, clip_id)
            if new_fingerprint == fingerprint and new_row != row:
                return self._read(clip_id, out)
            raise InputError(f"{error}. Pull or extract again.") from None
        except DAMAGE_ERRORS as error:
            self._files.mark_as_damaged(file)
            raise InputError(
                f"{self._files.location}/{file} is damaged ({error}). Pull or extract again."
            ) from None

    def _read_range(self, file: str, start: int, end: int) -> bytes:
        data = self._files.read(file, start, end)
        if len(data) > end - start:
            raise InputError(
                f"the server of {self._files.location} cannot send parts of files (HTTP Range). "
                "Copy the store with `motion pull`."
            )
        return data


def extraction_warnings(readers: Iterable[StreamReader], named: bool = True) -> list[str]:
    """Return a sentence for each flaw that extraction found in some streams' clips.

    Args:
        readers: The streams.
        named: Whether each sentence names a few of the clips.
    """
    flaws_by_clip = defaultdict[str, set[str]](set)
    for reader in readers:
        for clip_id in reader.rows:
            flaws_by_clip[clip_id].update(reader.manifest.flaws(clip_id))
    return summarise_flaws(flaws_by_clip, len(flaws_by_clip), named)
