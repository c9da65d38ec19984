"""Settle the footage, and so the frame rate, to which a study brings its clips."""

import statistics
from pathlib import Path
from typing import Any

from motion.core.clips import Clip
from motion.core.errors import InputError, a_few
from motion.store.manifest import ROOT
from motion.store.reader import StreamReader
from motion.store.recipes import recorded_footage
from motion.streams.kinds import FlowStream, Stream
from motion.streams.recipe import Recipe
from motion.video.framing import Footage, is_same_rate
from workflow.data.planner import Planner
from workflow.jobs.graph import CACHE

PROBES = CACHE / "probes.json"


def footage_change(footage: Footage | None) -> dict[str, Any]:
    """Return the change of config by which streams record this footage."""
    return {"recipe.footage": footage and footage.model_dump()}


def own_streams(planner: Planner, benchmark: str) -> list[Stream]:
    """Return the streams that the workflow has stored of a dataset's videos so far."""
    store = planner.stores.location(benchmark, FlowStream())
    is_made = Path(store, ROOT).is_file()
    return list(planner.benchmarks.contents(store).streams.values()) if is_made else []


def footage_for(planner: Planner, benchmark: str, recipe: Recipe) -> Footage | None:
    """Return the footage that the streams of a study's videos record, or None for none.

    That is what its store records already. Only the clips of a new study are measured. Streams
    that have no rate, as those of earlier releases, go on for as long as the clips have one rate.
    """
    if recipe.footage != Footage():
        return recipe.footage
    if planner.config.datasets[planner.benchmarks.dataset_of(benchmark)].synthetic:
        return Footage()  # its videos are all alike, and do not exist yet
    held = own_streams(planner, benchmark)
    clips = [clip for clip in planner.benchmarks.used(benchmark).clips if clip.path]
    recorded = recorded_footage(held, recipe)
    for footage in [*recorded, None]:
        kept = recipe.with_footage(footage)
        stored = [stream for stream in kept.streams().values() if stream in held]
        if stored and (kept.rate or _goes_on(planner, benchmark, stored[0], clips)):
            return footage
    if recorded and (recorded[0].fps or not all(clip.has_video for clip in clips)):
        return recorded[0]
    from motion.video.probe import measure_footage

    return measure_footage(clips, recipe, PROBES)


def _goes_on(planner: Planner, benchmark: str, stream: Stream, clips: list[Clip]) -> bool:
    """Tell whether a stream that has no rate still serves, or the clips must be extracted again.

    Raises `InputError` for new clips of another rate, where that is no longer possible.
    """
    from motion.video.probe import stated_rates

    rates = stated_rates(clips, PROBES)
    if not rates or is_same_rate(min(rates.values()), max(rates.values())):
        return True
    if all(clip.has_video for clip in clips):
        return False
    rows = StreamReader(planner.stores.location(benchmark, stream), stream).rows
    stored = [rate for name, rate in rates.items() if name in rows]
    usual = statistics.median_low(stored or rates.values())
    odd = [x for x, rate in rates.items() if x not in rows and not is_same_rate(rate, usual)]
    if odd:
        raise InputError(
            f"{a_few(odd)} has another frame rate than the stored motion's {usual:g}. That was "
            "extracted with no rate, and its videos are gone. Convert the new videos to "
            f"{usual:g} frames a second, or study them in another folder."
        )
    return True
