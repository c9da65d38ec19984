"""The settings of feature extraction and of probes. This module imports no torch."""

from pathlib import Path
from typing import Literal

from pydantic import NonNegativeInt, PositiveInt

from models.examples import Listed, Source
from models.settings import Blueprint
from motion.clips import Clip
from motion.scores import LABEL
from motion.settings import Settings


class Extractor(Settings):
    """A frozen encoder. An image model sees `frames` evenly spaced frames of its stream."""

    blueprint: Blueprint
    frames: PositiveInt | None = None
    weights: Path | None = None  # of a published backbone
    start: Path | None = None  # a saved model


class FeaturesSpec(Settings):
    """Motion is read from a `source`'s stores, and RGB decoded from `clips`."""

    extractor: Extractor
    source: Source | None = None
    clips: list[Clip] = []
    max_failed: float = 1


class FeatureSource(Listed):
    """Clips, and the files of each set of their features. Several sets are joined at each step."""

    sets: list[list[Path]]


class ProbeSpec(Settings):
    """A logistic regression from each training clip's features to its `label`.

    With `actions`, a listing of the same clips, what tells their actions apart is removed first.
    """

    train: FeatureSource
    test: FeatureSource
    actions: Listed | None = None
    view: Literal["clip", "frame"] = "clip"
    question: str = LABEL
    seed: NonNegativeInt


class NearestTextSpec(Settings):
    test: FeatureSource
    classes: list[str]
    text_bank: Path
