"""Read a store. Whatever is missing, damaged or unsealed is an error, never zeros."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

import numpy as np

from motion.core.errors import InputError
from motion.core.flaws import summarise_flaws
from motion.core.settings import describe_difference, suggest
from motion.store.access import Location, MissingError, StoreFiles
from motion.store.labelled import ClipRecord, StoreDataset
from motion.store.manifest import (
    MANIFEST,
    ROOT,
    Contents,
    Manifest,
    SideTable,
    parse_contents,
    parse_manifest,
    parse_side_table,
    table_file,
)
from motion.store.recipes import find_recipe
from motion.store.shards import CLIPS_PER_SHARD, INDEX_BYTES, decode_index, decompress, shard_name
from motion.streams.kinds import Kind, Stream
from motion.streams.recipe import RecipeLike, load_recipe, override_recipe


class UnknownClipError(InputError, KeyError):
    __str__ = InputError.__str__  # KeyError would put the message in quotes


class StreamReader:
    """One sealed stream, as it is stored. Several threads may read at once."""

    def __init__(self, store: Location, stream: Stream) -> None:
        self.stream, self._files = stream, StoreFiles(store)
        self._name = f"{self._files.location}/{stream.name}"
        self._open()

    def _open(self) -> None:
        try:
            data = self._files.read(f"{self.stream.name}/{MANIFEST}")
        except MissingError:
            raise InputError(f"{self._name} is not sealed. Pull or extract again.") from None
        self.manifest = parse_manifest(data, self._name)
        self.rows, self.skipped = self.manifest.rows, self.manifest.skipped
        self._spans: dict[int, list[list[int]]] = {}

    def fingerprint(self, clip_id: str) -> str:
        """Return that of the footage that a clip was extracted from."""
        return self._place(self.manifest, clip_id)[1]

    def read(self, clip_id: str, out: np.ndarray | None = None) -> np.ndarray:
        return self._read(clip_id, out)[1]

    def checked_chunk(self, clip_id: str) -> bytes:
        return self._read(clip_id, None)[0]

    def _place(self, manifest: Manifest, clip_id: str) -> tuple[int, str]:
        """Return a clip's row, and the fingerprint of its footage."""
        if clip_id not in manifest.rows:
            skipped = manifest.skipped
            why = f": it was skipped ({skipped[clip_id]})" if clip_id in skipped else ""
            raise UnknownClipError(f"{self._name} has no clip {clip_id!r}{why}")
        occupant = manifest.occupant(manifest.rows[clip_id])
        if not occupant or occupant[0] != clip_id:
            raise InputError(f"{self._name}/{MANIFEST} is damaged at {clip_id!r}")
        return manifest.rows[clip_id], occupant[1]

    def _read(self, clip_id: str, out: np.ndarray | None) -> tuple[bytes, np.ndarray]:
        manifest, spans = self.manifest, self._spans  # another thread may open the stream again
        row, footage = self._place(manifest, clip_id)
        number, slot = divmod(row, CLIPS_PER_SHARD)
        name, size = shard_name(number, self.stream), manifest.shards[number].bytes
        try:
            if number not in spans:
                spans[number] = decode_index(self._range(name, size - INDEX_BYTES, size, size))
            start, length = spans[number][slot]
            chunk = self._range(name, start, start + length, size)
            return chunk, decompress(chunk, self.stream, out)
        except MissingError as error:
            self._open()  # erasing other clips, or a repair, may have moved this one
            new_row, new_footage = self._place(self.manifest, clip_id)
            if new_footage == footage and new_row != row:
                return self._read(clip_id, out)
            raise InputError(f"{error}. Pull or extract again.") from None
        except (ValueError, RuntimeError) as error:
            self._files.mark_as_damaged(f"{self.stream.name}/{name}")
            raise InputError(
                f"{self._name}/{name} is damaged ({error}). Pull or extract again."
            ) from None

    def _range(self, name: str, start: int, end: int, size: int) -> bytes:
        if end > size:
            raise ValueError("its index points past its end")
        data = self._files.read(f"{self.stream.name}/{name}", start, end)
        if len(data) > end - start:
            raise InputError(
                f"the server of {self._files.location} cannot send parts of files (HTTP Range). "
                "Copy the store with `motion pull`."
            )
        return data


