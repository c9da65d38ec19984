"""Tell which of a folder's files are videos, whatever their suffixes, and open few of them."""

import mimetypes
import os
import re
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from motion.core.errors import ClipError
from motion.core.faults import raise_if_machine_fault
from motion.datasets.names import ARCHIVE_SUFFIXES
from motion.video.arrays.files import ARRAY_SUFFIXES
from motion.video.folders.archives import has_archive_signature
from motion.video.folders.names import FRAME_SUFFIXES, GRID_SUFFIXES, VIDEO_SUFFIXES, split_suffix
from motion.video.logs.layout import LOG_SUFFIXES
from motion.video.webp import is_animated_webp

UNFINISHED_SUFFIXES = (".part", ".crdownload")
_HEAD_BYTES = 4096
# Files that have these often come by the million: frames, and the annotations of frames or clips.
_COMMON_SUFFIXES = frozenset(
    [
        *mimetypes.MimeTypes().types_map[True],
        *FRAME_SUFFIXES,
        *GRID_SUFFIXES,
        *LOG_SUFFIXES,
        *ARCHIVE_SUFFIXES,
    ]
)
_MAX_ASKED_OF_A_SERIES = 8
_WITHOUT_DIGITS = str.maketrans("", "", "0123456789")
_PNG_SIGNATURE = b"\x89PNG"
# BMP, Netpbm, OpenEXR, DPX, JPEG 2000 and WebP.
_STILL_SIGNATURE = re.compile(rb"(?s)BM|P[1-7]\s|v/1\x01|SDPX|XPDS|\0\0\0\x0cjP|RIFF....WEBP")
# FFmpeg would find the streams or the JPEGs that these hold.
_BUNDLE_SIGNATURES = (b"Rar!", b"7z\xbc\xaf", b"%PDF", b"SQLite format")
_CONTROL_BYTE = re.compile(rb"[\0-\x08\x0e-\x1a]")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_TEXT_CODECS = ("ansi", "bintext", "xbin", "idf")  # with which FFmpeg draws any bytes as letters
# A photo may hold a second picture, such as a map of its brightness.
_MIN_JOINED_PICTURES = 3


class VideoSize(NamedTuple):
    """The pixels of a frame, and the frames that the header announces. No video has zeros."""

    n_pixels: int = 0
    n_frames: int = 0


def find_videos(folder: Path, names: list[str]) -> list[str]:
    """Return the videos among these files of a folder, in their order.

    A file with a video's suffix counts unopened, so that extraction reports it if it is broken.
    Of any other, the decoder is asked. A long numbered series of a common kind, such as `.json`,
    is passed over if neither its first nor its last file is a video. A file of a common kind that
    has a video's name is not opened either. Both rules keep the search quick.
    """
    videos = set()
    video_stems = set()
    series = defaultdict(list)
    for name in names:
        stem, suffix = split_suffix(name)
        if suffix in ARRAY_SUFFIXES or suffix in UNFINISHED_SUFFIXES:
            continue
        if suffix in VIDEO_SUFFIXES:
            videos.add(name)
            video_stems.add(stem)
        elif suffix in _COMMON_SUFFIXES:
            series[name.translate(_WITHOUT_DIGITS)].append(name)
        else:
            series[name] = [name]

    for group in series.values():
        suffix = split_suffix(group[0])[1]
        if video_stems and suffix in _COMMON_SUFFIXES:  # those with a video's name describe it
            group = [name for name in group if split_suffix(name)[0] not in video_stems]
        is_long = len(group) > _MAX_ASKED_OF_A_SERIES
        if not is_long or _is_video(folder, group[0]) or _is_video(folder, group[-1]):
            videos.update(name for name in group if _is_video(folder, name))
    return [name for name in names if name in videos]


def measure_video(path: Path) -> VideoSize:
    """Return the size of a file's video. Text, a still, and sound with a cover have none."""
    import av  # it is slow to load, and few folders need it

    from motion.video.ffmpeg.streams import open_video
    from motion.video.ffmpeg.timeline import decode_packets, read_packets
    from motion.video.ffmpeg.tracks import STILLS

    try:
        if path.is_file():
            with open_video(path) as stream:
                if stream.codec_context.name in _TEXT_CODECS or stream.disposition & STILLS:
                    return VideoSize()
                size = VideoSize(stream.width * stream.height, stream.frames)
                if stream.frames > 1:
                    return size
                n_needed = _MIN_JOINED_PICTURES if "jpeg" in stream.codec_context.name else 2
                pictures = islice(decode_packets(stream, read_packets(stream), None), n_needed)
                if len(list(pictures)) == n_needed:
                    return size
    except (ClipError, av.FFmpegError, OSError) as error:
        raise_if_machine_fault(error, path)
    return VideoSize()


def _is_video(folder: Path, name: str) -> bool:
    """Ask the decoder, unless the first bytes show text, a still or an archive."""
    path = os.path.join(folder, name)
    try:
        if not os.path.isfile(path):  # a pipe would never answer
            return False
        with open(path, "rb", buffering=0) as file:
            head = file.read(_HEAD_BYTES)
    except OSError as error:
        raise_if_machine_fault(error, path)
        return False
    if is_animated_webp(head):
        return True
    if _is_text(head) or _is_still(head, split_suffix(name)[1]):
        return False
    if has_archive_signature(head) or head.startswith(_BUNDLE_SIGNATURES):
        return False
    return measure_video(Path(path)).n_pixels > 0


def _is_text(head: bytes) -> bool:
    if head.startswith(b"YUV4MPEG"):  # its header is text, and its pixels may look so
        return False
    return head.startswith(_UTF16_MARKS) or not _CONTROL_BYTE.search(head)


def _is_still(head: bytes, suffix: str) -> bool:
    if head.startswith(_PNG_SIGNATURE):  # an animated one says so before its first pixels
        return b"IDAT" in head and b"acTL" not in head
    if head.startswith(b"\xff\xd8"):  # JPEGs in a row are a video, unless they are named as a photo
        return suffix in FRAME_SUFFIXES
    return bool(_STILL_SIGNATURE.match(head))
