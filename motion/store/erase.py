"""Erase clips for good: from every shard, index, table and leftover of a store."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from motion.core.clips import video_of
from motion.core.errors import InputError, a_few
from motion.core.files import remove_partials, write_text
from motion.core.scores import LABEL
from motion.core.settings import require
from motion.store.checksums import CHECKSUMS, Versions
from motion.store.erased import Key, Stretches, span_of
from motion.store.export import remove_abandoned
from motion.store.holdings import listed_keys
from motion.store.manifest import WORK, ClipRow, Manifest, Shard
from motion.store.metadata import publish_stream, publish_table, stream_folders
from motion.store.reader import StreamReader, read_contents, read_side_table
from motion.store.repair import set_aside_if_damaged, shard_spans
from motion.store.shards import CLIPS_PER_SHARD, INDEX_BYTES, decode_index, shard_name
from motion.store.writer import (
    NOT_FOUND,
    ShardFile,
    journal,
    next_number,
    read_state,
    refuse_writers,
    retire,
    tidy,
)
from motion.streams.kinds import Stream
from motion.video.fingerprints import covers_every_byte


class Erasure(NamedTuple):
    """`ids` leave every index and table. `rows` are the stored clips that are destroyed.

    What is `unlisted` may come back, as a renamed video does, so it is not among the `withdrawn`.
    `lookalikes` have the fingerprint of a withdrawn clip, but may be other footage, and stay.
    """

    ids: set[str]
    overlapping: set[str]  # those of the ids that nobody asked for
    withdrawn: set[Key]
    unlisted: set[Key] = set()
    unlisted_left: int = 0  # stored clips that stay, of which no table says whom they show
    lookalikes: set[Key] = set()
    disputed: set[str] = set()  # clips that two streams hold different footage of

    @property
    def rows(self) -> set[Key]:
        return self.withdrawn | self.unlisted


def choose(
    stores: list[Path], names: Collection[str], values: Collection[tuple[str, str]], unlisted: bool
) -> Erasure:
    """Find clips by their id or their video's, or by a value in the first store's tables.

    Their earlier versions go with them, and so does the same footage under any other id.
    """
    tables = [read_side_table(stores[0], view) for view in read_contents(stores[0]).tables]
    listed = [pair for table in tables for pair in table.clips.items()]
    by_store = [[read_state(store, name) for name in stream_folders(store)] for store in stores]
    states = [state for each in by_store for state in each]
    stored = {key for state in states for shard in state.shards.values() for key in shard.clips}
    current = set(listed_keys(by_store[0]))
    # A cache of frames may have been left behind by the motion that it goes with.
    in_first = {name for name, _ in current}
    current.update(key for key in listed_keys(states) if key[0] not in in_first)
    in_tables = {name for name, _ in listed}
    known = in_tables.union((name for name, _ in stored), *(state.skipped for state in states))
    # An erasure that was killed near its end is run again for clips that are known no more.
    erased = Stretches.erased_from(stores[0])
    absent = set(names) - known - set(map(video_of, known))
    if unknown := sorted(name for name in absent if (name, "") not in erased):
        raise InputError(
            f"{stores[0]} has no clip {a_few(unknown)}, or no longer. Nothing was erased. Its ids "
            f"have no extension: {a_few(sorted(known)) or 'it has none'}."
        )
    asked = {name for name in known if name in names or video_of(name) in names}
    asked.update(*(_having(listed, column, value) for column, value in values))
    named = {key for key in stored if key[0] in asked}
    footage = Stretches(named)
    alike = {key for key in stored - named if key in footage}
    withdrawn = named | _surely_the_same(stores[0], alike, named)
    ids = asked | {name for name, _ in withdrawn & current}
    gone = known - in_tables if tables else set()
    # An earlier release stopped listing the motion of a row whose video was deleted.
    unreadable = {name for x in states for name, why in x.skipped.items() if why != NOT_FOUND}
    stranded = in_tables - {name for name, _ in current} - unreadable
    old = {key for key in stored - withdrawn if key not in current or key[0] in gone}
    old = {key for key in old if key[0] not in stranded}
    versions = Counter(name for name, _ in current)
    erasure = Erasure(
        ids,
        ids - asked,
        withdrawn,
        lookalikes=alike - withdrawn,
        disputed={name for name, count in versions.items() if count > 1} - ids - gone,
    )
    if unlisted:
        return erasure._replace(ids=ids | gone, unlisted=old)
    return erasure._replace(unlisted_left=len(old))


def _surely_the_same(store: Path, alike: set[Key], named: set[Key]) -> set[Key]:
    """Return those of the `alike` clips whose video is that of a `named` one.

    They share a fingerprint already. But a store of an earlier release gave one fingerprint to any
    videos of one size that begin and end alike.
    """
    if not alike:
        return set()
    versions = Versions.read(store / CHECKSUMS)
    readers = [StreamReader(store, stream) for stream in read_contents(store).streams.values()]

    def checksum(clip: Key) -> str | None:
        version = versions.of(video_of(clip[0])).get(clip[1])
        return version.checksum if version else None

    def have_same_motion(*clips: Key) -> bool:
        holding = [x for x in readers if all(_is_current(x, clip) for clip in clips)]
        chunks = [{x.checked_chunk(name) for name, _ in clips} for x in holding]
        return bool(chunks) and all(len(each) == 1 for each in chunks)

    def is_copy(clip: Key, original: Key) -> bool:
        if video_of(clip[0]) == video_of(original[0]) or covers_every_byte(clip[1]):
            return True
        if checksum(clip) and checksum(original):
            return checksum(clip) == checksum(original)
        return span_of(clip[0]) == span_of(original[0]) and have_same_motion(clip, original)

    originals = defaultdict[str, list[Key]](list)
    for clip in named:
        originals[clip[1]].append(clip)
    return {clip for clip in alike if any(is_copy(clip, x) for x in originals[clip[1]])}


def _is_current(reader: StreamReader, clip: Key) -> bool:
    return clip[0] in reader.rows and reader.fingerprint(clip[0]) == clip[1]


def _having(listed: list[tuple[str, ClipRow]], column: str, value: str) -> set[str]:
    rows = [(name, {LABEL: row.label} | row.attributes) for name, row in listed]
    require(column, sorted({LABEL}.union(*(row for _, row in rows))), "--where", "column")
    if not (found := {name for name, row in rows if row.get(column) == value}):
        others = sorted({row[column] for _, row in rows if column in row})
        raise InputError(
            f"no listed clip has the {column} {value!r}. Nothing was erased. It has "
            f"{a_few(others, 8)}. Clips that have left the table go with --unlisted."
        )
    return found


def check_erasable(store: Path, erasure: Erasure) -> None:
    """Refuse before anything is lost. The caller holds the store's lock."""
    refuse_writers(store)
    sealed = read_contents(store).streams
    for name, stream in sealed.items():
        StreamReader(store, stream)  # without its manifest, all its shards would pass for leftovers
        for number, shard in _holding(read_state(store, name), erasure).items():
            file = f"{name}/{shard_name(number, stream)}"
            if (store / file).exists() and not shard_spans(store / file, shard):
                raise InputError(
                    f"{store / file} is damaged, so its other clips cannot be kept. Restore it, or "
                    "extract again. Deleting it loses them. Nothing was erased."
                )