class Store:
    """The flow and motion history of a set of clips, by one recipe.

    Attributes:
        ids: The clips that can be read, sorted.
        kinds: Which of `flow` and `mhi` it has.
        skipped: Each clip that could not be extracted, with the reason.
    """

    def __init__(self, location: Location, streams: list[Stream]) -> None:
        self._location = location
        self._readers = {stream.kind: StreamReader(location, stream) for stream in streams}
        self.kinds, readers = list(self._readers), self._readers.values()
        self.ids: list[str] = sorted(set.intersection(*(set(r.rows) for r in readers)))
        self.skipped: dict[str, str] = {k: v for r in readers for k, v in r.skipped.items()}

    def flow(self, clip_id: str) -> np.ndarray:
        """Return float32 [S, 2, H, W]: x then y, in pixels at the stored size."""
        return self._values("flow", clip_id)

    def mhi(self, clip_id: str) -> np.ndarray:
        """Return float32 [N, H, W], from 0 for no recent motion to 1 for motion now."""
        return self._values("mhi", clip_id)

    def clips(self, view: str | None = None) -> list[ClipRecord]:
        """Return the id, label, splits and attributes of each readable clip, sorted by id.

        Where the store has several views, such as benchmarks, `view` names one.
        """
        return self._records(self._table(view))

    def dataset(
        self, split: str | None = None, *, view: str | None = None, number: int = 1
    ) -> StoreDataset:
        """Return the `train`, `val` or `test` clips, or all, for a DataLoader.

        Where a view has several splits, as UCF-101 has three, `number` says which.
        """
        clips = self._records(table := self._table(view))
        if split is not None:
            count = len(clips[0].splits) if clips else 0
            if not count:
                raise InputError(
                    f"{self._location} has no split. Leave `split` out, for all clips."
                )
            if not 1 <= number <= count:
                raise InputError(f"{self._location} has {count} split(s), and no number {number}")
            if split not in (parts := sorted({clip.splits[number - 1] for clip in clips})):
                raise InputError(f"{self._location} has no {split} clips. {suggest(split, parts)}")
            clips = [clip for clip in clips if clip.splits[number - 1] == split]
        return StoreDataset(clips, table.classes, {k: partial(self._values, k) for k in self.kinds})

    def __repr__(self) -> str:
        return f"<motion store {StoreFiles(self._location).location}: {len(self.ids):,} clips>"

    def _table(self, view: str | None) -> SideTable:
        if not (views := read_contents(self._location).tables):
            raise InputError(f"{self._location} has no table of labels")
        if view is None and len(views) > 1:
            raise InputError(f"{self._location} has several views. Name one: {', '.join(views)}.")
        if view is not None and view not in views:
            raise InputError(f"{self._location} has no view {view!r}. {suggest(view, views)}")
        return read_side_table(self._location, view or views[0])

    def _records(self, table: SideTable) -> list[ClipRecord]:
        return [
            ClipRecord(name, *table.clips[name][:3]) for name in self.ids if name in table.clips
        ]

    def _values(self, kind: Kind, clip_id: str) -> np.ndarray:
        if kind not in self._readers:
            raise InputError(f"{self._location} has no {kind} in this recipe")
        reader = self._readers[kind]
        return reader.stream.values(reader.read(clip_id))


def extraction_warnings(readers: Iterable[StreamReader], named: bool = True) -> list[str]:
    """Return a sentence for each flaw that extraction found in these streams' clips."""
    flaws = defaultdict[str, set[str]](set)
    for reader in readers:
        for clip in reader.rows:
            flaws[clip].update(reader.manifest.flaws(clip))
    return summarise_flaws(flaws, len(flaws), named)


def read_contents(location: Location) -> Contents:
    try:
        return parse_contents(StoreFiles(location).read(ROOT), location)
    except MissingError:
        raise InputError(f"{location} is not a motion store: it has no {ROOT}") from None


def read_side_table(location: Location, view: str) -> SideTable:
    name = table_file(view)
    return parse_side_table(StoreFiles(location).read(name), f"{location}/{name}")


def require_stream(location: Location, contents: Contents, stream: Stream) -> Stream:
    """Refuse a store that lacks a stream, and say how its own differ."""
    held = contents.streams.values()
    if stream not in held:
        others = sorted(_difference(other, stream) for other in held if other.kind == stream.kind)
        why = f": its {' or its '.join(others)}" if others else ""
        raise InputError(f"{location} has no {stream.kind} by this recipe{why}")
    return stream


def _difference(held: Stream, wanted: Stream) -> str:
    """What a store measured of its footage is named only where nothing else differs."""
    return describe_difference(held.with_footage(wanted.footage), wanted) or describe_difference(
        held, wanted
    )


def chosen_streams(
    location: Location, contents: Contents, recipe: RecipeLike | None, *, only: Kind | None = None
) -> list[Stream]:
    """Return a motion store's streams: those of a recipe, or all."""
    if contents.holds != "motion" or not all(s.is_motion for s in contents.streams.values()):
        raise InputError(f"{location} is a cache of RGB frames, not a motion store")
    if not contents.streams:
        raise InputError(f"{location} is not sealed. Pull or extract again.")
    streams = list(contents.streams.values())
    if recipe is not None:
        found = find_recipe(streams, recipe, only=only) or override_recipe(
            load_recipe("default"), recipe
        )
        streams = list(found.streams().values())
    if not (wanted := [stream for stream in streams if only in (None, stream.kind)]):
        raise InputError(f"{location} has no {only}")
    return [require_stream(location, contents, stream) for stream in wanted]


def one_recipe(location: Location, recipe: RecipeLike | None) -> list[Stream]:
    """Return a stream of each kind: the recipe's, or the only ones that the store has."""
    streams = chosen_streams(location, read_contents(location), recipe)
    if len({stream.kind for stream in streams}) < len(streams):
        raise InputError(
            f"{location} holds several recipes; choose one with `recipe=` or --recipe. "
            "`motion info` lists their settings."
        )
    return streams


def open_store(location: Location, *, recipe: RecipeLike | None = None) -> Store:
    """Open a motion store in a folder, or at an `http(s)://` or `s3://` address.

    Where it holds several recipes, `recipe` picks one: a preset's name, a YAML file or a dict.
    """
    return Store(location, one_recipe(location, recipe))
