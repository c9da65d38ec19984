"""The settings that choose a backbone and give its size."""

import re
from typing import Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from motion.core.settings import Recorded, Settings, suggest
from motion.streams.base import Count, Side
from motion.streams.kinds import KINDS, Kind, streams_title
from motion.video.sensors.base import SensorName

BACKBONES = ("i3d", "x3d", "r2plus1d", "image", "clip")  # each is a module of this package
FACTORY_PATTERN = r"[\w.]+:\w+"  # package.module:factory
TITLES = {"i3d": "I3D", "x3d": "X3D", "r2plus1d": "R(2+1)D-18"}


class Preprocessing(Settings):
    """Shows a network a square around the motion, in place of a crop.

    Raise `version` whenever the result of `models/networks/preprocessing.py` changes.

    Attributes:
        size: The side of the square in pixels, as the network sees it.
        frames: The number of steps that the network sees. Each is a mean over its span of time.
        version: The version of the algorithm, which a saved model records. You need not set it.
    """

    size: Side = 32
    frames: Count = 8
    version: Literal[1] = 1


class Architecture(Recorded):
    """The shape of a network's encoder, which has one backbone for each stream.

    Attributes:
        backbone: The kind of network: `i3d`, `x3d`, `r2plus1d`, `image`, `clip`, or your own
            `package.module:factory`. `image` is a model of timm, and `clip` is one of open_clip.
            Those two see each frame alone.
        streams: What the network reads. It has one backbone for each stream.
        width: The factor by which the channels of I3D, X3D and R(2+1)D are multiplied.
        depth: The factor by which the number of X3D's blocks is multiplied.
        embedding: The length of the vector into which I3D, X3D or your own backbone fuses its
            streams.
        flow_stem: I3D's first layer for flow. The paper's authors trained one form, and published
            the cost of another.
        name: The model's name in timm, for `image`, or in open_clip, for `clip`.
        weights: For `clip`, open_clip's tag of published weights, or a file of weights.
        arguments: Keyword arguments for timm, or for your own factory. With
            `{dynamic_img_size: true}`, a published ViT takes any `image_size`.
        image_size: The side, in pixels, to which `image` resizes frames. With `null`, they keep
            their size.
        pretrained: Whether training starts from published weights.
        unit_flow: Whether `image` and `clip` see each flow field divided by its root mean square.
        compact: Whether I3D or X3D has a small first layer and ends early, as suits small pictures
            and few clips.
        preprocessing: With this key, the network sees a square that follows the motion, in place of
            a crop. That hides how large and how fast a motion is, and where it happens.
        padding: How I3D's strided layers pad. `same` is TensorFlow's way, which the paper's authors
            use. `symmetric` pads both sides evenly.
        absent_stream: How a model of one stream treats the other when it averages its streams.
            `zeros` counts it as zeros, as the paper's authors do, which halves the mean.
    """

    always_written = (
        "backbone",
        "streams",
        "width",
        "depth",
        "embedding",
        "flow_stem",
        "name",
        "weights",
        "arguments",
        "image_size",
        "pretrained",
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
    padding: Literal["symmetric", "same"] = "symmetric"
    absent_stream: Literal["ignored", "zeros"] = "ignored"

    @property
    def custom(self) -> bool:
        """Whether the backbone is a user's own."""
        return self.backbone not in BACKBONES

    @property
    def per_frame(self) -> bool:
        """Whether the backbone is an image model, which sees each frame alone."""
        return self.backbone in ("image", "clip")

    @property
    def text_aligned(self) -> bool:
        """Whether this is the paper's model, with fused streams, a text head and pretraining."""
        return self.custom or self.backbone in ("i3d", "x3d")

    @property
    def module(self) -> str:
        """The module whose `build` makes the backbone."""
        name = "custom" if self.custom else self.backbone
        return f"models.backbones.{name}"

    @property
    def code(self) -> list[str]:
        """What building the backbone imports by name, which a job's code digest must include."""
        if self.custom:
            return [self.module, self.backbone]
        return [self.module]

    def title(self, *remarks: str, sensor: SensorName = "camera") -> str:
        """Return the model's name in a table, such as `I3D (compact, width 0.5), flow`.

        Args:
            remarks: More to say in the brackets.
            sensor: What recorded the footage. It decides what the streams are called.
        """
        notes = []
        if self.compact:
            notes.append("compact")
        if self.width != 1:
            notes.append(f"width {self.width:g}")
        if self.depth != 1:
            notes.append(f"depth {self.depth:g}")
        if self.per_frame and self._arguments_change_weights:
            notes.append("custom size")
        if self.arguments.get("dynamic_img_size"):
            notes.append(f"{self.image_size} px")
        notes.extend(remarks)

        name = TITLES.get(self.backbone) or self.name or self.backbone
        if notes:
            name += f" ({', '.join(notes)})"
        return f"{name}, {streams_title(self.streams, sensor)}"

    @property
    def _arguments_change_weights(self) -> bool:
        # timm's `dynamic_img_size` lets a ViT take any `image_size`, and changes no weight.
        return any(key != "dynamic_img_size" for key in self.arguments)

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if self.custom and not re.fullmatch(FACTORY_PATTERN, self.backbone):
            known = [*BACKBONES, "package.module:factory"]
            raise ValueError(f"no backbone is {self.backbone!r}. {suggest(self.backbone, known)}")
        if self.per_frame and not self.name:
            raise ValueError(f"the {self.backbone} backbone needs the `name` of a model")
        if self.backbone == "r2plus1d" and any(KINDS[kind].is_motion for kind in self.streams):
            raise ValueError("r2plus1d reads rgb alone")
        if not self.text_aligned and len(self.streams) > 1:
            raise ValueError(f"the {self.backbone} backbone reads one stream")
        if self.compact and self.backbone not in ("i3d", "x3d"):
            raise ValueError("only i3d and x3d can be `compact`")
        if self.preprocessing and (self.pretrained or self.per_frame):
            raise ValueError("`preprocessing` is for video backbones with no published weights")
        resized = self.width != 1 or self._arguments_change_weights
        if self.pretrained and (self.text_aligned or resized):
            raise ValueError("no published weights fit these settings; set `pretrained: false`")
        return self
