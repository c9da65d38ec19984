"""Find out what the columns of ELAN's delimited text are.

The export writes each annotation's begin, end and duration, or some of them, each in one or more
forms. A tier's name and its participant may come before them, and the value comes after them. Only
an export with a column for each tier has a header.
"""

import re
from collections.abc import Sequence
from itertools import combinations, product
from typing import NamedTuple

from motion.core.errors import InputError
from motion.datasets.annotations.intervals import read_seconds

CLOCK = "hh:mm:ss.ms"
SECONDS = "ss.msec"
MILLISECONDS = "msec"
TIMECODE = "timecode"
# What a cell of each form looks like, in the order in which ELAN writes them.
_FORMS = {
    CLOCK: re.compile(r"(\d+:)?\d+:\d\d([.,]\d+)?"),
    SECONDS: re.compile(r"\d+([.,]\d+)?"),
    MILLISECONDS: re.compile(r"\d+"),
    TIMECODE: re.compile(r"\d+:\d\d:\d\d[:;]\d\d"),
}
# ELAN translates the first part of a heading such as `Begin Time - ss.msec`.
_TIME_HEADING = re.compile(r"(.+) - (hh:mm:ss\.ms|ss\.msec|msec|(?:pal|ntsc).*)")
_FILE_HEADINGS = ("file", "file path")
_SAMPLED_ROWS = 9
_MAX_EXTRA_COLUMNS = 3  # after the value: its description, and its document's name and path
_ROUNDING_SECONDS = 0.0021

Rows = Sequence[Sequence[str]]


class Columns(NamedTuple):
    """Where an export has what. Columns are counted from 0.

    Attributes:
        begin: The column of begin times that is read. Those before the times name the tier.
        end: The column of end times, in the same form.
        form: How those two are written.
        n_names: How many columns come before the times: the tier, and then its participant.
        values: The name of each column's tier, or "" if rows name theirs, by its number.
        ends_by_duration: Whether the column `end` has durations.
    """

    begin: int
    end: int
    form: str
    n_names: int
    values: dict[int, str]
    ends_by_duration: bool = False


def read_time(cell: str, form: str, heading: str, place: str) -> float:
    """Return the seconds of a cell. Raise `InputError` at `place` if it is not in that `form`."""
    if form == TIMECODE:
        raise InputError(
            f"{place}: its times are timecodes, whose rate need not be the video's. "
            "Export again with the time format ss.msec."
        )
    if not _FORMS[form].fullmatch(cell):
        raise InputError(f"{place}: the {heading} is {cell!r}, not a time in {form}")
    seconds = read_seconds(cell, heading, place)
    return seconds / 1000 if form == MILLISECONDS else seconds


def read_header(row: Sequence[str]) -> Columns | None:
    """Return the columns that a row names, or None if it is no header."""
    headings = [cell.lower() for cell in row]
    matches = [_TIME_HEADING.fullmatch(heading) for heading in headings]
    times = {index: found for index, found in enumerate(matches) if found}
    if not times or {"path", "label"} <= set(headings):  # that is a clip table
        return None
    first = min(times)
    role, form = times[first].groups()
    same_form = [index for index, found in times.items() if found[2] == form]
    if len(same_form) < 2 or role.startswith("end"):
        return None
    second = same_form[1]
    after = range(max(times) + 1, len(row))
    tiers = {index: row[index] for index in after if headings[index] not in ("", *_FILE_HEADINGS)}
    return Columns(
        begin=first,
        end=second,
        form=form if form in _FORMS else TIMECODE,
        n_names=first,
        values={after.start: ""} if first else tiers,
        ends_by_duration=headings[second].startswith("dur"),
    )


def infer_columns(rows: Rows) -> Columns | None:
    """Return the columns of rows that have no header, or None if no export has such rows.

    Names and values may be numbers too. So each choice of the dialog is tried, those with the most
    times first, and it counts if the times agree with each other.
    """
    sample = rows[:_SAMPLED_ROWS]
    if not sample or not any(map(is_number, sample[0])):  # it is another program's header
        return None
    choices = [
        (n_names, n_roles, forms)
        for n_forms in range(1, len(_FORMS) + 1)
        for forms in combinations(_FORMS, n_forms)
        for n_roles, n_names in product((3, 2), (2, 1, 0))
    ]
    choices.sort(key=lambda choice: -choice[1] * len(choice[2]))
    for n_names, n_roles, forms in choices:
        value = n_names + n_roles * len(forms)
        # A wrong cell in some row must not change the columns. It is refused with its line.
        n_fitting = sum(_fits(row, n_names, n_roles, forms) for row in sample)
        if n_fitting < len(sample) / 2:
            continue
        end = n_names + len(forms)
        if forms[0] == SECONDS and MILLISECONDS not in forms and _are_whole(rows, n_names, end):
            continue  # ELAN's seconds always have decimals, so these are milliseconds
        return Columns(n_names, end, forms[0], n_names, values={value: ""})
    return None


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number or a time, and so is no name."""
    return any(form.fullmatch(cell) for form in _FORMS.values())


def _are_whole(rows: Rows, begin: int, end: int) -> bool:
    return not any(re.search("[.,]", row[begin] + row[end]) for row in rows if len(row) > end)


def _fits(row: Sequence[str], n_names: int, n_roles: int, forms: Sequence[str]) -> bool:
    """Tell whether a row has so many names, then its begin, end and any duration, then a value."""
    value = n_names + n_roles * len(forms)
    if len(row) <= value or any(row[value + 1 + _MAX_EXTRA_COLUMNS :]):
        return False
    if any(map(is_number, row[value + 1 :])):
        return False
    cells = list(zip(row[n_names:value], [*forms] * n_roles, strict=True))
    if not all(_FORMS[form].fullmatch(cell) for cell, form in cells):
        return False
    times = []
    for role in range(n_roles):
        versions = cells[role * len(forms) : (role + 1) * len(forms)]
        seconds = [read_time(cell, form, "", "") for cell, form in versions if form != TIMECODE]
        if not seconds:
            return True
        if max(seconds) - min(seconds) > _ROUNDING_SECONDS:
            return False
        times.append(seconds[0])
    begin, end, *duration = times
    return begin <= end and all(abs(end - begin - told) <= _ROUNDING_SECONDS for told in duration)
