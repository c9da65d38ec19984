"""What a store says about itself. It may be a stranger's, so all of it is checked."""

import json
from collections.abc import Container
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import (
    BaseModel,
    Field,
    NonNegativeInt,
    StringConstraints,
    ValidationError,
    model_validator,
)

from motion.core.errors import InputError
from motion.core.settings import refuse_newer
from motion.store.shards import CLIPS_PER_SHARD, INDEX_BYTES
from motion.streams.kinds import Stream

FORMAT = 1
ROOT, MANIFEST = "zarr.json", "manifest.json"
# The lock, journals, receipts and unfinished shards. Readers never look here.
WORK = ".work"
UNLISTED = f"{WORK}/unlisted"  # is touched when clips leave all views at once
OWN_VIEW = "clips"  # the one that `motion extract` writes

ViewName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]


class Contents(BaseModel):
    """The root group's `motionlab` attribute: the sealed streams, and the side tables, by name."""

    format: int = FORMAT
    holds: Literal["motion", "rgb"]
    streams: dict[str, Stream] = {}
    tables: list[ViewName] = []

    @model_validator(mode="after")
    def _named_by_their_settings(self) -> Self:
        if any(name != stream.name for name, stream in self.streams.items()):
            raise ValueError("a stream's name is not that of its settings")
        return self


class Shard(BaseModel):
    """A shard file, the id and fingerprint of each clip in it, and the flaws of some, by id.

    Protected flow is `keyed` if a secret seeded its draws, and not the footage alone.
    """

    bytes: int = Field(gt=INDEX_BYTES)
    sha256: str
    clips: list[tuple[str, str]] = Field(max_length=CLIPS_PER_SHARD)
    flaws: dict[str, list[str]] = Field(default={}, exclude_if=lambda flaws: not flaws)
    keyed: bool = Field(default=False, exclude_if=lambda keyed: not keyed)


class Manifest(BaseModel):
    """The seal of one stream. `rows` maps each current clip to its row of the array."""

    shards: dict[NonNegativeInt, Shard] = {}
    rows: dict[str, NonNegativeInt] = {}
    skipped: dict[str, str] = {}

    def occupant(self, row: int) -> tuple[str, str] | None:
        """Return the id and fingerprint of the clip that was written to a row."""
        number, slot = divmod(row, CLIPS_PER_SHARD)
        clips = self.shards[number].clips if number in self.shards else []
        return clips[slot] if slot < len(clips) else None

    def is_keyed(self, clip_id: str) -> bool:
        """Tell whether a current clip is protected flow whose draws a secret seeded."""
        shard = self.shards.get(self.rows[clip_id] // CLIPS_PER_SHARD)
        return bool(shard and shard.keyed)

    def flaws(self, clip_id: str) -> list[str]:
        """Return what extraction found wrong with a current clip."""
        shard = self.shards.get(self.rows[clip_id] // CLIPS_PER_SHARD)
        return shard.flaws.get(clip_id, []) if shard else []


class ClipRow(NamedTuple):
    """What a side table says of a clip."""

    label: str
    splits: tuple[Literal["train", "val", "test", "unused"], ...]
    attributes: dict[str, str]
    start: float | None
    end: float | None


class SideTable(BaseModel):
    """A view's labels, splits and attributes. No manifest covers it: it may be corrected."""

    classes: list[str]
    clips: dict[str, ClipRow]

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        rows = self.clips.values()
        if len({len(row.splits) for row in rows}) > 1 or {r.label for r in rows} - {*self.classes}:
            raise ValueError("its rows disagree with its classes, or with one another")
        return self

    def without(self, ids: Container[str]) -> "SideTable":
        clips = {name: row for name, row in self.clips.items() if name not in ids}
        return SideTable.model_construct(classes=self.classes, clips=clips)


def table_file(view: str) -> str:
    return f"tables/{view}.json"


def parse_contents(data: bytes, store: object) -> Contents:
    """Read a store's root `zarr.json`."""
    try:
        contents = json.loads(data)["attributes"]["motionlab"]
        if contents["format"] > FORMAT:
            raise InputError(
                f"{store} has store format {contents['format']}, and this motionlab reads up to "
                f"{FORMAT}. Upgrade motionlab."
            )
        return Contents.model_validate(contents)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        if isinstance(error, ValidationError):
            refuse_newer(error, store)
        raise InputError(f"{store} is not a motion store, or its {ROOT} is damaged") from None


def parse_manifest(data: bytes, stream_folder: object) -> Manifest:
    try:
        return Manifest.model_validate_json(data)
    except ValidationError:
        raise InputError(f"{stream_folder}/{MANIFEST} is damaged. Pull or extract again.") from None


def parse_side_table(data: bytes, path: object) -> SideTable:
    try:
        return SideTable.model_validate_json(data)
    except ValidationError:
        raise InputError(f"{path} is damaged. Pull or extract again.") from None
