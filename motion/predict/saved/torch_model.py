"""The interface of a saved model that runs with torch. `models/export/runners.py` implements it."""

from abc import abstractmethod
from pathlib import Path
from typing import Self

from motion.predict.saved.base import WindowModel
from motion.predict.saved.graph import GraphConfig


class TorchModel(WindowModel):
    """A model as it was trained, which can do what its ONNX graph cannot."""

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, config: GraphConfig, trusted_backbone: str | None) -> Self:
        """Build the model in a folder.

        Args:
            folder: A saved model.
            config: What the loader has read of its `model.json`.
            trusted_backbone: The one `module:factory` of a user's own that may be imported.

        Raises:
            InputError: It is damaged, or has another custom backbone.
        """

    @abstractmethod
    def save_graph(self, folder: Path) -> None:
        """Add the model's ONNX graph to its folder.

        Raises:
            InputError: No graph can be made that gives the model's probabilities.
        """

    def use_labels(self, labels: list[str]) -> None:
        """Choose among other classes from now on. Only a text-aligned network can."""
        raise NotImplementedError
