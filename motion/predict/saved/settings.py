"""The files of a saved model, and what every kind of model records in its `model.json`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Protocol, Self

from pydantic import Field, PositiveFloat, ValidationError

from motion.core.clips import video_digest
from motion.core.errors import InputError
from motion.core.files import read_json
from motion.core.settings import Recorded, explain, refuse_newer

MODEL_FORMAT = 1
MODEL_CONFIG = "model.json"
WEIGHTS = "model.safetensors"
GRAPH = "model.onnx"
UNRECORDED = "unrecorded"  # stands for the training videos of a model that lists none


class Fingerprinted(Protocol):
    """A clip, or a training example that was made from one."""

    @property
    def fingerprint(self) -> str: ...


class ModelConfig(Recorded):
    """What a model's `model.json` holds. Each kind's subclass adds a `kind`, and its own settings.

    Attributes:
        format: The version of the folder's layout.
        usual_seconds: The median length of its training clips, where they were measured.
        longest_seconds: The length of the longest.
        training_videos: A digest of each video that it, or a model that it started from, was
            trained on.
        unknown_below: Motion whose best class is less probable than this is of no known class.
    """

    format: int = MODEL_FORMAT
    usual_seconds: PositiveFloat | None = None
    longest_seconds: PositiveFloat | None = None
    training_videos: list[str] = [UNRECORDED]
    unknown_below: Annotated[float, Field(ge=0, le=1)] | None = None

    def trained_on(self, examples: Iterable[Fingerprinted], *starts: "ModelConfig") -> Self:
        """Return a copy that lists the videos of these examples, and those of its `starts`."""
        videos = {video_digest(example.fingerprint) for example in examples}
        videos.discard("")
        for start in starts:
            videos.update(start.training_videos)
        return self.model_copy(update={"training_videos": sorted(videos)})

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Read a model's `model.json`.

        Raises:
            InputError: The folder holds no model of this class's kind.
        """
        values = read_config_values(folder)
        wanted = cls.model_fields["kind"].default
        if values.get("kind") != wanted:
            raise InputError(f"{folder} holds a model of kind {values.get('kind')}, not {wanted}")
        return cls.from_values(values, folder)

    @classmethod
    def from_values(cls, values: dict[str, Any], folder: Path) -> Self:
        """Validate values of the `model.json` in a folder.

        Raises:
            InputError: They are damaged, or a later release wrote them.
        """
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            refuse_newer(error, folder)
            raise InputError(f"{folder / MODEL_CONFIG} is damaged: {explain(error)}") from None


def read_config_values(folder: Path) -> dict[str, Any]:
    """Return the plain values of a model's `model.json`, whatever its kind.

    Raises:
        InputError: The folder is no saved model, or is in a later format.
    """
    if not (folder / MODEL_CONFIG).is_file() or not (folder / WEIGHTS).is_file():
        raise InputError(f"{folder} is not a saved model: it needs {MODEL_CONFIG} and {WEIGHTS}")
    values = read_json(folder / MODEL_CONFIG)
    if not isinstance(values, dict) or not isinstance(values.get("format"), int):
        raise InputError(f"{folder / MODEL_CONFIG} is damaged: it names no format")
    if values["format"] > MODEL_FORMAT:
        raise InputError(
            f"{folder} has model format {values['format']}, and this motionlab reads up to "
            f"{MODEL_FORMAT}. Upgrade motionlab."
        )
    return values


def damaged_weights_error(folder: Path) -> InputError:
    """Return the error for weights that do not fit the `model.json` beside them."""
    return InputError(f"{folder / WEIGHTS} is damaged, or is another model's")
