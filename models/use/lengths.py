"""How long a model's training clips were, which sets its windows."""

import statistics
from contextlib import suppress
from typing import Any

from motion.clips import Clip
from motion.errors import ClipError
from motion.framing import Framing
from motion.video.decode import duration


def lengths_of(clips: list[Clip], framing: Framing) -> dict[str, Any]:
    """Return the fields of a model's config. Clips that lie in a store may have no length."""
    lengths = []
    for clip in clips:
        with suppress(ClipError):  # extraction has skipped it too
            if (seconds := duration(clip, framing)) is not None:
                lengths.append(seconds)
    if not lengths:
        return {}
    return {"usual_seconds": statistics.median(lengths), "longest_seconds": max(lengths)}
