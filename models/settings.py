"""The settings of models and of training. This module imports no torch, so the planner can."""

import re
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    model_validator,
)

from models.examples import Example, Source
from motion.framing import Sensor
from motion.inference.settings import ModelConfig
from motion.settings import Recorded, Settings, difference, suggest
from motion.streams import KINDS, Kind, Size, Stream, streams_title

EPOCHS = "epochs"  # beside a run's model, where each epoch's weights are kept
BACKBONES = ("i3d", "x3d", "r2plus1d", "image", "clip")

Share = Annotated[float, Field(ge=0, le=1)]


class Architecture(Recorded):
    """A backbone for each stream: one of ours, or a user's `package.module:factory`.

    `image` is the timm model `name`, and `clip` the open_clip one, applied to each frame.
    With `unit_flow`, those see each flow field divided by its own root mean square.
    """

    format_1 = (
        "backbone streams width depth embedding flow_stem name weights arguments image_size "
        "pretrained"
    )

    backbone: str
    streams: list[Kind] = Field(min_length=1)
    width: PositiveFloat = 1.0
    depth: PositiveFloat = 1.0
    embedding: PositiveInt = 512
    flow_stem: Literal["as_trained", "as_published"] = "as_trained"
    name: str | None = None
    weights: str | None = None
    arguments: dict[str, Any] = {}
    image_size: PositiveInt | None = None
    pretrained: bool = False
    unit_flow: bool = False

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.backbone not in BACKBONES and not re.fullmatch(r"[\w.]+:\w+", self.backbone):
            known = [*BACKBONES, "package.module:factory"]
            raise ValueError(f"no backbone is {self.backbone!r}. {suggest(self.backbone, known)}")
        if self.per_frame and not self.name:
            raise ValueError(f"the {self.backbone} backbone needs the `name` of a model")
        if self.backbone == "r2plus1d" and any(KINDS[k].is_motion for k in self.streams):
            raise ValueError("r2plus1d reads rgb alone")
        if not self.text_aligned and len(self.streams) > 1:
            raise ValueError(f"the {self.backbone} backbone reads one stream")
        if self.pretrained and (self.text_aligned or self.width != 1 or self._resized):
            raise ValueError("no published weights fit these settings; set `pretrained: false`")
        return self

    @property
    def _resized(self) -> bool:
        """timm's `dynamic_img_size` lets a ViT take any `image_size`, and changes no weight."""
        return bool(set(self.arguments) - {"dynamic_img_size"})

    @property
    def per_frame(self) -> bool:
        return self.backbone in ("image", "clip")

    @property
    def custom(self) -> bool:
        return self.backbone not in BACKBONES

    @property
    def module(self) -> str:
        """The module whose `build` makes the backbone."""
        return f"models.backbones.{'custom' if self.custom else self.backbone}"

    @property
    def code(self) -> list[str]:
        """What a job that builds this imports by name: our module, and any factory of a user's."""
        return [self.module, *([self.backbone] if self.custom else [])]

    def title(self, *remarks: str, sensor: Sensor = "camera") -> str:
        known = {"i3d": "I3D", "x3d": "X3D", "r2plus1d": "R(2+1)D-18"}
        changes = [
            f"{key} {getattr(self, key):g}" for key in ("width", "depth") if getattr(self, key) != 1
        ]
        changes += ["custom size"] if self._resized and self.per_frame else []
        changes += [f"{self.image_size} px"] if self.arguments.get("dynamic_img_size") else []
        remark = f" ({', '.join([*changes, *remarks])})" if changes or remarks else ""
        name = known.get(self.backbone) or self.name or self.backbone
        return f"{name}{remark}, {streams_title(self.streams, sensor)}"

    @property
    def text_aligned(self) -> bool:
        """Whether this is the paper's model: fused streams, a text head, and pretraining."""
        return self.custom or self.backbone in ("i3d", "x3d")


class TextEncoder(Recorded):
    """`name` is a model on the hub or a folder. open_clip also takes `weights`, a tag or a file."""

    format_1 = "library name weights"

    library: Literal["open_clip", "transformers"]
    name: str
    weights: str | None = None


class Augmentation(Settings):
    """The chance of each change to a clip. Temporal drop's is drawn from 0 to `drop`."""

    flip: Share = 0
    affine: Share = 0
    drop: Share = 0
    mixup: Share = 0
    random_crop: bool = True

    @property
    def changes_nothing(self) -> bool:
        return not any(dict(self).values())


