"""The files of a saved model, and what every kind of model says of itself."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Protocol, Self

from pydantic import Field, PositiveFloat, ValidationError

from motion.core.clips import video_digest
from motion.core.errors import InputError
from motion.core.files import read_json
from motion.core.settings import Recorded, explain, refuse_newer
from motion.streams.kinds import Stream

MODEL_FORMAT = 1
MODEL_CONFIG, WEIGHTS, GRAPH = "model.json", "model.safetensors", "model.onnx"
UNRECORDED = "unrecorded"  # stands for the training videos of a model that lists none


class Fingerprinted(Protocol):
    @property
    def fingerprint(self) -> str: ...


class ModelConfig(Recorded):
    """What a model's `model.json` holds. `kind` says which sort of model it is."""

    any_shape: ClassVar[bool] = False  # it recognises a body whatever its size in the picture

    format: int = MODEL_FORMAT
    usual_seconds: PositiveFloat | None = None  # of its training clips, where they were measured
    longest_seconds: PositiveFloat | None = None
    # A digest of each video that it, or a model that it started from, was trained on.
    training_videos: list[str] = [UNRECORDED]
    # Motion whose best class is less probable than this is of no known class.
    unknown_below: Annotated[float, Field(ge=0, le=1)] | None = None

    def trained_on(self, examples: Iterable[Fingerprinted], *starts: "ModelConfig") -> Self:
        videos = {video_digest(example.fingerprint) for example in examples} - {""}
        videos.update(*(start.training_videos for start in starts))
        return self.model_copy(update={"training_videos": sorted(videos)})

    @classmethod
    def read(cls, folder: Path) -> Self:
        values = saved_values(folder)
        if values.get("kind") != (wanted := cls.model_fields["kind"].default):
            raise InputError(f"{folder} holds a model of kind {values.get('kind')}, not {wanted}")
        return cls.checked(values, folder)

    @classmethod
    def checked(cls, values: dict[str, Any], folder: Path) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            refuse_newer(error, folder)
            raise InputError(f"{folder / MODEL_CONFIG} is damaged: {explain(error)}") from None


class DescriptorsConfig(ModelConfig):
    """`version` is that of the descriptors."""

    format_1 = "format usual_seconds longest_seconds kind version streams classes"
    any_shape = True

    kind: Literal["descriptors"] = "descriptors"
    version: Literal[1]
    streams: list[Stream] = Field(min_length=1)
    classes: list[str]


def saved_values(folder: Path) -> dict[str, Any]:
    if not ((folder / MODEL_CONFIG).is_file() and (folder / WEIGHTS).is_file()):
        raise InputError(f"{folder} is not a saved model: it needs {MODEL_CONFIG} and {WEIGHTS}")
    values = read_json(folder / MODEL_CONFIG)
    if not (isinstance(values, dict) and isinstance(values.get("format"), int)):
        raise InputError(f"{folder / MODEL_CONFIG} is damaged: it names no format")
    if values["format"] > MODEL_FORMAT:
        raise InputError(
            f"{folder} has model format {values['format']}, and this motionlab reads up to "
            f"{MODEL_FORMAT}. Upgrade motionlab."
        )
    return values


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged, or is another model's")
