"""Spot columns that may be meant to cut a table's clips, under headings that we do not know.

Were they taken for attributes, each clip would be all of its video, and nobody would be told.
"""

from collections.abc import Callable, Sequence
from itertools import combinations, pairwise

from motion.datasets.tables.headings import ROLE_WORDS, names_a_time, unit_of, words_of
from motion.datasets.tables.time_columns import Cells
from motion.datasets.tables.times import UNITS, Form, Time, read_time

SAMPLED_ROWS = 20  # whose footage may be opened
_BOUND_WORDS = {"start", "started", "begin", "onset", "end", "ended", "stop", "finish"}
_AMOUNT_WORDS = {*ROLE_WORDS["length"], "total", "count", "rate", "per", "frames"}
_MAX_ABBREVIATION = 3  # letters, as in `st_time`

Column = list[Time | None]  # with None for a cell that is empty, or no time
# Gives the seconds of a row's footage, by the row's number, or None if they are not known.
FootageSeconds = Callable[[int], float | None]


def find_unread_times(
    rows: Sequence[Cells], headings: Sequence[str], cutting: Sequence[str], seconds: FootageSeconds
) -> list[str]:
    """Return one or two columns that look like the bounds of segments, or none.

    Args:
        rows: All of the table's.
        headings: The columns to look at, in the table's order.
        cutting: Any one of them that is known to cut the clips.
        seconds: The length of each row's footage.
    """
    columns = {heading: _read_column(rows, heading) for heading in headings}
    columns = {heading: column for heading, column in columns.items() if any(column)}

    # Two that sound or look like times, of which one always comes after the other.
    bounds = [heading for heading in columns if _may_be_a_bound(heading, columns[heading])]
    for first, second in combinations(bounds, 2):
        if _is_before(columns[first], columns[second]):
            return [first, second]
    # One that is headed as a moment, and lies within the footage.
    for heading in bounds:
        is_unread_moment = heading not in cutting and _names_a_moment(heading)
        if is_unread_moment and _lies_within(columns[heading], seconds):
            return [heading]
    # Two neighbours under any headings, as in another language. Whole numbers may be codes.
    for first, second in pairwise(headings):
        if first in columns and second in columns and _is_before(columns[first], columns[second]):
            has_fraction = any(time.value % 1 for time in columns[first] + columns[second] if time)
            if has_fraction and _lies_within(columns[second], seconds):
                return [first, second]
    return []


def _read_column(rows: Sequence[Cells], heading: str) -> Column:
    """Return a column's times, or nothing if most of its filled cells are none."""
    unit = (unit_of(heading) if names_a_time(heading) else None) or "s"
    column: Column = []
    n_others = 0
    for row in rows:
        try:
            column.append(read_time(row[heading], heading, unit) if row[heading] else None)
        except ValueError:
            column.append(None)
            n_others += 1
            if 2 * n_others > max(len(column), SAMPLED_ROWS):
                return []
    return column if sum(map(bool, column)) >= n_others else []


def _may_be_a_bound(heading: str, column: Column) -> bool:
    words = set(words_of(heading))
    if words & _AMOUNT_WORDS:
        return False
    has_clocks = any(time.form in (Form.CLOCK, Form.TIMECODE) for time in column if time)
    return has_clocks or _names_a_moment(heading) or bool(words & _BOUND_WORDS)


def _names_a_moment(heading: str) -> bool:
    """Tell `st_time`, `onset` and `fall_start_time` from `reaction_time` and `start_age`."""
    words = words_of(heading)
    names_a_bound = not _BOUND_WORDS.isdisjoint(words)
    if names_a_bound and names_a_time(heading):
        return True
    others = [word for word in words if not (word in _BOUND_WORDS or word in UNITS)]
    if names_a_bound:
        return not others
    others = [word for word in others if not word.startswith("time")]
    return names_a_time(heading) and all(len(word) <= _MAX_ABBREVIATION for word in others)


def _is_before(first: Column, second: Column) -> bool:
    """Tell whether one column's times come before another's. A point event has the same in both."""
    pairs = [(one, other) for one, other in zip(first, second, strict=True) if one and other]
    gaps = [(other.value - one.value) or (other.frames - one.frames) for one, other in pairs]
    return any(gaps) and min(gaps) >= 0


def _lies_within(column: Column, seconds: FootageSeconds) -> bool:
    """Tell whether some rows' footage is known to hold their times, and none is known not to."""
    filled = [(number, time) for number, time in enumerate(column) if time]
    fits = False
    for number, time in filled[:SAMPLED_ROWS]:
        if time.form == Form.FRAME:
            return True
        length = seconds(number)
        if length is not None:
            if time.value > length + 1:  # an end is often rounded up
                return False
            fits = True
    return fits
