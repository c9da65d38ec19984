"""Extract one clip on one core."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from motion.core.clips import Clip
from motion.core.flaws import Flaw
from motion.store.shards import compress
from motion.streams.kinds import Stream
from motion.streams.sample import computed


class Chunk(NamedTuple):
    """One stream of a clip, compressed, with its flaws and those of its footage."""

    data: bytes
    flaws: list[Flaw]

    @classmethod
    def of(cls, stream: Stream, stored: np.ndarray, flaws: set[Flaw]) -> Self:
        return cls(compress(stored), sorted(flaws | stream.flaws(stored)))


def extract_clip(
    clip: Clip, streams: Sequence[Stream], backend: str, secret: bytes = b""
) -> list[Chunk]:
    flaws: set[Flaw] = set()
    pairs = zip(streams, computed(clip, streams, backend, flaws, secret), strict=True)
    return [Chunk.of(stream, stored, flaws) for stream, stored in pairs]
