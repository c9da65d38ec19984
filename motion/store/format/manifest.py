"""A stream's manifest: its shards with their checksums, and the row that each clip is in."""

from collections.abc import Iterator

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from motion.core.errors import InputError
from motion.store.format.paths import MANIFEST
from motion.store.format.shards import CLIPS_PER_SHARD, INDEX_BYTES

# A clip's id, and the fingerprint of the footage that it was extracted from. An id alone is not
# enough, since the shards keep a clip's earlier versions.
ClipKey = tuple[str, str]

# Why a clip with no video is skipped. Manifests hold these words, and erasing reads them back.
NOT_FOUND = "its file was not found"
ONLY_OTHER_RECIPES = "its video is gone, and the store has its motion only by another recipe"


class Shard(BaseModel):
    """What a manifest says of one shard file.

    Attributes:
        bytes: The file's size.
        sha256: Its checksum.
        clips: The clip in each of its slots.
        flaws: The codes of what extraction found wrong with some of them, by id.
        keyed: Whether it is protected flow whose draws a secret seeded, and not the footage alone.
    """

    bytes: int = Field(gt=INDEX_BYTES)
    sha256: str
    clips: list[ClipKey] = Field(max_length=CLIPS_PER_SHARD)
    flaws: dict[str, list[str]] = Field(default={}, exclude_if=lambda flaws: not flaws)
    keyed: bool = Field(default=False, exclude_if=lambda keyed: not keyed)


class Manifest(BaseModel):
    """The seal of one stream.

    Attributes:
        shards: The shards, by their numbers. Shard N has the rows from N * `CLIPS_PER_SHARD` on.
        rows: The row of each current clip, by id. Other rows hold removed or replaced clips.
        skipped: Why each clip that could not be extracted was skipped, by id.
    """

    shards: dict[NonNegativeInt, Shard] = {}
    rows: dict[str, NonNegativeInt] = {}
    skipped: dict[str, str] = {}

    def clip_in_row(self, row: int) -> ClipKey | None:
        """Return the clip that was written to a row, or None if none was."""
        number, slot = divmod(row, CLIPS_PER_SHARD)
        clips = self.shards[number].clips if number in self.shards else []
        return clips[slot] if slot < len(clips) else None

    def current_clips(self) -> Iterator[ClipKey]:
        """Yield the clips that readers see."""
        for row in self.rows.values():
            key = self.clip_in_row(row)
            if key:
                yield key

    def stored_clips(self) -> Iterator[ClipKey]:
        """Yield all clips in the shards, with those that were removed or replaced."""
        for shard in self.shards.values():
            yield from shard.clips

    def is_keyed(self, clip_id: str) -> bool:
        """Tell whether a current clip is protected flow whose draws a secret seeded."""
        shard = self._find_shard(clip_id)
        return shard is not None and shard.keyed

    def flaws(self, clip_id: str) -> list[str]:
        """Return the codes of what extraction found wrong with a current clip."""
        shard = self._find_shard(clip_id)
        return shard.flaws.get(clip_id, []) if shard else []

    def _find_shard(self, clip_id: str) -> Shard | None:
        return self.shards.get(self.rows[clip_id] // CLIPS_PER_SHARD)


def parse_manifest(data: bytes, folder: object) -> Manifest:
    """Parse a manifest, or raise an `InputError` that names the `folder` that it is from."""
    try:
        return Manifest.model_validate_json(data)
    except ValidationError:
        raise InputError(f"{folder}/{MANIFEST} is damaged. Pull or extract again.") from None
