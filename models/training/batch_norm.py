"""Change the BatchNorm layers of a model that is about to train."""

from torch import nn
from torch.nn.modules.batchnorm import _BatchNorm

from motion.core.errors import InputError


def set_momentum(model: nn.Module, momentum: float) -> None:
    """Give every BatchNorm layer of a model this momentum."""
    for layer in model.modules():
        if isinstance(layer, _BatchNorm):
            layer.momentum = momentum


def share_statistics(model: nn.Module) -> None:
    """Have every BatchNorm layer of a model see the global batch of all ranks.

    Many timm models have their activations inside their BatchNorm layers. torch's own conversion
    would drop those without a word, so this uses timm's.

    Raises:
        InputError: If a layer has a `forward` of its own that the conversion would drop.
    """
    # Importing timm takes seconds, which a job with one GPU need not spend.
    from timm.layers import BatchNormAct2d, convert_sync_batchnorm

    convertible = (_BatchNorm.forward, BatchNormAct2d.forward, nn.SyncBatchNorm.forward)
    for name, layer in model.named_modules():
        if isinstance(layer, _BatchNorm) and type(layer).forward not in convertible:
            raise InputError(
                f"{name} is a BatchNorm with a `forward` of its own, which several GPUs would "
                "lose. Split that layer, or set `compute.gpus` to 1."
            )
    convert_sync_batchnorm(model)
