"""A saved timeline model, which runs on NumPy."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field
from safetensors import SafetensorError

from motion.core.files import write_text
from motion.predict.engines.base import Engine
from motion.predict.engines.timeline import TimelineEngine
from motion.predict.saved.base import NativeModel
from motion.predict.saved.settings import (
    MODEL_CONFIG,
    WEIGHTS,
    ModelConfig,
    damaged_weights_error,
)
from motion.streams.flow_methods.base import Backend
from motion.timeline.classifier import TimelineClassifier
from motion.timeline.settings import StepSettings


class TimelineConfig(ModelConfig):
    """The `model.json` of a timeline model.

    Attributes:
        steps: How it reads footage.
        alert_thresholds: For each class, the score at which its study chose to alert.
    """

    always_written = ("format", "kind", "steps", "classes", "alert_thresholds")

    kind: Literal["timeline"] = "timeline"
    steps: StepSettings
    classes: list[str] = Field(min_length=2)
    alert_thresholds: dict[str, Annotated[float, Field(gt=0, le=1)]] = {}


class TimelineModel(NativeModel):
    """Labels every moment of a source, for each person in it."""

    kind = "timeline"
    config: TimelineConfig

    def __init__(self, config: TimelineConfig, classifier: TimelineClassifier) -> None:
        self.config = config
        self.classes = config.classes
        self.classifier = classifier

    def engine(self, backend: Backend) -> Engine:
        config = self.config
        return TimelineEngine(
            self.classifier, config.steps, config, config.alert_thresholds, backend
        )

    def save(self, folder: Path) -> None:
        """Write the weights and the config to a folder."""
        self.classifier.save(folder / WEIGHTS)
        write_text(folder / MODEL_CONFIG, self.config.model_dump_json(indent=2))

    @classmethod
    def load(cls, folder: Path) -> Self:
        config = TimelineConfig.read(folder)
        try:
            classifier = TimelineClassifier.load(folder / WEIGHTS, config.classes)
        except (SafetensorError, ValueError):
            raise damaged_weights_error(folder) from None
        return cls(config, classifier)
