"""Choose what to erase: the clips that were asked for, and all else that has their footage."""

from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from motion.core.clips import video_of
from motion.core.errors import InputError, a_few
from motion.core.scores import LABEL
from motion.core.settings import require
from motion.store.format.manifest import NOT_FOUND, ClipKey, Manifest
from motion.store.format.paths import CHECKSUMS
from motion.store.format.tables import ClipRow
from motion.store.reading.metadata import read_all_rows, read_contents
from motion.store.reading.stream import StreamReader
from motion.store.records.checksums import VideoVersions
from motion.store.records.erased import FootageSet
from motion.store.records.inventory import Inventory
from motion.video.fingerprints import covers_every_byte

MAX_SUGGESTED_VALUES = 8


class Erasure(NamedTuple):
    """What is to be erased, and what stays that the user should know of.

    Attributes:
        ids: The clips that leave every manifest and table.
        overlapping: Those of them that nobody asked for, but that overlap one that was asked for.
        withdrawn: The stored clips that are destroyed, and that may never come back.
        unlisted: The removed or replaced clips that are destroyed too. They may come back, as a
            renamed video does.
        n_unlisted_kept: How many such clips stay. No table says whom they show.
        lookalikes: Clips that stay, because they may be other footage, though they have the
            fingerprint of a withdrawn one.
        disputed: The clips that stay, and of which two streams hold different footage.
    """

    ids: set[str]
    overlapping: set[str]
    withdrawn: set[ClipKey]
    unlisted: set[ClipKey]
    n_unlisted_kept: int
    lookalikes: set[ClipKey]
    disputed: set[str]

    @property
    def destroyed(self) -> set[ClipKey]:
        """All clips that leave the shards."""
        return self.withdrawn | self.unlisted


def choose_erasure(
    stores: list[Path], names: Collection[str], values: Collection[tuple[str, str]], unlisted: bool
) -> Erasure:
    """Find the clips to erase, their earlier versions, and the same footage under any other id.

    Args:
        stores: The store, and then its cache of frames if it has one. The caller holds their locks.
        names: The ids of clips, or of videos with segments.
        values: Columns and values. A clip goes if it has one of them in a table of the store.
        unlisted: Whether the clips go too that were removed or replaced earlier.

    Raises:
        InputError: A name, a column or a value is unknown.
    """
    store = stores[0]
    rows = read_all_rows(store)
    inventories = [Inventory(folder) for folder in stores]
    current = _current_clips(inventories)
    stored: set[ClipKey] = set()
    states: list[Manifest] = []
    for inventory in inventories:
        stored |= inventory.stored
        states += inventory.states.values()
    ids_in_tables = {clip_id for clip_id, _ in rows}
    known_ids = ids_in_tables | _ids(stored)
    for state in states:
        known_ids.update(state.skipped)

    # What was asked for, and the same footage under other ids.
    asked_ids = _find_by_name(store, known_ids, names)
    for column, value in values:
        asked_ids |= _find_by_value(rows, column, value)
    asked = {(clip_id, fingerprint) for clip_id, fingerprint in stored if clip_id in asked_ids}
    asked_footage = FootageSet(asked)
    suspects = {clip for clip in stored - asked if clip in asked_footage}
    withdrawn = asked | _find_copies(store, suspects, asked)
    ids = asked_ids | _ids(withdrawn & current)

    # What was removed or replaced earlier. A store with no table has removed nothing.
    removed_ids = known_ids - ids_in_tables if read_contents(store).tables else set()
    # An earlier release stopped listing the motion of a row whose video was deleted. That stays.
    spared_ids = ids_in_tables - _ids(current) - _unreadable_ids(states)
    outdated = set()
    for clip_id, fingerprint in stored - withdrawn:
        is_outdated = (clip_id, fingerprint) not in current or clip_id in removed_ids
        if is_outdated and clip_id not in spared_ids:
            outdated.add((clip_id, fingerprint))

    n_versions = Counter(clip_id for clip_id, _ in current)
    disputed = {clip_id for clip_id, count in n_versions.items() if count > 1}
    return Erasure(
        ids=ids | removed_ids if unlisted else ids,
        overlapping=ids - asked_ids,
        withdrawn=withdrawn,
        unlisted=outdated if unlisted else set(),
        n_unlisted_kept=0 if unlisted else len(outdated),
        lookalikes=suspects - withdrawn,
        disputed=disputed - ids - removed_ids,
    )


def _ids(clips: set[ClipKey]) -> set[str]:
    return {clip_id for clip_id, _ in clips}


