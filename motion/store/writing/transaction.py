"""Seal a whole store: bring all its manifests and tables up to date with some clips, in one step.

Until that step, readers see the store as it was. So a run that fails or is killed changes nothing.
"""

from collections.abc import Mapping, Sequence

from motion.core.clips import STORED, Clip
from motion.core.errors import InputError, a_few
from motion.store.format.manifest import Manifest
from motion.store.format.paths import UNLISTED
from motion.store.format.tables import SideTable
from motion.store.reading.metadata import read_contents, read_side_table
from motion.store.records.inventory import Inventory
from motion.store.writing.publish import publish
from motion.store.writing.sealing import build_manifest, revise_manifest, tidy_stream
from motion.streams.kinds import Stream


class SealTransaction:
    """All of a store's new manifests, worked out and not yet published.

    The caller may look at `skipped`, and need not `commit`. It holds the store's lock from before
    it makes the inventory until `commit` ends.

    Args:
        inventory: The store as it is.
        streams: The streams into which the clips were just extracted.
        clips: The clips.
        others: The ids of the store's other clips that stay. The rest leave every stream and view.

    Attributes:
        skipped: Why each of the `clips` that was skipped could not be extracted, by id.

    Raises:
        InputError: A clip that the store has could not be extracted again, and would be lost.
    """

    def __init__(
        self,
        inventory: Inventory,
        streams: Sequence[Stream],
        clips: Sequence[Clip],
        others: set[str],
    ) -> None:
        self._store = inventory.store
        self._contents = read_contents(self._store)
        self._sealed_states = {
            stream: inventory.state(name) for name, stream in self._contents.streams.items()
        }

        self._extracted: dict[Stream, Manifest] = {}
        self.skipped: dict[str, str] = {}
        for stream in streams:
            state = inventory.state(stream.name)
            manifest = build_manifest(self._store, stream, state, clips, others)
            self._extracted[stream] = manifest
            for clip in clips:
                if clip.id in manifest.skipped:
                    self.skipped[clip.id] = manifest.skipped[clip.id]
        if self._contents.holds == "motion":
            self._refuse_losses({clip.id: clip for clip in clips if clip.id in self.skipped})

        self._leaving: set[str] = set()
        for state in self._sealed_states.values():
            self._leaving.update(state.rows, state.skipped)
        self._leaving -= others | {clip.id for clip in clips}
        self._revised = self._revise_other_streams(clips)

    def commit(self, tables: Mapping[str, SideTable], other_files: Mapping[str, str]) -> None:
        """Publish the manifests.

        Args:
            tables: The new tables of some views. The others only lose the clips that leave.
            other_files: The text of other files that change too, by their paths in the store.
        """
        new_tables = {}
        if self._leaving:
            for view in self._contents.tables:
                new_tables[view] = read_side_table(self._store, view).without(self._leaving)
        new_tables.update(tables)
        if self._leaving or self._revised:
            (self._store / UNLISTED).touch()
        publish(self._store, self._extracted | self._revised, new_tables, other_files)
        for stream, manifest in self._extracted.items():
            tidy_stream(self._store, stream.name, manifest)

    def _revise_other_streams(self, clips: Sequence[Clip]) -> dict[Stream, Manifest]:
        """Return the new manifests of the streams that change though they were not extracted."""
        fingerprints = {clip.id: clip.fingerprint for clip in clips if clip.has_video}
        revised = {}
        for stream, state in self._sealed_states.items():
            if stream in self._extracted:
                continue
            manifest = revise_manifest(self._store, stream, state, fingerprints, self._leaving)
            if manifest is not None:
                revised[stream] = manifest
        return revised

    def _refuse_losses(self, skipped: dict[str, Clip]) -> None:
        """Stop if skipping a clip would take it out of a stream, or leave its old motion there."""
        lost = set()
        for stream, state in self._sealed_states.items():
            new_manifest = self._extracted.get(stream)
            for clip_id, fingerprint in state.current_clips():
                clip = skipped.get(clip_id)
                if clip is None:
                    continue
                is_replaced = clip.has_video and clip.fingerprint != fingerprint
                is_dropped = new_manifest is not None and clip_id not in new_manifest.rows
                if is_replaced or is_dropped:
                    lost.add(clip_id)

        without_video = sorted(clip_id for clip_id in lost if skipped[clip_id].path == STORED)
        if without_video:
            raise InputError(
                f"the stored motion of {a_few(without_video)} is missing or damaged, and its video "
                "is gone. Restore either from a copy, or take such clips out with `motion erase`."
            )
        if lost:
            reasons = a_few(f"{clip_id} ({self.skipped[clip_id]})" for clip_id in sorted(lost))
            raise InputError(
                f"{len(lost):,} clip(s) that {self._store} has can no longer be read: {reasons}. "
                "The store is as it was. Restore such a video, delete it to go on with its stored "
                "motion, or take the clip out."
            )
