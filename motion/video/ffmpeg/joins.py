"""Split a file or a pipe where recordings were joined end to end, as `cat` joins them.

FFmpeg reads a container's header once. Where a second one describes the streams anew, it stops, or
goes on with the wrong decoder. So each recording is handed to it as a file of its own.
"""

import os
import re
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from motion.video.ffmpeg.containers import MATROSKA_MAGIC, matroska_size, second_movie

_HEAD_BYTES = 3 * 192  # that tell the format
_OVERLAP_BYTES = 1024  # are searched again, since a header may lie across two reads

# Takes some bytes and their position, and returns the position of a join among them, or None.
Finder = Callable[[bytes, int], int | None]

_AVI_HEADER = re.compile(rb"(?s)RIFF.{4}AVI LIST.{4}hdrl")
_FLV_HEADER = re.compile(rb"FLV\x01[\0-\x05]\0\0\0\x09\0\0\0\0")
_MATROSKA_HEADER = re.compile(rb"(?s)\x1aE\xdf\xa3.{1,40}?B\x82.{1,8}?(?:matroska|webm)")
# An Ogg stream's first page has the flag 2, no time, any serial number, and the number 0.
_OGG_FIRST_PAGE = re.compile(rb"(?s)OggS\0\x02\0{8}.{4}\0{4}")
_OGG_LATER_PAGE = re.compile(rb"OggS\0[\0\x01\x04\x05]")

# Transport streams (ISO/IEC 13818-1). One table lists the programs, and one each program's streams.
# A packet has 188 bytes, and cameras put 4 more before each.
_TS_SYNC = re.compile(rb"(?s)G(?:.{187}G){2}|G(?:.{191}G){2}")
_TS_PROGRAMS_PACKET = b"G\x40\0"
_TS_PROGRAMS_TABLE = 0
_TS_STREAMS_TABLE = 2
_TS_VIDEO_TYPES = {0x01, 0x02, 0x10, 0x1B, 0x21, 0x24, 0x33, 0x42, 0xD1, 0xD2, 0xEA}
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class Part:
    """A binary file that begins where `file` stands, and ends at the next join.

    The join is found among the bytes that are read anyway, so a pipe can be split too.

    Args:
        file: An open binary file.
        unread: Bytes of this part that were taken from a pipe already.

    Attributes:
        head: Its first bytes.
    """

    def __init__(self, file: Any, unread: bytes = b"") -> None:
        self.name = getattr(file, "name", "")  # FFmpeg tells some formats by their suffix
        self._file = file
        self._start = file.tell() if self.seekable() else 0
        self._end = second_movie(file) if self.seekable() else None
        self._position = 0
        self._recent = b""  # the bytes before `_position`
        while len(unread) < _HEAD_BYTES and (more := file.read(_HEAD_BYTES - len(unread))):
            unread += more
        self._unread = unread
        self.head = unread[:_HEAD_BYTES]
        self._find_join = _choose_finder(self.head)

    @property
    def has_overrun(self) -> bool:
        """Whether the first bytes of the next header were handed on before it was recognised."""
        return self._end is not None and self._position > self._end

    def following(self) -> "Part | None":
        """Return the part after this one, once this has been read to its end."""
        if self._end is None:
            return None
        if self.seekable():
            self._file.seek(self._start + self._end)
            return Part(self._file)
        return Part(self._file, self._unread)

    def read(self, size: int) -> bytes:
        if self._end is not None:
            size = min(size, self._end - self._position)
        if size <= 0:
            return b""
        data = self._unread[:size] or self._file.read(size)
        self._unread = self._unread[size:]
        if self._find_join:
            searched = self._recent + data
            searched_from = self._position - len(self._recent)
            self._recent = searched[-_OVERLAP_BYTES:]
            join = self._find_join(searched, searched_from)
            if join is not None:
                self._end = join
                self._unread = searched[join - searched_from :] + self._unread
                data = data[: max(join - self._position, 0)]
        self._position += len(data)
        return data

    def seekable(self) -> bool:
        return hasattr(self._file, "seekable") and self._file.seekable()

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_CUR:
            offset += self._position
        elif whence == os.SEEK_END:
            offset += self._end or self._file.seek(0, os.SEEK_END) - self._start
        n_recent = min(max(offset, 0), _OVERLAP_BYTES) if self._find_join else 0
        self._file.seek(self._start + offset - n_recent)
        self._recent = self._file.read(n_recent)
        self._unread = b""
        self._position = offset
        return offset


