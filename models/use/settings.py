"""The settings of a model that is packed for use. This module imports no torch."""

from pathlib import Path
from typing import Literal

from models.cdtd.settings import CdtdBlueprint
from models.features.settings import Extractor, FeatureSource
from models.settings import SavedModel
from motion.clips import Clip
from motion.settings import Settings


class RecogniserBlueprint(SavedModel):
    """With no `cdtd`, the head is a linear map of each feature's largest value over time."""

    kind: Literal["frozen_features"] = "frozen_features"
    extractors: list[Extractor]
    classes: list[str]
    cdtd: CdtdBlueprint | None = None


class PackSpec(Settings):
    """A trained network; or `extractors`, with a trained CDTD or with a probe to fit on `source`.

    `clips` are some of the training clips, whose lengths the model keeps.
    """

    trained: Path | None = None
    extractors: list[Extractor] = []
    source: FeatureSource | None = None
    classes: list[str]
    clips: list[Clip]
