"""Spot cut-off downloads. FFmpeg plays many of them to the cut, and ends as if all were well."""

import os
import struct
from typing import BinaryIO

from motion.core.errors import ClipError

_MATROSKA_MAGIC = bytes.fromhex("1a45dfa3")
_MATROSKA_SEGMENT = bytes.fromhex("18538067")
_BOXES = {b"ftyp", b"moov", b"mdat", b"moof", b"free", b"skip", b"wide", b"sidx", b"styp", b"uuid"}
_RIFF_HEADER_BYTES = 8
_UNKNOWN_RIFF_LENGTH = 2**32 - 1 + _RIFF_HEADER_BYTES  # of a file that was written to a pipe


def check_not_cut_off(file: BinaryIO) -> None:
    """Raise `ClipError` if an AVI, MP4, QuickTime, Matroska or WebM file ends before it should.

    The file is left at its start.
    """
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(256)
    is_matroska = head.startswith(_MATROSKA_MAGIC)
    promised = _matroska_size(head) if is_matroska else _end_of_chunks(file, size)
    file.seek(0)
    if promised > size:
        raise ClipError(f"the file is cut off: {promised - size:,} bytes are missing")


def _end_of_chunks(file: BinaryIO, size: int) -> int:
    """Walk the top level of a RIFF or ISO media file, for as long as it has one."""
    end = 0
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
        end += length
    return end


def _matroska_size(head: bytes) -> int:
    """Return where the file's segment ends, or 0 if it does not say."""
    _, _, rest = head.partition(_MATROSKA_SEGMENT)
    if not rest:
        return 0
    n_length_bytes = 9 - rest[0].bit_length()
    unknown = 2 ** (7 * n_length_bytes) - 1
    length = int.from_bytes(rest[:n_length_bytes]) & unknown
    if length == unknown:
        return 0
    return len(head) - len(rest) + n_length_bytes + length
