"""Spot cut-off downloads. FFmpeg plays many of them to the cut, and ends as if all were well."""

import os
import struct
from typing import BinaryIO

_MATROSKA = bytes.fromhex("1a45dfa3")
_SEGMENT = bytes.fromhex("18538067")
_BOXES = {b"ftyp", b"moov", b"mdat", b"moof", b"free", b"skip", b"wide", b"sidx", b"styp", b"uuid"}


def missing_bytes(file: BinaryIO) -> int:
    """Return how far an AVI, MP4, QuickTime, Matroska or WebM file falls short of its header."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(256)
    promised = _matroska_size(head) if head.startswith(_MATROSKA) else _end_of_chunks(file, size)
    file.seek(0)
    return max(promised - size, 0)


def _end_of_chunks(file: BinaryIO, size: int) -> int:
    """Walk the top level of a RIFF or ISO media file, for as long as it has one."""
    end = 0
    while end + 16 <= size:
        file.seek(end)
        head = file.read(16)
        if head[:4] == b"RIFF":
            length = struct.unpack("<I", head[4:8])[0] + 8
        elif head[4:8] in _BOXES:
            short, _, long = struct.unpack(">IIQ", head)
            length = long if short == 1 else short
        else:
            break
        if length < 8 or length == 2**32 + 7:  # written to a pipe, with no size
            break
        end += length
    return end


def _matroska_size(head: bytes) -> int:
    _, found, rest = head.partition(_SEGMENT)
    if not (found and rest):
        return 0
    width = 9 - rest[0].bit_length()
    unknown = 2 ** (7 * width) - 1
    length = int.from_bytes(rest[:width]) & unknown
    return 0 if length == unknown else len(head) - len(rest) + width + length
