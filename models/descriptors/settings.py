"""What the descriptors learner's jobs are told, and what its model records."""

from pathlib import Path
from typing import Literal

from pydantic import NonNegativeInt

from models.examples import Source
from models.features.settings import FeatureSource
from models.settings import ModelConfig
from motion.clips import Clip
from motion.settings import Settings
from motion.streams import Stream


class Footage(Settings):
    """One stream of some clips. Motion is read from a `source`, and RGB decoded from `clips`."""

    stream: Stream
    source: Source | None = None
    clips: list[Clip] = []
    rendered: Path | None = None  # the receipt of generated footage


class VocabularySpec(Settings):
    footage: Footage
    seed: NonNegativeInt


class VectorsSpec(Settings):
    footage: Footage
    vocabulary: Path
    max_failed: float


class RidgeSpec(Settings):
    """Settings are chosen on folds of `train` that share no value of `group`."""

    train: FeatureSource
    group: str | None = None


class ScoresSpec(RidgeSpec):
    """A `blind` classifier first removes what tells the training clips' actions apart."""

    targets: list[str]
    test: FeatureSource
    blind: bool = False


class SaveSpec(RidgeSpec):
    """`clips` are some of the training clips, whose lengths the model keeps."""

    streams: list[Stream]
    vocabularies: list[Path]
    clips: list[Clip]


class DescriptorsConfig(ModelConfig):
    """`version` is that of the descriptors."""

    format_1 = "format usual_seconds longest_seconds kind version streams classes"

    kind: Literal["descriptors"] = "descriptors"
    version: Literal[1]
    streams: list[Stream]
    classes: list[str]
