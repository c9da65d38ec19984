"""Which clips a store holds in any of its streams, and of what footage."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path

from motion.core.clips import video_of
from motion.store.format.manifest import ClipKey, Manifest
from motion.store.format.paths import ANY_SHARD, ROOT, shard_number
from motion.store.format.tables import OWN_VIEW, SideTable
from motion.store.reading.metadata import read_contents, read_side_table
from motion.store.records.journal import all_stream_names, read_state


class Inventory:
    """The clips in a store's streams, sealed or not. A store that does not exist has none.

    Each file is read once, when it is first needed. Make a new inventory to see later changes.

    Attributes:
        store: The store's folder.
    """

    def __init__(self, store: Path) -> None:
        self.store = store
        self._states: dict[str, Manifest] = {}

    def state(self, stream_name: str) -> Manifest:
        """Return a stream's manifest, with the shards that were appended since it was sealed."""
        if stream_name not in self._states:
            self._states[stream_name] = read_state(self.store, stream_name)
        return self._states[stream_name]

    @cached_property
    def states(self) -> dict[str, Manifest]:
        """The state of each stream, by its name."""
        if not (self.store / ROOT).exists():
            return {}
        return {name: self.state(name) for name in all_stream_names(self.store)}

    @cached_property
    def is_sealed(self) -> bool:
        """Whether some stream has been sealed."""
        return (self.store / ROOT).exists() and bool(read_contents(self.store).streams)

    @cached_property
    def stored(self) -> set[ClipKey]:
        """All clips in the shards, with those that were removed or replaced."""
        keys: set[ClipKey] = set()
        for state in self.states.values():
            keys.update(state.stored_clips())
        return keys

    @cached_property
    def current(self) -> dict[str, str]:
        """The fingerprint of each clip that readers of some stream see, by id."""
        fingerprints: dict[str, str] = {}
        for state in self.states.values():
            fingerprints.update(state.current_clips())
        return fingerprints

    @cached_property
    def recoverable(self) -> dict[str, str]:
        """The fingerprint of each clip that can be had without its video, by id.

        Those are the current clips, and each removed one of which there is just one version.
        """
        versions = defaultdict[str, set[str]](set)
        for state in self.states.values():
            for clip_id, fingerprint in state.stored_clips():
                versions[clip_id].add(fingerprint)
        unambiguous = {
            clip_id: fingerprints.pop()
            for clip_id, fingerprints in versions.items()
            if len(fingerprints) == 1
        }
        return unambiguous | self.current

    @cached_property
    def listed(self) -> set[str]:
        """The ids of the current clips, and of all others in `own_table`."""
        return {*self.current, *self.own_table.clips}

    @cached_property
    def own_table(self) -> SideTable:
        """The table that `motion extract` wrote, which is empty if there is none."""
        if self.is_sealed and OWN_VIEW in read_contents(self.store).tables:
            return read_side_table(self.store, OWN_VIEW)
        return SideTable(classes=[], clips={})

    @cached_property
    def written(self) -> dict[str, dict[str, int]]:
        """When each version of each video was first written, in ns, by its id and fingerprint."""
        times = defaultdict[str, dict[str, int]](dict)
        for name, state in self.states.items():
            for path in (self.store / name).glob(ANY_SHARD):
                shard = state.shards.get(shard_number(path))
                if shard is None:
                    continue
                modified = path.stat().st_mtime_ns
                for clip_id, fingerprint in shard.clips:
                    versions = times[video_of(clip_id)]
                    versions[fingerprint] = min(modified, versions.get(fingerprint, modified))
        return dict(times)
