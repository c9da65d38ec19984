"""Train with `torch.compile`, where `compute.compile` asks for it."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn

from models.networks.encoder import Encoder


@contextmanager
def compiled_encoders(model: nn.Module) -> Iterator[None]:
    """Have a model's encoders run compiled, within a `with` block. The first step compiles them.

    They hold nearly all of a step's work, and their inputs have one shape throughout. Augmentation
    and the losses draw on the CPU, and change from step to step, so they stay as they are. So does
    whatever follows the block: scoring is too short to pay for being compiled.
    """
    encoders = [module for module in model.modules() if isinstance(module, Encoder)]
    # To compile the module itself would rename its weights, or could not be undone.
    for encoder in encoders:
        vars(encoder)["forward"] = torch.compile(encoder.forward, dynamic=False)
    try:
        yield
    finally:
        for encoder in encoders:
            del vars(encoder)["forward"]
