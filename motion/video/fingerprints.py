"""Three ways to know a clip's footage, from the cheapest to the surest.

A stamp costs no reading, samples cost little, and a checksum reads all. A fingerprint names one
version of a video. It is its samples' digest, and ends in `+CHECKSUM` if other footage has the same
samples. `motion.datasets` hands fingerprints out.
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
from motion.video.arrays.files import ARRAY_SUFFIXES
from motion.video.folders.archives import ARCHIVE_SUFFIX
from motion.video.folders.listing import TAKE_MARK, all_frame_files, is_frame_folder
from motion.video.logs.layout import LOG_SUFFIXES

CHANGED = "its file changed during the run, and is read on the next"
# An array's ends may be all background, so pieces from between them count too.
_ARRAY_PIECES = 254
_COMPARED_FRAMES = 8


class Stamp(NamedTuple):
    """What the filesystem says of some footage.

    Attributes:
        state: A digest that changes whenever the footage may have.
        modified: Its newest time of modification, in ns.
    """

    state: str
    modified: int


def read_stamp(path: str) -> Stamp:
    """Return the stamp of a file, or of a folder's frames.

    Raises:
        OSError: The footage is not there, as in a folder whose frames were deleted.
    """
    status = None if path.endswith(TAKE_MARK) else os.stat(path)
    if status and not S_ISDIR(status.st_mode):  # most footage is a file, and one call will do
        statuses = [status]
    else:
        statuses = [os.stat(file) for file in _files_of(path)]
    if not statuses:
        raise FileNotFoundError(path)
    # `cp -p` keeps a file's size and its time of modification, but not the other two.
    states = [
        f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}-{status.st_ino}"
        for status in statuses
    ]
    return Stamp(text_digest(" ".join(states)), max(status.st_mtime_ns for status in statuses))


def digest_samples(path: str) -> str:
    """Return a digest of a file's size and both ends, or of a folder's listing and end frames."""
    if is_frame_folder(path):
        frames = all_frame_files(Path(path))
        ends = [fingerprint(frame) for frame in frames[:1] + frames[-1:]]
        return digest([ends, [(frame.name, frame.stat().st_size) for frame in frames]])
    return fingerprint(path, _ARRAY_PIECES if _is_array(path) else 0)


def compute_checksum(path: str) -> str:
    """Return a digest of every byte of a file, or of a folder's frames."""
    checksum = hashlib.sha256()
    for name in _files_of(path):
        with open(name, "rb") as file:
            checksum.update(hashlib.file_digest(file, "sha256").digest())
    return checksum.hexdigest()[:24]


def with_checksum(samples: str, checksum: str) -> str:
    """Return the fingerprint of footage that its samples do not tell from other footage."""
    return f"{samples}+{checksum}"


def without_checksum(fingerprint: str) -> str:
    """Return the digest of the samples in a fingerprint."""
    return fingerprint.partition("+")[0]


def covers_every_byte(fingerprint: str) -> bool:
    """Tell whether a fingerprint has a checksum, or is of a file no longer than its ends."""
    if "+" in fingerprint:
        return True
    size, dash, _ = fingerprint.partition("-")
    return bool(dash) and size.isdecimal() and int(size) <= 2 * END_BYTES


def can_hide_edits(path: str) -> bool:
    """Tell whether an edit in the middle could leave the samples as they were.

    That is so where all frames take the same room. In compressed footage, an edit changes the size.
    """
    if is_frame_folder(path):
        return len({os.path.getsize(frame) for frame in all_frame_files(Path(path))}) == 1
    if _is_array(path):
        return os.path.getsize(path) > (_ARRAY_PIECES + 2) * END_BYTES
    if Path(path).suffix.lower() in LOG_SUFFIXES:  # one digit may replace another
        return True
    if ARCHIVE_SUFFIX.search(path):  # a tar rounds each frame's size up
        return True
    import av

    from motion.video.ffmpeg.streams import open_video
    from motion.video.ffmpeg.timeline import read_packets

    try:
        with open_video(path) as stream:
            first_packets = islice(read_packets(stream), _COMPARED_FRAMES)
            return len({packet.size for packet in first_packets if packet.size}) == 1
    except (ClipError, av.FFmpegError) as error:
        raise_if_machine_fault(error, path)
        return True  # it is no video, but some sensor's own file


def is_known_by_content(clip: Clip) -> bool:
    """Tell whether a clip's fingerprint came from its footage. A generated video's did not."""
    is_generated = clip.fingerprint.isalnum() and os.path.isfile(clip.path)
    return clip.has_video and clip.fingerprint not in ("", UNREADABLE) and not is_generated


def is_unchanged(clip: Clip) -> bool:
    """Tell whether a clip's footage still has the samples of its fingerprint."""
    if clip.fingerprint != UNREADABLE and not is_known_by_content(clip):
        return True
    try:
        return digest_samples(clip.path) == without_checksum(clip.fingerprint)
    except OSError as error:
        raise_if_machine_fault(error, clip.path)
        return False


def _files_of(path: str) -> list[Path]:
    return all_frame_files(Path(path)) if is_frame_folder(path) else [Path(path)]


def _is_array(path: str) -> bool:
    return Path(path).suffix.lower() in ARRAY_SUFFIXES
