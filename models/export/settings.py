"""The settings of a model that is packed for use. This module imports no torch."""

from pathlib import Path
from typing import Any, Literal, Self

from models.cdtd.settings import CdtdConfig
from models.features.settings import Extractor, FeatureSource
from motion.core.clips import Clip
from motion.core.settings import Settings
from motion.predict.saved.settings import ModelConfig

MAX_MEASURED_CLIPS = 2000


def clips_to_measure(clips: list[Clip]) -> list[Clip]:
    """Return the training clips whose footage a model measures, with none of their columns."""
    return [clip.unlabelled() for clip in clips[:MAX_MEASURED_CLIPS]]


class RecogniserConfig(ModelConfig):
    """The `model.json` of frozen encoders with a head on their features.

    Attributes:
        extractors: The encoders, whose features are joined in this order.
        cdtd: The head. If None, it is a linear map of each feature's largest value over time.
    """

    always_written = (
        "format",
        "usual_seconds",
        "longest_seconds",
        "kind",
        "extractors",
        "classes",
        "cdtd",
    )

    kind: Literal["frozen_features"] = "frozen_features"
    extractors: list[Extractor]
    classes: list[str]
    cdtd: CdtdConfig | None = None


class PackSpec(Settings):
    """What the job `models.export.pack` saves: a network, or frozen encoders with a head.

    Attributes:
        trained: The folder of a trained network, or with `extractors`, of a trained CDTD head.
        extractors: The frozen encoders. With no `trained` head, the job fits a probe.
        source: Their features of the training clips.
        classes: The training clips' labels, in order.
        clips: The training clips whose rate, shape and length the model records.
        held_out: Files of scores on held-out folds, which set the threshold for `unknown`.
        probes: The file of what is known of the clips' videos, which may be gone.
    """

    trained: Path | None = None
    extractors: list[Extractor] = []
    source: FeatureSource | None = None
    classes: list[str]
    clips: list[Clip]
    held_out: list[Path]
    probes: Path | None = None

    @classmethod
    def for_clips(cls, clips: list[Clip], **fields: Any) -> Self:
        """Return the spec of a model that was trained on these clips, with its other `fields`."""
        classes = sorted({clip.label for clip in clips})
        return cls(classes=classes, clips=clips_to_measure(clips), **fields)
