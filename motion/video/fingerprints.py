"""Three ways to know a clip's footage, from the cheapest to the surest.

A stamp costs no reading, samples cost little, and a checksum reads all. A fingerprint names one
version of a video. It is its samples' digest, and ends in `+CHECKSUM` if other footage has the same
samples. `motion.datasets.identity` hands fingerprints out.
"""

import hashlib
import os
from itertools import islice
from pathlib import Path
from stat import S_ISDIR
from typing import NamedTuple

from motion.core.clips import UNREADABLE, Clip
from motion.core.errors import ClipError
from motion.core.faults import raise_if_machine_fault
from motion.core.files import END_BYTES, digest, fingerprint, text_digest
from motion.video.arrays import ARRAY_SUFFIXES
from motion.video.folders import every_frame

CHANGED = "its file changed during the run, and is read on the next"
# An array's ends may be all background, so pieces from between them count too.
_ARRAY_PIECES = 254
_COMPARED_FRAMES = 8


class Stamp(NamedTuple):
    """`state` changes whenever the footage may have. `modified` is its newest time, in ns."""

    state: str
    modified: int


def stamp_of(path: str) -> Stamp:
    """Raise `OSError` if the footage is not there, as in a folder whose frames were deleted."""
    status = os.stat(path)
    statuses = [*map(os.stat, _files_of(path))] if S_ISDIR(status.st_mode) else [status]
    if not statuses:
        raise FileNotFoundError(path)
    # `cp -p` keeps a file's size and its time of modification, but not the other two.
    states = [f"{x.st_size}-{x.st_mtime_ns}-{x.st_ctime_ns}-{x.st_ino}" for x in statuses]
    return Stamp(text_digest(" ".join(states)), max(x.st_mtime_ns for x in statuses))


def samples_of(path: str) -> str:
    """Return a digest of a file's size and both ends, or of a folder's listing and end frames."""
    if os.path.isdir(path):
        frames = every_frame(Path(path))
        ends = [fingerprint(frame) for frame in frames[:1] + frames[-1:]]
        return digest([ends, [(frame.name, frame.stat().st_size) for frame in frames]])
    return fingerprint(path, _ARRAY_PIECES if _is_array(path) else 0)


def checksum_of(path: str) -> str:
    """Return a digest of every byte of a file, or of a folder's frames."""
    whole = hashlib.sha256()
    for name in _files_of(path):
        with open(name, "rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:24]


def with_checksum(samples: str, checksum: str) -> str:
    """Return the fingerprint of footage that its samples do not tell from other footage."""
    return f"{samples}+{checksum}"


def samples_in(fingerprint: str) -> str:
    return fingerprint.partition("+")[0]


def covers_every_byte(fingerprint: str) -> bool:
    """Tell whether a fingerprint has a checksum, or is of a file no longer than its ends."""
    size, dash, _ = fingerprint.partition("-")
    return "+" in fingerprint or (bool(dash) and size.isdecimal() and int(size) <= 2 * END_BYTES)


def can_hide_edits(path: str) -> bool:
    """Tell whether an edit in the middle could leave the samples as they were.

    That is so where all frames take the same room. In compressed footage, an edit changes the size.
    """
    if os.path.isdir(path):
        return len({os.path.getsize(frame) for frame in _files_of(path)}) == 1
    if _is_array(path):
        return os.path.getsize(path) > (_ARRAY_PIECES + 2) * END_BYTES
    import av

    from motion.video.videos import open_video, packets

    try:
        with open_video(path) as stream:
            first = islice(packets(stream), _COMPARED_FRAMES)
            return len({packet.size for packet in first if packet.size}) == 1
    except (ClipError, av.FFmpegError) as error:
        raise_if_machine_fault(error, path)
        return True  # it is no video, but a table of events or the like


def is_known_by_content(clip: Clip) -> bool:
    """Tell whether a clip's fingerprint came from its footage. A generated video's did not."""
    generated = clip.fingerprint.isalnum() and os.path.isfile(clip.path)
    return clip.has_video and clip.fingerprint not in ("", UNREADABLE) and not generated


def is_unchanged(clip: Clip) -> bool:
    """Tell whether a clip's footage still has the samples of its fingerprint."""
    if clip.fingerprint != UNREADABLE and not is_known_by_content(clip):
        return True
    try:
        return samples_of(clip.path) == samples_in(clip.fingerprint)
    except OSError as error:
        raise_if_machine_fault(error, clip.path)
        return False


def check_unchanged(clip: Clip) -> None:
    if not is_unchanged(clip):
        raise ClipError(CHANGED)


def _files_of(path: str) -> list[Path]:
    return every_frame(Path(path)) if os.path.isdir(path) else [Path(path)]


def _is_array(path: str) -> bool:
    return Path(path).suffix.lower() in ARRAY_SUFFIXES
