"""What a study's model keeps of its clips: their rate and length, and a threshold for new ones."""

import statistics
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from motion.core.clips import Clip
from motion.core.errors import ClipError
from motion.core.scores import LABEL, Scores, unknown_threshold
from motion.video.framing import Footage, Framing
from motion.video.probe import measure_footage
from motion.video.sources.files import clip_duration


def footage_of(clips: Sequence[Clip], framing: Framing, probes: Path | None) -> Footage | None:
    """Return the footage that a model follows: its streams', or else that of its clips.

    The streams of earlier releases record none. `probes` speaks for the videos that are gone.
    """
    if framing.footage:  # clips that came later may have brought other shapes
        shapes = [framing.footage.aspects, measure_footage(clips, framing, probes).aspects]
        aspects = [aspect for pair in shapes for aspect in pair or ()]
        span = (min(aspects), max(aspects)) if aspects else None
        return framing.footage.model_copy(update={"aspects": span})
    if framing.fps:  # it was trained on dropped and repeated frames
        return None
    measured = measure_footage(clips, framing, probes, min_share=0.5)
    return None if measured == Footage() else measured


def facts_of(clips: list[Clip], framing: Framing, held_out: list[Path]) -> dict[str, Any]:
    """Return the fields of a model's config. Where most videos are gone, `footage` has a length."""
    facts, lengths = {}, []
    for clip in clips:
        with suppress(ClipError):  # extraction has skipped it too
            if (seconds := clip_duration(clip, framing)) is not None:
                lengths.append(seconds)
    recorded = framing.footage.seconds if framing.footage else None
    if recorded and 2 * len(lengths) < len(clips):
        facts = {"usual_seconds": recorded}
    elif lengths:
        facts = {"usual_seconds": statistics.median(lengths), "longest_seconds": max(lengths)}
    if best := [Scores.load(path).probabilities[LABEL].max(axis=1) for path in held_out]:
        facts["unknown_below"] = unknown_threshold(np.concatenate(best))
    return facts
