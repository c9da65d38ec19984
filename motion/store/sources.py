"""Which folder or clip table each clip of a store came from. It holds digests, and no name.

Only a clip's own source may replace it, or take it out.
"""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel, ValidationError

from motion.clips import Clip
from motion.errors import InputError
from motion.files import digest
from motion.store.holdings import Holdings
from motion.store.manifest import WORK

SOURCES = f"{WORK}/sources.json"


class Place(NamedTuple):
    """Digests of where a source lies: of its full path, and of the way there from the store."""

    absolute: str
    relative: str

    @classmethod
    def of(cls, source: Path, store: Path) -> Self:
        path = source.resolve()
        return cls(digest(path.as_posix()), digest(os.path.relpath(path, store.resolve())))


class Owners(NamedTuple):
    """The ids that came from one source, and from others. Some may have left the store's lists."""

    own: set[str]
    foreign: set[str]


class SourceRecord(BaseModel):
    place: Place
    clips: list[str]


class Sources(BaseModel):
    """`rates` are those of videos whose table counts in frames, for when they are gone."""

    sources: list[SourceRecord] = []
    rates: dict[str, float] = {}

    @classmethod
    def read(cls, store: Path) -> Self:
        path = store / SOURCES
        try:
            return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()
        except ValidationError:
            raise InputError(f"{path} is damaged. Delete it, and extract again.") from None

    def rate_of(self, video: str) -> float | None:
        return self.rates.get(digest(video))

    def are_all_elsewhere(self, place: Place) -> bool:
        """Tell whether the store has sources, and none of them lay in this place."""
        return bool(self.sources) and not any(set(place) & set(x.place) for x in self.sources)

    def owners(self, place: Place, clips: Sequence[Clip], held: Holdings) -> Owners:
        """Tell a store's clips that came from this source, which now lists `clips`, from others.

        A source is known by its path. One that has moved along with the store, or that the store
        has no record of, is known by having at least half of its clips unchanged.
        """
        stored = held.recoverable
        ids = {digest(name): name for name in held.listed | stored.keys()}
        unchanged = {clip.id for clip in clips if stored.get(clip.id) == clip.fingerprint}

        def is_mostly_here(names: set[str]) -> bool:
            listed = names & held.listed & stored.keys()
            return bool(listed) and 2 * len(listed & unchanged) >= len(listed)

        own, foreign = set[str](), set[str]()
        for source in self.sources:
            names = {ids[clip] for clip in source.clips if clip in ids}
            has_moved = source.place.relative == place.relative and is_mostly_here(names)
            if source.place.absolute == place.absolute or has_moved:
                own |= names
            else:
                foreign |= names
        unrecorded = held.listed - own - foreign
        if is_mostly_here(unrecorded):
            return Owners(own | unrecorded, foreign)
        return Owners(own, foreign | unrecorded)

    def with_source(self, place: Place, ids: Collection[str], rates: Mapping[str, float]) -> str:
        """Return the text of this record, once these clips are the source's and no other's."""
        claimed = set(map(digest, ids))
        sources = []
        for source in self.sources:
            rest = [clip for clip in source.clips if clip not in claimed]
            if rest and source.place.absolute != place.absolute:
                sources.append(SourceRecord(place=source.place, clips=rest))
        sources.append(SourceRecord(place=place, clips=sorted(claimed)))
        all_rates = self.rates | {digest(video): rate for video, rate in rates.items()}
        return Sources(sources=sources, rates=all_rates).model_dump_json()
