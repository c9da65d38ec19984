"""The bytes of a Zarr 3 shard: compressed clips one after another, then an index.

Writing these directly lets workers compress, and spares holding 128 raw clips at once.
"""

import google_crc32c
import numpy as np
from numcodecs import Zstd

from motion.streams.kinds import Stream

CLIPS_PER_SHARD = 128
INDEX_BYTES = CLIPS_PER_SHARD * 16 + 4
ZSTD_LEVEL = 1

_CODEC = Zstd(level=ZSTD_LEVEL, checksum=True)


def shard_name(number: int, stream: Stream) -> str:
    return f"c.{number}" + ".0" * len(stream.shape)


def compress(clip: np.ndarray) -> bytes:
    return bytes(_CODEC.encode(clip))


def decompress(chunk: bytes, stream: Stream, out: np.ndarray | None = None) -> np.ndarray:
    """Return a clip. A damaged chunk raises `RuntimeError` or `ValueError`."""
    clip = np.empty(stream.shape, stream.dtype) if out is None else out
    if _content_size(chunk) != clip.nbytes:  # a shorter one would leave part of `clip` as it was
        raise ValueError("a chunk does not hold one clip")
    _CODEC.decode(chunk, clip)
    return clip


def encode_index(lengths: list[int]) -> bytes:
    """Return the index of a shard whose chunks have these lengths."""
    index = np.full((CLIPS_PER_SHARD, 2), 2**64 - 1, "<u8")
    index[: len(lengths)] = np.stack([np.cumsum([0, *lengths[:-1]]), lengths], axis=1)
    return index.tobytes() + _checksum(index.tobytes())


def decode_index(data: bytes) -> list[list[int]]:
    """Return each chunk's offset and length."""
    if len(data) != INDEX_BYTES or _checksum(data[:-4]) != data[-4:]:
        raise ValueError("its index fails its checksum")
    spans: list[list[int]] = np.frombuffer(data[:-4], "<u8").reshape(-1, 2).tolist()
    return spans


def _content_size(chunk: bytes) -> int:
    """Read the size that a zstd frame promises (RFC 8878, section 3.1.1.1)."""
    flags = int.from_bytes(chunk[4:5])
    single_segment = flags >> 5 & 1
    width, start = [single_segment, 2, 4, 8][flags >> 6], 6 - single_segment
    return int.from_bytes(chunk[start : start + width], "little") + 256 * (width == 2)


def _checksum(data: bytes) -> bytes:
    return int(google_crc32c.value(data)).to_bytes(4, "little")
