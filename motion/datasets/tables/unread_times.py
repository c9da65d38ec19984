"""Spot columns that may be meant to cut a table's clips, under headings that we do not know.

Were they taken for attributes, each clip would be all of its video. Where headings or clocks show
that they are times, the table is refused. Numbers alone may as well be a step's and a stride's
length, so those get a note.
"""

import re
import shlex
from collections.abc import Callable, Sequence
from itertools import pairwise, permutations

from motion.datasets.tables.headings import ROLE_WORDS, names_a_time, unit_of, words_of
from motion.datasets.tables.time_columns import Cells
from motion.datasets.tables.times import UNITS, Form, Time, is_time, read_time

SAMPLED_ROWS = 20  # whose footage may be opened
# Enough to refuse a table by, though not to cut its videos by.
_START_WORDS = set(
    "start started begin onset first from on st beg sf anfang beginn von début debut inicio início "
    "inizio начало 开始 開始 시작".split()
)
_END_WORDS = set(
    "end ended stop finish offset last to off ed en et ef ende bis fin fine fim конец 结束 終了 "
    "종료".split()
)
_LENGTH_WORDS = set("duration length dur len dauer durée duree duración durata".split())
_COUNTING_WORDS = {"idx", "index", "no", "nr", "number", "sample"}
_AMOUNT_WORDS = {*ROLE_WORDS["length"], "total", "count", "rate", "per", "frames"}
_RANGE_WORDS = {"interval", "segment", "span", "range"}
_RANGE = re.compile(r"[\[(]?\s*(\S+?)\s*(?:[-\u2013]|-->|to|[,;]\s)\s*(\S+?)\s*[\])]?")
_WORD_ENDING = re.compile(r"(\d+|时间|時間|시간|zeit)$")  # a number, or "time" within a word
_MAX_ABBREVIATION = 3  # letters, as in `st_time`
_IF_CUT_ALREADY = (
    "If the files are cut already, give `--column start=none`. In config, these are the dataset's "
    "key `columns`"
)

Column = list[Time | None]  # with None for a cell that is empty, or no time
# Gives the seconds of a row's footage, by the row's number, or None if they are not known.
FootageSeconds = Callable[[int], float | None]


