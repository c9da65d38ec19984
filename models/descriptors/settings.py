"""The specs of the descriptors learner's jobs."""

from pathlib import Path

from pydantic import NonNegativeInt

from models.features.settings import FeatureSource, StreamSource
from motion.core.clips import Clip
from motion.core.settings import Settings
from motion.streams.kinds import Stream


class VocabularySpec(Settings):
    """The spec of `vocabulary.py`.

    Attributes:
        folds: For each vocabulary, the positions of its own clips among those of `stream_source`.
    """

    stream_source: StreamSource
    folds: list[list[int]]
    seed: NonNegativeInt


class VectorsSpec(Settings):
    """The spec of `vectors.py`.

    Attributes:
        vocabularies: Their file. Each gives a clip one vector, whose part is its fold's number.
        max_failed: The share of the clips that may be unreadable.
    """

    stream_source: StreamSource
    vocabularies: Path
    max_failed: float


class RidgeSpec(Settings):
    """What a job needs to fit the classifier.

    Attributes:
        train: The training clips' vectors, with a set for each stream.
        group: An attribute. The classifier chooses its settings on folds that share no value of it.
    """

    train: FeatureSource
    group: str | None = None


class ScoresSpec(RidgeSpec):
    """The spec of `classify.py`. Each of `targets` gets a classifier of its own."""

    targets: list[str]
    test: FeatureSource


class SaveSpec(RidgeSpec):
    """The spec of `pack.py`.

    Attributes:
        vocabularies: The file of each stream's only vocabulary.
        held_out: The scores of a study's folds, which set the model's threshold for `unknown`.
        probes: The file that keeps what is known of the clips' videos.
        clips: Some training clips, whose rate and length the model records.
    """

    streams: list[Stream]
    vocabularies: list[Path]
    held_out: list[Path]
    probes: Path | None = None
    clips: list[Clip]
