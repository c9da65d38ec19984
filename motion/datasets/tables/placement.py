"""Turn the times of all of a table's rows into spans of their footage.

Most times are seconds of a video, and need no file to be opened. Frame numbers, timecodes and the
times of a sensor do. The store remembers what was found, so that an untouched file is not read
again, and a deleted one is not missed.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from motion.core.errors import ClipError, InputError, a_few, errors_at
from motion.core.faults import raise_if_machine_fault
from motion.core.files import digest
from motion.core.spans import Placement, Span
from motion.datasets.footage.matching import Video
from motion.datasets.tables.time_columns import RowTimes
from motion.datasets.tables.times import Form
from motion.store.records.inventory import Inventory
from motion.store.records.sources import SourceRegistry
from motion.video.fingerprints import read_stamp
from motion.video.logs.layout import LOG_SUFFIXES
from motion.video.sensors.base import Reading


@dataclass(frozen=True)
class TimedRow:
    """A row's times and its video. `place` says where it stands, for messages."""

    place: str
    video: Video
    times: RowTimes

    @cached_property
    def key(self) -> str:
        """What a store knows its placement by."""
        return digest([self.video.id, self.times])


class Placer:
    """Places the rows of one table.

    Args:
        reading: Gives the recipe's settings for the files. It is called only if a row has times.
        inventory: The store that was extracted from them.

    Attributes:
        placements: What the files were asked, by the rows' keys, for the store to remember.
        notes: What was assumed.
    """

    def __init__(self, reading: Callable[[], Reading], inventory: Inventory | None) -> None:
        self.placements: dict[str, Placement] = {}
        self.notes: list[str] = []
        self._find_reading = reading
        self._inventory = inventory

    def spans(self, rows: Sequence[TimedRow]) -> list[Span]:
        """Return each row's span. Raise `InputError`, with the row, if one cannot be placed."""
        asked = {number: row for number, row in enumerate(rows) if self._needs_footage(row)}
        by_video = defaultdict[Video, list[TimedRow]](list)
        for row in asked.values():
            by_video[row.video].append(row)
        for video, own_rows in by_video.items():
            self._place_rows(video, own_rows)

        placed = {number: self.placements.get(row.key) for number, row in asked.items()}
        known = [(rows[number], placement) for number, placement in placed.items() if placement]
        on_own_clocks = _uses_own_clocks(known)
        if on_own_clocks:
            self.notes.append(
                "times are taken to be on each file's own clock, and not from its beginning"
            )
        uneven = {row.video.id: None for row, placement in known if placement.is_uneven}
        if uneven:
            self.notes.append(
                f"the frames of some segments come unevenly, as where some were dropped: "
                f"{a_few(uneven)}. Their bounds are right, and a recipe with one rate interpolates "
                "between them"
            )

        spans = []
        for number, row in enumerate(rows):
            with errors_at(row.place):
                span = _choose_span(row, placed.get(number), on_own_clocks)
                if span.end is not None and span.end <= (span.start or 0):
                    raise ValueError(
                        f"the end, {span.end:g}, is not after the start, {span.start or 0:g}"
                    )
            spans.append(span)
        return spans

    def seconds_of(self, video: Video) -> float | None:
        """Return the length of some footage that is on disk, or None if it does not tell."""
        from motion.video.clocks import read_timing  # it loads FFmpeg, which few tables need

        try:
            return read_timing(video.path, self._reading).seconds
        except ClipError as error:
            raise_if_machine_fault(error, video.path)
            return None

    def _needs_footage(self, row: TimedRow) -> bool:
        forms = row.times.forms
        if forms != {Form.SECONDS} or not row.video.path:
            return bool(forms)
        is_log = row.video.path.lower().endswith(tuple(LOG_SUFFIXES))
        return is_log or not self._reading.resolved_sensor.records_frames

    def _place_rows(self, video: Video, rows: list[TimedRow]) -> None:
        """Note the placements of one video's rows. Where it cannot be read, there may be none."""
        recorded = {row.key: self._recorded[row.key] for row in rows if row.key in self._recorded}
        try:
            version = digest([read_stamp(video.path).state, self._reading.resolved_reading()])
        except OSError as error:
            raise_if_machine_fault(error, video.path)
            self.placements |= recorded
            return
        if all(row.key in recorded and recorded[row.key].version == version for row in rows):
            self.placements |= recorded
            return

        # These load FFmpeg, which few tables need.
        from motion.datasets.tables.footage_times import FootageTimes
        from motion.video.clocks import read_timing

        try:
            footage = FootageTimes(read_timing(video.path, self._reading), [r.times for r in rows])
            for row in rows:
                with errors_at(row.place):
                    self.placements[row.key] = footage.place(row.times)._replace(version=version)
        except ClipError as error:  # extraction skips it, with the reason
            raise_if_machine_fault(error, video.path)
            self.placements |= recorded

    @cached_property
    def _reading(self) -> Reading:
        return self._find_reading()

    @cached_property
    def _recorded(self) -> dict[str, Placement]:
        return SourceRegistry.read(self._inventory.store).placements if self._inventory else {}


def _uses_own_clocks(rows: list[tuple[TimedRow, Placement]]) -> bool:
    """Tell whether a table is on its files' own clocks. The rows that fit only one way decide."""
    sure: dict[bool | None, TimedRow] = {}
    for row, placement in rows:
        if not placement.other_span:
            sure.setdefault(placement.is_on_own_clock, row)
    if True in sure and False in sure:
        raise InputError(
            f"{sure[True].place}: its times are on its file's own clock, but those at "
            f"{sure[False].place} count from their file's beginning. Write all rows one way."
        )
    return False not in sure and any(placement.is_on_own_clock for _, placement in rows)


def _choose_span(row: TimedRow, placement: Placement | None, on_own_clocks: bool) -> Span:
    if not placement:
        return row.times.as_written()
    if placement.other_span and placement.is_on_own_clock != on_own_clocks:
        return placement.other_span
    return placement.span
