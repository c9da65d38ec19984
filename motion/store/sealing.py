"""Bring all of a store's indexes and tables up to date with some extracted clips, in one step.

Until that step, readers see the store as it was. So a run that fails or is killed changes nothing.
"""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from motion.core.clips import STORED, Clip
from motion.core.errors import InputError, a_few
from motion.store.holdings import listed_keys
from motion.store.manifest import UNLISTED, Manifest, SideTable
from motion.store.metadata import publish
from motion.store.reader import read_contents, read_side_table
from motion.store.writer import intact_rows, next_manifest, read_state, tidy
from motion.streams.kinds import Stream


class Update:
    """What a store will list. The caller holds the store's lock from here until `commit` ends.

    Args:
        store: The store.
        streams: The streams into which the clips were just extracted.
        clips: The clips.
        others: The ids of the store's other clips that stay. The rest leave every stream and view.

    Attributes:
        skipped: The clips that could not be extracted, each with the reason.

    Raises:
        InputError: A clip that the store has could not be extracted again, and would be lost.
    """

    def __init__(
        self, store: Path, streams: Sequence[Stream], clips: Sequence[Clip], others: set[str]
    ) -> None:
        self._store, self._contents = store, read_contents(store)
        self._states = {x: read_state(store, name) for name, x in self._contents.streams.items()}
        self._extracted = {x: next_manifest(store, x, clips, others) for x in streams}
        self.skipped = {
            clip.id: manifest.skipped[clip.id]
            for manifest in self._extracted.values()
            for clip in clips
            if clip.id in manifest.skipped
        }
        if self._contents.holds == "motion":
            self._refuse_losses([clip for clip in clips if clip.id in self.skipped])
        indexed = {name for x in self._states.values() for name in [*x.rows, *x.skipped]}
        self._leaving = indexed - others - {clip.id for clip in clips}
        footage = {clip.id: clip.fingerprint for clip in clips if clip.has_video}
        self._older = {
            stream: revised
            for stream, state in self._states.items()
            if stream not in self._extracted
            and (revised := following(store, stream, state, footage, self._leaving))
        }

    def commit(self, tables: Mapping[str, SideTable], files: Mapping[str, str]) -> None:
        """Publish the update, along with some views' new tables and some other files' text."""
        views = {}
        if self._leaving:
            for view in self._contents.tables:
                views[view] = read_side_table(self._store, view).without(self._leaving)
        if self._leaving or self._older:
            (self._store / UNLISTED).touch()
        publish(self._store, self._extracted | self._older, views | dict(tables), files)
        for stream, manifest in self._extracted.items():
            tidy(self._store, stream.name, manifest.shards)

    def _refuse_losses(self, skipped: list[Clip]) -> None:
        """Stop if skipping a clip would take it out of a stream, or leave its old motion there."""
        by_id, lost = {clip.id: clip for clip in skipped}, set[str]()
        for stream, state in self._states.items():
            manifest = self._extracted.get(stream)
            for name, fingerprint in listed_keys([state]):
                clip = by_id.get(name)
                is_replaced = clip and clip.has_video and clip.fingerprint != fingerprint
                if is_replaced or (manifest and clip and name not in manifest.rows):
                    lost.add(name)
        if damaged := sorted(name for name in lost if by_id[name].path == STORED):
            raise InputError(
                f"the stored motion of {a_few(damaged)} is missing or damaged, and its video is "
                "gone. Restore either from a copy, or take such clips out with `motion erase`."
            )
        if lost:
            reasons = a_few(f"{name} ({self.skipped[name]})" for name in sorted(lost))
            raise InputError(
                f"{len(lost):,} clip(s) that {self._store} has can no longer be read: {reasons}. "
                "The store is as it was. Restore such a video, delete it to go on with its stored "
                "motion, or take the clip out."
            )


def following(
    store: Path,
    stream: Stream,
    state: Manifest,
    footage: Mapping[str, str],
    leaving: Collection[str],
) -> Manifest | None:
    """Return a stream's manifest without the clips that have left or been replaced in another one.

    `footage` has some clips' fingerprints now. If nothing changes, the result is None.
    """
    rows = {
        name: state.rows[name]
        for name, fingerprint in listed_keys([state])
        if name not in leaving and footage.get(name, fingerprint) == fingerprint
    }
    for (name, fingerprint), row in intact_rows(store, stream, state).items():
        if footage.get(name) == fingerprint:
            rows.setdefault(name, row)
    skipped = {k: why for k, why in state.skipped.items() if k not in leaving and k not in rows}
    if (rows, skipped) == (state.rows, state.skipped):
        return None
    return Manifest(shards=state.shards, rows=dict(sorted(rows.items())), skipped=skipped)
