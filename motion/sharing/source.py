"""Read the store that is exported, and choose the clips that may leave it."""

from collections import defaultdict
from pathlib import Path

from motion.core.clips import Clip
from motion.core.errors import InputError, a_few
from motion.core.settings import suggest
from motion.sharing.choice import Choice
from motion.store.access import Location, StoreFiles
from motion.store.erased import erased_among
from motion.store.manifest import SideTable
from motion.store.reader import StreamReader, chosen_streams, read_contents, read_side_table
from motion.store.sources import Sources


class Source:
    """A motion store, with all its streams and tables.

    Attributes:
        clips: Each clip that a table lists, by id, with the attributes that any table gives it.
        columns: The names of those attributes, sorted.
    """

    def __init__(self, location: Location) -> None:
        self.location = location
        self.contents = read_contents(location)
        streams = chosen_streams(location, self.contents, None)
        self.readers = {stream: StreamReader(location, stream) for stream in streams}
        self.tables = {view: read_side_table(location, view) for view in self.contents.tables}
        if not self.tables:
            raise InputError(
                f"{location} has no table, so nothing says which clips may leave it. "
                "Pull or extract again."
            )
        self.clips = _listed_clips(self.tables)
        self.columns = sorted({name for clip in self.clips.values() for name in clip.attributes})

    def chosen_tables(self, choice: Choice) -> dict[str, SideTable]:
        if not choice.view:
            return self.tables
        if choice.view not in self.tables:
            hint = suggest(choice.view, list(self.tables))
            raise InputError(f"there is no view {choice.view!r}. {hint}")
        return {choice.view: self.tables[choice.view]}

    def chosen_ids(self, choice: Choice) -> set[str]:
        """Return the listed clips that are asked for. Refuse a name that the store has not."""
        tables = self.chosen_tables(choice).values()
        rows = [(name, row) for table in tables for name, row in table.clips.items()]
        ids = {name for name, _ in rows}
        _require("clip", set(choice.ids or ()), ids)
        _require("class", set(choice.labels), {row.label for _, row in rows})
        _require("column", choice.named_columns, set(self.columns))
        if choice.ids is not None:
            ids &= set(choice.ids)
        if choice.labels:
            ids &= {name for name, row in rows if row.label in choice.labels}
        self._refuse_replaced(ids)
        self._refuse_erased(ids)
        return ids

    def study_groups(self) -> list[str]:
        """Return the columns that the studies which made this store kept apart."""
        if StoreFiles(self.location).remote:
            return []
        groups = Sources.read(Path(self.location).expanduser()).groups
        return [column for column in groups if column in self.columns]

    def count_unlisted(self) -> int:
        """Return how many clips a stream still has, though they have left every table."""
        stored = {name for reader in self.readers.values() for name in reader.rows}
        return len(stored - set(self.clips))

    def _fingerprints(self, name: str) -> set[str]:
        return {x.fingerprint(name) for x in self.readers.values() if name in x.rows}

    def _refuse_replaced(self, ids: set[str]) -> None:
        """Nothing says which version is the newer, so neither may leave, by any recipe."""
        replaced = sorted(name for name in ids if len(self._fingerprints(name)) > 1)
        if replaced:
            raise InputError(
                f"{a_few(replaced)}: the store's streams hold different footage, so one has a "
                "version that has been replaced. Extracting again settles it. Nothing was exported."
            )

    def _refuse_erased(self, ids: set[str]) -> None:
        if StoreFiles(self.location).remote:
            return
        stored = (Clip(name, fingerprint=x) for name in ids for x in self._fingerprints(name))
        erased = sorted(erased_among(Path(self.location).expanduser(), stored))
        if erased:
            raise InputError(
                f"{a_few(erased)}: an erasure was cut short, and the store still has this footage. "
                "Run `motion erase` on it again. Nothing was exported."
            )


def _listed_clips(tables: dict[str, SideTable]) -> dict[str, Clip]:
    clips = {}
    attributes = defaultdict[str, dict[str, str]](dict)
    for table in tables.values():
        for name, row in table.clips.items():
            attributes[name] |= row.attributes
            clips[name] = Clip(name, row.label, (), attributes[name], start=row.start, end=row.end)
    return clips


def _require(what: str, asked: set[str], known: set[str]) -> None:
    unknown = sorted(asked - known)
    if unknown:
        others = a_few(sorted(known), 8) or "none"
        raise InputError(f"the store has no {what} {a_few(unknown)}. It has {others}.")
