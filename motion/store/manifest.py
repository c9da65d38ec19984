"""What a store says about itself."""

import json
from typing import Literal

from pydantic import BaseModel, ValidationError

from motion.errors import InputError
from motion.recipe import Stream

FORMAT = 1
MANIFEST = "manifest.json"
SIDE_TABLES = "tables"
# The lock, journals, receipts and unfinished shards. Readers never look here.
WORK = ".work"


class Contents(BaseModel):
    """The root group's `motionlab` attribute. `streams` lists the sealed streams by name."""

    format: int = FORMAT
    holds: Literal["motion", "rgb"]
    streams: dict[str, Stream] = {}


class Shard(BaseModel):
    """A shard file, and the id and fingerprint of each clip in it."""

    bytes: int
    sha256: str
    clips: list[tuple[str, str]]


class Manifest(BaseModel):
    """The seal of one stream. `rows` maps each current clip to its row of the array."""

    shards: dict[int, Shard] = {}
    rows: dict[str, int] = {}
    skipped: dict[str, str] = {}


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
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{store} is not a motion store, or its zarr.json is damaged") from None


def parse_manifest(data: bytes, stream_folder: object) -> Manifest:
    try:
        return Manifest.model_validate_json(data)
    except ValidationError:
        raise InputError(
            f"{stream_folder}/{MANIFEST} is damaged. Copy it again, or delete its folder and "
            "extract again."
        ) from None
