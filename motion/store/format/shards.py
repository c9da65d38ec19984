"""The bytes of a Zarr 3 shard: a compressed chunk for each clip, and then an index.

We write these ourselves, and not through zarr. That lets workers compress, and spares holding 128
raw clips at once.
"""

import google_crc32c
import numpy as np
from numcodecs import Zstd

from motion.streams.kinds import Stream

CLIPS_PER_SHARD = 128
ZSTD_LEVEL = 1

# The index has an offset and a length for each slot, and ends with their CRC32C.
_INDEX_DTYPE = np.dtype("<u8")
_EMPTY_SLOT = 2**64 - 1
_CRC_BYTES = 4
INDEX_BYTES = CLIPS_PER_SHARD * 2 * _INDEX_DTYPE.itemsize + _CRC_BYTES

ShardIndex = list[list[int]]  # each slot's offset and length, in bytes

# What `decode_index` and `decompress` raise for damaged bytes.
DAMAGE_ERRORS = (ValueError, RuntimeError)

_CODEC = Zstd(level=ZSTD_LEVEL, checksum=True)


def compress(clip: np.ndarray) -> bytes:
    """Return the chunk that holds a clip."""
    return bytes(_CODEC.encode(clip))


def decompress(chunk: bytes, stream: Stream, out: np.ndarray | None = None) -> np.ndarray:
    """Return the clip in a chunk, in the stream's shape and type. It is `out`, if that is given.

    Raises:
        ValueError, RuntimeError: The chunk is damaged.
    """
    clip = np.empty(stream.shape, stream.dtype) if out is None else out
    if _content_size(chunk) != clip.nbytes:  # a shorter one would leave part of `clip` as it was
        raise ValueError("a chunk does not hold one clip")
    _CODEC.decode(chunk, clip)
    return clip


def encode_index(lengths: list[int]) -> bytes:
    """Return the index of a shard whose chunks have these lengths."""
    index = np.full((CLIPS_PER_SHARD, 2), _EMPTY_SLOT, _INDEX_DTYPE)
    index[: len(lengths), 0] = np.cumsum([0, *lengths[:-1]])
    index[: len(lengths), 1] = lengths
    entries = index.tobytes()
    return entries + _checksum(entries)


def decode_index(data: bytes) -> ShardIndex:
    """Parse the last `INDEX_BYTES` of a shard.

    Raises:
        ValueError: They are damaged.
    """
    entries = data[:-_CRC_BYTES]
    if len(data) != INDEX_BYTES or _checksum(entries) != data[-_CRC_BYTES:]:
        raise ValueError("its index fails its checksum")
    index: ShardIndex = np.frombuffer(entries, _INDEX_DTYPE).reshape(-1, 2).tolist()
    return index


def _content_size(chunk: bytes) -> int:
    """Read the size that a zstd frame promises (RFC 8878, section 3.1.1.1)."""
    descriptor = int.from_bytes(chunk[4:5])  # it follows the magic number
    is_single_segment = bool(descriptor & 0b0010_0000)
    size_flag = descriptor >> 6
    has_size = size_flag > 0 or is_single_segment
    width = 2**size_flag if has_size else 0
    start = 5 if is_single_segment else 6  # other frames have a byte for their window first
    size = int.from_bytes(chunk[start : start + width], "little")
    return size + 256 if width == 2 else size  # two bytes count from 256


def _checksum(data: bytes) -> bytes:
    return int(google_crc32c.value(data)).to_bytes(_CRC_BYTES, "little")
