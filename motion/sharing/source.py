"""Read the store that is exported, and choose the clips that may leave it."""

from collections import defaultdict
from pathlib import Path

from motion.core.clips import Clip
from motion.core.errors import InputError, a_few
from motion.core.settings import suggest
from motion.sharing.options import ExportOptions
from motion.store.format.tables import SideTable
from motion.store.reading.choose import choose_streams
from motion.store.reading.files import Location, StoreFiles
from motion.store.reading.metadata import read_contents, read_side_table
from motion.store.reading.stream import StreamReader
from motion.store.records.erased import erased_among
from motion.store.records.sources import SourceRegistry

MAX_NAMES_IN_HINT = 8


class SourceStore:
    """The motion store that an export comes from.

    Attributes:
        location: Its folder or address.
        contents: Its own list of streams and tables.
        readers: One for each stream.
        tables: Each view's.
        clips: Each clip that a table lists, by id, with the attributes that any table gives it.
        columns: The names of those attributes, sorted.

    Raises:
        InputError: The store has no table.
    """

    def __init__(self, location: Location) -> None:
        self.location = location
        self.contents = read_contents(location)
        streams = choose_streams(location, self.contents, None)
        self.readers = {stream: StreamReader(location, stream) for stream in streams}
        self.tables = {view: read_side_table(location, view) for view in self.contents.tables}
        if not self.tables:
            raise InputError(
                f"{location} has no table, so nothing says which clips may leave it. "
                "Pull or extract again."
            )
        self.clips = _merge_tables(self.tables)
        self.columns = sorted({name for clip in self.clips.values() for name in clip.attributes})

    def choose_tables(self, options: ExportOptions) -> dict[str, SideTable]:
        """Return the table of the view that is asked for, or else all of them."""
        if not options.view:
            return self.tables
        if options.view not in self.tables:
            hint = suggest(options.view, list(self.tables))
            raise InputError(f"there is no view {options.view!r}. {hint}")
        return {options.view: self.tables[options.view]}

    def choose_ids(self, options: ExportOptions) -> set[str]:
        """Return the listed clips that are asked for.

        Raises:
            InputError: An option names what the store has not, or one of the clips has footage
                that was replaced or erased.
        """
        ids_by_label = defaultdict[str, set[str]](set)
        ids = set()
        for table in self.choose_tables(options).values():
            for clip_id, row in table.clips.items():
                ids_by_label[row.label].add(clip_id)
                ids.add(clip_id)
        _require_known("clip", set(options.ids or ()), ids)
        _require_known("class", set(options.labels), set(ids_by_label))
        _require_known("column", options.named_columns, set(self.columns))

        if options.labels:
            ids = set().union(*(ids_by_label[label] for label in options.labels))
        if options.ids is not None:
            ids &= set(options.ids)
        self._refuse_replaced(ids)
        self._refuse_erased(ids)
        return ids

    def study_groups(self) -> list[str]:
        """Return the columns that the studies which made this store kept apart."""
        folder = self._local_folder()
        if folder is None:
            return []
        return [column for column in SourceRegistry.read(folder).groups if column in self.columns]

    def count_unlisted(self) -> int:
        """Return how many clips a stream still has, though they have left every table."""
        stored: set[str] = set()
        for reader in self.readers.values():
            stored.update(reader.rows)
        return len(stored - set(self.clips))

    def _local_folder(self) -> Path | None:
        """Return the store's folder, or None if it lies at an address."""
        if StoreFiles(self.location).remote:
            return None
        return Path(self.location).expanduser()

    def _fingerprints(self, clip_id: str) -> set[str]:
        readers = self.readers.values()
        return {reader.fingerprint(clip_id) for reader in readers if clip_id in reader.rows}

    def _refuse_replaced(self, ids: set[str]) -> None:
        """Refuse clips with two versions. Nothing says which is the newer, so neither may leave."""
        replaced = sorted(clip_id for clip_id in ids if len(self._fingerprints(clip_id)) > 1)
        if replaced:
            raise InputError(
                f"{a_few(replaced)}: the store's streams hold different footage, so one has a "
                "version that has been replaced. Extracting again settles it. Nothing was exported."
            )

    def _refuse_erased(self, ids: set[str]) -> None:
        folder = self._local_folder()
        if folder is None:
            return
        stored = []
        for clip_id in ids:
            for fingerprint in self._fingerprints(clip_id):
                stored.append(Clip(clip_id, fingerprint=fingerprint))
        erased = sorted(erased_among(folder, stored))
        if erased:
            raise InputError(
                f"{a_few(erased)}: an erasure was cut short, and the store still has this footage. "
                "Run `motion erase` on it again. Nothing was exported."
            )


def _merge_tables(tables: dict[str, SideTable]) -> dict[str, Clip]:
    """Return each listed clip, by id, with the attributes of all its rows."""
    clips = {}
    attributes = defaultdict[str, dict[str, str]](dict)
    for table in tables.values():
        for clip_id, row in table.clips.items():
            attributes[clip_id] |= row.attributes
            clips[clip_id] = Clip(
                clip_id, row.label, attributes=attributes[clip_id], start=row.start, end=row.end
            )
    return clips


def _require_known(noun: str, asked: set[str], known: set[str]) -> None:
    unknown = sorted(asked - known)
    if unknown:
        examples = a_few(sorted(known), MAX_NAMES_IN_HINT) or "none"
        raise InputError(f"the store has no {noun} {a_few(unknown)}. It has {examples}.")