def erase(store: Path, erasure: Erasure) -> None:
    """The caller holds the store's lock. After a kill, the same erasure goes on."""
    contents = read_contents(store)
    _remember(store, erasure)
    for name, stream in contents.streams.items():
        for number, shard in _holding(read_state(store, name), erasure).items():
            set_aside_if_damaged(store, stream, number, shard)
    for leftovers in ("damaged", "pulling"):
        if (store / WORK / leftovers).exists():
            shutil.rmtree(store / WORK / leftovers)
    remove_partials(*store.glob("**/"))
    remove_abandoned(store.resolve().parent)
    for name in stream_folders(store):
        _erase_from_stream(store, name, contents.streams.get(name), erasure)
    for view in contents.tables:
        publish_table(store, view, read_side_table(store, view).without(erasure.ids))


def _remember(store: Path, erasure: Erasure) -> None:
    """Note the withdrawn clips, so that no extraction brings them back."""
    remembered, versions = Stretches.erased_from(store), Versions.read(store / CHECKSUMS)
    shared = {fingerprint for _, fingerprint in erasure.lookalikes}
    for name, fingerprint in erasure.withdrawn:
        if fingerprint not in shared:
            remembered.add([(name, fingerprint)])
        if fingerprint in shared or fingerprint not in versions.of(video_of(name)):
            remembered.add([(name, fingerprint)], under_any_id=False)
        remembered.add([(name, "")], under_any_id=False)  # its row may outlast its video
    remembered.save(store)


