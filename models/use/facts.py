"""What a study's model keeps of its clips: their length, and how sure it is of new ones."""

import statistics
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from motion.clips import Clip
from motion.errors import ClipError
from motion.framing import Framing
from motion.scores import LABEL, Scores, unknown_threshold
from motion.video.decode import duration


def facts_of(clips: list[Clip], framing: Framing, held_out: list[Path]) -> dict[str, Any]:
    """Return the fields of a model's config. Clips that lie in a store may have no length."""
    facts, lengths = {}, []
    for clip in clips:
        with suppress(ClipError):  # extraction has skipped it too
            if (seconds := duration(clip, framing)) is not None:
                lengths.append(seconds)
    if lengths:
        facts = {"usual_seconds": statistics.median(lengths), "longest_seconds": max(lengths)}
    if best := [Scores.load(path).probabilities[LABEL].max(axis=1) for path in held_out]:
        facts["unknown_below"] = unknown_threshold(np.concatenate(best))
    return facts
