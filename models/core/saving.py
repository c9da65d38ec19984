"""A model as one portable folder: its weights, and the settings to build it from."""

from pathlib import Path
from typing import ClassVar, Self

from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from motion.core.files import atomic, write_text
from motion.predict.settings import MODEL_CONFIG, WEIGHTS, ModelConfig


def save_weights(module: nn.Module, path: Path) -> None:
    with atomic(path) as partial:
        save_file({k: v.cpu().contiguous() for k, v in module.state_dict().items()}, partial)


class Portable(nn.Module):
    described_by: ClassVar[type[ModelConfig]]
    config: ModelConfig

    def save(self, folder: Path) -> None:
        save_weights(self, folder / WEIGHTS)
        # Keys are not sorted: the order of attributes is that of their head's outputs.
        write_text(folder / MODEL_CONFIG, self.config.model_dump_json(indent=2))

    @classmethod
    def load(cls, folder: Path) -> Self:
        config, weights = cls.described_by.read(folder), load_file(folder / WEIGHTS)
        model = cls(config, **cls.saved_arguments(weights))
        model.load_state_dict(weights)
        return model

    @staticmethod
    def saved_arguments(weights: dict[str, Tensor]) -> dict[str, object]:
        """Return what the constructor needs besides the config."""
        return {}