class Training(Settings):
    """AdamW, with linear warm-up and cosine decay."""

    epochs: PositiveInt
    batch: int = Field(ge=2)
    learning_rate: PositiveFloat
    final_learning_rate: NonNegativeFloat
    warmup_steps: NonNegativeInt = 0
    warmup_epochs: NonNegativeInt = 0  # on top of `warmup_steps`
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
    label_smoothing: Share = 0
    frozen: bool = False  # the backbones, and their BatchNorm statistics


class Adaptation(Training):
    """`batch` clips come from each domain."""

    domain_weight: NonNegativeFloat
    entropy_weight: NonNegativeFloat
    text_head: bool = True


class Attack(Training):
    draws: PositiveInt  # frames of each video in an epoch
    repeats: PositiveInt | None  # of that frame, for a video backbone; None shows the whole clip
    test_frames: PositiveInt = 1
    class_balance: float = Field(0.0, ge=0, lt=1)
    keep_epochs: bool = False  # so that a table can pick the best
    jointly: bool = False  # one model for all attributes, where a table has a column for each


class NetworkConfig(ModelConfig):
    """All that is needed to build a network, and to feed it."""

    format_1 = (
        "format usual_seconds longest_seconds kind architecture streams crops classes "
        "text_encoder templates adapter attributes frame_repeats"
    )

    kind: Literal["network"] = "network"
    architecture: Architecture
    streams: dict[Kind, Stream]
    crops: dict[Kind, Size]
    classes: list[str] = []
    text_encoder: TextEncoder | None = None
    templates: list[str] = []
    adapter: bool = False
    attributes: dict[str, list[str]] = {}
    frame_repeats: PositiveInt | None = None  # if set, the model sees one frame, so many times

    def mismatches(self, wanted: "NetworkConfig") -> list[str]:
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


class RunSpec(Settings):
    """All that a training job is told. It names no test clip, and no label that it may not use."""

    module: ClassVar[str]

    network: NetworkConfig
    seed: NonNegativeInt
    source: Source
    mirror: list[tuple[str, str]] = []
    text_bank: Path | None = None
    start: Path | None = None  # a saved model
    weights: Path | None = None  # of a published backbone

    def examples(self) -> list[Example]:
        return self.source.examples()


class PretrainSpec(RunSpec):
    module = "models.tasks.pretrain"

    training: Pretraining


class AdaptSpec(RunSpec):
    module = "models.tasks.adapt"

    training: Adaptation
    target: Source

    def examples(self) -> list[Example]:
        return self.source.examples() + self.target.examples()


class AttackSpec(RunSpec):
    module = "models.tasks.attack"

    training: Attack


class EvaluationSpec(Settings):
    model: Path
    source: Source
    seed: NonNegativeInt
    frames: PositiveInt = 1  # that a single-frame model sees of each clip
    epochs: NonNegativeInt = 0  # if not 0, each of so many kept epochs is scored
    classes: list[str] = []  # with `text_bank`, for zero-shot
    text_bank: Path | None = None


class TextSpec(Settings):
    """`written` is a file of descriptions for the classes that have none here."""

    encoder: TextEncoder
    templates: list[str]
    classes: list[str]
    descriptions: dict[str, list[str]] = {}
    written: Path | None = None


class Writer(Settings):
    """A language model: behind an OpenAI-compatible `endpoint`, or else run by transformers."""

    model: str
    endpoint: str | None = None
    key_variable: str = "OPENAI_API_KEY"
    prompt: Annotated[str, StringConstraints(pattern=r"\{\}")] = (
        "Write five different sentences, one on each line, that describe the movement in a video "
        'of "{}". Say how the body and any objects move. Say nothing of colours, clothes or '
        "places. Use under twenty words for each."
    )
    attempts: PositiveInt = 8


class Text(Settings):
    """`descriptions` gives a benchmark or dataset a file, a set of ours, or `none`."""

    encoder: TextEncoder
    templates: list[Annotated[str, StringConstraints(pattern=r"\{\}")]] = Field(min_length=1)
    descriptions: dict[str, Path]
    overrides: Path | None
    writer: Writer | None


class DescriptionSpec(Settings):
    """`kept` is where each class's descriptions lie from the moment that they are written."""

    writer: Writer
    classes: list[str]
    kept: Path


class ProfileSpec(Settings):
    network: NetworkConfig
