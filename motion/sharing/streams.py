"""Choose the streams that leave a store, and make each clip as it will be written."""

from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from tqdm import tqdm

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.extraction.cpu import Chunk
from motion.sharing.choice import Choice
from motion.sharing.source import Source
from motion.store.reader import StreamReader, chosen_streams
from motion.store.secret import export_secret
from motion.store.shards import decompress
from motion.store.writer import StreamWriter, seal
from motion.streams.extractor import StreamClip
from motion.streams.flow import Protection
from motion.streams.kinds import FlowStream, Stream, protection_strength
from motion.streams.recipe import private_recipe_for

CACHED_CLIPS = 1000  # so that those which the attack has seen are not protected again


class Copy:
    """One of a store's streams, on its way out as it is."""

    def __init__(self, reader: StreamReader) -> None:
        self.reader = reader
        self.stream = reader.stream

    @property
    def strength(self) -> float | None:
        """That of the protection, if there is any."""
        return protection_strength(self.stream)

    def unkeyed(self, ids: set[str]) -> set[str]:
        """Return the protected clips among these that anyone with their video can compute."""
        if not self.stream.protected:
            return set()
        return {name for name in ids & set(self.reader.rows) if not self._is_keyed(name)}

    def chunk(self, name: str) -> tuple[bytes, list[str]]:
        """Return a clip's bytes as they will be written, and its flaws."""
        return self.reader.checked_chunk(name), self.reader.manifest.flaws(name)

    def read(self, name: str) -> np.ndarray:
        """Return a clip as a recipient will read it."""
        return decompress(self.chunk(name)[0], self.stream)

    def write(self, store: Path, names: dict[str, str], anonymous: bool) -> None:
        """Write and seal the stream. `names` maps each clip's id to the one that it leaves under.

        Rows go in the order of those. If they are `anonymous`, no fingerprint leaves, which would
        let anyone who has a video find it, and no reason for a skip, which may quote a file.
        """
        reader, clips = self.reader, []
        in_order = sorted(names, key=names.__getitem__)
        with StreamWriter(store, self.stream, keyed=not self.unkeyed(set(names))) as writer:
            for old in tqdm(in_order, self.stream.name, disable=None):
                clip = Clip(names[old], path="exported")
                if old in reader.rows:
                    fingerprint = clip.id if anonymous else reader.fingerprint(old)
                    clip = clip._replace(fingerprint=fingerprint)
                    writer.append(clip, *self.chunk(old))
                elif old in reader.skipped:
                    reason = "it could not be extracted" if anonymous else reader.skipped[old]
                    writer.skip(clip, reason)
                else:
                    continue
                clips.append(clip)
        seal(store, self.stream, clips)

    def _is_keyed(self, name: str) -> bool:
        return self.reader.manifest.is_keyed(name)


class ProtectedCopy(Copy):
    """Raw flow, which is protected on its way out."""

    def __init__(self, source: Source, stream: Stream, dry_run: bool) -> None:
        super().__init__(source.readers[stream.source])
        self.stream = stream
        self._location = source.location
        self._dry_run = dry_run
        self._protected = lru_cache(CACHED_CLIPS)(self._protect)

    def chunk(self, name: str) -> tuple[bytes, list[str]]:
        data, flaws = self._protected(name)
        return data, sorted({*self.reader.manifest.flaws(name), *flaws})

    @cached_property
    def _secret(self) -> bytes:
        return export_secret(self._location, dry_run=self._dry_run)

    def _protect(self, name: str) -> Chunk:
        stored, flaws = self.stream.from_source(self.reader.read(name), self._secret)
        return Chunk.of(StreamClip(self.stream, stored, frozenset(flaws)))

    def _is_keyed(self, name: str) -> bool:
        return True


def chosen_copies(source: Source, choice: Choice, dry_run: bool) -> list[Copy]:
    """Return the streams to export: the store's own with `as_is`, and else one protected flow."""
    if choice.as_is:
        streams = chosen_streams(
            source.location,
            source.contents,
            choice.recipe,
            only="flow" if choice.flow_only else None,
        )
        return [Copy(source.readers[stream]) for stream in streams]
    copies: list[Copy] = []
    for stream in _protected_flows(source, choice):
        if stream in source.readers:
            copies.append(Copy(source.readers[stream]))
        if stream.source in source.readers:
            copies.append(ProtectedCopy(source, stream, dry_run))
    listed = set(source.clips)
    return [max(copies, key=lambda copy: _merit(copy, listed))]


def _protected_flows(source: Source, choice: Choice) -> list[Stream]:
    """Return each protected flow that the options allow, and the store holds or can make."""
    if not any(isinstance(stream, FlowStream) for stream in source.readers):
        raise InputError(
            f"{source.location} has no flow, and only flow can be protected. Extract it by a "
            "recipe with flow, or pass --as-is if the footage is public."
        )
    flows = chosen_streams(source.location, source.contents, choice.recipe, only="flow")
    made = [_protected(flow, choice.strength) for flow in flows if not flow.protected]
    held = [flow for flow in flows if flow.protected]
    allowed = [
        *made,
        *(flow for flow in held if choice.strength in (None, protection_strength(flow))),
    ]
    if not allowed:
        strengths = " and ".join(sorted({f"{protection_strength(flow):g}" for flow in held}))
        raise InputError(
            f"this flow is protected already, at strength {strengths}. Leave --strength out, or "
            "export from unprotected flow."
        )
    return allowed


def _protected(flow: Stream, strength: float | None) -> Stream:
    return private_recipe_for(flow).at_strength(strength).streams()["flow"]


def _merit(copy: Copy, listed: set[str]) -> tuple[object, ...]:
    """Rank the ways to protected flow. The choice of clips has no say, so all exports agree."""
    usual, raw = Protection(), copy.stream.source
    clips = listed & set(copy.reader.rows)
    return (
        len(clips),
        -len(copy.unkeyed(clips)),
        copy.strength == usual.strength,
        copy.strength,
        copy.stream == copy.reader.stream,  # the version that exists already
        raw.fit == "pad",  # a crop may have cut people off
        (raw.frames, raw.size) == (usual.frames, usual.size),  # protection was designed on these
        copy.stream.name,
    )
