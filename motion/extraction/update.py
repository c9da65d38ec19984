"""Bring a store up to date with one of its sources: a folder, or a clip table."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from motion.clips import STORED
from motion.datasets.deleted import renamed, with_stored_motion
from motion.datasets.identity import with_fingerprints
from motion.datasets.layouts import LAYOUTS
from motion.datasets.read import dataset_at, read_path, source_of
from motion.datasets.table import Table
from motion.errors import InputError, a_few
from motion.extraction.run import check_failures
from motion.store.erased import erased_among
from motion.store.holdings import Holdings
from motion.store.manifest import OWN_VIEW, ROOT, SideTable
from motion.store.metadata import lock
from motion.store.reader import read_contents, read_side_table
from motion.store.sealing import Update
from motion.store.sources import SOURCES, Place, Sources
from motion.store.tables import joined, side_table
from motion.streams import Stream


class Changes(NamedTuple):
    """What an extraction does to the clips that the store had, by their ids."""

    replaced: set[str]
    leaving: set[str]
    staying: set[str]  # the source does not list these
    own: set[str]  # these are the source's afterwards


class SourceUpdate:
    """A source's clips as they are now, and what they mean for a store.

    Args:
        videos: The folder or the table.
        store: The store, which need not exist.
        keep: Attribute values that stay as they are written.
        add: Whether clips stay though their rows have left the table.
        take_over: Whether a clip may replace another source's that has its id.

    Attributes:
        table: The clips with their fingerprints, but for those that were `erased`.
    """

    def __init__(
        self, videos: Path, store: Path, keep: list[str], *, add: bool, take_over: bool
    ) -> None:
        self._store, self._add, self._take_over = store, add, take_over
        dataset = dataset_at(videos)
        self._source = source_of(dataset, Path(str(dataset.root)))
        self._has_rows = dataset.format != "folders"
        if (store / ROOT).exists():
            with lock(store):  # which finishes a sealing that was killed
                pass
        held = Holdings(store)
        # A folder's deleted videos may be another source's, and stay without being read.
        table = read_path(videos, keep, held if self._has_rows else None)
        table = with_stored_motion(table, held, any_folder=dataset.format in LAYOUTS)
        clips = with_fingerprints(table.clips, [held])
        self.erased = set(erased_among(store, clips))
        self.table: Table = replace(table, clips=[x for x in clips if x.id not in self.erased])
        self._changes(held)

    def seal(self, streams: list[Stream], max_failed: float) -> tuple[Changes, dict[str, str]]:
        """Publish the clips, once they are extracted. Return the changes, and the skipped clips.

        Raises:
            InputError: Too many were skipped. A store that was sealed before stays as it was.
        """
        store, clips = self._store, self.table.clips
        with lock(store):
            held = Holdings(store)  # another extraction may have ended meanwhile
            changes = self._changes(held)
            update = Update(store, streams, clips, changes.staying)
            if held.is_sealed:
                check_failures(update.skipped, len(clips), max_failed, "--max-failed")
            before = _own_table(store)
            others = before.without(before.clips.keys() - changes.staying)
            table = joined(others, side_table(self.table.classes, clips))
            place = Place.of(self._source, store)
            sources = Sources.read(store).with_source(place, changes.own, self.table.rates)
            update.commit({OWN_VIEW: table}, {SOURCES: sources})
        return changes, update.skipped

    def _changes(self, held: Holdings) -> Changes:
        clips, store = self.table.clips, self._store
        own, foreign = Sources.read(store).owners(Place.of(self._source, store), clips, held)
        ids = {clip.id for clip in clips}
        replaced = {x.id for x in clips if held.current.get(x.id, x.fingerprint) != x.fingerprint}
        if not self._take_over:
            self._refuse_clashes(replaced, foreign)
        absent = (own & held.listed) - ids
        if self._has_rows:
            leaving = set() if self._add else absent
        else:
            leaving = renamed(absent, clips, held) | (absent - held.recoverable.keys())
        leaving |= self.erased & held.listed
        return Changes(replaced, leaving, held.listed - ids - leaving, own | ids)

    def _refuse_clashes(self, replaced: set[str], foreign: set[str]) -> None:
        """Stop if a clip would replace another source's, or get its motion for want of a video."""
        clashes = replaced & foreign
        borrowing = [x for x in self.table.clips if x.path == STORED and x.id in foreign]
        rows = _own_table(self._store).clips if borrowing else {}
        for clip in borrowing:
            row = rows.get(clip.id)
            if not row or (row.label, row.attributes) != (clip.label, clip.attributes):
                clashes.add(clip.id)
        if clashes:
            raise InputError(
                f"{self._store} has other clips under {len(clashes):,} of these ids, from another "
                f"source: {a_few(sorted(clashes))}. Nothing was changed. To keep both, rename the "
                "new files or put them in a folder of their own, which their table's paths name. "
                "If they are corrected versions of those clips, add --replace."
            )


def _own_table(store: Path) -> SideTable:
    """Return the table that `motion extract` wrote, which is empty if there is none."""
    has_one = OWN_VIEW in read_contents(store).tables
    return read_side_table(store, OWN_VIEW) if has_one else side_table([], [])
