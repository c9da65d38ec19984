"""The job that fetches a backbone's published weights, so that training can run offline."""

from importlib import import_module

from safetensors.torch import save_file

from models.backbones.settings import Architecture
from motion.core.errors import InputError
from motion.core.files import atomic
from motion.core.job import Context, run_job


def main(architecture: Architecture, context: Context) -> None:
    """Download a backbone's published weights, and save them as one safetensors file."""
    try:
        weights = import_module(architecture.module).published_weights(architecture)
    except (OSError, RuntimeError) as error:
        name = architecture.name or architecture.backbone
        raise InputError(f"cannot download the weights of {name}: {error}") from None
    with atomic(context.output) as partial:
        save_file({name: tensor.contiguous() for name, tensor in weights.items()}, partial)


if __name__ == "__main__":
    run_job(Architecture, main)
