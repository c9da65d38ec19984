"""Find the columns of a table that cut its clips, under any usual heading."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from motion.core.errors import a_few
from motion.datasets.tables.times import (
    DECIMALS,
    FRAME_UNITS,
    UNITS,
    FrameRate,
    TimeReader,
    is_time,
)

Cells = dict[str, str]  # of a row, by heading

# The words by which a heading may say that its column has a role.
_ROLE_WORDS = {
    "start": "start started begin onset from in t0 t1 tmin first offset time timestamp".split(),
    "end": "end ended stop finish offset to until out t1 t2 tmax last".split(),
    "length": "duration length dur num n".split(),
}
# These say nothing unless the heading has a unit, as `first_frame` and `num_frames` do.
_WORDS_THAT_NEED_A_UNIT = ("first", "last", "num", "n")
# These say "start" only beside a length, and are otherwise one more word for time.
_WORDS_FOR_TIME = ("time", "times", "timestamp", "timecode", "tc", "t", "offset")
_FILLER_WORDS = (
    "at in point segment temporal clip action activity event annotation video source".split()
)
# Only these count in a heading that has a word which we do not know, such as `fall_start_time`.
_CLEAREST_WORDS = ("start", "begin", "end", "stop")
_SOUNDS_LIKE_A_TIME = re.compile(r"(?<![a-z])(start|begin|onset|end|stop|finish)(?![a-z])")


class _Meaning(NamedTuple):
    """One way to understand a heading."""

    heading: str
    role: str  # a key of `_ROLE_WORDS`
    word: str  # the one that gives it that role
    unit: str
    is_sure: bool  # whether the heading has no other word, or names a time outright

    @property
    def is_plain(self) -> bool:
        """Whether the heading is just `start` or `end`, which count whatever else a table has."""
        return self.role != "length" and self.heading == self.role


class TimeColumns:
    """The columns of a table that cut its clips. All others are attributes.

    Args:
        rows: All its rows.

    Attributes:
        headings: The names of those columns.
        notes: Which columns were taken for times, or look as if they might have been.
    """

    def __init__(self, rows: Sequence[Cells]) -> None:
        chosen = _choose_columns(rows)
        self._readers = {
            role: TimeReader(meaning.heading, meaning.unit, includes_frame=meaning.word == "last")
            for role, meaning in chosen.items()
        }
        # Beside an end, a length only stands in for an empty cell, and stays an attribute.
        if "end" in chosen:
            chosen.pop("length", None)
        self.headings = [meaning.heading for meaning in chosen.values()]
        self.notes = _write_notes(rows, list(chosen.values()))

    def read_span(self, row: Cells, rate: FrameRate) -> tuple[float | None, float | None]:
        """Return a row's start and end in seconds, each None if the row has none.

        Raises:
            ValueError: If a cell is no time, or if the end is not after the start.
        """
        start = self._read("start", row, rate)
        end = self._read("end", row, rate)
        if end is None:
            length = self._read("length", row, rate)
            if length is not None:
                end = round((start or 0) + length, DECIMALS)
        if end is not None and end <= (start or 0):
            raise ValueError(f"the end, {end:g}, is not after the start, {start or 0:g}")
        return start, end

    def _read(self, role: str, row: Cells, rate: FrameRate) -> float | None:
        reader = self._readers.get(role)
        return reader.read(row[reader.heading], rate) if reader else None


def _choose_columns(rows: Sequence[Cells]) -> dict[str, _Meaning]:
    """Return the column for each role. Headings other than `start` and `end` count in pairs."""
    candidates = []
    for heading in rows[0]:
        for meaning in _find_meanings(heading):
            if meaning.is_plain or (meaning.is_sure and any(is_time(row[heading]) for row in rows)):
                candidates.append(meaning)
    candidates.sort(key=_preference)

    chosen: dict[str, _Meaning] = {}
    for role in _ROLE_WORDS:
        taken = {meaning.heading for meaning in chosen.values()}
        for meaning in candidates:
            if meaning.role == role and meaning.heading not in taken:
                chosen[role] = meaning
                break
    if _is_a_pair(chosen):
        return chosen
    return {role: meaning for role, meaning in chosen.items() if meaning.is_plain}


def _preference(meaning: _Meaning) -> tuple[bool, bool, bool, str]:
    """Where a table has several, the plain heading is meant, and times are surer than frames."""
    return (
        meaning.heading != meaning.role,
        meaning.word in _WORDS_FOR_TIME,
        meaning.unit in FRAME_UNITS,
        meaning.heading,
    )


def _is_a_pair(chosen: dict[str, _Meaning]) -> bool:
    if "start" not in chosen:
        return False
    if "length" in chosen:
        return True
    return "end" in chosen and chosen["start"].word not in _WORDS_FOR_TIME


def _find_meanings(heading: str) -> list[_Meaning]:
    """Return each role that a word of a heading could give its column."""
    words = re.findall(r"[^\W_]+", _separate_words(heading))
    units = [word for word in words if word in UNITS]
    unit = units[-1] if units else "s"
    # A single letter, or `min`, may as well be something other than a unit.
    names_a_time = "time" in words or any(len(word) > 1 and word != "min" for word in units)
    other_words = set(words).difference(units, _WORDS_FOR_TIME, _FILLER_WORDS)
    meanings = []
    for role, role_words in _ROLE_WORDS.items():
        for word in words:
            if word not in role_words:
                continue
            has_unknown_words = bool(other_words - {word})
            if word in _WORDS_THAT_NEED_A_UNIT and not units:
                continue
            if word in _WORDS_FOR_TIME and has_unknown_words:
                continue
            is_sure = not has_unknown_words or (names_a_time and word in _CLEAREST_WORDS)
            meanings.append(_Meaning(heading, role, word, unit, is_sure))
    return meanings


def _separate_words(heading: str) -> str:
    """Put spaces around known words. Headings have lost their case, so `startTime` is one word."""
    clock_layout = r"h+:m+(:s+([.,:]\w+)?)?|m+:s+([.,]\w+)?|ss\.msec"
    text = re.sub(clock_layout, " time ", heading)
    text = re.sub(r"(timestamp|timecode|time|frames?)", r" \1 ", text)
    return re.sub(r"(?<![a-z])t?(started|start|begin|ended|end|stop)(ning)?", r" \1 ", text)


def _write_notes(rows: Sequence[Cells], chosen: list[_Meaning]) -> list[str]:
    headings = [meaning.heading for meaning in chosen]
    notes = []
    if set(headings) - {"start", "end"}:
        note = f"segments are cut by the columns {' and '.join(headings)}"
        if any(meaning.unit in FRAME_UNITS for meaning in chosen):
            note += ", counting frames from 0 at each video's stated rate, or a log's rows"
        notes.append(note)
    others = [heading for heading in rows[0] if heading not in headings]
    doubtful = [heading for heading in others if _looks_like_times(heading, rows)]
    if doubtful and len(headings) < 2:
        notes.append(
            f"{a_few(doubtful)}: taken for attributes, and not for times. To cut segments, head "
            "them `start` and `end`, with times from the video's beginning"
        )
    return notes


def _looks_like_times(heading: str, rows: Sequence[Cells]) -> bool:
    if not _SOUNDS_LIKE_A_TIME.search(_separate_words(heading)):
        return False
    return any(row[heading][:1].isdecimal() for row in rows)
