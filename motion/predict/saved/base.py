"""The interface of a saved model, whatever it was made from."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from motion.predict.engines.base import Engine
from motion.predict.engines.windows import WindowEngine
from motion.predict.saved.settings import ModelConfig
from motion.streams.extractor import Extractor
from motion.streams.flow_methods.base import Backend
from motion.streams.kinds import Stream
from motion.video.sources.base import Check
from motion.video.suitable import require_known_sensor, require_known_sensor_and_shape


class SavedModel(ABC):
    """A trained model.

    Attributes:
        config: What it recorded of its training clips, and its threshold for `unknown`.
        classes: The labels that it chooses among.
    """

    config: ModelConfig
    classes: list[str]

    @abstractmethod
    def engine(self, backend: Backend) -> Engine:
        """Return what runs it on clips and sources, with this library for flow."""


class WindowModel(SavedModel):
    """A model that gives a clip's streams a probability for each class.

    Attributes:
        streams: What it reads, with the recipe of its training.
        is_scale_invariant: Whether it recognises a body whatever its size in the picture.
    """

    streams: list[Stream]
    is_scale_invariant: ClassVar[bool] = False

    @abstractmethod
    def probabilities(self, stored: Sequence[np.ndarray]) -> np.ndarray:
        """Return the probability of each of `classes`.

        Args:
            stored: One clip's array for each of `streams`, as a store would hold it.
        """

    def engine(self, backend: Backend) -> Engine:
        extractor = Extractor(self.streams, backend)
        check = self._footage_check()
        return WindowEngine(self.classes, self.probabilities, extractor, self.config, check)

    def _footage_check(self) -> Check:
        """Return the check that refuses footage which this model would misread."""
        is_protected = all(stream.protected for stream in self.streams)
        if self.is_scale_invariant or is_protected:  # protection gives every body one size
            return require_known_sensor
        return require_known_sensor_and_shape


class NativeModel(SavedModel):
    """A kind of model that runs on this package's own code, and so needs no graph and no torch."""

    kind: ClassVar[str]  # as in its `model.json`

    @classmethod
    @abstractmethod
    def load(cls, folder: Path) -> Self:
        """Read the model in a folder, and raise `InputError` if it is damaged."""
