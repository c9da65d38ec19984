"""Bring a store up to date with one of its sources: a folder, or a clip table."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from motion.core.clips import STORED, Clip
from motion.core.errors import InputError, a_few
from motion.datasets.footage.deleted import find_renamed, with_stored_motion
from motion.datasets.footage.identity import with_fingerprints
from motion.datasets.read import read_dataset
from motion.datasets.settings import Dataset
from motion.datasets.table import ClipTable
from motion.datasets.tables.spellings import check_spellings
from motion.extraction.run import check_failures
from motion.store.format.paths import ROOT, SOURCES
from motion.store.format.tables import OWN_VIEW, ClipRow, SideTable, join_tables, side_table
from motion.store.records.erased import erased_among
from motion.store.records.inventory import Inventory
from motion.store.records.ownership import Ownership
from motion.store.records.sources import SourceLocation, SourceRegistry
from motion.store.writing.locks import lock
from motion.store.writing.transaction import SealTransaction
from motion.streams.kinds import Stream
from motion.video.sensors.base import Reading


class Changes(NamedTuple):
    """What an extraction does to the clips that the store had, by their ids.

    Attributes:
        replaced: Those that have new footage.
        leaving: Those that leave the store.
        staying: Those that stay, though this source does not list them.
        held_back: Those that it has stopped listing, and that stay because another source does.
    """

    replaced: set[str]
    leaving: set[str]
    staying: set[str]
    held_back: set[str]


class _SealPlan(NamedTuple):
    changes: Changes
    table: SideTable  # of the source's own clips
    registry: SourceRegistry


class SourceUpdate:
    """A source's clips as they are now, and what they mean for a store.

    Args:
        dataset: The folder or the table, as `dataset_at` describes it.
        store: The store, which need not exist.
        reading: Gives the recipe's settings for the files.
        add: Whether clips stay though their rows have left the table.
        take_over: Whether a clip may change another source's that has its id.

    Attributes:
        inventory: The store as it was before this extraction.
        erased: The ids of the source's clips that were erased from the store, and stay out.
        table: Its other clips, with their fingerprints.

    Raises:
        InputError: The source cannot be read, or would change another source's clips.
    """

    def __init__(
        self,
        dataset: Dataset,
        store: Path,
        reading: Callable[[], Reading],
        *,
        add: bool,
        take_over: bool,
    ) -> None:
        self._store = store
        self._add = add
        self._take_over = take_over
        self._source = dataset.reader(Path(str(dataset.root))).source
        self._has_rows = dataset.format_class.lists_clips
        if (store / ROOT).exists():
            with lock(store):  # which finishes a sealing that was killed
                pass
        self.inventory = Inventory(store)

        # A folder's deleted videos may be another source's, and stay without being read.
        table = read_dataset(dataset, self.inventory if self._has_rows else None, reading)
        table = with_stored_motion(
            table, self.inventory, any_folder=dataset.format_class.is_published
        )
        clips = with_fingerprints(table.clips, [self.inventory])
        self.erased = set(erased_among(store, clips))
        allowed = [clip for clip in clips if clip.id not in self.erased]
        self.table: ClipTable = replace(table, clips=allowed)
        self._plan(self.inventory)  # so that a clash stops the command before any clip is decoded

    def seal(
        self, streams: list[Stream], max_failed: float, rates: Mapping[str, float]
    ) -> tuple[Changes, dict[str, str]]:
        """Publish the clips, once they are extracted.

        Args:
            streams: The streams that they were extracted into.
            max_failed: The share of them that may be skipped.
            rates: The frame rates of some videos, by their ids, for the store to remember.

        Returns:
            The changes, and why each skipped clip was skipped.

        Raises:
            InputError: Too many were skipped. A store that was sealed before stays as it was.
        """
        clips = self.table.clips
        with lock(self._store):
            inventory = Inventory(self._store)  # another extraction may have ended meanwhile
            plan = self._plan(inventory)
            staying = plan.changes.staying
            transaction = SealTransaction(inventory, streams, clips, staying)
            if inventory.is_sealed:
                check_failures(transaction.skipped, len(clips), max_failed, "--max-failed")
            rows_of_others = inventory.own_table.without(inventory.own_table.clips.keys() - staying)
            table = join_tables(rows_of_others, plan.table)
            # The table's rates are exact, as they must be to give its clips' ids again.
            registry = plan.registry.with_rates({**rates, **self.table.rates})
            registry = registry.with_placements(self.table.placements)
            transaction.commit({OWN_VIEW: table}, {SOURCES: registry.model_dump_json()})
        return plan.changes, transaction.skipped

    def _plan(self, inventory: Inventory) -> _SealPlan:
        """Work out what sealing does. Raise `InputError` if that is not this source's to do."""
        clips = self.table.clips
        ids = {clip.id for clip in clips}
        stored_rows = inventory.own_table.clips
        columns = set(self.table.attributes())
        ownership = self._find_ownership(inventory, columns)

        replaced = {
            clip.id
            for clip in clips
            if clip.id in inventory.current and inventory.current[clip.id] != clip.fingerprint
        }
        taken = self._check_clashes(replaced, ownership, stored_rows)

        absent = (ownership.listed_here & inventory.listed) - ids
        dropped = self._find_dropped(absent, inventory)
        leaving = (dropped - ownership.listed_by_others) | (self.erased & inventory.listed)
        staying = inventory.listed - ids - leaving
        staying_rows = (stored_rows[clip_id] for clip_id in staying if clip_id in stored_rows)
        check_spellings(clips, staying_rows, self._store)

        shared = (ownership.listed_by_others - taken) & stored_rows.keys()
        completed = [
            _complete(clip, stored_rows[clip.id], columns) if clip.id in shared else clip
            for clip in clips
        ]
        still_listed = ids | (absent - dropped - leaving)
        return _SealPlan(
            changes=Changes(replaced, leaving, staying, held_back=dropped - leaving),
            table=side_table(self.table.classes, completed),
            registry=ownership.updated_registry(still_listed, taken),
        )

    def _find_ownership(self, inventory: Inventory, columns: set[str]) -> Ownership:
        fingerprints = {}
        fully_described = set()
        for clip in self.table.clips:
            row = inventory.own_table.clips.get(clip.id)
            # With no video, only its row can show that a clip is the stored one of that id.
            if clip.has_video or not _contradicts(clip, row):
                fingerprints[clip.id] = clip.fingerprint
            if row is None or columns.issuperset(row.attributes):
                fully_described.add(clip.id)
        location = SourceLocation.of(self._source, self._store)
        return Ownership(inventory, location, fingerprints, fully_described)

    def _check_clashes(
        self, replaced: set[str], ownership: Ownership, stored_rows: Mapping[str, ClipRow]
    ) -> set[str]:
        """Return the other sources' clips that this one changes, or refuse if it may not."""
        clashes = replaced & (ownership.owned_by_others | ownership.listed_before_moving)
        for clip in self.table.clips:
            is_foreign = clip.id in ownership.owned_by_others
            if is_foreign and _contradicts(clip, stored_rows.get(clip.id)):
                clashes.add(clip.id)
        if clashes and not self._take_over:
            raise InputError(
                f"{self._store} has other clips under {len(clashes):,} of these ids, from another "
                f"source: {a_few(sorted(clashes))}. Their footage, label or columns differ. "
                "Nothing was changed. To keep both, rename the new files. If they are corrected "
                "versions of those clips, add --replace."
            )
        return clashes

    def _find_dropped(self, absent: set[str], inventory: Inventory) -> set[str]:
        """Return which of the clips that the source no longer has it means to take out."""
        if self._has_rows:
            return set() if self._add else absent
        # In a folder, a deleted video keeps its clip, unless it was renamed or has no motion.
        without_motion = absent - inventory.recoverable.keys()
        return find_renamed(absent, self.table.clips, inventory) | without_motion


def _contradicts(clip: Clip, row: ClipRow | None) -> bool:
    """Tell whether a clip is described otherwise than by another source's `row` of its id."""
    if row is None:
        return clip.path == STORED  # it would get the motion of a clip that has left
    if clip.label != row.label:
        return True
    if clip.splits and row.splits and clip.splits != row.splits:
        return True
    common_columns = clip.attributes.keys() & row.attributes.keys()
    return any(clip.attributes[column] != row.attributes[column] for column in common_columns)


def _complete(clip: Clip, row: ClipRow, columns: set[str]) -> Clip:
    """Return a clip with what another source's `row` says of it, beyond its own `columns`."""
    others = {column: value for column, value in row.attributes.items() if column not in columns}
    return clip._replace(splits=clip.splits or row.splits, attributes={**others, **clip.attributes})
