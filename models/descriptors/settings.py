"""What the descriptors learner's jobs are told, and what its model records."""

from pathlib import Path

from pydantic import NonNegativeInt

from models.core.examples import Source
from models.features.settings import FeatureSource
from motion.core.clips import Clip
from motion.core.settings import Settings
from motion.streams.kinds import Stream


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
    """It keeps the lengths of some training `clips`, and a threshold from `held_out` scores."""

    streams: list[Stream]
    vocabularies: list[Path]
    held_out: list[Path]
    probes: Path | None = None  # what is known of the clips' videos
    clips: list[Clip]
