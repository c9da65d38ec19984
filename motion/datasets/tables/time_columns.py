"""Find the columns of a table that cut its clips, and read a row's times from them."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from motion.core.spans import Span
from motion.datasets.tables.headings import (
    ROLE_WORDS,
    WORDS_FOR_TIME,
    Meaning,
    find_meanings,
    unit_of,
)
from motion.datasets.tables.times import DECIMALS, FRAME_UNITS, Form, Time, is_time, read_time

Cells = dict[str, str]  # of a row, by heading

NO_COLUMN = "none"  # as in `--column start=none`, where no column is the start
# One such cell shows that the table's `4,125` is no thousands.
_DECIMAL_COMMA = re.compile(r"\d+,(\d\d?|\d{4,})|(0|\d{4,}),\d+")


class RowTimes(NamedTuple):
    """The times of a row. It has a `length` only in place of an `end`."""

    start: Time | None = None
    end: Time | None = None
    length: Time | None = None

    @property
    def forms(self) -> set[Form]:
        """The forms in which they are written."""
        return {time.form for time in self if time}

    def as_written(self) -> Span:
        """Return their span, without footage. Raise `ValueError` if it takes that to tell."""
        counts_frames = self.forms == {Form.FRAME}
        if not (counts_frames or self.forms <= {Form.SECONDS, Form.CLOCK}):
            raise ValueError(
                "these times need their video's own clock, but it is missing or cannot be read"
            )
        start = self.start.value if self.start else None
        end = self.end.value if self.end else None
        if self.length:
            end = round((start or 0) + self.length.value, DECIMALS)
        return Span(start, end, counts_frames)


class TimeColumns:
    """The columns of a table that cut its clips. All others are attributes.

    Args:
        rows: All its rows.
        named: The headings that the user has named, by names such as `start` or `end_frame`.

    Attributes:
        headings: Those columns.
        is_settled: Whether no other column can be meant to cut the clips.
        notes: Which columns were taken for times.
    """

    def __init__(self, rows: Sequence[Cells], named: Mapping[str, str]) -> None:
        real = {name: heading for name, heading in named.items() if heading != NO_COLUMN}
        has_none = len(real) < len(named)
        if has_none:  # then only those count that are named
            meanings = [_named_meaning(name, heading) for name, heading in real.items()]
            self._chosen = {meaning.role: meaning for meaning in meanings}
        else:
            self._chosen = _choose_columns(rows, named)
        # Beside an end, a length only stands in for an empty cell, and stays an attribute.
        cutting = [
            meaning
            for role, meaning in self._chosen.items()
            if role != "length" or "end" not in self._chosen
        ]
        self.headings = [meaning.heading for meaning in cutting]
        self.is_settled = has_none or len(cutting) == 2
        self.notes = _write_notes(cutting)
        self._has_decimal_commas = any(
            _DECIMAL_COMMA.fullmatch(row[heading]) for row in rows for heading in self.headings
        )

    def read(self, row: Cells) -> RowTimes:
        """Return a row's times. Raise `ValueError` if a cell is no time."""
        start = self._read("start", row)
        end = self._read("end", row)
        length = None if end else self._read("length", row)
        if length and length.form == Form.FRAME and (not start or start.form == Form.FRAME):
            first = start.value if start else 0
            return RowTimes(start, end=Time(Form.FRAME, first + length.value))
        return RowTimes(start, end, length)

    def _read(self, role: str, row: Cells) -> Time | None:
        meaning = self._chosen.get(role)
        if not meaning or not row[meaning.heading]:
            return None
        text = row[meaning.heading]
        if self._has_decimal_commas:
            text = text.replace(",", ".")
        time = read_time(text, meaning.heading, meaning.unit or "s")
        if time.form == Form.FRAME and meaning.word == "last":  # which includes its frame
            return time._replace(value=time.value + 1)
        return time


def is_time_name(name: str) -> bool:
    """Tell whether a name in `--column NAME=HEADING` is that of a start, an end or a length."""
    return any(meaning.is_sure for meaning in find_meanings(name))


def _choose_columns(rows: Sequence[Cells], named: Mapping[str, str]) -> dict[str, Meaning]:
    """Return the column for each role. Those that are not plainly named count only in pairs."""
    plain = [_named_meaning(name, heading) for name, heading in named.items()]
    plain += [_named_meaning(role, role) for role in ("start", "end") if role in rows[0]]
    sure = [meaning for name in rows[0] for meaning in find_meanings(name) if meaning.is_sure]
    sure.sort(key=_preference)
    filled = [m for m in sure if any(is_time(row[m.heading].removeprefix("-")) for row in rows)]
    # Where all clips run to their videos' ends, the column of ends is empty.
    empty_ends = [m for m in sure if m.role == "end" and not any(row[m.heading] for row in rows)]
    chosen: dict[str, Meaning] = {}
    for meaning in plain + filled + empty_ends:
        taken = {other.heading for other in chosen.values()}
        if meaning.role not in chosen and meaning.heading not in taken:
            chosen[meaning.role] = meaning
    # An end that the table has anyway must not hide a length that the user has named.
    if chosen.get("length") in plain and chosen.get("end") not in plain:
        chosen.pop("end", None)
    chosen = {role: chosen[role] for role in ROLE_WORDS if role in chosen}
    if _is_a_pair(chosen):
        return chosen
    return {role: meaning for role, meaning in chosen.items() if meaning in plain}


def _named_meaning(name: str, heading: str) -> Meaning:
    """Return the role of a name, in the name's own unit, or else in the heading's."""
    meanings = [meaning for meaning in find_meanings(name) if meaning.is_sure]
    meaning = min(meanings, key=lambda meaning: meaning.word in WORDS_FOR_TIME)
    return meaning._replace(heading=heading, unit=meaning.unit or unit_of(heading))


def _preference(meaning: Meaning) -> tuple[int, bool, bool, bool, str]:
    """Starts choose first. Of a role's columns, times are surer than frames."""
    return (
        list(ROLE_WORDS).index(meaning.role),
        meaning.heading != meaning.role,
        meaning.word in WORDS_FOR_TIME,
        meaning.unit in FRAME_UNITS,
        meaning.heading,
    )


def _is_a_pair(chosen: dict[str, Meaning]) -> bool:
    if "start" not in chosen:
        return False
    if "length" in chosen:
        return True
    return "end" in chosen and chosen["start"].word not in WORDS_FOR_TIME


def _write_notes(cutting: list[Meaning]) -> list[str]:
    headings = [meaning.heading for meaning in cutting]
    if set(headings) <= {"start", "end"}:
        return []
    note = f"segments are cut by the columns {' and '.join(headings)}"
    if any(meaning.unit in FRAME_UNITS for meaning in cutting):
        note += ", counting each file's frames from 0"
    return [note]