def _holding(state: Manifest, erasure: Erasure) -> dict[int, Shard]:
    rows = erasure.rows
    return {n: shard for n, shard in state.shards.items() if not rows.isdisjoint(shard.clips)}


def _erase_from_stream(store: Path, name: str, stream: Stream | None, erasure: Erasure) -> None:
    """Shards never change, so what else they hold moves to new ones.

    A stream that was never sealed has no reader, and extracts those other clips again.
    """
    state, doomed = read_state(store, name), erasure.rows
    rows = {k: x for k, x in state.rows.items() if k not in erasure.ids}
    retire(store, name, first := next_number(store, name, state))
    holding = _holding(state, erasure).items()
    for new, (number, shard) in enumerate(tqdm(holding, name, unit="shard", disable=None), first):
        del state.shards[number]
        slots = [slot for slot, key in enumerate(shard.clips) if key not in doomed]
        moved = {number * CLIPS_PER_SHARD + slot: n for n, slot in enumerate(slots)}
        if stream and slots:
            old, path = (store / name / shard_name(n, stream) for n in (number, new))
            state.shards[new] = _rewritten(store, old, path, shard, slots)
        for clip, _ in shard.clips:
            if rows.get(clip, -1) // CLIPS_PER_SHARD == number and (row := rows.pop(clip)) in moved:
                rows[clip] = new * CLIPS_PER_SHARD + moved[row]
    skipped = {k: why for k, why in state.skipped.items() if k not in erasure.ids}
    needed = {row // CLIPS_PER_SHARD for row in rows.values()}
    for number in state.shards.keys() - needed:
        if stream and not (store / name / shard_name(number, stream)).exists():
            del state.shards[number]  # it is lost, and no clip misses it
    manifest = Manifest(shards=state.shards, rows=dict(sorted(rows.items())), skipped=skipped)
    if stream:
        publish_stream(store, stream, manifest)
    tidy(store, name, manifest.shards)
    if not stream:
        write_text(journal(store, name) / f"{1:08}.json", manifest.model_dump_json())


def _rewritten(store: Path, old: Path, new: Path, shard: Shard, slots: list[int]) -> Shard:
    """Copy some clips of a shard. If it is lost they stay listed, so reading them is an error."""
    if not old.exists():
        return shard.model_copy(update={"clips": [shard.clips[s] for s in slots], "flaws": {}})
    with old.open("rb") as file, ShardFile(store) as written:
        file.seek(shard.bytes - INDEX_BYTES)
        spans = decode_index(file.read())
        for slot in slots:
            file.seek(spans[slot][0])
            key = shard.clips[slot]
            written.append(key, file.read(spans[slot][1]), shard.flaws.get(key[0], ()))
        entry = written.finish(shard.keyed)
        written.path.rename(new)
    return entry