def _choose_finder(head: bytes) -> Finder | None:
    """Return what finds joins in the format that begins with `head`, if anything does."""
    for header in (_AVI_HEADER, _FLV_HEADER):
        if header.match(head):
            return _HeaderFinder(header, after=1)
    if head.startswith(MATROSKA_MAGIC):  # a file that is attached inside it is no join
        return _HeaderFinder(_MATROSKA_HEADER, after=matroska_size(head) or 1)
    if head.startswith(b"OggS"):
        return _OggFinder()
    if _TS_SYNC.search(head):
        return _TransportFinder()
    return None


class _HeaderFinder:
    """Finds a file's header once more, at or `after` some position."""

    def __init__(self, header: re.Pattern[bytes], after: int) -> None:
        self._header = header
        self._after = after

    def __call__(self, data: bytes, position: int) -> int | None:
        found = self._header.search(data, max(self._after - position, 0))
        return position + found.start() if found else None


class _OggFinder:
    """An Ogg file opens with a first page for each stream. Any later one begins a recording."""

    def __init__(self) -> None:
        self._first_pages: _HeaderFinder | None = None

    def __call__(self, data: bytes, position: int) -> int | None:
        if self._first_pages is None:
            later_page = _OGG_LATER_PAGE.search(data)
            if not later_page:
                return None
            self._first_pages = _HeaderFinder(_OGG_FIRST_PAGE, position + later_page.start())
        return self._first_pages(data, position)


class _TransportFinder:
    """Finds where a transport stream's tables name other programs, or other video streams.

    Where they stay the same, FFmpeg reads on, and only the clock starts again.
    """

    def __init__(self) -> None:
        self._programs: set[bytes] = set()
        self._videos: dict[bytes, list[tuple[int, int]]] = {}  # by program

    def __call__(self, data: bytes, position: int) -> int | None:
        for start in _possible_tables(data):
            table = data[start : start + 3 + _twelve_bits(data, start + 1)]
            if _has_right_checksum(table) and self._is_new(table[:-4]):
                programs_packet = data.rfind(_TS_PROGRAMS_PACKET, max(start - 3 * 192, 0), start)
                join = position + (programs_packet if programs_packet >= 0 else start)
                return max(join, 1)
        return None

    def _is_new(self, table: bytes) -> bool:
        """Tell whether a table contradicts the first of its kind."""
        if table[0] == _TS_PROGRAMS_TABLE:
            entries = range(8, len(table), 4)
            programs = {table[at : at + 2] for at in entries} - {b"\0\0"}  # that is the network
            self._programs = self._programs or programs
            return bool(programs) and programs.isdisjoint(self._programs)
        videos = _video_streams(table)
        return bool(videos) and self._videos.setdefault(table[3:5], videos) != videos


def _possible_tables(data: bytes) -> list[int]:
    """Return where a table may begin: after a 0, with its kind and then the bits 101100."""
    values = np.frombuffer(data, np.uint8)
    starts = 1 + np.flatnonzero((values[:-2] == 0) & (values[2:] & 0xFC == 0xB0))
    return [at for at in starts.tolist() if data[at] in (_TS_PROGRAMS_TABLE, _TS_STREAMS_TABLE)]


def _video_streams(table: bytes) -> list[tuple[int, int]]:
    """Return the codec and the packet identifier (PID) of each video in a program's table."""
    videos = []
    at = 12 + _twelve_bits(table, 10)
    while at + 5 <= len(table):
        if table[at] in _TS_VIDEO_TYPES:
            videos.append((table[at], int.from_bytes(table[at + 1 : at + 3]) & 0x1FFF))
        at += 5 + _twelve_bits(table, at + 3)
    return videos


def _twelve_bits(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 2]) & 0xFFF


def _has_right_checksum(table: bytes) -> bool:
    """MPEG's CRC is zlib's with the bits of each byte reversed. Over a whole table it leaves 0."""
    return zlib.crc32(table.translate(_REVERSED_BITS)) == 0xFFFFFFFF
