"""A user's own backbone, made by `factory(channels=..., **arguments)`."""

import pkgutil

from torch import Tensor

from models.backbones.base import Backbone
from models.backbones.settings import Architecture
from models.core.user_code import working_folder_first
from motion.core.errors import InputError
from motion.streams.kinds import KINDS, Kind


class CustomBackbone(Backbone):
    """Wraps the module that a user's factory returns, and checks that it is a backbone."""

    def __init__(self, architecture: Architecture, kind: Kind) -> None:
        super().__init__()
        with working_folder_first():
            try:
                factory = pkgutil.resolve_name(architecture.backbone)
            except (ImportError, AttributeError) as error:
                raise InputError(f"cannot import {architecture.backbone}: {error}") from None
            self.model = factory(channels=KINDS[kind].channels, **architecture.arguments)
        if not isinstance(getattr(self.model, "features", None), int):
            raise InputError(f"{architecture.backbone} must give a module with an int `features`")
        self.features = self.model.features

    def forward(self, clips: Tensor) -> Tensor:
        """Run the user's module, and refuse an output of the wrong shape."""
        steps = self.model(clips)
        if steps.ndim != 3 or steps.shape[2] != self.features:
            raise InputError(
                f"a backbone must give [batch, steps, {self.features}], not {list(steps.shape)}"
            )
        return steps


def build(architecture: Architecture, kind: Kind) -> CustomBackbone:
    """Import a user's factory, and return its backbone for one kind of stream."""
    return CustomBackbone(architecture, kind)
