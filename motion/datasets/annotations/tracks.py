"""Choose among tracks, which are BORIS's subjects, ELAN's tiers and Label Studio's controls."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from motion.core.errors import InputError, a_few
from motion.datasets.annotations.intervals import Interval
from motion.datasets.names import fold_case

_LISTED_TRACKS = 50


def choose_tracks(intervals: list[Interval], chosen: Sequence[str], kind: str) -> list[Interval]:
    """Return the intervals of the chosen tracks, or all if none is chosen and none overlap.

    Args:
        intervals: Those of all the dataset's files.
        chosen: The names that the user gave. A name in another letter case will do.
        kind: `subject` or `tier`, which is also the option that names them.

    Raises:
        InputError: If no track has a chosen name, or if the user has to choose. It lists them.
    """
    sizes = Counter(interval.track for interval in intervals)
    listing = a_few([f"{track!r} ({sizes[track]:,})" for track in sorted(sizes)], _LISTED_TRACKS)
    listing = f"The {kind}s, with their numbers of intervals, are {listing}."
    if not chosen:
        for first, second in overlapping_pairs(intervals):
            if first.track != second.track:
                raise InputError(
                    f"{second.place}: the {kind}s {first.track!r} and {second.track!r} overlap, at "
                    f"{second.start:g} s of {second.video.name}. Pick one, as in `--{kind} "
                    f"{shlex.quote(first.track)}`, or in the dataset's key `{kind}`. {listing}"
                )
        return intervals

    kept: set[str] = set()
    for name in chosen:
        alike = [track for track in sizes if fold_case(track) == fold_case(name)]
        if not alike:
            raise InputError(f"no {kind} {name!r} has labels. {listing}")
        kept.update([name] if name in alike else alike)
    return [interval for interval in intervals if interval.track in kept]


def overlapping_pairs(intervals: Iterable[Interval]) -> Iterator[tuple[Interval, Interval]]:
    """Yield each two intervals that share some time of a video, the earlier one first.

    Two that only touch share none, and a point event overlaps a state only if it is inside it.
    """
    running: list[Interval] = []
    for interval in sorted(intervals, key=lambda found: (found.video, found.start, found.end)):
        running = [other for other in running if _lasts_into(other, interval)]
        for other in running:
            yield other, interval
        running.append(interval)


def _lasts_into(earlier: Interval, later: Interval) -> bool:
    if earlier.video != later.video:
        return False
    return earlier.end > later.start or earlier.start == later.end
