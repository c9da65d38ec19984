"""Which folders and clip tables list each clip of a store. The record has digests, and no name.

The first source to list a clip owns it, and alone may change it. A clip leaves the store when the
last source that listed it no longer does.
"""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel, ValidationError

from motion.core.errors import InputError
from motion.core.files import digest
from motion.store.holdings import Holdings
from motion.store.manifest import WORK

SOURCES = f"{WORK}/sources.json"


class Place(NamedTuple):
    """Where a source lies, as digests of its full path and of the way there from the store.

    `table` is a digest of a table's file name, and is empty for a folder.
    """

    absolute: str
    relative: str
    table: str

    @classmethod
    def of(cls, source: Path, store: Path) -> Self:
        path = source.resolve()
        relative = os.path.relpath(path, store.resolve())
        table = digest(path.name) if path.is_file() else ""
        return cls(digest(path.as_posix()), digest(relative), table)

    def is_at(self, other: "Place") -> bool:
        """Tell whether two are one place, where the store or both may have moved."""
        return self.absolute == other.absolute or self.relative == other.relative


class SourceRecord(BaseModel):
    """The digests of the ids that a source lists, and of those that it listed before.

    The clips of an earlier release's store have a source with no `place`.
    """

    place: Place | None
    clips: list[str]
    former: list[str] = []


class Sources(BaseModel):
    """A store's sources, the oldest first.

    Attributes:
        rates: The frame rates of some videos, by their digests, for when the videos are gone.
        groups: The columns that the store's studies keep apart.
    """

    sources: list[SourceRecord] = []
    rates: dict[str, float] = {}
    groups: list[str] = []

    @classmethod
    def read(cls, store: Path) -> Self:
        path = store / SOURCES
        try:
            return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()
        except ValidationError:
            raise InputError(f"{path} is damaged. Delete it, and extract again.") from None

    def rate_of(self, video: str) -> float | None:
        return self.rates.get(digest(video))

    def with_rates(self, rates: Mapping[str, float]) -> Self:
        """Return this record with the rates of more videos, which are given by their ids."""
        added = {digest(video): rate for video, rate in rates.items()}
        return self.model_copy(update={"rates": self.rates | added})

    def with_one_source(self, place: Place, ids: Collection[str], groups: list[str]) -> Self:
        """Return this record for a store of the workflow, whose dataset is its only source."""
        source = SourceRecord(place=place, clips=sorted(map(digest, ids)))
        return self.model_copy(update={"sources": [source], "groups": groups})

    def are_all_elsewhere(self, place: Place) -> bool:
        """Tell whether the store has sources, and none of them lay in this place."""
        places = [source.place for source in self.sources if source.place]
        return bool(places) and not any(map(place.is_at, places))

    def has_a_table(self) -> bool:
        return any(source.place and source.place.table for source in self.sources)


class Standing:
    """How a source that is being extracted stands to the sources that a store has.

    A source is known by its path. Elsewhere, it is known by its table's name and by having at least
    half of its clips unchanged. A table under a new name must list them all, with all the columns.

    Args:
        held: The store.
        place: Where the source lies.
        footage: The fingerprints that its clips are known to have now, by id.
        described: The ids of which it has every column that the store has.

    Attributes:
        listed: The ids in the store that this source has listed so far.
        foreign: The ids that another source owns, or owned last.
        shared: The ids that another source lists.
        from_elsewhere: Those of the `listed` that it listed in another place. It may be a copy.
    """

    def __init__(
        self, held: Holdings, place: Place, footage: Mapping[str, str], described: set[str]
    ) -> None:
        self._held, self._place, self._footage = held, place, footage
        self._described = described
        self._record = Sources.read(held.store)
        self._ids = {digest(name): name for name in held.listed | held.recoverable.keys()}
        listed = set(map(digest, held.listed))
        recorded = {clip for source in self._record.sources for clip in source.clips}
        sources = [SourceRecord(place=None, clips=sorted(listed - recorded))]
        for source in self._record.sources:  # an erased clip's id is free for any source again
            clips = [clip for clip in source.clips if clip in listed]
            sources.append(source.model_copy(update={"clips": clips}))
        self._is_known = any(x.place and x.place.absolute == place.absolute for x in sources)
        self._sources = [(source, self._is_this(source)) for source in sources]

        self.listed, self.foreign, self.shared = set[str](), set[str](), set[str]()
        self.from_elsewhere: set[str] = set()
        former, former_of_others = set[str](), set[str]()
        for source, is_this in self._sources:
            names = self._names(source.clips)
            if is_this:
                self.listed |= names
                former |= self._names(source.former)
                if source.place and not source.place.is_at(place):
                    self.from_elsewhere |= names
            else:
                self.foreign |= names - self.listed
                self.shared |= names
                former_of_others |= self._names(source.former)
        self.foreign |= former_of_others - former - held.listed
        self._former = former

    def record(self, ids: set[str], taken: set[str]) -> Sources:
        """Return the record once this source lists `ids`, and has `taken` some from the others."""
        former = (self._former | self.listed) - ids
        this = SourceRecord(
            place=self._place, clips=sorted(map(digest, ids)), former=sorted(map(digest, former))
        )
        lost, sources = set(map(digest, taken)), list[SourceRecord]()
        for source, is_this in self._sources:
            if not is_this:
                rest = [clip for clip in source.clips if clip not in lost]
                sources.append(source.model_copy(update={"clips": rest}))
            elif this not in sources:
                sources.append(this)
        if this not in sources:
            sources.append(this)
        return self._record.model_copy(update={"sources": [x for x in sources if x.clips]})

    def _is_this(self, source: SourceRecord) -> bool:
        if source.place and source.place.absolute == self._place.absolute:
            return True
        listed, stored = self._names(source.clips), self._held.recoverable
        unchanged = [x for x in listed if x in stored and stored[x] == self._footage.get(x)]
        if not unchanged or 2 * len(unchanged) < len(listed & stored.keys()):
            return False
        has_moved = source.place and source.place.table == self._place.table and not self._is_known
        if has_moved or not source.place:
            return True
        return bool(self._place.table) and listed <= self._described

    def _names(self, digests: list[str]) -> set[str]:
        return {self._ids[each] for each in digests if each in self._ids}
