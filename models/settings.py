"""The settings of models and of training. This module imports no torch, so the planner can."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from motion.errors import InputError
from motion.files import read_json
from motion.recipe import Kind, Size, Stream, difference
from motion.settings import Settings

MODEL_FORMAT = 1
BLUEPRINT, WEIGHTS = "model.json", "model.safetensors"

Share = Annotated[float, Field(ge=0, le=1)]


class Architecture(Settings):
    """A backbone for each stream. `image` is the timm model `name`, applied to each frame."""

    backbone: Literal["i3d", "r2plus1d", "image"]
    streams: list[Kind] = Field(min_length=1)
    width: PositiveFloat = 1.0
    embedding: PositiveInt = 512
    flow_stem: Literal["as_trained", "as_published"] = "as_trained"
    name: str | None = None
    arguments: dict[str, Any] = {}
    image_size: PositiveInt | None = None
    pretrained: bool = False

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.backbone == "image" and not self.name:
            raise ValueError("an image backbone needs the `name` of a timm model")
        if self.backbone == "r2plus1d" and self.streams != ["rgb"]:
            raise ValueError("r2plus1d reads rgb alone")
        if self.backbone != "i3d" and len(self.streams) > 1:
            raise ValueError(f"the {self.backbone} backbone reads one stream")
        if self.pretrained and (self.backbone == "i3d" or self.width != 1 or self.arguments):
            raise ValueError("no published weights fit these settings; set `pretrained: false`")
        return self

    @property
    def text_aligned(self) -> bool:
        """Whether this is the paper's model: fused streams, a text head, and pretraining."""
        return self.backbone == "i3d"


class TextEncoder(Settings):
    """`name` is a model on the hub or a folder. open_clip also takes `weights`, a tag or a file."""

    library: Literal["open_clip", "transformers"]
    name: str
    weights: str | None = None


class Augmentation(Settings):
    """The chance of each change to a clip. `drop` is the most that temporal drop's chance can be."""

    flip: Share = 0
    affine: Share = 0
    drop: Share = 0
    mixup: Share = 0


class Training(Settings):
    """AdamW, with linear warm-up and cosine decay."""

    epochs: PositiveInt
    batch: int = Field(ge=2)
    learning_rate: PositiveFloat
    final_learning_rate: NonNegativeFloat
    warmup_steps: NonNegativeInt
    weight_decay: NonNegativeFloat
    gradient_clip: PositiveFloat | None = None
    mixed_precision: bool = True
    augmentation: Augmentation = Augmentation()


class Pretraining(Training):
    text_mode: Literal["label", "averaged", "multi_positive"]
    adapter: bool
    mixing: Literal["none", "plain", "semantic"]
    text_weight: NonNegativeFloat
    class_weight: NonNegativeFloat
    mixing_weight: NonNegativeFloat
    adapter_weight: NonNegativeFloat


class Adaptation(Training):
    """`batch` clips come from each domain."""

    domain_weight: NonNegativeFloat
    entropy_weight: NonNegativeFloat


class Attack(Training):
    draws: PositiveInt  # frames of each video in an epoch
    repeats: PositiveInt  # of that frame, for a video backbone


class Blueprint(Settings):
    """All that is needed to build a saved model, and to feed it."""

    format: int = MODEL_FORMAT
    architecture: Architecture
    streams: dict[Kind, Stream]
    crops: dict[Kind, Size]
    classes: list[str] = []
    text_encoder: TextEncoder | None = None
    adapter: bool = False
    attributes: dict[str, list[str]] = {}
    frame_repeats: PositiveInt | None = None  # if set, the model sees one frame, so many times

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not ((folder / BLUEPRINT).is_file() and (folder / WEIGHTS).is_file()):
            raise InputError(f"{folder} is not a saved model: it needs {BLUEPRINT} and {WEIGHTS}")
        values = read_json(folder / BLUEPRINT)
        version = values.get("format") if isinstance(values, dict) else None
        if isinstance(version, int) and version > MODEL_FORMAT:
            raise InputError(
                f"{folder} has model format {version}, and this motionlab reads up to "
                f"{MODEL_FORMAT}. Upgrade motionlab."
            )
        return cls.parse(values, folder / BLUEPRINT)

    def mismatches(self, wanted: "Blueprint") -> list[str]:
        """Say why this model cannot be where the training of another starts."""
        pairs: list[tuple[str, Settings | None, Settings | None]] = [
            ("architecture", self.architecture, wanted.architecture),
            ("text encoder", self.text_encoder, wanted.text_encoder),
            *((kind, self.streams.get(kind), stream) for kind, stream in wanted.streams.items()),
        ]
        return [
            f"its {what}'s {difference(ours, theirs)}"
            for what, ours, theirs in pairs
            if ours and theirs and ours != theirs
        ]


class Example(NamedTuple):
    """A clip, with only what its job may know of it."""

    id: str
    fingerprint: str
    label: str | None = None
    attributes: Mapping[str, str] = {}


class Source(Settings):
    """Clips, and the store of each of their streams."""

    stores: dict[Kind, Path]
    examples: list[Example]


class RunSpec(Settings):
    """All that a training job is told. It names no test clip, and no label that it may not use."""

    blueprint: Blueprint
    seed: NonNegativeInt
    source: Source
    mirror: list[tuple[str, str]] = []
    text_bank: Path | None = None
    start: Path | None = None  # a saved model
    weights: Path | None = None  # of a published backbone


class PretrainSpec(RunSpec):
    training: Pretraining


class AdaptSpec(RunSpec):
    training: Adaptation
    target: Source


class AttackSpec(RunSpec):
    training: Attack


class EvaluationSpec(Settings):
    model: Path
    source: Source
    seed: NonNegativeInt


class TextSpec(Settings):
    encoder: TextEncoder
    templates: list[str]
    classes: list[str]
    descriptions: dict[str, list[str]] = {}
