"""The settings of a network, as a saved model records them."""

from typing import Literal, Self

from pydantic import PositiveInt

from models.backbones.settings import Architecture
from models.text.settings import TextEncoder
from motion.core.settings import Settings, describe_difference
from motion.predict.saved.settings import ModelConfig
from motion.streams.base import Size
from motion.streams.kinds import Kind, Stream
from motion.video.framing import FootageStats

Head = Literal["text", "class"]


class NetworkConfig(ModelConfig):
    """All that is needed to build a network, and to feed it.

    Attributes:
        architecture: The backbones and their fusion.
        streams: The stored streams that the network reads.
        crops: The height and width of the part of each stream that it sees.
        classes: The actions that it tells apart. With none, it has no class head.
        text_encoder: What made the text head's bank. It encodes other class names later.
        templates: The prompts into which those names go.
        adapter: Whether the text head has an adapter.
        predicting_head: Which head gives the label, where there are both.
        attributes: The values of each attribute that it predicts, if it is an attacker.
        frame_repeats: If set, the network sees a single frame, repeated so many times.
    """

    always_written = (
        "format",
        "usual_seconds",
        "longest_seconds",
        "kind",
        "architecture",
        "streams",
        "crops",
        "classes",
        "text_encoder",
        "templates",
        "adapter",
        "attributes",
        "frame_repeats",
    )

    kind: Literal["network"] = "network"
    architecture: Architecture
    streams: dict[Kind, Stream]
    crops: dict[Kind, Size]
    classes: list[str] = []
    text_encoder: TextEncoder | None = None
    templates: list[str] = []
    adapter: bool = False
    predicting_head: Head = "text"
    attributes: dict[str, list[str]] = {}
    frame_repeats: PositiveInt | None = None

    @property
    def footage(self) -> FootageStats | None:
        """What the streams record of the footage that they were computed from."""
        return next((stream.footage for stream in self.streams.values()), None)

    def with_footage(self, footage: FootageStats | None) -> Self:
        """Return a copy in which every stream records this footage."""
        streams = {kind: stream.with_footage(footage) for kind, stream in self.streams.items()}
        return self.model_copy(update={"streams": streams})

    def input_size(self, kind: Kind) -> tuple[int, int]:
        """Return the height and width at which the backbone sees a stream."""
        preprocessing = self.architecture.preprocessing
        if preprocessing:
            return preprocessing.size, preprocessing.size
        return self.crops[kind]

    def input_frames(self, kind: Kind) -> int:
        """Return the number of frames in which the backbone sees a whole clip of a stream."""
        n_stored = self.streams[kind].frames
        preprocessing = self.architecture.preprocessing
        return min(n_stored, preprocessing.frames) if preprocessing else n_stored

    def mismatches(self, wanted: "NetworkConfig") -> list[str]:
        """Return the reasons why the training of `wanted` cannot start from this saved model.

        A saved model brings its own architecture. Of that, only the backbone and the kinds of
        stream must agree. So must the text encoder and the streams' settings, where both have them.
        """
        required = wanted.architecture.model_dump(include={"backbone", "streams"})
        pairs: dict[str, tuple[Settings | None, Settings | None]] = {
            "architecture": (self.architecture, self.architecture.model_copy(update=required)),
            "text encoder": (self.text_encoder, wanted.text_encoder),
        }
        for kind, stream in wanted.streams.items():
            pairs[kind] = (self.streams.get(kind), stream)
        reasons = []
        for part, (saved, needed) in pairs.items():
            if saved and needed and saved != needed:
                reasons.append(f"its {part}'s {describe_difference(saved, needed)}")
        return reasons
