"""What the formats of annotation tools share: the videos that they link to, and their files."""

import os
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from motion.core.errors import ClipError, InputError, a_few
from motion.core.files import require_writable_folder
from motion.core.messages import log
from motion.predict.formats.base import OutputFormat
from motion.predict.results import Event, Prediction
from motion.predict.tracks import person_tracks
from motion.timeline.segments import Segment

if TYPE_CHECKING:
    from motion.video.sources.base import FrameSource

DESCRIPTION = "Model-labelled by motionlab"


class LinkedVideo(NamedTuple):
    """A video file, as a tool is told of it.

    Attributes:
        name: It tells the video from the others: its path from their common folder, if possible
            without the suffix.
        path: An absolute one.
    """

    name: str
    path: Path
    fps: float
    seconds: float
    has_audio: bool


# The bouts of the model's classes in one video, by their person's number. There is a person 1.
Tracks = dict[int, list[Segment]]


class ToolFormat(OutputFormat):
    """Writes events as the files of an annotation tool, once all videos have been read.

    A file that is no video is given its `error` at once, so that it need not be read.

    Attributes:
        tool: The tool's own name.

    Raises:
        InputError: A source is no file, or writing would replace a file or fail.
    """

    is_for_tool = True
    tool: ClassVar[str]

    def __init__(
        self, classes: list[str], sources: "Sequence[FrameSource]", folder: Path | None = None
    ) -> None:
        super().__init__(classes, sources, folder)
        self._videos = self._link_videos()
        file_names = self.file_names(list(self._videos.values()))
        if folder is None:
            return
        existing = [folder / name for name in file_names if os.path.lexists(folder / name)]
        if existing:
            raise InputError(
                f"--output would replace {a_few(existing)}, which may hold your corrections. "
                "Name another folder."
            )
        require_writable_folder(folder)

    @abstractmethod
    def file_names(self, videos: list[LinkedVideo]) -> list[str]:
        """Return the names in `folder` of all that `documents` may give for these videos."""

    @abstractmethod
    def documents(self, videos: dict[LinkedVideo, Tracks]) -> dict[str, str]:
        """Return each file's text by its name. It is ASCII, so that no shell or tool misreads it.

        Without a `folder`, the first is printed, and any other is shown as a note.
        """

    def print_predictions(self, predictions: Iterable[Prediction]) -> None:
        raise NotImplementedError(f"{self.tool} is given events, and no windows")

    def print_events(self, events: Iterable[Event]) -> None:
        labelled: dict[str, list[Event]] = defaultdict(list)
        for event in events:
            if event.label in self.classes:  # `idle` and the like must not come back as labels
                labelled[event.video].append(event._replace(person=event.person or 1))
        if any(source.stop.is_set() for source in self.sources):
            log.warning("stopped early, so only what had been read by then is labelled.")

        videos: dict[LinkedVideo, Tracks] = {
            video: {1: []} | person_tracks(labelled[source.name])
            for source, video in self._videos.items()
            if source.error is None and source.clock > 0
        }
        if not videos:
            return
        if self.folder is None:
            _print_documents(self.documents(videos))
        else:
            _save_documents(self.documents(videos), self.folder)

    def _link_videos(self) -> "dict[FrameSource, LinkedVideo]":
        """Describe each source that is a video, and only once if it was named twice."""
        from motion.video.sources.files import FileSource

        by_path: dict[Path, FrameSource] = {}
        for source in self.sources:
            if not isinstance(source, FileSource):
                raise InputError(
                    f"{self.tool} shows labels beside a video file, and {source.name} is a pipe or "
                    "a camera. Record it to a file first, or choose --format csv."
                )
            path = Path(source.clip.path)
            by_path.setdefault(path.parent.resolve() / path.name, source)

        videos = {}
        for path, name in _short_names(list(by_path)).items():
            source = by_path[path]
            try:
                videos[source] = _measure_video(name, path)
            except ClipError as error:
                source.error = ClipError(f"it is no video that {self.tool} can play: {error}")
                log.error("skipped %s: %s", source.name, source.error)
        if not videos:
            raise InputError(f"there is no video for {self.tool}. --format csv needs none.")
        return videos


def _measure_video(name: str, path: Path) -> LinkedVideo:
    """Read a video's facts, with no decoding. Raise `ClipError` if it is none, or has no rate."""
    from motion.video.ffmpeg.streams import open_video
    from motion.video.ffmpeg.timeline import stated_rate
    from motion.video.ffmpeg.videos import video_duration
    from motion.video.framing import Framing
    from motion.video.sources.base import read_errors_as_clip_errors

    with read_errors_as_clip_errors():
        with open_video(path) as stream:
            fps = stated_rate(stream)
            has_audio = bool(stream.container.streams.audio)
        seconds = video_duration(str(path), Framing())
    if not fps or not seconds:
        raise ClipError("it states no frame rate")
    return LinkedVideo(name, path, fps, seconds, has_audio)


def _short_names(paths: list[Path]) -> dict[Path, str]:
    """Name files by their paths from one folder, with suffixes only if two would else be alike."""
    root = os.path.commonpath([path.parent for path in paths])
    names = [path.relative_to(root) for path in paths]
    stems = [name.with_suffix("") for name in names]
    if len({str(stem).casefold() for stem in stems}) == len(stems):
        names = stems
    return {path: name.as_posix() for path, name in zip(paths, names, strict=True)}


def _print_documents(documents: dict[str, str]) -> None:
    first, *others = documents
    print(documents[first], flush=True)
    for name in others:
        log.info("The tool also needs this %s:\n%s", name, documents[name])


def _save_documents(documents: dict[str, str], folder: Path) -> None:
    for name, text in documents.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="ascii") as file:  # "x", since hours may have passed
            file.write(text + "\n")
    print(*(folder / name for name in documents), sep="\n")
