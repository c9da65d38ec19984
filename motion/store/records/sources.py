"""The record of a store's sources: the folders and clip tables that it was extracted from."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel, ValidationError

from motion.core.errors import InputError
from motion.core.files import digest
from motion.core.spans import Placement
from motion.store.format.paths import SOURCES


class SourceLocation(NamedTuple):
    """Where a source lies. It has only digests, since a path may name a person.

    Attributes:
        absolute: The digest of its full path.
        relative: The digest of its path from the store.
        table: The digest of a table's file name, or "" for a folder.
    """

    absolute: str
    relative: str
    table: str

    @classmethod
    def of(cls, source: Path, store: Path) -> Self:
        """Return the location of a folder or a table, as a store records it."""
        path = source.resolve()
        return cls(
            absolute=digest(path.as_posix()),
            relative=digest(os.path.relpath(path, store.resolve())),
            table=digest(path.name) if path.is_file() else "",
        )

    def matches(self, other: "SourceLocation") -> bool:
        """Tell whether two are one location. The store may have moved, alone or with the source."""
        return self.absolute == other.absolute or self.relative == other.relative


class SourceRecord(BaseModel):
    """One source, and its clips.

    Attributes:
        place: Where it lies. None stands for the unknown source of an earlier release's clips.
        clips: The digests of the ids that it lists.
        former: The digests of the ids that it listed before.
    """

    place: SourceLocation | None
    clips: list[str]
    former: list[str] = []


class SourceRegistry(BaseModel):
    """All that a store records of its sources.

    Attributes:
        sources: The sources, the oldest first.
        rates: The frame rates of some videos, by their ids' digests, for when the videos are gone.
        placements: Where the times of tables' rows lie in their videos, by digests of both.
        groups: The columns that the store's studies keep apart.
    """

    sources: list[SourceRecord] = []
    rates: dict[str, float] = {}
    placements: dict[str, Placement] = {}
    groups: list[str] = []

    @classmethod
    def read(cls, store: Path) -> Self:
        """Read a store's registry. That of a new store, or of an earlier release's, is empty."""
        path = store / SOURCES
        if not path.exists():
            return cls()
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError:
            raise InputError(f"{path} is damaged. Delete it, and extract again.") from None

    def rate_of(self, video: str) -> float | None:
        """Return the frame rate of the video of this id, or None if it is not recorded."""
        return self.rates.get(digest(video))

    def with_rates(self, rates: Mapping[str, float]) -> Self:
        """Return the registry with the rates of more videos, which are given by their ids."""
        added = {digest(video): rate for video, rate in rates.items()}
        return self.model_copy(update={"rates": self.rates | added})

    def with_placements(self, placements: Mapping[str, Placement]) -> Self:
        """Return the registry with the placements of more rows."""
        return self.model_copy(update={"placements": {**self.placements, **placements}})

    def with_one_source(
        self, location: SourceLocation, ids: Collection[str], groups: list[str]
    ) -> Self:
        """Return the registry for a store of the workflow, whose dataset is its only source."""
        source = SourceRecord(place=location, clips=sorted(map(digest, ids)))
        return self.model_copy(update={"sources": [source], "groups": groups})

    def are_all_elsewhere(self, location: SourceLocation) -> bool:
        """Tell whether the store has sources, and none of them lay at this location."""
        known = [source.place for source in self.sources if source.place]
        return bool(known) and not any(location.matches(other) for other in known)

    def has_a_table(self) -> bool:
        """Tell whether some source is a clip table."""
        return any(source.place and source.place.table for source in self.sources)
