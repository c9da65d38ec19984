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
from motion.video.logs.layout import LOG_SUFFIXES, is_thermal_log, read_layout

_STANDARD_SUFFIXES = mimetypes.MimeTypes().types_map[True]
_UNFINISHED_DOWNLOAD_SUFFIXES = (".part", ".crdownload")
# FFmpeg is asked about a file with any other suffix.
_KNOWN_SUFFIXES = frozenset(
    [
        *_STANDARD_SUFFIXES,
        *FRAME_SUFFIXES,
        *ARRAY_SUFFIXES,
        *LOG_SUFFIXES,
        *ARCHIVE_SUFFIXES,
        *_UNFINISHED_DOWNLOAD_SUFFIXES,
    ]
)
# The small copies that GoPro, DJI and Insta360 cameras write.
_PROXY = re.compile(r"(?i).*\.(lrv|lrf|glv)|lrv_.*")
_PREVIEW_FOLDERS = ("thumbnails", "thmbnl", "previews", "proxies")
# Fewer images than this beside a video are its thumbnails, and never the footage itself.
MIN_EXPORTED_FRAMES = 8


class FolderFiles(NamedTuple):
    """The names of a folder's files, by what they are.

    Attributes:
        videos: Videos and TIFF stacks.
        arrays: Files that may be a sensor's footage, or may be annotations.
        frames: Numbered images or arrays that make the folder itself a clip.
        previews: Small copies of the footage.
    """

    videos: list[str]
    arrays: list[str]
    frames: list[str]
    previews: list[str]


class _VideoSize(NamedTuple):
    """The pixels of a frame, and the frames that the header announces. No video has zeros."""

    n_pixels: int = 0
    n_frames: int = 0


def sort_files(folder: Path, names: list[str]) -> FolderFiles:
    """Say what each of these files of a folder is. Those that are none of it are left out."""
    suffixes = {name: _suffix(name) for name in names}
    videos = [name for name, suffix in suffixes.items() if _is_video(folder, name, suffix)]
    # An image with a video's name is its thumbnail.
    video_stems = set(map(_stem, videos))
    others = [name for name in names if _stem(name) not in video_stems]

    frame_series = [
        series for series in group_into_series(others).values() if _are_frames(folder, series)
    ]
    in_a_series = set().union(*frame_series)
    tiffs = [name for name in others if suffixes[name] in TIFF_SUFFIXES and name not in in_a_series]
    # One that cannot be read counts as a stack, so that extraction reports it.
    tiff_stacks = [name for name in tiffs if _has_pages(folder / name) is not False]

    longest_series = frame_series[0] if frame_series else []
    frames = longest_series if len(longest_series) > 1 else []
    if frames and _are_previews_of_frames(folder, videos, frames):
        return FolderFiles(videos=[], arrays=[], frames=frames, previews=videos + tiff_stacks)

    previews = _find_previews(folder, videos)
    frame_names = set(frames)
    arrays = []
    for name, suffix in suffixes.items():
        is_array = suffix in ARRAY_SUFFIXES and suffix not in TIFF_SUFFIXES
        has_camera_events = suffix in TABLE_SUFFIXES and is_event_table(folder / name)
        if (
            (is_array and name not in frame_names)
            or has_camera_events
            or is_thermal_log(folder / name)
        ):
            arrays.append(name)
    originals = [name for name in videos if name not in previews]
    return FolderFiles(originals + tiff_stacks, arrays, frames=[], previews=sorted(previews))


def is_preview_folder(name: str, siblings: Iterable[str], beside_files: bool) -> bool:
    """Tell from its name whether a folder holds previews.

    Args:
        name: The folder's name.
        siblings: The names of the folders beside it.
        beside_files: Whether footage lies beside it. Among folders alone, `thumb` may be a class.
    """
    if name == "SUB":  # where Sony's cameras keep their proxies
        return "CLIP" in siblings
    if name.lower() in _PREVIEW_FOLDERS:
        return True
    return beside_files and not without_preview_word(name)


