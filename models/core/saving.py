"""Save a model as one portable folder: its weights, and the settings to build it from."""

from pathlib import Path
from typing import ClassVar, Self

from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from motion.core.files import atomic, write_text
from motion.predict.saved.settings import MODEL_CONFIG, WEIGHTS, ModelConfig


def save_weights(module: nn.Module, path: Path) -> None:
    """Write a module's state dict to a safetensors file, atomically."""
    weights = {name: tensor.cpu().contiguous() for name, tensor in module.state_dict().items()}
    with atomic(path) as partial:
        save_file(weights, partial)


class PortableModel(nn.Module):
    """A model that can be saved to a folder, and built again from that folder alone.

    A subclass's constructor takes its config as the first argument.

    Attributes:
        config_class: The class of `config`, which reads the folder's `model.json`.
        config: All the settings that the model is built from.
    """

    config_class: ClassVar[type[ModelConfig]]
    config: ModelConfig

    def save(self, folder: Path) -> None:
        """Write the weights and the config to a folder."""
        save_weights(self, folder / WEIGHTS)
        # Keys are not sorted: the order of attributes is that of their head's outputs.
        write_text(folder / MODEL_CONFIG, self.config.model_dump_json(indent=2))

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Build the model that was saved in a folder. It is on the CPU, and in training mode."""
        config = cls.config_class.read(folder)
        weights = load_file(folder / WEIGHTS)
        model = cls(config, **cls.arguments_from_weights(weights))
        model.load_state_dict(weights)
        return model

    @staticmethod
    def arguments_from_weights(weights: dict[str, Tensor]) -> dict[str, object]:
        """Return the keyword arguments that the constructor needs besides the config."""
        return {}
