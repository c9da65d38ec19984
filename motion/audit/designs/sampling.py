"""Sample and group clips, for an audit's designs and for an export's."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from motion.core.clips import Clip, shuffle

Key = TypeVar("Key", bound=Hashable)


def interleave(clips: Sequence[Clip], by: Callable[[Clip], Hashable]) -> list[Clip]:
    """Return the first clip of each group, then the second of each, and so on."""
    n_taken = Counter[Hashable]()
    turns = {}
    for clip in clips:
        n_taken[by(clip)] += 1
        turns[clip.id] = n_taken[by(clip)]
    return sorted(clips, key=lambda clip: turns[clip.id])


def sample_evenly(
    clips: Sequence[Clip], by: Callable[[Clip], Hashable], limit: int, seed: int
) -> list[Clip]:
    """Return up to `limit` clips, in their own order. A small group keeps all of its clips."""
    sampled = interleave(shuffle(clips, seed), by)[:limit]
    sampled_ids = {clip.id for clip in sampled}
    return [clip for clip in clips if clip.id in sampled_ids]


def first_of_each(clips: Sequence[Clip], by: Callable[[Clip], str]) -> dict[str, Clip]:
    """Return the first clip of each group."""
    return {by(clip): clip for clip in reversed(clips)}


def collect_sets(pairs: Iterable[tuple[Key, str]]) -> dict[Key, set[str]]:
    """Return the distinct values that each key is paired with."""
    sets = defaultdict[Key, set[str]](set)
    for key, value in pairs:
        sets[key].add(value)
    return dict(sets)