class UnreadTimes:
    """The columns of a table in which no pair of a start and an end was found.

    Args:
        rows: All of the table's.
        headings: The columns to look at, in the table's order.
        cutting: Any one of them that is known to cut the clips.
        seconds: The length of each row's footage.
    """

    def __init__(
        self,
        rows: Sequence[Cells],
        headings: Sequence[str],
        cutting: Sequence[str],
        seconds: FootageSeconds,
    ) -> None:
        self._rows = rows
        self._headings = headings
        self._cutting = cutting
        self._seconds = seconds
        columns = {heading: _read_column(rows, heading) for heading in headings}
        self._columns = {heading: column for heading, column in columns.items() if any(column)}

    def refuse(self) -> None:
        """Raise `ValueError`, with what to do, if some columns are plainly times of segments."""
        for heading in self._headings:
            if self._holds_ranges(heading):
                raise ValueError(
                    f"{heading} may be meant to cut the videos, but has two times in a cell. Give "
                    f"them the columns start and end. {_IF_CUT_ALREADY}."
                )
        found = self._find_pair() or self._find_moment()
        if found:
            raise ValueError(
                f"{' and '.join(found.values())} may be meant to cut the videos, but no start and "
                f"end are headed so. Say which is which, as in `{_options(found)}`. "
                f"{_IF_CUT_ALREADY}."
            )

    def notes(self) -> list[str]:
        """Return a note if two neighbouring columns would make segments within the footage."""
        headings = [name for name in self._columns if _AMOUNT_WORDS.isdisjoint(words_of(name))]
        for first, second in pairwise(headings):
            if self._is_before(first, second) and self._lies_within(second):
                options = _options({"start": first, "end": second})
                return [
                    f"{first} and {second} are attributes, and the videos are not cut. If they are "
                    f"times, give `{options}`"
                ]
        return []

    def _find_pair(self) -> dict[str, str]:
        """Return a start with its end or its length, by their roles."""
        starts = [heading for heading in self._columns if _names_a_bound(heading, _START_WORDS)]
        ends = [heading for heading in self._columns if _names_a_bound(heading, _END_WORDS)]
        either = [name for name in self._columns if _names_a_moment(name) or self._has_clocks(name)]
        for first, second in permutations(self._columns, 2):
            may_be_pair = first in starts + either and second in ends + either
            if may_be_pair and self._is_before(first, second):
                return {"start": first, "end": second}
        for first in starts:
            for second in self._columns:
                if second != first and _names_a_bound(second, _LENGTH_WORDS):
                    return {"start": first, "duration": second}
        return {}

    def _find_moment(self) -> dict[str, str]:
        """Return one column that is headed as a moment, and lies within the footage."""
        for heading, column in self._columns.items():
            numbers_visits = heading == "time" and not any(t.value % 1 for t in column if t)
            if heading in self._cutting or (numbers_visits and not self._has_clocks(heading)):
                continue
            if _names_a_moment(heading) and self._lies_within(heading):
                return {"end" if _names_a_bound(heading, _END_WORDS) else "start": heading}
        return {}

    def _holds_ranges(self, heading: str) -> bool:
        """Tell `0:01-0:02`, or `25-50` under `frames`, from `20-30` under `age`."""
        cells = [row[heading] for row in self._rows[:SAMPLED_ROWS] if row[heading]]
        ranges = [_RANGE.fullmatch(cell) for cell in cells]
        if not cells or not all(found and all(map(is_time, found.groups())) for found in ranges):
            return False
        has_range_word = _RANGE_WORDS.issuperset(words_of(heading))
        return names_a_time(heading) or has_range_word or ":" in cells[0]

    def _has_clocks(self, heading: str) -> bool:
        is_amount = not _AMOUNT_WORDS.isdisjoint(words_of(heading))
        return not is_amount and any(":" in row[heading] for row in self._rows[:SAMPLED_ROWS])

    def _is_before(self, first: str, second: str) -> bool:
        """Tell whether one column's times come before another's. A point has the same in both."""
        pairs = zip(self._columns[first], self._columns[second], strict=True)
        gaps = [(b.value - a.value) or (b.frames - a.frames) for a, b in pairs if a and b]
        return any(gaps) and min(gaps) >= 0

    def _lies_within(self, heading: str) -> bool:
        """Tell whether some rows' footage is known to hold their times, and none not to."""
        filled = [(number, time) for number, time in enumerate(self._columns[heading]) if time]
        fits = False
        for number, time in filled[:SAMPLED_ROWS]:
            if time.form == Form.FRAME:
                return True
            length = self._seconds(number)
            if length is not None:
                if time.value > length + 1:  # an end is often rounded up
                    return False
                fits = True
        return fits


def _options(headings: dict[str, str]) -> str:
    return " ".join(f"--column {role}={shlex.quote(text)}" for role, text in headings.items())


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


def _telling_words(heading: str) -> list[str]:
    """Return a heading's words, but for numbers, units and those that say only "time"."""
    words = [_WORD_ENDING.sub("", word) for word in words_of(heading)]
    return [
        word
        for word in words
        if word and word not in UNITS and word not in _COUNTING_WORDS and "time" not in word
    ]


def _names_a_bound(heading: str, bound_words: set[str]) -> bool:
    """`fall_start` is the start of a fall, but `start_angle` is an angle."""
    if heading.partition("_")[0] in bound_words - {*words_of(heading)}:  # as `ende` was parted
        return True
    words = _telling_words(heading)
    if names_a_time(heading):
        return not bound_words.isdisjoint(words)
    return bool(words) and words[-1] in bound_words


def _names_a_moment(heading: str) -> bool:
    """Tell `st_time`, `frame` and `fall_start_time` from `reaction_time` and `n_frames`."""
    if not names_a_time(heading) or not _AMOUNT_WORDS.isdisjoint(words_of(heading)):
        return False
    words = _telling_words(heading)
    is_bound = _names_a_bound(heading, _START_WORDS | _END_WORDS)
    return is_bound or all(len(word) <= _MAX_ABBREVIATION for word in words)
