"""Extract one clip on one core."""

from typing import NamedTuple, Self

from motion.core.clips import Clip
from motion.core.flaws import Flaw
from motion.store.format.shards import compress
from motion.streams.extractor import Extractor, StreamClip
from motion.video.sources.files import FileSource


class Chunk(NamedTuple):
    """One stream of a clip, compressed, with its flaws and those of its footage."""

    data: bytes
    flaws: list[Flaw]

    @classmethod
    def of(cls, clip: StreamClip) -> Self:
        return cls(compress(clip.stored), sorted(clip.all_flaws()))


def extract_clip(clip: Clip, extractor: Extractor) -> list[Chunk]:
    """Return a chunk for each of the extractor's streams. Raise `ClipError` if there are none."""
    return [Chunk.of(extracted) for extracted in extractor.extract(FileSource(clip))]
