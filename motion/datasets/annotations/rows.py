"""Make the rows of a clip table from the intervals of annotation files."""

from collections import defaultdict
from pathlib import Path

from motion.core.errors import InputError, a_few
from motion.datasets.annotations.intervals import Interval
from motion.datasets.annotations.tracks import overlapping_pairs
from motion.datasets.tables.spreadsheet import Row

POINT_SECONDS = 1.0  # the length of the interval around a point event
DECIMALS = 6  # of times, which become parts of ids


def keep_labelled(intervals: list[Interval], notes: list[str]) -> list[Interval]:
    """Leave out blank annotations. Where all are blank, each tier is one class."""
    intervals = [found._replace(label=" ".join(found.label.split())) for found in intervals]
    blank = [interval.place for interval in intervals if not interval.label]
    if not blank:
        return intervals
    if len(blank) == len(intervals):
        notes.append("no annotation has a value, so each is labelled with the name of its tier")
        return [interval._replace(label=interval.track) for interval in intervals]
    notes.append(f"{len(blank):,} annotation(s) have no value, and are left out: {a_few(blank, 1)}")
    return [interval for interval in intervals if interval.label]


def name_people(intervals: list[Interval], column: str, nobody: str) -> list[Interval]:
    """Put each interval's person among its attributes, unless none has one.

    A study keeps people apart, and so needs to know the person of all clips or of none. An interval
    with no person gets that of its video, if the video has just one, and else `nobody`.
    """
    people = defaultdict[Path, set[str]](set)
    for interval in intervals:
        if interval.person:
            people[interval.video].add(interval.person)
    if not people:
        return intervals
    only_people = {video: min(names) for video, names in people.items() if len(names) == 1}
    named = []
    for interval in intervals:
        person = interval.person or only_people.get(interval.video, nobody)
        named.append(interval._replace(attributes={**interval.attributes, column: person}))
    return named


def make_rows(intervals: list[Interval], notes: list[str]) -> list[Row]:
    """Return a row for each interval, once, however many files have it.

    Args:
        intervals: Those to keep. They may overlap.
        notes: A list that gains what was changed.

    Raises:
        InputError: If one ends before it starts, or if two files label one time differently.
    """
    for interval in intervals:
        if interval.end < interval.start:
            raise InputError(
                f"{interval.place}: the end, {interval.end:g}, is before the start, "
                f"{interval.start:g}"
            )
    distinct = _merge_files([_rounded(interval) for interval in intervals])
    n_points = sum(interval.start == interval.end for interval in distinct)
    if n_points:
        notes.append(f"{n_points:,} point event(s) became the {POINT_SECONDS:g} s around them")
    widened = [_rounded(_widen_point(interval)) for interval in distinct]

    columns = {column: "" for interval in widened for column in interval.attributes}
    rows = []
    for interval in _separate_twins(widened):
        cells = {
            **columns,
            **interval.attributes,
            "path": str(interval.video),
            "label": interval.label,
            "start": f"{interval.start:.{DECIMALS}f}",
            "end": f"{interval.end:.{DECIMALS}f}",
        }
        rows.append(Row(interval.file, line=0, cells=cells, part=interval.position))
    return rows


def _rounded(interval: Interval) -> Interval:
    start = round(interval.start, DECIMALS) + 0.0  # which is never -0
    return interval._replace(start=start, end=round(interval.end, DECIMALS))


def _identity(interval: Interval) -> tuple[Path, float, float, str]:
    return interval.video, interval.start, interval.end, interval.label


def _merge_files(intervals: list[Interval]) -> list[Interval]:
    """Drop repeats, and refuse two versions of one track, such as a file and its corrected copy."""
    distinct: dict[tuple, Interval] = {}
    files = defaultdict[tuple, set[Path]](set)
    for interval in intervals:
        distinct.setdefault(_identity(interval), interval)
        files[_identity(interval)].add(interval.file)
    for first, second in overlapping_pairs(distinct.values()):
        share_a_file = files[_identity(first)] & files[_identity(second)]
        if first.track == second.track and not share_a_file:
            raise InputError(
                f"two files label {second.video.name} differently at {second.start:g} s: "
                f"{first.place}, and {second.place}. Move one of them away, or name the other."
            )
    return list(distinct.values())


def _widen_point(interval: Interval) -> Interval:
    if interval.start < interval.end:
        return interval
    start = max(interval.start - POINT_SECONDS / 2, 0)
    end = interval.end + POINT_SECONDS / 2
    if interval.video_seconds and interval.start <= interval.video_seconds:
        end = min(end, interval.video_seconds)
    return interval._replace(start=start, end=end)


def _separate_twins(intervals: list[Interval]) -> list[Interval]:
    """A clip is known by its times, so a second label with the same ends a microsecond sooner."""
    taken = set()
    separate = []
    for interval in sorted(intervals, key=_identity):
        while (interval.video, interval.start, interval.end) in taken:
            interval = _rounded(interval._replace(end=interval.end - 10**-DECIMALS))
        taken.add((interval.video, interval.start, interval.end))
        separate.append(interval)
    return separate
