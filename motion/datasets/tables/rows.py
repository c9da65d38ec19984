"""Turn the rows of a lab's table into clips."""

import os
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from motion.core.clips import UNUSED, Clip, segment_id
from motion.core.errors import ClipError, InputError
from motion.datasets.footage.matching import Video
from motion.datasets.table import ClipTable
from motion.datasets.tables.spellings import SPLIT_SPELLINGS, Spellings
from motion.datasets.tables.spreadsheet import Row
from motion.datasets.tables.time_columns import TimeColumns
from motion.datasets.tables.values import AttributeValues
from motion.store.records.inventory import Inventory
from motion.store.records.sources import SourceRegistry
from motion.video.logs.frames import rate_up_to
from motion.video.logs.layout import LOG_SUFFIXES

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")


def table_from_rows(
    rows: Sequence[Row],
    videos: Mapping[str, Video],
    keep: Collection[str] = (),
    inventory: Inventory | None = None,
) -> ClipTable:
    """Make a clip of each row.

    Args:
        rows: At least one row. All have the same columns, among them `path` and `label`.
        videos: The video of each of their paths.
        keep: The attribute values that stay as they are written.
        inventory: The store that was extracted from them. It knows deleted videos' frame rates.

    Raises:
        InputError: If a row is wrong, or contradicts an earlier one. It names the row's line.
    """
    times = TimeColumns([row.cells for row in rows])
    values = AttributeValues(keep)
    rates = _FrameRates(inventory)
    earlier = _EarlierRows(has_times=bool(times.headings))
    spellings = Spellings()
    clips = []
    for row in rows:
        video = videos[row.cells["path"]]
        place = row.place
        try:
            clip = _make_clip(row.cells, video, times, values, rates)
            earlier.add(row, video, clip)
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
        spellings.add("label", clip.label, place)
        for column, value in clip.attributes.items():
            spellings.add(column, value, place)
        clips.append(clip)
    notes = (*times.notes, *values.notes())
    return replace(ClipTable.from_clips(clips), notes=notes, rates=rates.known)


class _FrameRates:
    """The frame rates of videos: what each one states, or else what it stated when extracted."""

    def __init__(self, inventory: Inventory | None) -> None:
        self.known: dict[str, float] = {}
        self._inventory = inventory

    def find(self, video: Video, frame: float) -> float:
        """Return a video's frames a second up to a frame. Raise `ValueError` if it has no rate."""
        # A log's rows have their own times, so its rate is kept for each row that is named.
        row = f"{video.id}#{frame:.12g}"
        if video.path:
            is_log = Path(video.path).suffix.lower() in LOG_SUFFIXES
        else:
            is_log = self._recorded.rate_of(row) is not None
        name = row if is_log else video.id
        if name not in self.known:
            recorded = None if video.path else self._recorded.rate_of(name)
            self.known[name] = recorded or _read_rate(video.path, frame)
        return self.known[name]

    @cached_property
    def _recorded(self) -> SourceRegistry:
        return SourceRegistry.read(self._inventory.store) if self._inventory else SourceRegistry()


def _read_rate(path: str, frame: float) -> float:
    from motion.video.ffmpeg.videos import video_rate  # it loads FFmpeg, which few tables need

    try:
        if Path(path).suffix.lower() in LOG_SUFFIXES:
            return rate_up_to(Path(path), frame)
        return video_rate(path)
    except ClipError as error:
        raise ValueError(
            f"its times count frames, which needs the video's rate, but {error}. "
            "Give seconds, and any `source_fps`."
        ) from None


def _make_clip(
    cells: dict[str, str],
    video: Video,
    times: TimeColumns,
    values: AttributeValues,
    rates: _FrameRates,
) -> Clip:
    """Return a row's clip, or raise `ValueError` with what is wrong in the row."""
    for column in ("path", "label"):
        if not cells[column]:
            raise ValueError(f"the {column} is empty")
    for column, text in cells.items():
        if _CONTROL_CHARACTER.search(text):
            raise ValueError(f"the {column} {text!r} holds an invisible control character")
    start, end = times.read_span(cells, partial(rates.find, video))
    splits = (_read_side(cells["split"]),) if "split" in cells else ()
    other_cells = {
        column: unicodedata.normalize("NFC", text)
        for column, text in cells.items()
        if column not in ("path", "label", "split") and column not in times.headings
    }
    return Clip(
        id=segment_id(video.id, start, end),
        label=unicodedata.normalize("NFC", cells["label"]),
        splits=splits,
        attributes=values.read(other_cells),
        path=video.path,
        start=start,
        end=end,
    )


def _read_side(text: str) -> str:
    if text.lower() not in SPLIT_SPELLINGS:
        raise ValueError(f"the split is {text!r}, not train, val, test or unused")
    return SPLIT_SPELLINGS[text.lower()]


class _EarlierRows:
    """What the rows so far have said, each thing with the first row that said it."""

    def __init__(self, has_times: bool) -> None:
        self._hint = "" if has_times else ". For segments, head their times `start` and `end`"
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
