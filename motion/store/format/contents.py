"""The root `zarr.json`, which lists a store's streams and views."""

import json
from typing import Annotated, Literal, Self

from pydantic import BaseModel, StringConstraints, ValidationError, model_validator

from motion.core.errors import InputError
from motion.core.files import to_json
from motion.core.settings import refuse_newer
from motion.store.format.paths import ROOT
from motion.streams.kinds import Stream

FORMAT = 1

# It becomes a file's name, so it must not be able to lead out of the store.
ViewName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]


class Contents(BaseModel):
    """The root group's `motionlab` attribute.

    Attributes:
        format: The version of the store format.
        holds: Whether it is a store of motion, or a cache of RGB frames. They are never mixed.
        streams: The sealed streams, by name.
        tables: The names of the views.
    """

    format: int = FORMAT
    holds: Literal["motion", "rgb"]
    streams: dict[str, Stream] = {}
    tables: list[ViewName] = []

    @model_validator(mode="after")
    def _check_stream_names(self) -> Self:
        if any(name != stream.name for name, stream in self.streams.items()):
            raise ValueError("a stream's name is not that of its settings")
        return self


def root_metadata(contents: Contents) -> str:
    """Return the text of the root `zarr.json`."""
    group = {"zarr_format": 3, "node_type": "group", "attributes": {"motionlab": contents}}
    return to_json(group, indent=2)


def parse_contents(data: bytes, store: object) -> Contents:
    """Parse the root `zarr.json`.

    Args:
        data: The file's bytes.
        store: What an error calls the store.

    Raises:
        InputError: The file is damaged, is no store's, or is from a later motionlab.
    """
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
