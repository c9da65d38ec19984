"""Find the video that an annotation file names, most often by a path of another machine."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from motion.core.clips import Clip, video_of
from motion.core.errors import ClipError, InputError, a_few
from motion.datasets.annotations.files import walk
from motion.datasets.footage.identity import with_fingerprints
from motion.datasets.footage.matching import Video
from motion.datasets.names import count_shared_folders, fold_case
from motion.store.records.inventory import Inventory
from motion.store.records.sources import SourceRegistry
from motion.video.folders.names import VIDEO_SUFFIXES

AUDIO_SUFFIXES = frozenset(".aac .aif .aiff .flac .m4a .mp3 .oga .ogg .opus .wav .wma".split())

# Gives the spelling in which the names of two videos are compared.
Spelling = Callable[[str], str]


def is_audio(address: str | PurePath) -> bool:
    """Tell from its name whether a media file is sound alone."""
    return PurePath(address).suffix.lower() in AUDIO_SUFFIXES


def is_video(address: str | PurePath) -> bool:
    """Tell from its name whether a file is a video."""
    return PurePath(address).suffix.lower() in VIDEO_SUFFIXES


def media_name(address: str | PurePath) -> str:
    """Return a media file's name, without the folders of any system, and without its extension."""
    path = _as_path(address)
    return path.stem if is_video(path) or is_audio(path) else path.name


class _Mention(NamedTuple):
    """An annotation file's name for a video that was found."""

    file: Path
    path: PurePosixPath
    is_nearby: bool  # whether the video lies at that path, or beside the file

    def __str__(self) -> str:
        return f"{self.file} names {PurePosixPath(self.path.parent.name, self.path.name)}"

    def contradicts(self, other: "_Mention") -> bool:
        """Tell whether two mean different videos, as `day1/cam.mp4` and `day2/cam.mp4` do."""
        if self.file != other.file and self.is_nearby and other.is_nearby:
            return False
        if self.path.parent.name and other.path.parent.name:
            endings = {(path.parent.name, media_name(path)) for path in (self.path, other.path)}
            return len(endings) > 1
        # With no folders to compare, `day1/cam.eaf` must not take the video beside `day2/cam.eaf`.
        return self.file.name == other.file.name and self.is_nearby != other.is_nearby


