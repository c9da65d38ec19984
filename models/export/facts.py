"""What a study's model keeps of its clips: their rate and length, and a threshold for new ones."""

import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from motion.core.clips import Clip
from motion.core.errors import ClipError
from motion.core.scores import LABEL, Scores, unknown_threshold
from motion.video.framing import FootageStats, Framing
from motion.video.probe import measure_footage
from motion.video.sources.files import clip_duration


def training_footage(
    clips: Sequence[Clip], framing: Framing, probes: Path | None
) -> FootageStats | None:
    """Return the rate, shapes and content that a model follows, or None if it has none to follow.

    They are those that its streams record. The streams of earlier releases record none, and then
    the clips are measured.

    Args:
        clips: Its training clips.
        framing: That of its streams.
        probes: The file of what is known of the clips' videos. It speaks for those that are gone.
    """
    if framing.footage:  # clips that came later may have brought other shapes
        measured = measure_footage(clips, framing, probes)
        aspects = [*(framing.footage.aspects or ()), *(measured.aspects or ())]
        span = (min(aspects), max(aspects)) if aspects else None
        return framing.footage.model_copy(update={"aspects": span})
    if framing.fps:  # it was trained on dropped and repeated frames
        return None
    measured = measure_footage(clips, framing, probes, min_share=0.5)
    return None if measured.is_empty else measured


def training_facts(clips: list[Clip], framing: Framing, held_out: list[Path]) -> dict[str, Any]:
    """Return the lengths and the threshold for a `ModelConfig`, as far as they can be measured.

    Args:
        clips: The model's training clips.
        framing: That of its streams, with the footage of `training_footage`.
        held_out: Files of its learner's scores on held-out folds.
    """
    facts = _clip_lengths(clips, framing)
    if held_out:
        best = [Scores.load(path).probabilities[LABEL].max(axis=1) for path in held_out]
        facts["unknown_below"] = unknown_threshold(np.concatenate(best))
    return facts


def _clip_lengths(clips: list[Clip], framing: Framing) -> dict[str, float]:
    lengths = []
    for clip in clips:
        try:
            seconds = clip_duration(clip, framing)
        except ClipError:  # its video is gone, or extraction has skipped it too
            continue
        if seconds is not None:
            lengths.append(seconds)

    most_are_gone = 2 * len(lengths) < len(clips)
    if most_are_gone and framing.footage and framing.footage.seconds:
        return {"usual_seconds": framing.footage.seconds}
    if not lengths:
        return {}
    return {"usual_seconds": statistics.median(lengths), "longest_seconds": max(lengths)}
