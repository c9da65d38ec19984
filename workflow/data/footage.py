"""Choose the footage that a study's streams record, and so the frame rate of all its clips."""

import statistics
from pathlib import Path
from typing import Any

from motion.core.clips import Clip
from motion.core.errors import InputError, a_few
from motion.core.layout import CACHE
from motion.store.format.paths import ROOT
from motion.store.reading.recipes import recorded_footage
from motion.store.reading.stream import StreamReader
from motion.streams.kinds import FlowStream, Stream
from motion.streams.recipe import Recipe
from motion.video.framing import FootageStats, are_one_rate, is_same_rate
from workflow.data.planner import Planner

# Keeps what was read from each video's header, such as its rate, for when the video is gone.
VIDEO_PROBES = CACHE / "probes.json"


def footage_override(footage: FootageStats | None) -> dict[str, Any]:
    """Return the change of config by which streams record this footage, or none."""
    return {"recipe.footage": footage.model_dump() if footage else None}


def stored_streams(planner: Planner, benchmark: str) -> list[Stream]:
    """Return the streams of motion that the workflow has stored of a benchmark's dataset so far."""
    store = planner.stores.location(benchmark, FlowStream())
    if not Path(store, ROOT).is_file():
        return []
    return list(planner.benchmarks.contents(store).streams.values())


def choose_footage(planner: Planner, benchmark: str, recipe: Recipe) -> FootageStats | None:
    """Return the footage that the streams of a study's videos record.

    That is what the recipe states, or else what the store records already. Only the clips of a new
    study are measured.

    Returns:
        The footage, or None to go on with stored streams that record none, as those of earlier
        releases. Such streams serve for as long as the clips have one rate.

    Raises:
        InputError: New clips have another rate than stored ones whose videos are gone.
    """
    if not recipe.needs_measuring:
        return recipe.footage
    dataset = planner.benchmarks.dataset_name(benchmark)
    if planner.config.datasets[dataset].synthetic:
        return FootageStats()  # its videos are all alike, and do not exist yet

    stored = stored_streams(planner, benchmark)
    clips = planner.benchmarks.used(benchmark).clips
    recorded = recorded_footage(stored, recipe)
    for footage in [*recorded, None]:
        candidate = recipe.with_footage(footage)
        matching = [stream for stream in candidate.streams().values() if stream in stored]
        if matching and (candidate.rate or _still_serves(planner, benchmark, matching[0], clips)):
            return footage
    has_all_videos = all(clip.has_video for clip in clips)
    if recorded and (recorded[0].fps or not has_all_videos):
        return recorded[0]

    from motion.video.probe import measure_footage  # the decoder is slow to import

    return measure_footage(clips, recipe, VIDEO_PROBES)


def _still_serves(planner: Planner, benchmark: str, stream: Stream, clips: list[Clip]) -> bool:
    """Tell whether a stored stream with no rate can be kept, or the clips must be extracted again.

    Raises:
        InputError: New clips have another rate, and extracting again is no longer possible.
    """
    from motion.video.probe import stated_rates  # the decoder is slow to import

    rates = stated_rates(clips, VIDEO_PROBES)
    if are_one_rate(rates.values()):
        return True
    if all(clip.has_video for clip in clips):
        return False

    stored_ids = StreamReader(planner.stores.location(benchmark, stream), stream).rows
    stored_rates = [rate for clip_id, rate in rates.items() if clip_id in stored_ids]
    stored_rate = statistics.median_low(stored_rates or rates.values())
    mismatched = [
        clip_id
        for clip_id, rate in rates.items()
        if clip_id not in stored_ids and not is_same_rate(rate, stored_rate)
    ]
    if mismatched:
        raise InputError(
            f"{a_few(mismatched)} has another frame rate than the stored motion's {stored_rate:g}. "
            "That was extracted with no rate, and its videos are gone. Convert the new videos to "
            f"{stored_rate:g} frames a second, or study them in another folder."
        )
    return True
