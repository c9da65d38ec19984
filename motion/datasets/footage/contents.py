"""Tell a folder's clips from the previews, thumbnails and annotations that lie beside them."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from motion.core.errors import ClipError
from motion.core.faults import raise_if_machine_fault
from motion.datasets.footage.left_out import Kind
from motion.datasets.footage.videos import find_videos, measure_video
from motion.datasets.names import ARCHIVE_SUFFIXES, without_extension
from motion.video.arrays.camera_events import TABLE_SUFFIXES, find_event_lists, is_event_table
from motion.video.arrays.files import ARRAY_SUFFIXES, TIFF_SUFFIXES, open_arrays
from motion.video.arrays.stacks import find_stacks
from motion.video.folders.archives import ARCHIVE_SUFFIX, NotOneClipError, is_archive, list_archive
from motion.video.folders.arrays import holds_a_frame
from motion.video.folders.listing import (
    archive_series,
    frame_names,
    is_frame_folder,
    text_opener,
)
from motion.video.folders.names import (
    FRAME_SUFFIXES,
    GRID_SUFFIXES,
    has_preview_word,
    split_suffix,
    without_preview_word,
)
from motion.video.folders.series import Series, candidate_series, group_into_series, rival_series
from motion.video.folders.takes import find_takes
from motion.video.logs.layout import LOG_SUFFIXES, is_thermal_log, read_layout

# The small copies that GoPro, DJI and Insta360 cameras write.
_PROXY = re.compile(r"(?i).*\.(lrv|lrf|glv)|lrv_.*")
# Fewer images than this beside a video are its thumbnails, and never the footage itself.
MIN_EXPORTED_FRAMES = 8


@dataclass
class FolderFiles:
    """The names of a folder's files, by what they are.

    Attributes:
        videos: Videos, TIFF stacks, and archives of one clip's frames.
        arrays: Files that may be a sensor's footage, or may be annotations.
        frames: Numbered files that make the folder itself a clip, or that make its `takes`.
        takes: The names of the clips among those frames, if they are several.
        others: All else, each with its kind where its suffix does not say it.
    """

    videos: list[str] = field(default_factory=list)
    arrays: list[str] = field(default_factory=list)
    frames: list[str] = field(default_factory=list)
    takes: list[str] = field(default_factory=list)
    others: dict[str, Kind | None] = field(default_factory=dict)

    @property
    def has_grids(self) -> bool:
        """Whether its frames are text, which may be annotations just as `arrays` may."""
        return bool(self.frames) and _suffix(self.frames[0]) in GRID_SUFFIXES


def sort_files(folder: Path, names: list[str], subfolders: list[str]) -> FolderFiles:
    """Say what each of these files of a folder is.

    Args:
        folder: Its path.
        names: Its files, in order.
        subfolders: The names of its folders.
    """
    videos = find_videos(folder, names)
    # An image with a video's name is its thumbnail.
    video_stems = set(map(_stem, videos))
    rest = [name for name in names if _stem(name) not in video_stems] if videos else names
    series = group_into_series(frame_names(rest, text_opener(folder)))
    series = {pattern: group for pattern, group in series.items() if _are_frames(folder, group)}

    longest: list[str] = next(iter(series.values()), [])
    if len(longest) > 1 and _are_previews_of_frames(folder, videos, longest):
        files = _sort_frames(series)
        files.others = dict.fromkeys(videos, Kind.PREVIEW)
    else:
        previews = _find_previews(folder, videos)
        files = FolderFiles(
            videos=[name for name in videos if name not in previews],
            others=dict.fromkeys(sorted(previews), Kind.PREVIEW),
        )
        is_video = set(videos)
        unsorted = [name for name in names if name not in is_video]
        _add_other_footage(files, folder, unsorted, series, video_stems.union(subfolders))

    known = {*files.videos, *files.arrays, *files.frames, *files.others}
    files.others |= {name: _kind_by_name(name) for name in names if name not in known}
    return files


def holds_footage(path: str) -> bool:
    """Tell from its header whether something that may be an annotation can be a clip."""
    try:
        if is_frame_folder(path):  # of text grids, which beside videos are poses or boxes
            return False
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


def _sort_frames(series: Series) -> FolderFiles:
    """Return the frames of a folder's takes, or else those that could be its one clip."""
    candidates = candidate_series(series)
    takes = find_takes(candidates)
    groups = list(takes.values()) or [rival_series(candidates)]
    frames = [name for group in groups for names in group.values() for name in names]
    return FolderFiles(frames=frames, takes=sorted(takes))


def _add_other_footage(
    files: FolderFiles, folder: Path, names: list[str], series: Series, stems_taken: set[str]
) -> None:
    """Add the stacks, arrays, logs, events and archives among these files.

    Args:
        files: It has the folder's videos already.
        folder: Its path.
        names: Its files that are no videos.
        series: The single frames among them.
        stems_taken: The names of its videos, without their extensions, and of its folders.
    """
    frames = {name for group in series.values() if len(group) > 1 for name in group}
    in_a_series = set().union(*series.values())
    video_stems = set(map(_stem, files.videos))
    for name in names:
        suffix = _suffix(name)
        if name in frames:
            continue
        if suffix in TIFF_SUFFIXES:
            may_be_stack = name not in in_a_series and _stem(name) not in video_stems
            # One that cannot be read counts as a stack, so that extraction reports it.
            if may_be_stack and _has_pages(folder / name) is not False:
                files.videos.append(name)
        elif suffix in ARRAY_SUFFIXES or (suffix in LOG_SUFFIXES and _is_table(folder / name)):
            files.arrays.append(name)
        elif ARCHIVE_SUFFIX.search(name):
            is_copy = without_extension(name) in stems_taken
            kind = Kind.PACKED_COPY if is_copy else _why_no_clip(folder / name)
            if kind:
                files.others[name] = kind
            else:
                files.videos.append(name)


def _is_table(path: Path) -> bool:
    """Tell whether a text file is a sensor's: a table of events, or a thermal log."""
    has_camera_events = _suffix(path.name) in TABLE_SUFFIXES and path.is_file()
    return (has_camera_events and is_event_table(path)) or is_thermal_log(path)


def _why_no_clip(archive: Path) -> Kind | None:
    """Return the kind of an archive, or None if it holds the frames of one clip."""
    try:
        if not is_archive(archive):
            return Kind.DAMAGED_ARCHIVE
        archive_series(list_archive(archive))
    except NotOneClipError:
        return Kind.ARCHIVE
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, archive)
        return Kind.DAMAGED_ARCHIVE
    return None


def _kind_by_name(name: str) -> Kind | None:
    suffix = _suffix(name)
    if suffix in ARCHIVE_SUFFIXES:
        return Kind.ARCHIVE
    if suffix in FRAME_SUFFIXES and suffix != ".npy":
        return Kind.PREVIEW if has_preview_word(name) else Kind.IMAGE
    return None


def _stem(name: str) -> str:
    return split_suffix(name)[0]


def _suffix(name: str) -> str:
    return split_suffix(name)[1]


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
        if not original:
            continue
        if measure_video(folder / name).n_pixels < measure_video(folder / original).n_pixels:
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

    from motion.video.sources.images import read_image  # it loads FFmpeg

    size = measure_video(folder / video)
    try:
        height, width = read_image(folder / frames[0]).shape
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, folder / frames[0])
        return False
    return 0 < size.n_pixels < height * width and size.n_frames <= len(frames)
