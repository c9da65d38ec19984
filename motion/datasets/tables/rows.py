"""Turn the rows of a lab's table into clips."""

import os
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

from motion.core.clips import UNUSED, Clip, segment_id
from motion.core.errors import InputError, errors_at
from motion.core.spans import Span
from motion.datasets.footage.matching import Video
from motion.datasets.table import ClipTable
from motion.datasets.tables.headings import unit_of
from motion.datasets.tables.placement import Placer, TimedRow
from motion.datasets.tables.spellings import SPLIT_SPELLINGS, Spellings
from motion.datasets.tables.spreadsheet import Row
from motion.datasets.tables.time_columns import TimeColumns
from motion.datasets.tables.times import HOURS_AND_MINUTES, SECONDS_PER_UNIT
from motion.datasets.tables.unread_times import UnreadTimes
from motion.datasets.tables.values import AttributeValues
from motion.datasets.tables.workbook import is_workbook

_NO_ATTRIBUTES = ("path", "label", "split")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|(REF|VALUE|NUM|NULL|DIV/0)!|NAME\?)")
_WHOLE_MINUTES = re.compile(r"\d+:\d\d:00")


def table_from_rows(
    rows: Sequence[Row],
    videos: Mapping[str, Video],
    placer: Placer,
    keep: Collection[str],
    named_times: Mapping[str, str],
) -> ClipTable:
    """Make a clip of each row.

    Args:
        rows: At least one row. All have the same columns, among them `path` and `label`.
        videos: The video of each of their paths.
        placer: Finds where their times lie in those videos.
        keep: The attribute values that stay as they are written.
        named_times: The time columns that the user has named, as for `TimeColumns`.

    Raises:
        InputError: If a row is wrong, or contradicts an earlier one. It names the row's line.
    """
    times = TimeColumns([row.cells for row in rows], named_times)
    _refuse_typed_minutes(rows, times)
    _refuse_split_minutes(rows, times)
    timed_rows = []
    for row in rows:
        with errors_at(row.place):
            _check_cells(row.cells)
            timed_rows.append(TimedRow(row.place, videos[row.cells["path"]], times.read(row.cells)))
    doubts = [] if times.is_settled else _check_unread_times(rows, videos, times, placer)

    values = AttributeValues(keep)
    earlier = _EarlierRows(has_times=bool(times.headings))
    spellings = Spellings()
    clips = []
    for row, span in zip(rows, placer.spans(timed_rows), strict=True):
        video = videos[row.cells["path"]]
        with errors_at(row.place):
            clip = _make_clip(row.cells, video, span, times, values)
            earlier.add(row, video, clip)
        place = row.place
        spellings.add("label", clip.label, place)
        for column, value in clip.attributes.items():
            spellings.add(column, value, place)
        clips.append(clip)
    notes = (*times.notes, *doubts, *placer.notes, *values.notes())
    return replace(ClipTable.from_clips(clips), notes=notes, placements=placer.placements)


def _check_cells(cells: dict[str, str]) -> None:
    for column in ("path", "label"):
        if not cells[column]:
            raise ValueError(f"the {column} is empty")
        if _SPREADSHEET_ERROR.fullmatch(cells[column]):
            raise ValueError(f"the {column} is a spreadsheet's error, {cells[column]}")
    for column, text in cells.items():
        if _CONTROL_CHARACTER.search(text):
            raise ValueError(f"the {column} {text!r} holds an invisible control character")


def _refuse_typed_minutes(rows: Sequence[Row], times: TimeColumns) -> None:
    """Where someone types 1:30 for a minute and a half, a workbook keeps an hour and a half."""
    if not is_workbook(rows[0].file) or any(map(HOURS_AND_MINUTES.search, times.headings)):
        return
    cells = [row.cells[heading] for row in rows for heading in times.headings if row.cells[heading]]
    if cells and all(map(_WHOLE_MINUTES.fullmatch, cells)):
        raise InputError(
            f"{rows[0].file}: all its times are whole minutes, such as {cells[-1]}, which is what "
            "a spreadsheet makes of minutes and seconds. Give seconds, or if these are hours and "
            "minutes, add `(hh:mm)` to their headings."
        )


