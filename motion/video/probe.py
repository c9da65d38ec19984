"""Measure what some clips are like: their rate, their length, and their pictures."""

import json
import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import av

from motion.core.clips import Clip
from motion.core.errors import ClipError
from motion.core.faults import raise_if_machine_fault
from motion.core.files import digest, write_text
from motion.video.content import FIRST_FRAMES, classify_content
from motion.video.ffmpeg.videos import video_rate
from motion.video.folders.archives import ARCHIVE_SUFFIX
from motion.video.folders.listing import is_frame_folder, sample_frame_suffix
from motion.video.framing import Content, FootageStats, Framing
from motion.video.picture import check_enough_frames
from motion.video.pixels.convert import display_aspect
from motion.video.retiming import RECENT_FRAMES, frame_period
from motion.video.sensors.base import MAX_FPS, Reading
from motion.video.sources.files import FileSource, clip_duration

SAMPLED_CLIPS = 64
TRIED_PER_KIND = 16  # videos that must all fail, for their kind to count as unreadable


class UnreadableKind(NamedTuple):
    """A kind of footage of which no clip that was tried can be read.

    Attributes:
        name: Such as `.h5 files`.
        example: The path of one of its clips, which has this `cause`.
    """

    name: str
    n_clips: int
    example: str
    cause: str

    def describe(self) -> str:
        """Say so, in a sentence."""
        return (
            f"{self.n_clips:,} clip(s) in {self.name} cannot be read, such as {self.example}: "
            f"{self.cause}."
        )


def measure_footage(
    clips: Sequence[Clip], reading: Reading, cache: Path | None = None, min_share: float = 0
) -> FootageStats:
    """Return what is usual among clips, from a sample of them.

    Args:
        clips: The clips to sample. Those that cannot be read are passed over.
        reading: How they are read.
        cache: A file that keeps each clip's result, so that a deleted video still counts.
        min_share: The share of the sample that must be measurable. Below it, the result is empty.
    """
    framing = Framing(**reading.resolved_reading())
    sample = sample_clips(clips)
    results = _probe_clips(
        sample, lambda clip: _measure(clip, framing), ["footage", framing], cache
    )
    if len(results) < min_share * len(sample):
        return FootageStats()
    measured = [FootageStats(**values) for values in results.values()]
    aspects = [footage.aspect for footage in measured if footage.aspect]
    contents = {footage.content for footage in measured if footage.content}
    return FootageStats(
        fps=_median([footage.fps for footage in measured]),
        seconds=_median([footage.seconds for footage in measured]),
        aspect=_median(aspects),
        aspects=(min(aspects), max(aspects)) if aspects else None,
        content=_covering_content(contents, reading),
    )


def stated_rates(clips: Sequence[Clip], cache: Path | None = None) -> dict[str, float]:
    """Return, by id, the rate of each clip whose video's header states one."""
    # FFmpeg would take a tar of JPEGs for a video at its default rate.
    videos = [clip for clip in clips if not ARCHIVE_SUFFIX.search(clip.path)]
    return _probe_clips(videos, lambda clip: round(video_rate(clip.path), 2), ["rate"], cache)


def find_unreadable_kinds(clips: Sequence[Clip], framing: Framing) -> list[UnreadableKind]:
    """Decode the first frames of one clip of each kind, and of further ones if that fails.

    Args:
        clips: Their kinds are the suffixes of their files, or of their folders' frames.
        framing: How extraction reads them.
    """
    by_path = defaultdict(list)
    for clip in clips:
        by_path[clip.path].append(clip)
    paths_by_kind = defaultdict(list)
    for path in by_path:
        paths_by_kind[_kind_of(path)].append(path)

    unreadable = []
    for kind, paths in sorted(paths_by_kind.items()):
        # Of a video's segments, the first is the quickest to reach.
        earliest = [min(by_path[path], key=lambda clip: clip.start or 0) for path in paths]
        tried = earliest[:: math.ceil(len(earliest) / TRIED_PER_KIND)]
        first_cause = _why_unreadable(tried[0], framing)
        if first_cause and all(_why_unreadable(clip, framing) for clip in tried[1:]):
            n_clips = sum(len(by_path[path]) for path in paths)
            unreadable.append(UnreadableKind(kind, n_clips, tried[0].path, first_cause))
    return unreadable


def sample_clips(clips: Sequence[Clip]) -> list[Clip]:
    """Return some clips to measure. The choice depends on their ids alone."""
    return sorted(clips, key=lambda clip: digest(clip.id))[:SAMPLED_CLIPS]


def _probe_clips(
    clips: Sequence[Clip], probe: Callable[[Clip], Any], question: list[Any], cache: Path | None
) -> dict[str, Any]:
    """Return a probe's result for each readable clip's id. `question` names it in the cache."""
    cached = json.loads(cache.read_bytes()) if cache and cache.exists() else {}
    question_digest = digest(question)
    results = {}
    for clip in clips:
        key = digest([question_digest, clip.fingerprint or clip.path, clip.start, clip.end])
        if key not in cached and clip.has_video:
            try:
                cached[key] = probe(clip)
            except (ClipError, av.FFmpegError, OSError) as error:  # extraction names the cause
                raise_if_machine_fault(error, clip.path)
        if key in cached:
            results[clip.id] = cached[key]
    if cache and cached:
        write_text(cache, json.dumps(cached, sort_keys=True))
    return results


def _measure(clip: Clip, framing: Framing) -> dict[str, Any]:
    """Return one clip's `FootageStats`, from the first frames of its video."""
    times = []
    content = None
    aspect = None
    stated_period = 0.0
    source = FileSource.whole_file(clip.path)
    with closing(source.raw_pictures(framing)) as pictures:
        for picture in islice(pictures, FIRST_FRAMES):
            times.append(picture.time)
            stated_period = picture.duration
            aspect = aspect or float(f"{display_aspect(picture):.3g}")
            content = content or classify_content(picture, framing.resolved_sensor)
            if content and len(times) > RECENT_FRAMES:
                break
    if len(times) < 2:
        raise ClipError("it has too few frames")

    fps = None
    if stated_period and framing.resolved_sensor.records_frames:  # or else the recipe sets the rate
        gaps = [after - before for before, after in pairwise(times)]
        period = frame_period(gaps, stated_period, source.steps)
        fps = min(float(f"{1 / period:.4g}"), float(MAX_FPS))
    length = clip_duration(clip, framing)
    seconds = float(f"{length:.2g}") if length and length > 0 else None
    return {"fps": fps, "seconds": seconds, "aspect": aspect, "content": content}


def _kind_of(path: str) -> str:
    if is_frame_folder(path):
        return f"folders of {sample_frame_suffix(Path(path))} frames"
    suffix = Path(path).suffix.lower()
    return f"{suffix} files" if suffix else "files with no suffix"


def _why_unreadable(clip: Clip, framing: Framing) -> str | None:
    """Return why extraction would skip a clip, as far as its first frames show."""
    try:
        check_enough_frames(len(list(islice(FileSource(clip).decode(framing), 2))))
    except ClipError as error:
        raise_if_machine_fault(error, clip.path)
        return str(error)
    return None


def _median(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value]
    return statistics.median_low(known) if known else None


def _covering_content(contents: set[Content], reading: Reading) -> Content | None:
    """Return the content under which a model accepts all of these."""
    if reading.resolved_sensor.sees_colour and "readings" in contents and len(contents) > 1:
        return None
    widest_first: list[Content] = ["colour", "grey", "readings"]
    return next((content for content in widest_first if content in contents), None)
