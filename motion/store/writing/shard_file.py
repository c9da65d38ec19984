"""Write one shard's file, a clip at a time."""

import hashlib
import os
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO, Self

from motion.store.format.manifest import ClipKey, Shard
from motion.store.format.paths import WORK
from motion.store.format.shards import encode_index


class ShardFile:
    """A shard that is being filled. It is removed at the end of the `with` block, unless moved.

    Attributes:
        path: Its temporary file, which the first clip creates.
        clips: The clips in it so far.
    """

    def __init__(self, store: Path) -> None:
        self.path = store / WORK / f"{uuid.uuid4().hex}.partial"
        self.clips: list[ClipKey] = []
        self._file: BinaryIO | None = None
        self._hash = hashlib.sha256()
        self._lengths: list[int] = []
        self._flaws: dict[str, list[str]] = {}

    @property
    def can_finish(self) -> bool:
        """Whether no write has failed. A failed one leaves part of a chunk that no clip owns."""
        if self._file is None:
            return True
        return not self._file.closed and self._file.tell() == sum(self._lengths)

    def append(self, key: ClipKey, chunk: bytes, flaws: Iterable[str]) -> None:
        """Add a clip's compressed bytes, with the codes of what extraction found wrong with it."""
        self._write(chunk)
        clip_id, _ = key
        codes = [str(flaw) for flaw in flaws]
        if codes:
            self._flaws[clip_id] = codes
        self._lengths.append(len(chunk))
        self.clips.append(key)

    def finish(self, keyed: bool) -> Shard:
        """Write the index, close the file, and return its entry for a manifest.

        Args:
            keyed: Whether it holds protected flow whose draws a secret seeded.
        """
        self._write(encode_index(self._lengths))
        with self._open() as file:
            file.flush()
            os.fsync(file.fileno())
            size = file.tell()
        return Shard(
            bytes=size,
            sha256=self._hash.hexdigest(),
            clips=self.clips,
            flaws=self._flaws,
            keyed=keyed,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.path.unlink(missing_ok=True)

    def _open(self) -> BinaryIO:
        if self._file is None:
            self._file = self.path.open("xb")
        return self._file

    def _write(self, data: bytes) -> None:
        self._open().write(data)
        self._hash.update(data)
