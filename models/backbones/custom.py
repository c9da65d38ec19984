"""A user's backbone, from `factory(channels=..., **arguments)`."""

import pkgutil

from torch import Tensor

from models.backbones import Backbone
from models.core.plugins import working_folder_first
from models.core.settings import Architecture
from motion.core.errors import InputError
from motion.streams.kinds import KINDS, Kind


class CustomBackbone(Backbone):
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

    def forward(self, clip: Tensor) -> Tensor:
        steps = self.model(clip)
        if steps.ndim != 3 or steps.shape[2] != self.features:
            raise InputError(
                f"a backbone must give [batch, steps, {self.features}], not {list(steps.shape)}"
            )
        return steps


build = CustomBackbone
