"""Read the files of a tar or a zip that holds one clip's frames. Nothing is written to disk."""

import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, NamedTuple

from motion.core.errors import ClipError
from motion.core.faults import raise_if_machine_fault
from motion.video.folders.names import (
    FRAME_SUFFIXES,
    GRID_SUFFIXES,
    VIDEO_SUFFIXES,
    has_preview_word,
    is_hidden,
    is_numbered,
    is_preview_folder,
    split_suffix,
)
from motion.video.picture import MAX_FRAMES

ARCHIVE_SUFFIX = re.compile(r"(?i)\.(zip|tar|tar\.(gz|bz2|xz)|tgz|tbz2?|txz)$")
MAX_FILE_BYTES = 2**29  # of one member
MAX_UNPACKED_BYTES = 16 * 2**30  # of a compressed tar, which can only be read from its start
BATCH_BYTES = 2**28  # of such a tar's members, which are held to read them out of their order
CACHED_LISTS = 4
UNPACK = "Unpack it"

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_COMPRESSION_SIGNATURES = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ")
# zipfile raises the last two for a method that it lacks, and for a password.
_READ_ERRORS = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(OSError, EOFError, KeyError, UnicodeError, NotImplementedError, RuntimeError),
)

Member = tarfile.TarInfo | zipfile.ZipInfo


class NotOneClipError(ClipError):
    """An archive holds something other than the frames of one clip."""


class Archive(NamedTuple):
    """An archive whose numbered files have been found, but not read.

    Attributes:
        members: Those files, by their names without the one folder that they lie in.
    """

    path: Path
    members: dict[str, Member]

    def read(self, names: Sequence[str]) -> Iterator[bytes]:
        """Yield the bytes of these files in turn. Raise `ClipError` if the archive is damaged."""
        members = [self.members[name] for name in names]
        with _clip_errors(self.path), _open(self.path) as archive:
            for batch in _batches(members) if _is_compressed_tar(self.path) else zip(members):
                in_order = sorted(batch, key=_offset)
                data = {_offset(member): _read_member(archive, member) for member in in_order}
                yield from (data[_offset(member)] for member in batch)


def is_archive(path: Path) -> bool:
    """Tell whether a file is a tar or a zip, both by its name and by its first bytes."""
    if not ARCHIVE_SUFFIX.search(path.name) or not path.is_file():
        return False
    return has_archive_signature(_first_block(path))


def has_archive_signature(head: bytes) -> bool:
    """Tell whether a file's first 512 bytes are those of a tar, a zip, or a compressed file."""
    return head.startswith(_ZIP_SIGNATURES + _COMPRESSION_SIGNATURES) or head[257:262] == b"ustar"


