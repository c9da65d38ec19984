"""Read a store. Whatever is missing, damaged or unsealed is an error, never zeros."""

import os
from pathlib import Path
from typing import Any

import fsspec
import numpy as np

from motion.errors import InputError
from motion.recipe import FlowStream, Kind, MhiStream, Stream, difference, load_recipe
from motion.store.manifest import MANIFEST, Contents, parse_contents, parse_manifest
from motion.store.shards import CLIPS_PER_SHARD, INDEX_BYTES, decode_index, decompress, shard_name

Location = str | os.PathLike[str]


class UnknownClipError(InputError, KeyError):
    __str__ = InputError.__str__  # KeyError would put the message in quotes


class StreamReader:
    """One sealed stream, as it is stored."""

    def __init__(self, store: Location, stream: Stream) -> None:
        self.stream, self._name = stream, f"{os.fspath(store)}/{stream.name}"
        self._files, self._folder = fsspec.url_to_fs(self._name)
        try:
            data = self._files.cat_file(f"{self._folder}/{MANIFEST}")
        except FileNotFoundError:
            raise InputError(f"{self._name} is not sealed. Run the extraction again.") from None
        manifest = parse_manifest(data, self._name)
        self.rows, self.skipped = manifest.rows, manifest.skipped
        self.shard_bytes = {number: shard.bytes for number, shard in manifest.shards.items()}
        self._spans: dict[int, list[list[int]]] = {}

    def read(self, clip_id: str) -> np.ndarray:
        if clip_id not in self.rows:
            why = f": it was skipped ({self.skipped[clip_id]})" if clip_id in self.skipped else ""
            raise UnknownClipError(f"{self._name} has no clip {clip_id!r}{why}")
        number, slot = divmod(self.rows[clip_id], CLIPS_PER_SHARD)
        name = shard_name(number, self.stream)
        path = f"{self._folder}/{name}"
        try:
            if number not in self._spans:
                size = self.shard_bytes[number]
                index = self._files.cat_file(path, start=size - INDEX_BYTES, end=size)
                self._spans[number] = decode_index(index)
            start, length = self._spans[number][slot]
            chunk = self._files.cat_file(path, start=start, end=start + length)
            return decompress(chunk, self.stream)
        except FileNotFoundError:
            raise InputError(f"{self._name}/{name} is missing. Copy or extract it again.") from None
        except (ValueError, RuntimeError, KeyError, OverflowError) as error:
            raise InputError(
                f"{self._name}/{name} is damaged ({error}). Copy it again, or delete it and "
                "extract again."
            ) from None


class Store:
    """The flow and motion history of a set of clips, by one recipe.

    Attributes:
        ids: The clips that can be read, sorted.
        skipped: Each clip that could not be extracted, with the reason.
    """

    def __init__(self, location: Location, streams: list[Stream]) -> None:
        self._location = location
        self._readers = {stream.kind: StreamReader(location, stream) for stream in streams}
        readers = self._readers.values()
        self.ids: list[str] = sorted(set.intersection(*(set(r.rows) for r in readers)))
        self.skipped: dict[str, str] = {k: v for r in readers for k, v in r.skipped.items()}

    def flow(self, clip_id: str) -> np.ndarray:
        """Return float32 [S, 2, H, W]: x then y, in pixels at the stored size."""
        reader = self._reader("flow")
        assert isinstance(reader.stream, FlowStream)
        return reader.read(clip_id) * np.float32(reader.stream.limit / 127)

    def mhi(self, clip_id: str) -> np.ndarray:
        """Return float32 [N, H, W], from 0 for no recent motion to 1 for motion now."""
        reader = self._reader("mhi")
        assert isinstance(reader.stream, MhiStream)
        return reader.read(clip_id) / np.float32(reader.stream.tau)

    def __repr__(self) -> str:
        return f"<motion store {self._location}: {len(self.ids):,} clips>"

    def _reader(self, kind: Kind) -> StreamReader:
        if kind not in self._readers:
            raise InputError(f"{self._location} has no {kind} in this recipe")
        return self._readers[kind]


def read_contents(location: Location) -> Contents:
    files, root = fsspec.url_to_fs(os.fspath(location))
    try:
        return parse_contents(files.cat_file(f"{root}/zarr.json"), location)
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{location} is not a motion store: it has no zarr.json") from None


def open_store(location: Location, *, recipe: str | Path | dict[str, Any] | None = None) -> Store:
    """Open a motion store.

    Where it holds several recipes, `recipe` picks one: a preset's name, a YAML file or a dict.
    """
    contents = read_contents(location)
    held = list(contents.streams.values())
    if contents.holds != "motion":
        raise InputError(f"{location} is a cache of RGB frames, not a motion store")
    if not held:
        raise InputError(f"{location} is not sealed. Run the extraction again.")
    if recipe is None:
        if len({stream.kind for stream in held}) < len(held):
            raise InputError(
                f"{location} holds several recipes; pass `recipe=` to choose one. "
                "`motion info` lists their settings."
            )
        return Store(location, held)
    wanted = list(load_recipe(recipe).streams().values())
    for stream in wanted:
        if stream not in held:
            others = [difference(other, stream) for other in held if other.kind == stream.kind]
            why = f": its {' or its '.join(others)}" if others else ""
            raise InputError(f"{location} has no {stream.kind} by this recipe{why}")
    return Store(location, wanted)
