"""Choose the streams that leave a store, and make each clip as it will be written."""

from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from tqdm import tqdm

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.extraction.cpu import Chunk
from motion.sharing.options import ExportOptions
from motion.sharing.source import SourceStore
from motion.store.format.shards import decompress
from motion.store.reading.choose import choose_streams
from motion.store.reading.stream import StreamReader
from motion.store.writing.sealing import seal
from motion.store.writing.secret import export_secret
from motion.store.writing.writer import StreamWriter
from motion.streams.extractor import StreamClip
from motion.streams.flow import Protection
from motion.streams.kinds import FlowStream, Kind, Stream, protection_strength
from motion.streams.recipe import private_recipe_for

MAX_CACHED_CLIPS = 1000  # so that those which the attack has seen are not protected again


class StreamCopy:
    """One of a store's streams, on its way out as it is.

    Attributes:
        reader: Reads the stream that the store holds.
        stream: The one that the export will hold.
    """

    def __init__(self, reader: StreamReader) -> None:
        self.reader = reader
        self.stream = reader.stream

    @property
    def strength(self) -> float | None:
        """The strength of the stream's protection, or None if it has none."""
        return protection_strength(self.stream)

    def unkeyed_among(self, ids: set[str]) -> set[str]:
        """Return the clips protected with no secret, which anyone with their video can compute."""
        if not self.stream.protected:
            return set()
        stored = ids & set(self.reader.rows)
        return {clip_id for clip_id in stored if not self.reader.manifest.is_keyed(clip_id)}

    def chunk(self, clip_id: str) -> tuple[bytes, list[str]]:
        """Return a clip's bytes as they will be written, and its flaws."""
        return self.reader.checked_chunk(clip_id), self.reader.manifest.flaws(clip_id)

    def read(self, clip_id: str) -> np.ndarray:
        """Return a clip as a recipient will read it."""
        data, _ = self.chunk(clip_id)
        return decompress(data, self.stream)

    def write(self, store: Path, new_ids: dict[str, str], *, anonymous: bool) -> None:
        """Write and seal the stream.

        Args:
            store: The export's folder.
            new_ids: The id that each clip leaves under, by its own. Rows go in the order of these.
            anonymous: Leaves out fingerprints, which would let anyone who has a video find it, and
                the reasons for skipped clips, which may quote a file.
        """
        reader = self.reader
        old_ids = sorted(new_ids, key=lambda old_id: new_ids[old_id])
        keyed = not self.unkeyed_among(set(old_ids))
        written = []
        with StreamWriter(store, self.stream, keyed=keyed) as writer:
            for old_id in tqdm(old_ids, self.stream.name, disable=None):
                clip = Clip(new_ids[old_id], path="exported")
                if old_id in reader.rows:
                    fingerprint = clip.id if anonymous else reader.fingerprint(old_id)
                    clip = clip._replace(fingerprint=fingerprint)
                    data, flaws = self.chunk(old_id)
                    writer.append(clip, data, flaws)
                    written.append(clip)
                elif old_id in reader.skipped:
                    reason = "it could not be extracted" if anonymous else reader.skipped[old_id]
                    writer.skip(clip, reason)
                    written.append(clip)
        seal(store, self.stream, written)


class ProtectedCopy(StreamCopy):
    """Raw flow, which is protected on its way out.

    Args:
        source: The store, which holds the raw flow and the secret.
        stream: The protected flow to make.
        dry_run: Leaves the store alone, even where it has no secret yet.
    """

    def __init__(self, source: SourceStore, stream: Stream, *, dry_run: bool) -> None:
        super().__init__(source.readers[stream.source])
        self.stream = stream
        self._location = source.location
        self._dry_run = dry_run
        self._cached_protect = lru_cache(MAX_CACHED_CLIPS)(self._protect)

    def unkeyed_among(self, ids: set[str]) -> set[str]:
        """Return no clip, since all are protected with the store's secret."""
        return set()

    def chunk(self, clip_id: str) -> tuple[bytes, list[str]]:
        """Return a clip's protected bytes, and the flaws that extraction and protection found."""
        data, flaws = self._cached_protect(clip_id)
        return data, sorted({*self.reader.manifest.flaws(clip_id), *flaws})

    @cached_property
    def _secret(self) -> bytes:
        return export_secret(self._location, dry_run=self._dry_run)

    def _protect(self, clip_id: str) -> Chunk:
        stored, flaws = self.stream.from_source(self.reader.read(clip_id), self._secret)
        return Chunk.of(StreamClip(self.stream, stored, frozenset(flaws)))


def choose_copies(
    source: SourceStore, options: ExportOptions, *, dry_run: bool
) -> list[StreamCopy]:
    """Return the streams to export: the store's own with `as_is`, and else one protected flow.

    Raises:
        InputError: The store neither holds nor can make the protected flow that is asked for.
    """
    if options.as_is:
        only: Kind | None = "flow" if options.flow_only else None
        streams = choose_streams(source.location, source.contents, options.recipe, only=only)
        return [StreamCopy(source.readers[stream]) for stream in streams]

    candidates: list[StreamCopy] = []
    for stream in _protected_flows(source, options):
        if stream in source.readers:
            candidates.append(StreamCopy(source.readers[stream]))
        if stream.source in source.readers:
            candidates.append(ProtectedCopy(source, stream, dry_run=dry_run))
    listed = set(source.clips)
    return [max(candidates, key=lambda copy: _preference(copy, listed))]


def _protected_flows(source: SourceStore, options: ExportOptions) -> list[Stream]:
    """Return each protected flow that the options allow, and the store holds or can make."""
    if not any(isinstance(stream, FlowStream) for stream in source.readers):
        raise InputError(
            f"{source.location} has no flow, and only flow can be protected. Extract it by a "
            "recipe with flow, or pass --as-is if the footage is public."
        )
    flows = choose_streams(source.location, source.contents, options.recipe, only="flow")
    raw = [flow for flow in flows if not flow.protected]
    protected = [flow for flow in flows if flow.protected]
    allowed = [
        private_recipe_for(flow).at_strength(options.strength).streams()["flow"] for flow in raw
    ]
    for flow in protected:
        if options.strength is None or options.strength == protection_strength(flow):
            allowed.append(flow)
    if not allowed:
        strengths = " and ".join(sorted({f"{protection_strength(flow):g}" for flow in protected}))
        raise InputError(
            f"this flow is protected already, at strength {strengths}. Leave --strength out, or "
            "export from unprotected flow."
        )
    return allowed


def _preference(copy: StreamCopy, listed: set[str]) -> tuple[object, ...]:
    """Rank the ways to protected flow. The choice of clips has no say, so all exports agree.

    The flow with the most listed clips wins. Ties go to the fewest clips protected with no secret,
    then the default strength, a higher strength, a flow that is stored already, a padded picture,
    and the shape of the `study` recipe.
    """
    default = Protection()
    raw = copy.stream.source
    clips = listed & set(copy.reader.rows)
    is_stored_already = copy.stream == copy.reader.stream
    has_whole_picture = raw.fit == "pad"  # a crop may have cut people off
    # Protection was designed on flow of this shape.
    has_default_shape = raw.frames == default.frames and raw.size == default.size
    return (
        len(clips),
        -len(copy.unkeyed_among(clips)),
        copy.strength == default.strength,
        copy.strength,
        is_stored_already,
        has_whole_picture,
        has_default_shape,
        copy.stream.name,
    )
