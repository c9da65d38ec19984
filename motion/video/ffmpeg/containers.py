"""Find where a container says that it ends, which FFmpeg does not tell.

It plays many cut-off downloads to the cut, and ends as if all were well.
"""

import os
import struct
from collections.abc import Iterator
from typing import BinaryIO

from motion.core.errors import ClipError

MATROSKA_MAGIC = bytes.fromhex("1a45dfa3")
_MATROSKA_SEGMENT = bytes.fromhex("18538067")
_BOXES = set(b"ftyp moov mdat moof mfra free skip wide sidx styp uuid".split())
_RIFF_HEADER_BYTES = 8
_UNKNOWN_RIFF_LENGTH = 2**32 - 1 + _RIFF_HEADER_BYTES  # of a file that was written to a pipe


def check_not_cut_off(file: BinaryIO) -> None:
    """Raise `ClipError` if an AVI, MP4, QuickTime, Matroska or WebM file ends before it should.

    The file is left at its start.
    """
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(256)
    if head.startswith(MATROSKA_MAGIC):
        promised = matroska_size(head)
    else:
        promised = max((end for _, _, end in _chunks(file, 0)), default=0)
    file.seek(0)
    if promised > size:
        raise ClipError(f"the file is cut off: {promised - size:,} bytes are missing")


def second_movie(file: BinaryIO) -> int | None:
    """Return after how many bytes another MP4 or QuickTime file follows the one at this position.

    The file is left where it stands.
    """
    position = file.tell()
    starts = (start for head, start, _ in _chunks(file, position) if head[4:8] == b"ftyp")
    second = next((start - position for start in starts if start > position), None)
    file.seek(position)
    return second


def _chunks(file: BinaryIO, position: int) -> Iterator[tuple[bytes, int, int]]:
    """Yield the first bytes, the start and the end of each top chunk of a RIFF or ISO file."""
    size = file.seek(0, os.SEEK_END)
    end = position
    while end + 16 <= size:
        file.seek(end)
        head = file.read(16)
        if head[:4] == b"RIFF":
            length = struct.unpack("<I", head[4:8])[0] + _RIFF_HEADER_BYTES
        elif head[4:8] in _BOXES:
            short_length, _, long_length = struct.unpack(">IIQ", head)
            length = long_length if short_length == 1 else short_length
        else:
            break
        if length < 8 or length == _UNKNOWN_RIFF_LENGTH:
            break
        yield head, end, end + length
        end += length


def matroska_size(head: bytes) -> int:
    """Return where a Matroska file's segment ends, or 0 if it does not say."""
    _, _, rest = head.partition(_MATROSKA_SEGMENT)
    if not rest:
        return 0
    n_length_bytes = 9 - rest[0].bit_length()
    unknown = 2 ** (7 * n_length_bytes) - 1
    length = int.from_bytes(rest[:n_length_bytes]) & unknown
    if length == unknown:
        return 0
    return len(head) - len(rest) + n_length_bytes + length
