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

    Attributes:
        size: The square's side in pixels, as the network sees it.
        frames: The number of steps that the network sees.
        version: Raise it whenever the result of `models/networks/preprocessing.py` changes.
    """

    size: Side = 32
    frames: Count = 8
    version: Literal[1] = 1


class Architecture(Recorded):
    """The shape of a network's encoder, which has one backbone for each stream.

    Attributes:
        backbone: One of `BACKBONES`, or a user's `package.module:factory`. `image` is a timm model
            and `clip` an open_clip one. Both are applied to each frame.
        streams: The kinds of stream that the network reads.
        width: Scales the channels of I3D, X3D and R(2+1)D.
        depth: Scales the number of X3D's blocks.
        embedding: The width of the vector into which a text-aligned model fuses its streams.
        flow_stem: I3D's first layer for flow, as the authors trained it or as they profiled it.
        name: The model of `image` or `clip`.
        weights: open_clip's tag, or a file, for the published weights of `clip`.
        arguments: Keyword arguments for timm, or for a user's factory.
        image_size: The side to which `image` resizes frames. None leaves them as they are.
        pretrained: Whether training starts from published weights.
        unit_flow: Whether `image` and `clip` see each flow field divided by its root mean square.
        compact: Gives I3D or X3D a small stem and an early end, for small pictures.
        preprocessing: What the network sees in place of a crop.
        padding: How I3D's strided layers pad. `same` is TensorFlow's way.
        absent_stream: Whether a one-stream model counts the other as zeros in the streams' mean.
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
