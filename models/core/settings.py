"""The settings of models and of training. This module imports no torch, so the planner can."""

import math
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

from models.core.examples import Example, Source
from motion.core.settings import Recorded, Settings, describe_difference, suggest
from motion.predict.settings import ModelConfig
from motion.streams.base import Count, Side, Size
from motion.streams.kinds import KINDS, Kind, Stream, streams_title
from motion.video.framing import Footage
from motion.video.sensors.base import SensorName

EPOCHS = "epochs"  # beside a run's model, where each epoch's weights are kept
BACKBONES = ("i3d", "x3d", "r2plus1d", "image", "clip")
BASE_CLIPS = 100

Head = Literal["text", "class"]
Share = Annotated[float, Field(ge=0, le=1)]


class Preprocessing(Settings):
    """What a network sees in place of a crop: so many `frames` of a square around the motion.

    `models/networks/preprocessing.py` has the steps. Raise `version` whenever their result changes.
    """

    size: Side = 32
    frames: Count = 8
    version: Literal[1] = 1


class Architecture(Recorded):
    """A backbone for each stream: one of ours, or a user's `package.module:factory`.

    `image` is the timm model `name`, and `clip` the open_clip one, applied to each frame.
    With `unit_flow`, those see each flow field divided by its own root mean square.
    A `compact` I3D or X3D has a small stem, and ends early. It is for small pictures.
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
    compact: bool = False
    preprocessing: Preprocessing | None = None
    # These defaults are those of models that were saved without the key. Config has the authors'.
    padding: Literal["symmetric", "same"] = "symmetric"  # of I3D; "same" is TensorFlow's
    absent_stream: Literal["ignored", "zeros"] = "ignored"  # in the mean of a one-stream model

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
        if self.compact and self.backbone not in ("i3d", "x3d"):
            raise ValueError("only i3d and x3d can be `compact`")
        if self.preprocessing and (self.pretrained or self.per_frame):
            raise ValueError("`preprocessing` is for video backbones with no published weights")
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

    def title(self, *remarks: str, sensor: SensorName = "camera") -> str:
        known = {"i3d": "I3D", "x3d": "X3D", "r2plus1d": "R(2+1)D-18"}
        changes = ["compact"] if self.compact else []
        changes += [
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
    """The chance of each change to a clip. Temporal drop's is drawn from 0 to `drop`.

    Flips end at the share `flip_until` of the training, so that left and right can still be learnt.
    A `full_affine` warp always has all four of its parts, and `affine_range` widens each of them.
    `time_crop` is the largest share of a clip's duration that is cut away.
    """

    flip: Share = 0
    flip_until: Share = 1
    affine: Share = 0
    full_affine: bool = False
    affine_range: Annotated[float, Field(gt=0, le=3)] = 1
    time_crop: Annotated[float, Field(ge=0, lt=1)] = 0
    drop: Share = 0
    mixup: Share = 0
    random_crop: bool = True

    @property
    def changes_nothing(self) -> bool:
        chances = (self.flip, self.affine, self.time_crop, self.drop, self.mixup)
        return not (any(chances) or self.random_crop)

    def at(self, progress: float) -> Self:
        """Return the chances at this share of the training."""
        return self if progress < self.flip_until else self.model_copy(update={"flip": 0})


class Training(Settings):
    """AdamW, with linear warm-up and cosine decay.

    With no `epochs`, 100 training clips get `base_steps`, and four times as many get twice that.
    With a `muon_rate`, Muon trains the convolutions' kernels, on a schedule of the same shape.
    A `fine_tuning_rate` takes the place of both rates where weights are published or saved ones.
    """

    epochs: PositiveInt | None = None
    base_steps: PositiveInt | None = None
    batch: int = Field(ge=2)
    learning_rate: PositiveFloat
    final_learning_rate: NonNegativeFloat
    muon_rate: PositiveFloat | None = None
    fine_tuning_rate: PositiveFloat | None = None
    warmup_steps: NonNegativeInt = 0
    warmup_epochs: NonNegativeInt = 0  # on top of `warmup_steps`
    weight_decay: NonNegativeFloat
    gradient_clip: PositiveFloat | None = None
    mixed_precision: bool = True
    half_precision: Literal["float16", "bfloat16"] = "float16"
    batch_norm_momentum: Annotated[float, Field(gt=0, le=1)] | None = None  # default: the model's
    augmentation: Augmentation = Augmentation()

    @model_validator(mode="after")
    def _has_a_length(self) -> Self:
        if not (self.epochs or self.base_steps):
            raise ValueError("training needs `epochs` or `base_steps`")
        return self

    def for_fine_tuning(self) -> Self:
        """Return the settings for weights that hold more than these clips could teach again."""
        if not self.fine_tuning_rate:
            return self
        return self.model_copy(update={"learning_rate": self.fine_tuning_rate, "muon_rate": None})

    def epochs_for(self, clips: int, steps_per_epoch: int) -> int:
        """Return the number of epochs for so many training clips."""
        if self.epochs:
            return self.epochs
        assert self.base_steps is not None
        steps = self.base_steps * math.sqrt(clips / BASE_CLIPS)
        return math.ceil(steps / steps_per_epoch)


class Pretraining(Training):
    text_mode: Literal["label", "averaged", "multi_positive"]
    adapter: bool
    mixing: Literal["none", "plain", "semantic"]
    text_weight: NonNegativeFloat
    class_weight: NonNegativeFloat
    mixing_weight: NonNegativeFloat
    adapter_weight: NonNegativeFloat
    label_smoothing: Share = 0
    frozen: bool = False  # all but the heads, with the BatchNorm statistics
    predicting_head: Head = "text"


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
    predicting_head: Head = "text"  # where there are both
    attributes: dict[str, list[str]] = {}
    frame_repeats: PositiveInt | None = None  # if set, the model sees one frame, so many times

    @property
    def footage(self) -> Footage | None:
        return next((stream.footage for stream in self.streams.values()), None)

    def with_footage(self, footage: Footage | None) -> Self:
        streams = {kind: stream.with_footage(footage) for kind, stream in self.streams.items()}
        return self.model_copy(update={"streams": streams})

    def input_size(self, kind: Kind) -> tuple[int, int]:
        """Return the height and width at which the backbone sees a stream."""
        preprocessing = self.architecture.preprocessing
        return (preprocessing.size, preprocessing.size) if preprocessing else self.crops[kind]

    def input_frames(self, kind: Kind) -> int:
        """Return the number of frames in which the backbone sees a whole clip of a stream."""
        stored, preprocessing = self.streams[kind].frames, self.architecture.preprocessing
        return min(stored, preprocessing.frames) if preprocessing else stored

    def mismatches(self, wanted: "NetworkConfig") -> list[str]:
        """Say why this model cannot be where the training of another starts.

        It brings its own architecture, so only the backbone and the streams must agree.
        """
        kind = wanted.architecture.model_dump(include={"backbone", "streams"})
        pairs: list[tuple[str, Settings | None, Settings | None]] = [
            ("architecture", self.architecture, self.architecture.model_copy(update=kind)),
            ("text encoder", self.text_encoder, wanted.text_encoder),
            *((kind, self.streams.get(kind), stream) for kind, stream in wanted.streams.items()),
        ]
        return [
            f"its {what}'s {describe_difference(ours, theirs)}"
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
    module = "models.training.pretrain"

    training: Pretraining


class AdaptSpec(RunSpec):
    module = "models.training.adapt"

    training: Adaptation
    target: Source

    def examples(self) -> list[Example]:
        return self.source.examples() + self.target.examples()


class AttackSpec(RunSpec):
    module = "models.training.attack"

    training: Attack


class EvaluationSpec(Settings):
    model: Path
    source: Source
    seed: NonNegativeInt
    frames: PositiveInt = 1  # that a single-frame model sees of each clip
    each_epoch: bool = False  # that the run kept is scored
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
