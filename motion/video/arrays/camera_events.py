"""Find an event camera's (x, y, t, p) in a table or among arrays."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from motion.core.errors import ClipError
from motion.core.faults import raise_if_machine_fault
from motion.video.arrays.array import Array, check_byte_limit, choose_clip
from motion.video.arrays.event_columns import Columns, StoredEvents, find_headings, name_columns
from motion.video.arrays.event_header import read_header
from motion.video.arrays.event_tables import check_count, read_table
from motion.video.arrays.files import ARRAY_SUFFIXES, open_arrays

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".txt"})
MAX_EVENTS = 50_000_000
MAX_TABLE_BYTES = 2**30


class EventList(NamedTuple):
    """A camera's events that a file holds, not yet read."""

    name: str
    length: int
    load: Callable[[], Columns]
    named: bool = True  # its columns have headings

    def __str__(self) -> str:
        return f"{self.name} ({self.length:,} events)"


def read_event_columns(path: Path, key: str | None) -> StoredEvents:
    """Return a file's events. `key` is the recipe's, and chooses among several lists."""
    if path.suffix.lower() in TABLE_SUFFIXES and path.is_file():
        check_byte_limit(path.stat().st_size, MAX_TABLE_BYTES)
        return read_table(path, MAX_EVENTS)
    if path.suffix.lower() not in ARRAY_SUFFIXES or path.is_dir():
        path.stat()  # so that a missing file is called missing
        raise ClipError("events must be a table or an array of (x, y, t, p), and this is neither")
    with open_arrays(path) as arrays:
        events = choose_clip(find_event_lists(arrays), arrays, key, "events (x, y, t, p)")
        check_count(events.length, MAX_EVENTS)
        return StoredEvents(events.load(), _stated_size(arrays), _stated_offset(arrays))


def find_event_lists(arrays: list[Array]) -> list[EventList]:
    """Find events as records, as four columns, or as four arrays side by side."""
    found = []
    vectors_by_group = defaultdict[str, dict[str, Array]](dict)
    for array in arrays:
        if array.dtype.hasobject:
            continue
        sides = [side for side in array.shape if side != 1]
        if array.dtype.names and find_headings(array.dtype.names):
            length = max(sides, default=1)
            found.append(EventList(array.name, length, partial(_load_records, array)))
        elif len(sides) == 2 and 4 in sides and array.dtype.kind in "iuf":
            load = partial(_load_four_columns, array)
            found.append(EventList(array.name, max(sides), load, named=False))
        elif len(sides) == 1:
            group, _, name = array.name.rpartition("/")
            vectors_by_group[group][name] = array

    for group, vectors in vectors_by_group.items():
        columns = {name: vectors[name] for name in find_headings(vectors).values()}
        if columns:
            length = max(max(array.shape) for array in columns.values())
            found.append(EventList(group or "/", length, partial(_load_vectors, columns)))
    return found


def is_event_table(path: str | Path) -> bool:
    """Tell from its first lines whether a text file lists a camera's events."""
    try:
        return read_header(Path(path)).has_polarity
    except (ClipError, OSError) as error:
        raise_if_machine_fault(error, path)
        return False


def _load_records(array: Array) -> Columns:
    records = array.whole().ravel()
    return {name: records[name] for name in records.dtype.names or ()}


def _load_vectors(arrays: dict[str, Array]) -> Columns:
    return {name: array.whole().ravel() for name, array in arrays.items()}


def _load_four_columns(array: Array) -> Columns:
    values = array.whole().squeeze()
    return name_columns(list(values.T if values.shape[1] == 4 else values))


def _stated_size(arrays: list[Array]) -> tuple[int, int] | None:
    scalars = {
        array.name.rpartition("/")[2].lower(): array
        for array in arrays
        if set(array.shape) <= {1} and array.dtype.kind in "iuf"
    }
    if not {"height", "width"} <= set(scalars):
        return None
    return int(scalars["height"].whole().item()), int(scalars["width"].whole().item())


def _stated_offset(arrays: list[Array]) -> float:
    """DSEC's times count from the file's `t_offset`."""
    for array in arrays:
        if array.name == "t_offset" and set(array.shape) <= {1} and array.dtype.kind in "iuf":
            return array.whole().item()
    return 0