def _refuse_split_minutes(rows: Sequence[Row], times: TimeColumns) -> None:
    """Refuse whole minutes whose seconds stand in the next column."""
    for minutes, seconds in pairwise(rows[0].cells):
        units = [SECONDS_PER_UNIT.get(unit_of(heading) or "") for heading in (minutes, seconds)]
        if minutes not in times.headings or units != [60, 1] or seconds in times.headings:
            continue
        if all(row.cells[minutes].isdecimal() for row in rows if row.cells[minutes]):
            raise InputError(
                f"{rows[0].file}: {minutes} and {seconds} seem to be two parts of one time. Put "
                "each time in one column, as seconds or as in 1:30.0."
            )


def _check_unread_times(
    rows: Sequence[Row], videos: Mapping[str, Video], times: TimeColumns, placer: Placer
) -> list[str]:
    """Refuse other columns that are plainly times, and return notes on those that may be."""
    seconds_of = cache(placer.seconds_of)

    def footage_seconds(number: int) -> float | None:
        video = videos[rows[number].cells["path"]]
        return seconds_of(video) if video.path else None

    cells = [row.cells for row in rows]
    headings = [heading for heading in cells[0] if heading not in _NO_ATTRIBUTES]
    unread = UnreadTimes(cells, headings, times.headings, footage_seconds)
    with errors_at(rows[0].file):
        unread.refuse()
    return unread.notes()


def _make_clip(
    cells: dict[str, str], video: Video, span: Span, times: TimeColumns, values: AttributeValues
) -> Clip:
    """Return a row's clip, or raise `ValueError` with what is wrong in the row."""
    splits = (_read_side(cells["split"]),) if "split" in cells else ()
    other_cells = {
        column: unicodedata.normalize("NFC", text)
        for column, text in cells.items()
        if column not in _NO_ATTRIBUTES and column not in times.headings
    }
    return Clip(
        id=segment_id(video.id, span.start, span.end, counts_frames=span.counts_frames),
        label=unicodedata.normalize("NFC", cells["label"]),
        splits=splits,
        attributes=values.read(other_cells),
        path=video.path,
        start=span.start,
        end=span.end,
    )


def _read_side(text: str) -> str:
    if text.lower() not in SPLIT_SPELLINGS:
        raise ValueError(f"the split is {text!r}, not train, val, test or unused")
    return SPLIT_SPELLINGS[text.lower()]


class _EarlierRows:
    """What the rows so far have said, each thing with the first row that said it."""

    def __init__(self, has_times: bool) -> None:
        self._hint = "" if has_times else ". For segments, name their times with `--column`"
        self._paths: dict[str, tuple[Row, str]] = {}  # by the video's id
        self._clips: dict[str, Row] = {}  # by the clip's id
        self._sides: dict[str, tuple[Row, str]] = {}  # by the video's file

    def add(self, row: Row, video: Video, clip: Clip) -> None:
        """Note a row, or raise `ValueError` if it contradicts an earlier one."""
        first, first_path = self._paths.setdefault(video.id, (row, video.path))
        if first_path != video.path:
            raise ValueError(
                f"this file and {_refer_to(first, row)}'s would both be the clip {video.id}"
            )

        first = self._clips.setdefault(clip.id, row)
        if first is not row:
            raise ValueError(f"{clip.id} is already listed on {_refer_to(first, row)}{self._hint}")

        if not clip.splits or clip.splits[0] == UNUSED:
            return
        side = clip.splits[0]
        file = os.path.realpath(video.path) if video.path else video.id
        first, first_side = self._sides.setdefault(file, (row, side))
        if first_side != side:
            raise ValueError(
                f"{video.id} is in {side} here and in {first_side} on {_refer_to(first, row)}. "
                "One video's segments must stay on one side."
            )


def _refer_to(earlier: Row, row: Row) -> str:
    """Name an earlier row in a message about `row`."""
    return earlier.position if earlier.file == row.file else earlier.place
