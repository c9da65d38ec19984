"""Turn the regions of a Label Studio annotation into intervals."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from motion.core.errors import InputError, a_few
from motion.datasets.annotations.files import Saved
from motion.datasets.annotations.intervals import Interval
from motion.datasets.annotations.label_studio.tasks import Annotation, Result, Task, media_paths
from motion.datasets.annotations.videos import VideoFinder, is_audio, is_video
from motion.datasets.names import fold_case
from motion.datasets.tables.spreadsheet import column_name

EDITOR_RATE = 24.0  # at which the editor counts frames, if its Video tag sets no `frameRate`
# Labels may run so many seconds past a video's end, as its sound may, before its rate is doubted.
END_TOLERANCE = 1.0
_RATE_KEYS = ("fps", "framerate", "frame_rate")
_VIDEO_TAG = re.compile(r"<Video\s[^>]*>", re.IGNORECASE)
_RATE_ATTRIBUTE = re.compile(r"""framerate\s*=\s*["']([^"']*)""", re.IGNORECASE)
_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")
_FURTHER_PERSON = re.compile(r"person [2-9]")
_RATE_ADVICE = (
    f"Give the `frameRate` of the project's Video tag, or {EDITOR_RATE:g} if it has none, in "
    "`--frame-rate` or in the dataset's key `frame_rate`"
)


class _Range(Saved):
    start: float
    end: float


class _FrameRegion(Saved):
    """Its ranges count frames from 1, and include their last."""

    ranges: list[_Range]
    timelinelabels: list[str]


class _TimeRegion(_Range):
    """Its start and its end are seconds."""

    labels: list[str]


class RegionReader:
    """Reads the annotations of one dataset.

    Args:
        finder: Finds their videos.
        frame_rate: The rate at which the editor counted frames, if the user has said so.
    """

    def __init__(self, finder: VideoFinder, frame_rate: float | None) -> None:
        self._finder = finder
        self._frame_rate = frame_rate
        self._assumed_rates: set[float] = set()
        self._other_controls: set[str] = set()

    def read(self, task: Task, annotation: Annotation) -> Iterator[Interval]:
        """Yield an annotation's intervals. The task's data and choices are their attributes."""
        attributes = _read_data(task)
        regions = []
        for result in annotation.result or []:
            value = result.value
            if "timelinelabels" in value or _is_time_region(result):
                regions.append(result)
            elif value.keys() == {"choices"}:
                attributes[column_name(result.from_name)] = "|".join(
                    map(str, value["choices"] or [])
                )
            elif result.from_name:
                self._other_controls.add(result.from_name)
        if not regions:
            return

        video = self._find_video(task, regions[0].to_name)
        rate = self._find_rate(task, video, regions)
        for region in regions:
            tier = _tier_of(region)
            for start, end, label in _read_region(region, rate, task.place):
                yield Interval(
                    file=task.file,
                    position=task.position,
                    video=video,
                    start=start,
                    end=end,
                    label=label,
                    track=tier,
                    attributes=attributes | {"tier": tier},
                    video_seconds=region.original_length,
                )

    def notes(self) -> list[str]:
        """Say what was assumed and what was left out so far."""
        notes = []
        if self._assumed_rates:
            rates = a_few(f"{rate:g}" for rate in sorted(self._assumed_rates))
            notes.append(
                "the export does not say at what rate Label Studio counted frames, so each video's "
                f"own is taken ({rates} a second). {_RATE_ADVICE}"
            )
        if self._other_controls:
            names = a_few(sorted(self._other_controls))
            notes.append(f"results that are no labelled intervals are left out: {names}")
        return notes

    def _find_video(self, task: Task, to_name: str) -> Path:
        paths = media_paths(task.data)
        named = {paths[to_name]} if to_name in paths else set(paths.values())
        if len(named) != 1:
            raise InputError(
                f"{task.place} must name one video among its data, and names "
                f"{a_few(sorted(named)) or 'none'}"
            )
        path = PurePosixPath(named.pop())
        if "upload" not in path.parent.parts:
            # A local file's path starts at the server's document root, which is often `/`.
            return self._finder.find(task.file, [str(path), str("/" / path)])
        original = path.with_name(_UPLOAD_PREFIX.sub("", path.name))
        return self._finder.find(task.file, [str(path), str(original)], _as_uploaded)

    def _find_rate(self, task: Task, video: Path, regions: list[Result]) -> float:
        """Return the rate at which the editor counted frames. Few exports state it."""
        last_frames = [
            frames.end
            for region in regions
            if "timelinelabels" in region.value
            for frames in _FrameRegion.parse(region.value, task.place).ranges
        ]
        stated = self._frame_rate or _stated_rate(task)
        if stated:
            return stated
        if not last_frames or video in self._finder.missing:  # then no clip depends on it
            return EDITOR_RATE
        rate = self._finder.rate(video)
        seconds = self._finder.length(video)
        if seconds and max(last_frames) / rate > seconds + END_TOLERANCE:
            raise InputError(
                f"{task.place} labels frame {max(last_frames):g}, and {video.name} has only "
                f"{seconds * rate:.0f}, so Label Studio counted at another rate than the video's "
                f"{rate:g} a second. {_RATE_ADVICE}."
            )
        self._assumed_rates.add(rate)
        return rate


def _is_time_region(result: Result) -> bool:
    """A span of a transcript has the same keys, and its text too."""
    return result.value.keys() >= {"start", "end", "labels"} and "text" not in result.value


def _tier_of(region: Result) -> str:
    """Return its control tag, or the second or later person whom our predictions' note names."""
    match region.meta:
        case {"text": [str(note), *_]} if _FURTHER_PERSON.fullmatch(note):
            return note
    return region.from_name


def _read_region(result: Result, rate: float, place: str) -> Iterator[tuple[float, float, str]]:
    """Yield the start, the end and the label of each interval. A click on one frame is a point."""
    if _is_time_region(result):
        region = _TimeRegion.parse(result.value, place)
        for label in region.labels or [""]:
            yield region.start, region.end, label
        return
    timeline = _FrameRegion.parse(result.value, place)
    for frames in timeline.ranges:
        start = max(frames.start - 1, 0) / rate
        end = start if frames.start == frames.end else frames.end / rate
        for label in timeline.timelinelabels or [""]:
            yield start, end, label


def _read_data(task: Task) -> dict[str, str]:
    """Return a task's plain fields, but for addresses, which may be signed, and the frame rate."""
    fields = {}
    for key, value in task.data.items():
        if not isinstance(value, str | int | float) or column_name(key) in _RATE_KEYS:
            continue
        text = str(value).strip()
        if not ("://" in text or text.startswith("/") or is_video(text) or is_audio(text)):
            fields[column_name(key)] = text
    return fields


def _stated_rate(task: Task) -> float | None:
    """Return the rate that a task's labelling interface gives, or else its data, if either does."""
    tag = _VIDEO_TAG.search(task.label_config)
    if not tag:
        keys = [key for key in task.data if column_name(key) in _RATE_KEYS]
        return _parse_rate(task.data[keys[0]]) if keys else None
    attribute = _RATE_ATTRIBUTE.search(tag[0])
    text = attribute[1] if attribute else ""
    return _parse_rate(task.data.get(text[1:]) if text.startswith("$") else text) or EDITOR_RATE


def _parse_rate(value: object) -> float | None:
    """The editor takes a number below 1 for the seconds that a frame lasts."""
    with suppress(ValueError):
        rate = float(str(value))
        if 0 < rate < float("inf"):
            return max(rate, 1 / rate)
    return None


def _as_uploaded(name: str) -> str:
    """Spell a name as an upload does: with `_` for a space, and with no other punctuation."""
    return re.sub(r"[^-\w.]", "", fold_case(name).strip().replace(" ", "_"))
