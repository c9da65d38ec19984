"""The settings of feature extraction and of probes. This module imports no torch."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from models.core.examples import Listed, Source
from models.core.settings import NetworkConfig, RunSpec, TextEncoder, Training
from motion.core.clips import Clip
from motion.core.scores import LABEL
from motion.core.settings import Names, Recorded, Settings

# How a clip's steps become one row for a probe. With `none`, each step is a row.
Pooling = Literal["max", "mean", "none"]


class FrozenEncoder(Settings):
    """A published image model; or a pretrained motion `model`; or each dataset's `files`.

    An image model that is `tuned` first trains on the base classes, in a task that has any.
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
    def _of_one_sort(self) -> Self:
        if sum(map(bool, [self.library, self.model, self.files])) != 1 or (
            self.library and not self.name
        ):
            raise ValueError("give a `library` and a `name`, or a `model`, or `files`")
        if self.tuned and not self.library:
            raise ValueError("only an image model, of a `library`, can be `tuned`")
        return self

    @property
    def text_encoder(self) -> TextEncoder | None:
        """The other tower of a CLIP model."""
        if self.library != "open_clip":
            return None
        return TextEncoder(library="open_clip", name=str(self.name), weights=self.weights)


class BackboneTraining(Training):
    """The last `blocks` learn, or else all. A step sees so many random `frames` of each clip."""

    blocks: PositiveInt | None
    frames: PositiveInt


class TuneSpec(RunSpec):
    module = "models.features.tune"

    training: BackboneTraining
    texts: Path | None = None  # of the classes, from a CLIP model's own text encoder


class Extractor(Recorded):
    """A frozen encoder. An image model sees `frames` evenly spaced frames of its stream."""

    format_1 = "network frames weights start"

    network: NetworkConfig = Field(validation_alias="blueprint", serialization_alias="blueprint")
    frames: PositiveInt | None = None
    weights: Path | None = None  # of a published backbone
    start: Path | None = None  # a saved model


class ExtractorSpec(Settings):
    """Motion is read from a `source`'s stores, and RGB decoded from `clips`."""

    extractor: Extractor
    source: Source | None = None
    clips: list[Clip] = []
    rendered: Path | None = None  # the receipt of generated footage
    max_failed: float = 1


class FeatureSource(Listed):
    """Clips, and the files of each set of their features. Several sets are joined at each step."""

    sets: list[list[Path]]


class Problem(Settings):
    """Episodes of `ways` classes, whose support clips are drawn from `pool`.

    With `queries`, there is one episode of all classes, and all of `pool` is its support.
    """

    pool: FeatureSource
    classes: list[str]
    text_bank: Path | None = None
    queries: FeatureSource | None = None
    ways: PositiveInt = 5
    shots: PositiveInt = 1
    episodes: PositiveInt = 1
    group: str | None = None  # the attribute that keeps an episode's queries from its support


class ProbeSpec(Settings):
    """A logistic regression for each of `targets`, or for each episode.

    With no pooling it is tested on so many `frames`. A `blind` probe first removes what tells the
    training clips' actions apart.
    """

    problem: Problem
    targets: list[str] = [LABEL]
    pooling: Pooling = "max"
    frames: PositiveInt = 1
    blind: bool = False
    seed: NonNegativeInt


class NearestTextSpec(Settings):
    test: FeatureSource
    classes: list[str]
    text_bank: Path
