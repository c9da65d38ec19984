"""Bring a store up to date with one of its sources: a folder, or a clip table."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from motion.core.clips import STORED, Clip
from motion.core.errors import InputError, a_few
from motion.datasets.footage.deleted import find_renamed, with_stored_motion
from motion.datasets.footage.identity import with_fingerprints
from motion.datasets.read import dataset_at, read_path
from motion.datasets.table import ClipTable
from motion.datasets.tables.spellings import check_spellings
from motion.extraction.run import check_failures
from motion.store.erased import erased_among
from motion.store.holdings import Holdings
from motion.store.manifest import OWN_VIEW, ROOT, ClipRow, SideTable
from motion.store.metadata import lock
from motion.store.sealing import Update
from motion.store.sources import SOURCES, Place, Sources, Standing
from motion.store.tables import joined, side_table
from motion.streams.kinds import Stream


class Changes(NamedTuple):
    """What an extraction does to the clips that the store had, by their ids.

    The source does not list those that are `staying`. It has stopped listing the `held_back`,
    which stay because another source lists them.
    """

    replaced: set[str]
    leaving: set[str]
    staying: set[str]
    held_back: set[str]


class _Outcome(NamedTuple):
    changes: Changes
    table: SideTable  # of the source's own clips
    sources: Sources


class SourceUpdate:
    """A source's clips as they are now, and what they mean for a store.

    Args:
        videos: The folder or the table.
        store: The store, which need not exist.
        keep: Attribute values that stay as they are written.
        add: Whether clips stay though their rows have left the table.
        take_over: Whether a clip may change another source's that has its id.

    Attributes:
        held: The store as it was before this extraction.
        table: The clips with their fingerprints, but for those that were `erased`.
    """

    def __init__(
        self, videos: Path, store: Path, keep: list[str], *, add: bool, take_over: bool
    ) -> None:
        self._store = store
        self._add = add
        self._take_over = take_over
        dataset = dataset_at(videos)
        self._source = dataset.reader(Path(str(dataset.root))).source
        self._has_rows = dataset.format_class.lists_clips
        if (store / ROOT).exists():
            with lock(store):  # which finishes a sealing that was killed
                pass
        held = Holdings(store)
        self.held = held
        # A folder's deleted videos may be another source's, and stay without being read.
        table = read_path(videos, keep, held if self._has_rows else None)
        table = with_stored_motion(table, held, any_folder=dataset.format_class.is_published)
        clips = with_fingerprints(table.clips, [held])
        self.erased = set(erased_among(store, clips))
        self.table: ClipTable = replace(
            table, clips=[clip for clip in clips if clip.id not in self.erased]
        )
        self._outcome(held)  # so that a clash stops the command before any clip is decoded

    def seal(
        self, streams: list[Stream], max_failed: float, rates: Mapping[str, float]
    ) -> tuple[Changes, dict[str, str]]:
        """Publish the clips, once they are extracted, and note some videos' frame `rates`.

        Returns:
            The changes, and the skipped clips with their reasons.

        Raises:
            InputError: Too many were skipped. A store that was sealed before stays as it was.
        """
        store = self._store
        clips = self.table.clips
        with lock(store):
            held = Holdings(store)  # another extraction may have ended meanwhile
            changes, table, sources = self._outcome(held)
            update = Update(store, streams, clips, changes.staying)
            if held.is_sealed:
                check_failures(update.skipped, len(clips), max_failed, "--max-failed")
            before = held.own_table
            others = before.without(before.clips.keys() - changes.staying)
            sources = sources.with_rates({**self.table.rates, **rates})
            update.commit({OWN_VIEW: joined(others, table)}, {SOURCES: sources.model_dump_json()})
        return changes, update.skipped

    def _outcome(self, held: Holdings) -> _Outcome:
        """Work out what sealing does. Raise `InputError` if that is not this source's to do."""
        clips = self.table.clips
        rows = held.own_table.clips
        footage = {clip.id: clip.fingerprint for clip in clips}
        columns = set(self.table.attributes())
        described = {
            name
            for name in footage
            if name not in rows or columns.issuperset(rows[name].attributes)
        }
        # With no video, only its row can show that a clip is the stored one of that id.
        evidence = {
            clip.id: clip.fingerprint
            for clip in clips
            if clip.has_video or not _contradicts(clip, rows.get(clip.id))
        }
        standing = Standing(held, Place.of(self._source, self._store), evidence, described)

        replaced = {
            name
            for name, fingerprint in footage.items()
            if held.current.get(name, fingerprint) != fingerprint
        }
        clashes = replaced & (standing.foreign | standing.from_elsewhere)
        foreign = [clip for clip in clips if clip.id in standing.foreign]
        clashes.update(clip.id for clip in foreign if _contradicts(clip, rows.get(clip.id)))
        if clashes and not self._take_over:
            raise InputError(
                f"{self._store} has other clips under {len(clashes):,} of these ids, from another "
                f"source: {a_few(sorted(clashes))}. Their footage, label or columns differ. "
                "Nothing was changed. To keep both, rename the new files. If they are corrected "
                "versions of those clips, add --replace."
            )

        absent = (standing.listed & held.listed) - footage.keys()
        if self._has_rows:
            dropped = set() if self._add else absent
        else:
            dropped = find_renamed(absent, clips, held) | (absent - held.recoverable.keys())
        leaving = (dropped - standing.shared) | (self.erased & held.listed)
        staying = held.listed - footage.keys() - leaving
        check_spellings(clips, (rows[name] for name in staying if name in rows), self._store)

        shared = (standing.shared - clashes) & rows.keys()
        completed = [
            _completed(clip, rows[clip.id], columns) if clip.id in shared else clip
            for clip in clips
        ]
        return _Outcome(
            Changes(replaced, leaving, staying, dropped - leaving),
            side_table(self.table.classes, completed),
            standing.record((absent - dropped - leaving) | footage.keys(), clashes),
        )


def _contradicts(clip: Clip, row: ClipRow | None) -> bool:
    """Tell whether a clip is described otherwise than another source's `row` of its id."""
    if not row:
        return clip.path == STORED  # it would get the motion of a clip that has left
    both = clip.attributes.keys() & row.attributes.keys()
    return (
        clip.label != row.label
        or bool(clip.splits and row.splits and clip.splits != row.splits)
        or any(clip.attributes[column] != row.attributes[column] for column in both)
    )


def _completed(clip: Clip, row: ClipRow, columns: set[str]) -> Clip:
    """Return a clip with what another source says of it, where its own has no such `columns`."""
    others = {column: value for column, value in row.attributes.items() if column not in columns}
    return clip._replace(splits=clip.splits or row.splits, attributes={**others, **clip.attributes})