def holds_footage(path: str) -> bool:
    """Tell from its header whether a file that `sort_files` put under `arrays` can be a clip."""
    try:
        if is_thermal_log(path):  # with no times, its rows may as well be features
            return bool(read_layout(Path(path)).time_columns)
        if _suffix(path) in TABLE_SUFFIXES:
            return True
        with open_arrays(path) as arrays:
            # Four columns with no names may as well be boxes.
            has_camera_events = any(recording.named for recording in find_event_lists(arrays))
            return bool(find_stacks(arrays)) or has_camera_events
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, path)
        return False


def _stem(name: str) -> str:
    return os.path.splitext(name)[0]


def _suffix(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def _is_video(folder: Path, name: str, suffix: str) -> bool:
    if suffix in VIDEO_SUFFIXES:
        return True
    return suffix not in _KNOWN_SUFFIXES and _measure(folder / name).n_pixels > 0


def _are_frames(folder: Path, series: list[str]) -> bool:
    """Tell from both ends of a series of numbered files whether each is one frame, and no clip."""
    ends = {folder / series[0], folder / series[-1]}
    suffix = _suffix(series[0])
    if suffix == ".npy":
        return all(map(holds_a_frame, ends))
    if suffix in TIFF_SUFFIXES:
        return not any(map(_has_pages, ends))
    return True


def _has_pages(path: Path) -> bool | None:
    """Tell a TIFF stack from one picture. Return None for a file that cannot be read."""
    try:
        with open_arrays(path) as arrays:
            return arrays[0].shape[0] > 1
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, path)
        return None


def _find_previews(folder: Path, videos: list[str]) -> set[str]:
    """Return the videos that are small copies of others."""
    proxies = set(filter(_PROXY.fullmatch, videos))
    # Where a camera's proxies are all that there is, they are the footage.
    previews = proxies if len(proxies) < len(videos) else set()

    by_stem = {_stem(name): name for name in videos if not _is_gif(name)}
    previews.update(name for name in videos if _is_gif(name) and _stem(name) in by_stem)

    # A name such as `clip_proxy` or `preview` counts only if the video is the smaller one.
    by_stem = {_stem(name): name for name in videos} | by_stem
    for stem, name in by_stem.items():
        original_stem = without_preview_word(stem)
        if original_stem == stem:
            continue
        if original_stem:
            original = by_stem.get(original_stem)
        else:
            original = next((other for other in videos if other != name), None)
        if original and _measure(folder / name).n_pixels < _measure(folder / original).n_pixels:
            previews.add(name)
    return previews


def _is_gif(name: str) -> bool:
    return name.lower().endswith(".gif")


def _are_previews_of_frames(folder: Path, videos: list[str], frames: list[str]) -> bool:
    """Tell whether the frames are the footage, and not thumbnails, photos or an export of it."""
    not_named_preview = [name for name in videos if without_preview_word(_stem(name))]
    if not not_named_preview:
        return True
    video = not_named_preview[0]
    # A camera numbers its videos and its photos alike.
    are_named_alike = re.sub(r"\d", "", _stem(video)) == re.sub(r"\d", "", _stem(frames[0]))
    if len(not_named_preview) > 1 or are_named_alike or len(frames) < MIN_EXPORTED_FRAMES:
        return False

    from motion.video.sources.files import read_image  # it loads FFmpeg, which few folders need

    size = _measure(folder / video)
    try:
        height, width = read_image(folder / frames[0]).shape
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, folder / frames[0])
        return False
    return 0 < size.n_pixels < height * width and size.n_frames <= len(frames)


def _measure(path: Path) -> _VideoSize:
    import av  # it is slow to load, and few folders need it

    from motion.video.ffmpeg.streams import open_video

    try:
        if path.is_file():
            with open_video(path) as stream:
                is_image = stream.frames == 1 or "pipe" in stream.container.format.name
                if not is_image:
                    return _VideoSize(stream.width * stream.height, stream.frames)
    except (ClipError, av.FFmpegError, OSError) as error:
        raise_if_machine_fault(error, path)
    return _VideoSize()