def list_archive(path: Path) -> Archive:
    """Find an archive's numbered files. A process does so once, however many segments it cuts.

    Raises:
        NotOneClipError: It holds videos, or frames in several folders. It is read no further.
        ClipError: It is damaged, or past a limit.
    """
    status = path.stat()
    return _list(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(CACHED_LISTS)
def _list(path: Path, version: tuple[int, ...]) -> Archive:
    """`version` keeps a changed file from the cache."""
    images: dict[str, dict[str, Member]] = {}  # by their folder, and then their name
    texts: dict[str, dict[str, Member]] = {}
    with _clip_errors(path), _open(path) as archive:
        for member in _walk(archive, _is_compressed_tar(path)):
            *folders, name = _parts(member)
            if any(is_hidden(part) or is_preview_folder(part, [], False) for part in folders):
                continue
            if is_hidden(name):
                continue
            is_video = split_suffix(name)[1] in VIDEO_SUFFIXES and not has_preview_word(name)
            if is_video or ARCHIVE_SUFFIX.search(name):
                kind = "videos" if is_video else "archives"
                raise NotOneClipError(f"it is an archive of {kind}, such as {name}. {UNPACK}")
            if _size(member) > MAX_FILE_BYTES:
                raise NotOneClipError(
                    f"its file {name} is past the limit of {MAX_FILE_BYTES >> 20} MB. {UNPACK}"
                )
            if is_numbered(name, FRAME_SUFFIXES):
                _add(images, "/".join(folders), name, member)
            elif is_numbered(name, GRID_SUFFIXES):
                texts.setdefault("/".join(folders), {})[name] = member

    series_folders = _with_series(images) or _with_series(texts)
    if len(series_folders) > 1:
        raise _several_folders(series_folders)
    folder = series_folders[0] if series_folders else ""
    return Archive(path, images.get(folder, {}) | texts.get(folder, {}))


def _add(images: dict[str, dict[str, Member]], folder: str, name: str, member: Member) -> None:
    """Note an image. An archive of many clips is refused as soon as that shows."""
    images.setdefault(folder, {})[name] = member
    if len(images[folder]) == 2 and len(_with_series(images)) > 1:
        raise _several_folders(_with_series(images))


def _with_series(files: dict[str, dict[str, Member]]) -> list[str]:
    return [folder for folder, members in files.items() if len(members) > 1]


def _several_folders(folders: list[str]) -> NotOneClipError:
    first, second, *_ = (folder or "." for folder in folders)
    return NotOneClipError(
        f"it is an archive of several clips, with frames in {first}/ and {second}/. {UNPACK}"
    )


def _walk(archive: tarfile.TarFile | zipfile.ZipFile, is_compressed: bool) -> Iterator[Member]:
    """Yield an archive's files. Each is checked against the limits before it is passed over."""
    members: Iterable[Member] = (
        archive.infolist() if isinstance(archive, zipfile.ZipFile) else archive
    )
    for count, member in enumerate(members, 1):
        if count > 2 * MAX_FRAMES:  # each frame may have a file beside it
            raise NotOneClipError(f"it is past the limit of {2 * MAX_FRAMES:,} files. {UNPACK}")
        if is_compressed and _offset(member) + _size(member) > MAX_UNPACKED_BYTES:
            raise NotOneClipError(
                f"it is past the limit of {MAX_UNPACKED_BYTES >> 30} GB when unpacked. {UNPACK}"
            )
        is_folder = member.is_dir() if isinstance(member, zipfile.ZipInfo) else member.isdir()
        if not is_folder:
            yield member
    if isinstance(archive, tarfile.TarFile):
        _check_end(archive)


def _check_end(archive: tarfile.TarFile) -> None:
    """tarfile stops at a damaged or missing header as if all were well. A whole tar ends in zeros.

    Reading on to the end also has a compressed file's checksum compared.
    """
    file = archive.fileobj
    assert file is not None
    end = file.read(BATCH_BYTES // 16)  # tarfile has read the first of the two blocks of zeros
    if not end or end.strip(b"\0"):
        raise ClipError("the archive is cut off or damaged")


def _batches(members: list[Member]) -> Iterator[list[Member]]:
    """Cut members into runs that are read in one pass. Each step back starts a new pass."""
    offsets = [_offset(member) for member in members]
    max_bytes = 0 if offsets == sorted(offsets) else BATCH_BYTES
    batch: list[Member] = []
    n_bytes = 0
    for member in members:
        batch.append(member)
        n_bytes += _size(member)
        if n_bytes >= max_bytes:
            yield batch
            batch = []
            n_bytes = 0
    yield batch


def _open(path: Path) -> tarfile.TarFile | zipfile.ZipFile:
    if _first_block(path).startswith(_ZIP_SIGNATURES):
        return zipfile.ZipFile(path)
    return tarfile.open(path)


def _read_member(archive: tarfile.TarFile | zipfile.ZipFile, member: Member) -> bytes:
    file: IO[bytes] | None = None
    if isinstance(archive, zipfile.ZipFile) and isinstance(member, zipfile.ZipInfo):
        if member.flag_bits & 1:
            raise ClipError(f"the archive has a password. {UNPACK}")
        file = archive.open(member)
    elif isinstance(archive, tarfile.TarFile) and isinstance(member, tarfile.TarInfo):
        file = archive.extractfile(member)  # which follows a link only within the archive
    if file is None:
        raise ClipError(f"its frame {_parts(member)[-1]} is no file")
    with file:
        return file.read(MAX_FILE_BYTES)


def _parts(member: Member) -> list[str]:
    """Return a member's folders and its name. Some tools on Windows write backslashes."""
    name = member.filename if isinstance(member, zipfile.ZipInfo) else member.name
    return [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")] or ["."]


def _size(member: Member) -> int:
    return member.file_size if isinstance(member, zipfile.ZipInfo) else member.size


def _offset(member: Member) -> int:
    return member.header_offset if isinstance(member, zipfile.ZipInfo) else member.offset


def _first_block(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(tarfile.BLOCKSIZE)


def _is_compressed_tar(path: Path) -> bool:
    return _first_block(path).startswith(_COMPRESSION_SIGNATURES)


@contextmanager
def _clip_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except _READ_ERRORS as error:
        raise_if_machine_fault(error, path)
        cause = str(getattr(error, "strerror", None) or error).partition("\n")[0].rstrip(":")
        raise ClipError(f"the archive is cut off or damaged: {cause}") from None
