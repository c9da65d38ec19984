"""Find the footage under a folder, and identify it."""

import json
import mimetypes
import os
from collections.abc import Iterator
from pathlib import Path
from stat import S_ISDIR

from motion.clips import UNREADABLE, Clip
from motion.datasets.names import VIDEO_SUFFIXES
from motion.errors import ClipError, InputError
from motion.files import digest, fingerprint, write_text
from motion.video.folders import IMAGE_SUFFIXES, is_frame, numbered_frames

_KNOWN_SUFFIXES = frozenset(mimetypes.MimeTypes().types_map[True]) | {".part", ".crdownload"}
_SYSTEM_FOLDERS = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"})


def scan(root: Path) -> dict[str, list[str]]:
    """Map each clip's id to its paths. There are several where only their extensions differ."""
    found: dict[str, list[str]] = {}
    for name, path in _walk(str(root), "", frozenset()):
        found.setdefault(name or root.resolve().name, []).append(path)
    return found


def only_path(name: str, paths: list[str]) -> str:
    if len(paths) > 1:
        raise InputError(f"{' and '.join(paths)} would both be the clip {name}. Move one away.")
    return paths[0]


def with_fingerprints(clips: list[Clip], cache_file: Path | None = None) -> list[Clip]:
    """Identify each clip's footage. Files are read only if the cache has no entry that is fresh."""
    cache = json.loads(cache_file.read_bytes()) if cache_file and cache_file.exists() else {}
    known = {path: _identify(path, cache) for path in {clip.path for clip in clips if clip.path}}
    if cache_file:
        write_text(cache_file, json.dumps(cache, sort_keys=True))
    return [clip._replace(fingerprint=known.get(clip.path, "")) for clip in clips]


def _identify(path: str, cache: dict[str, list[str]]) -> str:
    try:
        status = os.stat(path)
        if S_ISDIR(status.st_mode):
            frames = numbered_frames(Path(path))
            ends = [fingerprint(frame) for frame in frames[:1] + frames[-1:]]
            return digest([ends, [(frame.name, frame.stat().st_size) for frame in frames]])
        stamp = f"{status.st_size}-{status.st_mtime_ns}"
        if cache.get(path, [""])[0] != stamp:
            cache[path] = [stamp, fingerprint(path)]
        return cache[path][1]
    except OSError:
        return UNREADABLE  # extraction skips it, with the reason


def _walk(folder: str, prefix: str, above: frozenset[str]) -> Iterator[tuple[str, str]]:
    real = os.path.realpath(folder)
    if real in above:  # a link back to a parent
        return
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    frames, holds_clips = 0, False
    for entry in entries:
        if entry.name.startswith(".") or entry.name in _SYSTEM_FOLDERS:
            continue
        stem, suffix = os.path.splitext(_printable(entry.name))
        if entry.is_dir():
            for clip in _walk(entry.path, f"{prefix}{stem}{suffix}/", above | {real}):
                holds_clips = True
                yield clip
        elif suffix.lower() in IMAGE_SUFFIXES:
            frames += is_frame(entry.name)
        elif suffix.lower() in VIDEO_SUFFIXES or _plays(entry, suffix.lower()):
            holds_clips = True
            yield prefix + stem, entry.path
    if frames > 1 and not holds_clips:  # beside videos, images are thumbnails
        yield prefix.removesuffix("/"), folder


def _printable(name: str) -> str:
    """Spell out the bytes of a file name that are not UTF-8, so that it can be an id."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _plays(entry: os.DirEntry[str], suffix: str) -> bool:
    """Ask FFmpeg about a file whose name does not say what it is."""
    if suffix in _KNOWN_SUFFIXES or not entry.is_file():
        return False
    import av

    from motion.video.decode import open_video

    try:
        with open_video(entry.path) as stream:
            return (
                stream.width > 0
                and stream.frames != 1
                and "pipe" not in stream.container.format.name
            )
    except (ClipError, av.FFmpegError, OSError):
        return False
