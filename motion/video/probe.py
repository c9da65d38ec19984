"""Measure what some clips are like: their rate, their length, and their pictures."""

import json
import statistics
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import av

from motion.core.clips import Clip
from motion.core.errors import ClipError
from motion.core.faults import raise_if_machine_fault
from motion.core.files import digest, write_text
from motion.video.content import FIRST_FRAMES, content_of
from motion.video.decode import duration, file_pictures
from motion.video.framing import Content, Footage, Framing, Reading
from motion.video.reduce import shown_aspect
from motion.video.retiming import RECENT_FRAMES, frame_period
from motion.video.videos import video_rate

SAMPLED_CLIPS = 64
FASTEST = 1000.0  # frames a second


def measure_footage(
    clips: Sequence[Clip], reading: Reading, cache: Path | None = None, least_share: float = 0
) -> Footage:
    """Return what is usual among clips, from a sample of them.

    A `cache` file keeps each clip's result under a digest, and so speaks for videos that are gone.
    Nothing is known unless the `least_share` of the sample could be measured.
    """
    framing, sample = Framing(**reading.reading()), sample_of(clips)
    found = _each(sample, lambda clip: _measure(clip, framing), ["footage", framing], cache)
    if len(found) < least_share * len(sample):
        return Footage()
    each = [Footage(**values) for values in found.values()]

    def usual(key: str) -> float | None:
        values = [getattr(footage, key) for footage in each if getattr(footage, key)]
        return statistics.median_low(values) if values else None

    contents = {footage.content for footage in each if footage.content}
    aspects = [footage.aspect for footage in each if footage.aspect]
    return Footage(
        fps=usual("fps"),
        seconds=usual("seconds"),
        aspect=usual("aspect"),
        aspects=(min(aspects), max(aspects)) if aspects else None,
        content=_covering(contents, reading),
    )


def stated_rates(clips: Sequence[Clip], cache: Path | None = None) -> dict[str, float]:
    """Return, by id, the rate of each clip whose video's header states one."""
    return _each(clips, lambda clip: round(video_rate(clip.path), 2), ["rate"], cache)


def sample_of(clips: Sequence[Clip]) -> list[Clip]:
    return sorted(clips, key=lambda clip: digest(clip.id))[:SAMPLED_CLIPS]


def _each(
    clips: Sequence[Clip], probe: Callable[[Clip], Any], about: list[Any], cache: Path | None
) -> dict[str, Any]:
    """Return a probe's result for each clip's id. Clips that cannot be read have none."""
    known = json.loads(cache.read_bytes()) if cache and cache.exists() else {}
    found, subject = {}, digest(about)
    for clip in clips:
        key = digest([subject, clip.fingerprint or clip.path, clip.start, clip.end])
        if key not in known and clip.has_video:
            try:
                known[key] = probe(clip)
            except (ClipError, av.FFmpegError, OSError) as error:  # extraction names the cause
                raise_if_machine_fault(error, clip.path)
        if key in known:
            found[clip.id] = known[key]
    if cache and known:
        write_text(cache, json.dumps(known, sort_keys=True))
    return found


def _measure(clip: Clip, framing: Framing) -> dict[str, Any]:
    times, content, aspect, stated = [], None, None, 0.0
    with closing(file_pictures(clip.path, framing, set())) as pictures:
        for picture in islice(pictures, FIRST_FRAMES):
            times.append(picture.time)
            stated = picture.duration
            aspect = aspect or float(f"{shown_aspect(picture):.3g}")
            content = content or content_of(picture, framing.sensor)
            if content and len(times) > RECENT_FRAMES:
                break
    if len(times) < 2:
        raise ClipError("it has too few frames")
    fps = None
    if stated and framing.sensor != "events":  # whose rate the recipe sets
        period = frame_period([after - before for before, after in pairwise(times)], stated)
        fps = min(float(f"{1 / period:.4g}"), FASTEST)
    length = duration(clip, framing)
    seconds = float(f"{length:.2g}") if length and length > 0 else None
    return {"fps": fps, "seconds": seconds, "aspect": aspect, "content": content}


def _covering(contents: set[Content], reading: Reading) -> Content | None:
    """Return the content under which a model accepts all of these."""
    if reading.sensor == "camera" and "readings" in contents and len(contents) > 1:
        return None
    order: list[Content] = ["colour", "grey", "readings"]
    return next((content for content in order if content in contents), None)
