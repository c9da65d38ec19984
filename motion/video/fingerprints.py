"""Identify a clip's footage by its content."""

import os
from pathlib import Path
from stat import S_ISDIR

from motion.clips import UNREADABLE, Clip
from motion.errors import ClipError
from motion.files import digest, fingerprint
from motion.video.arrays import ARRAY_SUFFIXES
from motion.video.faults import raise_if_machine_fault
from motion.video.folders import every_frame

# An array's ends may be all background, so pieces from between them count too.
_ARRAY_PIECES = 254


def identify(path: str, cache: dict[str, list[str]]) -> str:
    """A file is read only if the `cache` has no fresh entry for it."""
    try:
        status = os.stat(path)
        if S_ISDIR(status.st_mode):
            frames = every_frame(Path(path))
            ends = [fingerprint(frame) for frame in frames[:1] + frames[-1:]]
            return digest([ends, [(frame.name, frame.stat().st_size) for frame in frames]])
        stamp = f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"  # `cp -p` keeps two
        if cache.get(path, [""])[0] != stamp:
            is_array = Path(path).suffix.lower() in ARRAY_SUFFIXES
            cache[path] = [stamp, fingerprint(path, _ARRAY_PIECES * is_array)]
        return cache[path][1]
    except OSError as error:
        raise_if_machine_fault(error, path)
        return UNREADABLE  # extraction skips it, with the reason


def check_unchanged(clip: Clip) -> None:
    """Refuse footage that is not what its fingerprint was taken from."""
    if clip.fingerprint.isalnum() and clip.fingerprint != UNREADABLE and os.path.isfile(clip.path):
        return  # a generated video, which is known by its settings
    if clip.fingerprint and identify(clip.path, {}) != clip.fingerprint:
        raise ClipError("its file changed during the run, and is read on the next")
