"""The settings of a model that is packed for use. This module imports no torch."""

from pathlib import Path
from typing import Any, Literal, Self

from models.cdtd.settings import CdtdConfig
from models.features.settings import Extractor, FeatureSource
from motion.core.clips import Clip
from motion.core.settings import Settings
from motion.predict.settings import ModelConfig

MOST_TIMED_CLIPS = 2000


def timed_clips(clips: list[Clip]) -> list[Clip]:
    """Return the clips whose footage a model measures, with none of their columns."""
    return [clip.unlabelled() for clip in clips[:MOST_TIMED_CLIPS]]


class RecogniserConfig(ModelConfig):
    """With no `cdtd`, the head is a linear map of each feature's largest value over time."""

    format_1 = "format usual_seconds longest_seconds kind extractors classes cdtd"

    kind: Literal["frozen_features"] = "frozen_features"
    extractors: list[Extractor]
    classes: list[str]
    cdtd: CdtdConfig | None = None


class PackSpec(Settings):
    """A trained network; or `extractors`, with a trained CDTD or with a probe to fit on `source`.

    The model keeps the lengths of some training `clips`, and a threshold from `held_out` scores.
    """

    trained: Path | None = None
    extractors: list[Extractor] = []
    source: FeatureSource | None = None
    classes: list[str]
    clips: list[Clip]
    held_out: list[Path]
    probes: Path | None = None  # what is known of the clips' videos

    @classmethod
    def of(cls, clips: list[Clip], **model: Any) -> Self:
        classes = sorted({clip.label for clip in clips})
        return cls(classes=classes, clips=timed_clips(clips), **model)
