"""Work out which of a store's clips belong to the source that is being extracted.

The first source to list a clip owns it, and alone may change it. A clip leaves the store when the
last source that listed it no longer does.
"""

from collections.abc import Mapping

from motion.core.files import digest
from motion.store.records.inventory import Inventory
from motion.store.records.sources import SourceLocation, SourceRecord, SourceRegistry


class Ownership:
    """Which of a store's clips one source has listed, and which the other sources have.

    A source is known by its path. If it has moved, it is known by its table's name and by having at
    least half of its clips unchanged. A table under a new name must also list them all, with all
    their columns.

    Args:
        inventory: The store's clips.
        location: Where this source lies now.
        fingerprints: The fingerprints that its clips are known to have now, by id.
        fully_described: The ids of which it has every column that the store has.

    Attributes:
        listed_here: The ids in the store that this source has listed so far.
        listed_before_moving: Those of them that it listed at another location. It may be a copy.
        listed_by_others: The ids that another source lists.
        owned_by_others: The ids that another source owns, or owned last.
    """

    def __init__(
        self,
        inventory: Inventory,
        location: SourceLocation,
        fingerprints: Mapping[str, str],
        fully_described: set[str],
    ) -> None:
        self._inventory = inventory
        self._location = location
        self._fingerprints = fingerprints
        self._fully_described = fully_described
        self._registry = SourceRegistry.read(inventory.store)
        known_ids = inventory.listed | inventory.recoverable.keys()
        self._ids_by_digest = {digest(clip_id): clip_id for clip_id in known_ids}

        records = self._present_records()
        self._is_path_known = any(self._has_this_path(record) for record in records)
        # Several records can be this source's: it may have moved, or have been renamed.
        self._records = [(record, self._is_this_source(record)) for record in records]

        self.listed_here: set[str] = set()
        self.listed_before_moving: set[str] = set()
        self.listed_by_others: set[str] = set()
        self.owned_by_others: set[str] = set()
        self._dropped_here: set[str] = set()
        dropped_by_others: set[str] = set()
        for record, is_this_source in self._records:  # the oldest first, as it owns its clips
            ids = self._ids(record.clips)
            if is_this_source:
                self.listed_here |= ids
                self._dropped_here |= self._ids(record.former)
                if record.place and not record.place.matches(location):
                    self.listed_before_moving |= ids
            else:
                self.owned_by_others |= ids - self.listed_here
                self.listed_by_others |= ids
                dropped_by_others |= self._ids(record.former)
        self.owned_by_others |= dropped_by_others - self._dropped_here - inventory.listed

    def updated_registry(self, ids: set[str], taken: set[str]) -> SourceRegistry:
        """Return the store's registry as it is after this extraction.

        Args:
            ids: The clips that this source lists from now on.
            taken: Those that it takes over from other sources.
        """
        dropped = (self._dropped_here | self.listed_here) - ids
        this_record = SourceRecord(
            place=self._location,
            clips=sorted(map(digest, ids)),
            former=sorted(map(digest, dropped)),
        )
        taken_digests = set(map(digest, taken))
        records = []
        for record, is_this_source in self._records:
            if not is_this_source:
                kept = [clip for clip in record.clips if clip not in taken_digests]
                records.append(record.model_copy(update={"clips": kept}))
            elif this_record not in records:  # it takes the rank of its oldest record
                records.append(this_record)
        if this_record not in records:
            records.append(this_record)
        with_clips = [record for record in records if record.clips]
        return self._registry.model_copy(update={"sources": with_clips})

    def _present_records(self) -> list[SourceRecord]:
        """Return the sources with the clips that the store still lists.

        So an erased clip's id is free for any source again. The first record has the clips that no
        source is known to have listed, as in a store of an earlier release.
        """
        listed = set(map(digest, self._inventory.listed))
        unclaimed = set(listed)
        records = []
        for record in self._registry.sources:
            unclaimed.difference_update(record.clips)
            clips = [clip for clip in record.clips if clip in listed]
            records.append(record.model_copy(update={"clips": clips}))
        return [SourceRecord(place=None, clips=sorted(unclaimed)), *records]

    def _is_this_source(self, record: SourceRecord) -> bool:
        if self._has_this_path(record):
            return True
        ids = self._ids(record.clips)
        if not self._are_mostly_unchanged(ids):
            return False
        if record.place is None:
            return True
        has_same_name = record.place.table == self._location.table
        if has_same_name and not self._is_path_known:  # it has moved
            return True
        is_table = bool(self._location.table)
        return is_table and ids <= self._fully_described  # it has been renamed

    def _has_this_path(self, record: SourceRecord) -> bool:
        return record.place is not None and record.place.absolute == self._location.absolute

    def _are_mostly_unchanged(self, ids: set[str]) -> bool:
        """Tell whether this source has the stored footage of at least half of some clips."""
        stored = self._inventory.recoverable
        comparable = ids & stored.keys()
        n_unchanged = sum(stored[clip] == self._fingerprints.get(clip) for clip in comparable)
        return n_unchanged > 0 and 2 * n_unchanged >= len(comparable)

    def _ids(self, digests: list[str]) -> set[str]:
        return {self._ids_by_digest[clip] for clip in digests if clip in self._ids_by_digest}
