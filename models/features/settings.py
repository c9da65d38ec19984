"""The settings of feature extraction and of probes. This module imports no torch."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from models.core.examples import ExampleList, Source
from models.networks.settings import NetworkConfig
from models.text.settings import TextEncoder
from models.training.settings import RunSpec, Training
from motion.core.clips import Clip
from motion.core.scores import LABEL
from motion.core.settings import Names, Recorded, Settings
from motion.streams.kinds import Stream

# How a clip's steps become one row for a probe. With `none`, each step is a row.
Pooling = Literal["max", "mean", "none"]


class FrozenEncoder(Settings):
    """An entry of the config's `features`: an image model, a motion model or imported files.

    Attributes:
        library: The library of a published image model.
        name: The image model's name in that library.
        weights: For `open_clip`, the tag of published weights, or a file of weights.
        frames: The number of evenly spaced frames of a clip that the image model sees.
        size: The side of those frames, in pixels.
        tuned: Whether the image model is first trained on the base classes, in a task that has any.
            `cdtd.backbone` sets that training.
        model: A key of `models`. That network is used as its pretraining left it.
        files: Features that were computed elsewhere, under each dataset's name. Each file is in the
            safetensors format, with one tensor `[steps, width]` for each clip's id.
    """

    library: Literal["open_clip", "timm"] | None = None
    name: str | None = None
    weights: str | None = None
    frames: PositiveInt = 16
    size: PositiveInt = 224
    tuned: bool = False
    model: str | None = None
    files: dict[str, Names] = {}

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        origins = [origin for origin in (self.library, self.model, self.files) if origin]
        if len(origins) != 1 or (self.library and not self.name):
            raise ValueError("give a `library` and a `name`, or a `model`, or `files`")
        if self.tuned and not self.library:
            raise ValueError("only an image model, of a `library`, can be `tuned`")
        return self

    @property
    def text_encoder(self) -> TextEncoder | None:
        """The text tower of a CLIP model, or None for any other encoder."""
        if self.library != "open_clip":
            return None
        return TextEncoder(library="open_clip", name=str(self.name), weights=self.weights)


class BackboneTraining(Training):
    """How an image model is tuned.

    Attributes:
        blocks: The number of the image model's last blocks that are trained. With `null`, the whole
            model is trained.
        frames: The number of random frames of each clip that a training step sees.
    """

    blocks: PositiveInt | None
    frames: PositiveInt


class TuneSpec(RunSpec):
    """The spec of `tune.py`.

    Attributes:
        texts: For a CLIP model, a text bank of the classes from its own text encoder.
    """

    module = "models.features.tune"

    training: BackboneTraining
    texts: Path | None = None


class Extractor(Recorded):
    """A frozen encoder, and where its weights come from.

    Attributes:
        frames: How many evenly spaced frames an image model sees. A video model has None.
        weights: The file of a published backbone.
        start: The folder of a trained model, whose encoder is used in place of `weights`.
    """

    always_written = ("network", "frames", "weights", "start")

    network: NetworkConfig = Field(validation_alias="blueprint", serialization_alias="blueprint")
    frames: PositiveInt | None = None
    weights: Path | None = None
    start: Path | None = None


class ExtractorSpec(Settings):
    """The spec of `extract.py`. It has either a `source` or `clips`.

    Attributes:
        source: Clips whose streams are read from stores.
        clips: Clips whose RGB frames are decoded from their videos.
        rendered: The receipt of generated footage, which must exist before it is decoded.
        max_failed: The share of the clips that may be unreadable.
    """

    extractor: Extractor
    source: Source | None = None
    clips: list[Clip] = []
    rendered: Path | None = None
    max_failed: float = 1


class StreamSource(Settings):
    """One stream of some clips, for `reading.read_stream`. It has either a `source` or `clips`.

    Attributes:
        source: Clips whose motion is read from a store.
        clips: Clips whose RGB frames are decoded from their videos.
        rendered: The receipt of generated footage, which must exist before it is decoded.
    """

    stream: Stream
    source: Source | None = None
    clips: list[Clip] = []
    rendered: Path | None = None

    def ids(self) -> list[str]:
        """Return the clips' ids, in the order in which they are read."""
        if self.source:
            return [example.id for example in self.source.examples()]
        return [clip.id for clip in self.clips]


class FeatureSource(ExampleList):
    """Some clips, and the files that hold their features.

    Attributes:
        sets: The files of each set of features, such as flow's and the MHI's. Each set has every
            clip in one of its files.
        part: Which of each clip's entries to read, where those files have several.
    """

    sets: list[list[Path]]
    part: str = ""

    def each_set(self) -> list[Self]:
        """Return a source for each of the sets."""
        return [self.model_copy(update={"sets": [files]}) for files in self.sets]


class Problem(Settings):
    """A classification problem on features: few-shot episodes, or one training and one test list.

    Attributes:
        pool: The labelled clips. Each episode draws its support clips and its queries from them.
        text_bank: The texts of `classes`, for a head that reads them.
        queries: Test clips. With these there is a single episode of all classes, whose support is
            the whole pool, and the fields below are unused.
        ways: The number of classes in an episode.
        shots: The number of support clips of each class.
        episodes: The number of episodes.
        group: An attribute. No query then shares its value with a support clip of its class.
    """

    pool: FeatureSource
    classes: list[str]
    text_bank: Path | None = None
    queries: FeatureSource | None = None
    ways: PositiveInt = 5
    shots: PositiveInt = 1
    episodes: PositiveInt = 1
    group: str | None = None


class ProbeSpec(Settings):
    """The spec of `probe.py`.

    Attributes:
        targets: What is predicted of the problem's queries. Episodes always predict the label.
        frames: With no pooling, how many single frames of each query are scored.
    """

    problem: Problem
    targets: list[str] = [LABEL]
    pooling: Pooling = "max"
    frames: PositiveInt = 1
    seed: NonNegativeInt


class NearestTextSpec(Settings):
    """The spec of `nearest_text.py`. The text bank is that of `classes`."""

    test: FeatureSource
    classes: list[str]
    text_bank: Path
