"""Tell a folder's clips from the previews, thumbnails and annotations that lie beside them."""

import mimetypes
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from motion.core.errors import ClipError
from motion.core.faults import raise_if_machine_fault
from motion.datasets.names import ARCHIVE_SUFFIXES, VIDEO_SUFFIXES
from motion.video.arrays.camera_events import TABLE_SUFFIXES, find_event_lists, is_event_table
from motion.video.arrays.files import ARRAY_SUFFIXES, TIFF_SUFFIXES, open_arrays
from motion.video.arrays.stacks import find_stacks
from motion.video.folders import (
    FRAME_SUFFIXES,
    group_into_series,
    holds_a_frame,
    without_preview_word,
)

# FFmpeg is asked about a file with any other suffix.
_KNOWN_SUFFIXES = frozenset(
    [
        *mimetypes.MimeTypes().types_map[True],
        *FRAME_SUFFIXES,
        *ARRAY_SUFFIXES,
        *ARCHIVE_SUFFIXES,
        ".part",
        ".crdownload",
    ]
)
# The small copies that GoPro, DJI and Insta360 cameras write.
_PROXY = re.compile(r"(?i).*\.(lrv|lrf|glv)|lrv_.*")
LEAST_EXPORTED_FRAMES = 8


class FolderFiles(NamedTuple):
    """The names of a folder's videos and TIFF stacks, and of the files that may be a sensor's.

    `frames` are numbered images or arrays that make the folder itself a clip.
    """

    videos: list[str]
    arrays: list[str]
    frames: list[str]
    previews: list[str]


def sort_files(folder: Path, names: list[str]) -> FolderFiles:
    suffixes = {name: os.path.splitext(name)[1].lower() for name in names}
    videos = [
        name
        for name, suffix in suffixes.items()
        if suffix in VIDEO_SUFFIXES
        or (suffix not in _KNOWN_SUFFIXES and _measure(folder / name)[0])
    ]
    stems = set(map(_stem, videos))
    frames: list[str] = []
    numbered = group_into_series(name for name in names if _stem(name) not in stems)
    whole = [name for name, suffix in suffixes.items() if suffix in TIFF_SUFFIXES]
    for series in numbered.values():
        ends = {folder / series[0], folder / series[-1]}
        if suffixes[series[0]] == ".npy":
            are_frames = all(map(holds_a_frame, ends))
        else:
            are_frames = suffixes[series[0]] not in TIFF_SUFFIXES or not any(map(_has_pages, ends))
        if are_frames:
            frames, taken = frames or series, set(series)
            whole = [name for name in whole if name not in taken]
    frames = frames if len(frames) > 1 else []
    tiffs = [
        name
        for name in whole
        if _stem(name) not in stems and _has_pages(folder / name) is not False
    ]
    if frames and _are_previews_of(folder, videos, frames):
        return FolderFiles([], [], frames, videos + tiffs)
    previews, taken = _previews(folder, videos), set(frames)
    arrays = [
        name
        for name, suffix in suffixes.items()
        if (suffix in ARRAY_SUFFIXES and suffix not in TIFF_SUFFIXES and name not in taken)
        or (suffix in TABLE_SUFFIXES and is_event_table(folder / name))
    ]
    return FolderFiles(
        [x for x in videos if x not in previews] + tiffs, arrays, [], sorted(previews)
    )


def is_preview_folder(name: str, siblings: Iterable[str], beside_files: bool) -> bool:
    """Among folders alone, `thumb` may be a class. Sony's cameras keep their proxies in SUB."""
    if name == "SUB":
        return "CLIP" in siblings
    plainly = name.lower() in ("thumbnails", "thmbnl", "previews", "proxies")
    return plainly or (beside_files and not without_preview_word(name))


def holds_footage(path: str) -> bool:
    """Tell from its header whether a file that `sort_files` put under `arrays` can be a clip."""
    if os.path.splitext(path)[1].lower() in TABLE_SUFFIXES:
        return True
    try:
        with open_arrays(path) as arrays:
            # Four columns with no names may as well be boxes.
            events = [each for each in find_event_lists(arrays) if each.named]
            return bool(find_stacks(arrays) or events)
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, path)
        return False


def _stem(name: str) -> str:
    return os.path.splitext(name)[0]


def _has_pages(path: Path) -> bool | None:
    """Tell a TIFF stack from one picture. Return None for a file that cannot be read."""
    try:
        with open_arrays(path) as arrays:
            return arrays[0].shape[0] > 1
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, path)
        return None


def _previews(folder: Path, videos: list[str]) -> set[str]:
    """Return the videos that are named as a copy of another, and are smaller than it."""
    proxies = set(filter(_PROXY.fullmatch, videos))
    previews = proxies if len(proxies) < len(videos) else set()
    by_stem = {_stem(name): name for name in videos if not name.lower().endswith(".gif")}
    previews |= {
        name for name in videos if name.lower().endswith(".gif") and _stem(name) in by_stem
    }
    by_stem = {_stem(name): name for name in videos} | by_stem
    for stem, name in by_stem.items():
        if (rest := without_preview_word(stem)) != stem:
            main = by_stem.get(rest) if rest else next((x for x in videos if x != name), None)
            if main and _measure(folder / name)[0] < _measure(folder / main)[0]:
                previews.add(name)
    return previews


def _are_previews_of(folder: Path, videos: list[str], frames: list[str]) -> bool:
    """Tell whether the frames are the footage, and not thumbnails, photos or an export of it."""
    others = [name for name in videos if without_preview_word(_stem(name))]
    if not others:
        return True
    named_alike = re.sub(r"\d", "", _stem(others[0])) == re.sub(r"\d", "", _stem(frames[0]))
    if len(others) > 1 or named_alike or len(frames) < LEAST_EXPORTED_FRAMES:
        return False
    from motion.video.sources.files import read_image

    pixels, count = _measure(folder / others[0])
    try:
        height, width = read_image(folder / frames[0]).shape
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, folder / frames[0])
        return False
    return 0 < pixels < height * width and count <= len(frames)


def _measure(path: Path) -> tuple[int, int]:
    """Return a video's pixels and the frames that it announces, or zeros if it is no video."""
    import av

    from motion.video.ffmpeg.streams import open_video

    try:
        if path.is_file():
            with open_video(path) as stream:
                if stream.frames != 1 and "pipe" not in stream.container.format.name:
                    return stream.width * stream.height, stream.frames
    except (ClipError, av.FFmpegError, OSError) as error:
        raise_if_machine_fault(error, path)
    return 0, 0