class VideoFinder:
    """Finds the videos of one dataset's annotation files.

    Args:
        root: The folder under which they are looked for.
        inventory: The store that was extracted from them, which knows the deleted ones.

    Attributes:
        missing: The name that was looked for in vain, by the path that stands for that video.
        rates: The frame rates that were read from videos, by their paths.
    """

    def __init__(self, root: Path, inventory: Inventory | None = None) -> None:
        self.missing: dict[Path, str] = {}
        self.rates: dict[Path, float] = {}
        self._root = Path(os.path.abspath(root))
        self._inventory = inventory
        self._mentions: dict[Path, _Mention] = {}
        self._by_name = cache(self._index_by_name)

    @property
    def has_found_any(self) -> bool:
        """Whether any call of `find` has found its video."""
        return bool(self._mentions)

    def find(self, file: Path, addresses: Sequence[str], spelling: Spelling = fold_case) -> Path:
        """Return the path of a video, or one that stands for it if it is deleted or missing.

        Args:
            file: The annotation file that names it.
            addresses: Its paths, the surest first. One may be relative to that file, or have
                another extension than the video, or none.
            spelling: How names are compared.

        Raises:
            InputError: If several videos could be meant, or if two that are named could be one.
        """
        folder = Path(os.path.abspath(file.parent))
        paths = [_as_path(address) for address in addresses]
        stated = [Path(os.path.abspath(folder / path)) for path in paths]
        video = self._find_as_stated(paths, stated) or self._find_by_name(file, stated, spelling)
        if video is None:
            place = folder if folder.is_relative_to(self._root) else self._root
            stand_in = place / media_name(paths[-1])
            self.missing[stand_in] = " or ".join(dict.fromkeys(map(_describe, paths)))
            return stand_in

        fullest = next((path for path in paths if path.parent.name), paths[0])
        mention = _Mention(file, fullest, is_nearby=video in stated or video.parent == folder)
        first = self._mentions.setdefault(video, mention)
        if mention.contradicts(first):
            raise InputError(
                f"{first}, and {mention}, but the only video of that name is {video}. Put the "
                "other one there too, in a folder that tells them apart."
            )
        return video

    def identify(self, paths: Collection[Path]) -> dict[Path, Video]:
        """Give results of `find` their ids, as a clip table's paths get theirs."""
        top = os.path.commonpath([self._root, *paths])
        videos = {}
        for path in paths:
            name = os.path.relpath(path, top)
            if path in self.missing:
                videos[path] = Video(name, path="")
            elif path in self._deleted:
                videos[path] = Video(self._deleted[path], path="")
            else:
                videos[path] = Video(os.path.splitext(name)[0], str(path))
        return videos

    def rate(self, video: Path) -> float:
        """Return the frames a second that a video states, or stated when it was extracted."""
        from motion.video.ffmpeg.videos import video_rate  # it loads FFmpeg, which few files need

        if self._inventory and video in self._deleted:
            recorded = SourceRegistry.read(self._inventory.store).rate_of(self._deleted[video])
            if recorded:
                return recorded
        if video not in self.rates:
            try:
                self.rates[video] = video_rate(str(video))
            except ClipError as error:
                raise InputError(
                    f"frames are counted at the rate of {video}, but {error}. Give `--frame-rate`, "
                    "or the dataset's key `frame_rate`."
                ) from None
        return self.rates[video]

    def length(self, video: Path) -> float | None:
        """Return the seconds that a video's header states, or None if that cannot be read."""
        import av

        from motion.video.ffmpeg.streams import open_video
        from motion.video.ffmpeg.videos import announced_seconds

        try:
            with open_video(video) as stream:
                return announced_seconds(stream) or None
        except (av.FFmpegError, FileNotFoundError, ClipError):
            return None

    @cached_property
    def _on_disk(self) -> list[Path]:
        """The files under the root that may be videos."""
        return [path for path in walk(self._root) if not is_audio(path)]

    def _find_as_stated(self, paths: list[PurePosixPath], stated: list[Path]) -> Path | None:
        for path, video in zip(paths, stated, strict=True):
            if is_audio(path) or not os.path.isfile(video):
                continue
            if video.is_relative_to(self._root) or not path.is_absolute():
                return video
            # A folder that was copied with its videos still names the originals.
            namesakes = self._by_name(fold_case).get(fold_case(media_name(path)), [])
            size = video.stat().st_size
            copies = [other for other in namesakes if other.exists()]
            copies = [other for other in copies if other.stat().st_size == size]
            return copies[0] if len(copies) == 1 else video
        return None

    def _find_by_name(self, file: Path, stated: list[Path], spelling: Spelling) -> Path | None:
        folder = Path(os.path.abspath(file.parent))
        for path in stated:
            namesakes = self._by_name(spelling).get(spelling(media_name(path)))
            if not namesakes:
                continue
            likeness = {video: _likeness(video, path, folder) for video in namesakes}
            highest = max(likeness.values())
            best = [video for video in namesakes if likeness[video] == highest]
            if len(best) > 1:
                raise InputError(
                    f"{file} goes with the video {_describe(path)}, which could be {a_few(best)}. "
                    "Put the right one beside that file, or move the others away."
                )
            return best[0]
        return None

    def _index_by_name(self, spelling: Spelling) -> dict[str, list[Path]]:
        by_name = defaultdict(list)
        for path in [*self._on_disk, *self._deleted]:
            by_name[spelling(media_name(path))].append(path)
        return dict(by_name)

    @cached_property
    def _deleted(self) -> dict[Path, str]:
        """The id of each video that only the store still has, by a path that stands for it."""
        inventory = self._inventory
        if inventory is None or not inventory.recoverable:
            return {}
        # The store may also know a video by the id that it had before it was moved.
        listed = {video_of(clip_id): found for clip_id, found in inventory.current.items()}
        fingerprints = set(listed.values())
        stored = {
            video_of(clip_id): fingerprint
            for clip_id, fingerprint in inventory.recoverable.items()
            if fingerprint not in fingerprints
        }
        stored |= listed

        on_disk = {
            os.path.splitext(path.relative_to(self._root))[0]: path
            for path in self._on_disk
            if is_video(path)
        }
        gone = stored.keys() - on_disk.keys()
        gone_names = set(map(os.path.basename, gone))
        namesakes = [
            Clip(video_id, path=str(path))
            for video_id, path in on_disk.items()
            if video_id not in listed and path.stem in gone_names
        ]
        moved = {clip.fingerprint for clip in with_fingerprints(namesakes, [inventory])}
        deleted = sorted(video_id for video_id in gone if stored[video_id] not in moved)
        return {self._root / f"{video_id}.mp4": video_id for video_id in deleted}


def _as_path(address: str | PurePath) -> PurePosixPath:
    return PurePosixPath(str(address).replace("\\", "/"))


def _describe(path: PurePath) -> str:
    """Return the name that is looked for. Sound stands for the video of its name."""
    return path.name if is_video(path) else f"{media_name(path)}.*"


def _likeness(video: Path, stated: Path, folder: Path) -> tuple[int, bool, bool]:
    """Rank a video of the right name: by its folders' names, its place, and its extension.

    Args:
        video: The one to rank.
        stated: The path that an annotation file gives.
        folder: That file's folder.
    """
    n_shared = count_shared_folders(video.parent.parts, stated.parent.parts)
    return n_shared, video.parent == folder, video.name == stated.name
