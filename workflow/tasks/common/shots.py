"""Find the classes that have fewer training clips than config asks for."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from motion.core.clips import TRAIN
from motion.core.errors import UnavailableError
from motion.datasets.benchmarks.selection import Selection
from workflow.data.planner import Planner


def require_shots(shots: int | None, clips: Selection, key: str) -> None:
    """Make a cell unavailable if a class has too few clips.

    A figure from fewer shots must not pass for one from the number that was asked for.

    Args:
        shots: The number of clips that each class needs, or None for any number.
        clips: The training clips.
        key: The config key that asked for that number.
    """
    if not shots:
        return
    shortfall = _describe_shortfall(shots, clips)
    if shortfall:
        raise UnavailableError(
            f"`{key}` asks for {shots} training clips of each class of {clips.benchmark}, "
            f"but {shortfall}"
        )


def small_class_notes(planner: Planner, trained_on: Iterable[Selection]) -> list[str]:
    """Return a note for each benchmark with classes that do not reach its `per_class`.

    Outside few-shot tasks, `per_class` is only a limit, so such a cell stays available.
    """
    notes = []
    for benchmark in dict.fromkeys(clips.benchmark for clips in trained_on):
        limit = planner.config.benchmark(benchmark).per_class
        if not limit:
            continue
        shortfall = _describe_shortfall(limit, planner.benchmarks.part(benchmark, 1, TRAIN))
        if shortfall:
            notes.append(f"{benchmark} keeps up to {limit} clips of each class, but {shortfall}.")
    return notes


@cache
def _describe_shortfall(shots: int, clips: Selection) -> str | None:
    """Say how many classes have fewer than `shots` clips, or return None if none has."""
    sizes = Counter(clip.label for clip in clips.clips)
    too_small = [size for size in sizes.values() if size < shots]
    if not too_small:
        return None
    return f"{len(too_small)} of its {len(sizes)} classes have fewer, down to {min(too_small)}"
