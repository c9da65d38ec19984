"""Which clips a store holds, and of what footage. Nothing here writes to it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from motion.core.clips import video_of
from motion.store.erased import Key
from motion.store.manifest import OWN_VIEW, ROOT, Manifest, SideTable
from motion.store.metadata import stream_folders
from motion.store.reader import read_contents, read_side_table
from motion.store.writer import read_state


class Holdings:
    """A store as it is when it is first asked about. One that does not exist holds nothing."""

    def __init__(self, store: Path) -> None:
        self.store = store

    @cached_property
    def is_sealed(self) -> bool:
        return (self.store / ROOT).exists() and bool(read_contents(self.store).streams)

    @cached_property
    def current(self) -> dict[str, str]:
        """The fingerprint of each clip that some stream lists."""
        return dict(listed_keys(self._states.values()))

    @cached_property
    def recoverable(self) -> dict[str, str]:
        """Those, and each unlisted clip of which the shards have just one version."""
        versions = defaultdict[str, set[str]](set)
        for state in self._states.values():
            for shard in state.shards.values():
                for name, fingerprint in shard.clips:
                    versions[name].add(fingerprint)
        unlisted = {name: min(known) for name, known in versions.items() if len(known) == 1}
        return unlisted | self.current

    @cached_property
    def listed(self) -> set[str]:
        """The current clips, and all others in the table that `motion extract` wrote."""
        return {*self.current, *self.own_table.clips}

    @cached_property
    def own_table(self) -> SideTable:
        """The table that `motion extract` wrote, which is empty if there is none."""
        if self.is_sealed and OWN_VIEW in read_contents(self.store).tables:
            return read_side_table(self.store, OWN_VIEW)
        return SideTable(classes=[], clips={})

    @cached_property
    def written(self) -> dict[str, dict[str, int]]:
        """Each video's fingerprints in the shards, and when each was first written, in ns."""
        times = defaultdict[str, dict[str, int]](dict)
        for stream, state in self._states.items():
            for path in (self.store / stream).glob("c.*"):
                shard = state.shards.get(int(path.name.split(".")[1]))
                time = path.stat().st_mtime_ns
                for name, fingerprint in shard.clips if shard else []:
                    versions = times[video_of(name)]
                    versions[fingerprint] = min(time, versions.get(fingerprint, time))
        return dict(times)

    @cached_property
    def _states(self) -> dict[str, Manifest]:
        if not (self.store / ROOT).exists():
            return {}
        return {name: read_state(self.store, name) for name in stream_folders(self.store)}


def listed_keys(states: Iterable[Manifest]) -> Iterable[Key]:
    """Yield the id and the fingerprint of each current clip of each stream."""
    for state in states:
        yield from filter(None, map(state.occupant, state.rows.values()))