def _current_clips(inventories: list[Inventory]) -> set[ClipKey]:
    """Return the clips that some stream lists, in each version that is listed.

    A cache of frames may lag behind its store, so it counts only for the ids that the store lacks.
    """
    store, *caches = inventories
    current: set[ClipKey] = set()
    for state in store.states.values():
        current.update(state.current_clips())
    for cache in caches:
        for state in cache.states.values():
            for clip_id, fingerprint in state.current_clips():
                if clip_id not in store.current:
                    current.add((clip_id, fingerprint))
    return current


def _unreadable_ids(states: list[Manifest]) -> set[str]:
    """Return the clips that were skipped for another reason than that their video was not found."""
    unreadable: set[str] = set()
    for state in states:
        unreadable.update(clip for clip, reason in state.skipped.items() if reason != NOT_FOUND)
    return unreadable


def _find_by_name(store: Path, known_ids: set[str], names: Collection[str]) -> set[str]:
    """Return the known clips whose id, or whose video's id, is one of the names."""
    absent = set(names) - known_ids - {video_of(clip_id) for clip_id in known_ids}
    # An erasure that was killed near its end is run again for clips that are known no more.
    erased = FootageSet.erased_from(store)
    unknown = sorted(name for name in absent if (name, "") not in erased)
    if unknown:
        raise InputError(
            f"{store} has no clip {a_few(unknown)}, or no longer. Nothing was erased. Its ids "
            f"have no extension: {a_few(sorted(known_ids)) or 'it has none'}."
        )
    return {clip_id for clip_id in known_ids if clip_id in names or video_of(clip_id) in names}


def _find_by_value(rows: list[tuple[str, ClipRow]], column: str, value: str) -> set[str]:
    """Return the clips that have a value in a column. The label counts as a column."""
    columns = {LABEL}
    ids_by_value = defaultdict[str, set[str]](set)
    for clip_id, row in rows:
        cells = {LABEL: row.label} | row.attributes
        columns.update(cells)
        if column in cells:
            ids_by_value[cells[column]].add(clip_id)
    require(column, sorted(columns), "--where", "column")
    if value not in ids_by_value:
        others = a_few(sorted(ids_by_value), MAX_SUGGESTED_VALUES)
        raise InputError(
            f"no listed clip has the {column} {value!r}. Nothing was erased. It has {others}. "
            "Clips that have left the table go with --unlisted."
        )
    return ids_by_value[value]


def _find_copies(store: Path, suspects: set[ClipKey], originals: set[ClipKey]) -> set[ClipKey]:
    """Return those of the suspects whose video is surely that of one of the originals.

    Each shares a fingerprint with one already. But a store of an earlier release gave one
    fingerprint to any videos of one size that begin and end alike.
    """
    if not suspects:
        return set()
    comparer = _VideoComparer(store)
    original_ids = defaultdict[str, list[str]](list)
    for clip_id, fingerprint in originals:
        original_ids[fingerprint].append(clip_id)

    copies = set()
    for clip_id, fingerprint in suspects:
        others = original_ids[fingerprint]
        if any(comparer.is_same_video(clip_id, other, fingerprint) for other in others):
            copies.add((clip_id, fingerprint))
    return copies


class _VideoComparer:
    """Tells from a store alone whether two clips with one fingerprint are of the same video."""

    def __init__(self, store: Path) -> None:
        self._versions = VideoVersions.read(store / CHECKSUMS)
        streams = read_contents(store).streams.values()
        self._readers = [StreamReader(store, stream) for stream in streams]

    def is_same_video(self, first: str, second: str, fingerprint: str) -> bool:
        """Tell whether the clips of these ids surely are. Where nothing shows it, they are not."""
        if video_of(first) == video_of(second) or covers_every_byte(fingerprint):
            return True
        first_checksum = self._checksum(first, fingerprint)
        second_checksum = self._checksum(second, fingerprint)
        if first_checksum and second_checksum:
            return first_checksum == second_checksum
        first_times = first.removeprefix(video_of(first))
        second_times = second.removeprefix(video_of(second))
        return first_times == second_times and self._have_same_motion(first, second, fingerprint)

    def _checksum(self, clip_id: str, fingerprint: str) -> str:
        version = self._versions.of(video_of(clip_id)).get(fingerprint)
        return version.checksum if version else ""

    def _have_same_motion(self, first: str, second: str, fingerprint: str) -> bool:
        """Tell whether some stream lists both clips, and each that does has the same bytes."""
        are_equal = [
            reader.checked_chunk(first) == reader.checked_chunk(second)
            for reader in self._readers
            if _lists(reader, first, fingerprint) and _lists(reader, second, fingerprint)
        ]
        return bool(are_equal) and all(are_equal)


def _lists(reader: StreamReader, clip_id: str, fingerprint: str) -> bool:
    return clip_id in reader.rows and reader.fingerprint(clip_id) == fingerprint
