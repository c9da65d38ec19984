"""Group numbered files into series by their names, and choose the series that is a clip."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from motion.core.errors import ClipError, a_few
from motion.core.flaws import Flaw
from motion.video.folders.counters import naming_places
from motion.video.folders.names import (
    NUMBER,
    has_preview_word,
    numbers_in,
    pattern_of,
    split_suffix,
)
from motion.video.folders.order import find_leap, find_repeat, has_gaps, sort_frames

# Between the times in two frames' names: a gap that is reported, and a leap to another take.
MIN_GAP_SECONDS = 2
MAX_LEAP_SECONDS = 30

# The names of each series' files, in order, under its pattern: `img_#.png` for `img_7.png`, or
# `cam0_#.png` beside `cam1_#.png`. The longest series comes first.
Series = dict[str, list[str]]


def group_into_series(names: Iterable[str]) -> Series:
    """Group the names of numbered files."""
    by_pattern = defaultdict(list)
    for name in names:
        by_pattern[pattern_of(name)].append(name)
    series: Series = {}
    for group in by_pattern.values():
        series |= _split(group, named_by=[])
    longest_first = sorted(series, key=lambda pattern: (-len(series[pattern]), pattern))
    return {pattern: sort_frames(series[pattern]) for pattern in longest_first}


def candidate_series(series: Series, key: str | None = None) -> Series:
    """Return those that `key` names, or else those that are no previews, or else all.

    Series that share one counter come as one.
    """
    chosen = []
    if key:
        chosen = [pattern for pattern, names in series.items() if key == pattern or key in names]
    if key and not chosen:
        as_one = [name for names in series.values() for name in names if pattern_of(name) == key]
        if as_one:
            return {key: sort_frames(as_one)}
        chosen = [pattern for pattern in series if key in pattern]
    if not chosen:
        chosen = [pattern for pattern in series if not has_preview_word(pattern)]
    return _join({pattern: series[pattern] for pattern in chosen or series})


def rival_series(series: Series) -> Series:
    """Return the longest series, and the others that could as well be the clip."""
    longest = next(iter(series.values()))
    return {
        pattern: names
        for pattern, names in series.items()
        if 2 * len(names) >= len(longest) or pattern_of(names[0]) == pattern_of(longest[0])
    }


def choose_frames(series: Series) -> tuple[list[str], frozenset[Flaw]]:
    """Return the clip's frames among some `candidate_series`, and what is wrong with them.

    Raises:
        ClipError: Several series could be the clip.
    """
    if not series:
        return [], frozenset()
    names, *others = series.values()
    rivals = rival_series(series)
    if len(rivals) > 1:
        advice = (
            "If they are views of one clip, put one of these names, or a part of it, in the "
            "recipe's `key`. If they are separate clips, give each a folder"
        )
        patterns = {pattern_of(rival[0]) for rival in rivals.values()}
        if len(patterns) == 1:
            advice += f". If they are parts of one clip, `key: '{patterns.pop()}'` joins them"
        raise ClipError(
            f"it holds more than one series of numbered frames: {a_few(series, 8)}. {advice}"
        )
    repeat = find_repeat(names)
    if repeat:
        raise ClipError(
            f"it holds more than one series of numbered frames, since {' and '.join(repeat)} have "
            "one number. Give each series a folder"
        )
    after_leap, leap_seconds = find_leap(names)
    if leap_seconds > MAX_LEAP_SECONDS:
        raise ClipError(
            f"it holds several takes, since the times in its frames' names leap by "
            f"{leap_seconds:,.0f} s at {after_leap}. Give each take a folder"
        )
    flaws = set()
    if sum(map(len, others)) > 1:
        flaws.add(Flaw.OTHER_FRAMES)
    if has_gaps(names) or leap_seconds > MIN_GAP_SECONDS:
        flaws.add(Flaw.MISSING_FRAMES)
    return names, frozenset(flaws)


def _split(names: list[str], named_by: list[int]) -> Series:
    """Split names of one pattern by the numbers that name series. They agree at `named_by`."""
    places = naming_places(names)
    if not places:
        return {_pattern_with(names[0], named_by): names}
    groups = defaultdict(list)
    for name in names:
        numbers = numbers_in(name)
        groups[tuple(numbers[place] for place in places)].append(name)
    series: Series = {}
    for group in groups.values():
        series |= _split(group, named_by + places)
    return series


def _pattern_with(name: str, places: list[int]) -> str:
    """Return a name's pattern with some of its numbers written out: `cam0_#` for `cam#_#`."""
    stem, suffix = split_suffix(name)
    numbers = enumerate(NUMBER.findall(stem))
    fields = (number if place in places else "#" for place, number in numbers)
    return NUMBER.sub(lambda _: next(fields), stem) + suffix


def _join(series: Series) -> Series:
    """Join the series that share one counter, as `017_fall` goes on from `016_stand`."""
    if len(series) < 2:
        return series
    joinable = []
    counter: set[int] = set()
    for pattern, names in series.items():
        first_numbers = {numbers_in(name)[0] for name in names}
        if len(first_numbers) == len(names) and not first_numbers & counter:
            joinable.append(pattern)
            counter |= first_numbers
    steps = {after - before for before, after in pairwise(sorted(counter))}
    if len(joinable) < 2 or len(steps) > 1:
        return series

    joined_names = [name for pattern in joinable for name in series[pattern]]
    joined = {joinable[0]: sorted(joined_names, key=numbers_in)}
    joined |= {pattern: names for pattern, names in series.items() if pattern not in joinable}
    return dict(sorted(joined.items(), key=lambda item: -len(item[1])))
