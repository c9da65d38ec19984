"""Apply an image model to each frame of RGB, flow or MHI."""

from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import try_to_load_from_cache
from torch import Tensor, nn
from torch.nn import functional

from models.backbones.base import Backbone
from models.backbones.settings import Architecture
from motion.streams.kinds import KINDS, Kind

MIN_FLOW_RMS = 0.01  # about one stored step, so that a still field's rounding is not enlarged


class FrameModel(Backbone):
    """A backbone whose steps are an image model's features of each frame.

    Args:
        model: Maps images [N, 3, H, W] to features [N, features].
        architecture: The backbone's settings.
        kind: The stream that the frames are of.
        size: The side to which frames are resized. None leaves them as they are.
        mean: The mean of each colour in the images that the model was trained on.
        std: Their standard deviation.
    """

    mean: Tensor
    std: Tensor

    def __init__(
        self,
        model: nn.Module,
        architecture: Architecture,
        kind: Kind,
        size: int | None,
        mean: Sequence[float],
        std: Sequence[float],
    ) -> None:
        super().__init__()
        self.model = model
        self.size = size
        self.is_vector = KINDS[kind].is_vector
        self.unit_flow = architecture.unit_flow
        self.register_buffer("mean", torch.tensor(mean).view(3, 1, 1))
        self.register_buffer("std", torch.tensor(std).view(3, 1, 1))

    def forward(self, clips: Tensor) -> Tensor:
        """Map clips [B, C, T, H, W] to the features of each frame, [B, T, features]."""
        images = self.as_images(clips.transpose(1, 2).flatten(0, 1))
        features = self.model(images.contiguous(memory_format=torch.channels_last))
        return features.unflatten(0, (len(clips), -1))

    def as_images(self, frames: Tensor) -> Tensor:
        """Turn frames [N, C, H, W] into the model's inputs, [N, 3, size, size].

        Pictures are standardised. Flow is centred already, and becomes (x, y, magnitude).
        """
        if self.size and frames.shape[2:] != (self.size, self.size):
            frames = functional.interpolate(frames, self.size, mode="bilinear", antialias=True)
        if not self.is_vector:
            return (frames - self.mean) / self.std
        squared_lengths = frames.square().sum(1, keepdim=True)
        images = torch.cat([frames, squared_lengths.sqrt()], dim=1)
        if not self.unit_flow:
            return images
        rms = squared_lengths.mean((2, 3), keepdim=True).sqrt()
        return images / rms.clamp(min=MIN_FLOW_RMS)


def offline_name(name: str, config_file: str) -> str:
    """Name a model of the Hugging Face hub by its cached folder, since this node may be offline.

    Args:
        name: A model's name for timm or open_clip, such as `hf-hub:owner/model@revision`.
        config_file: A file that the model's download left in that folder.

    Returns:
        `local-dir:FOLDER`, or the name unchanged if it is not the hub's or not in the cache.
    """
    source, _, address = name.partition(":")
    if source not in ("hf-hub", "hf_hub"):
        return name
    repository, _, revision = address.partition("@")
    cached = try_to_load_from_cache(repository, config_file, revision=revision or None)
    if not isinstance(cached, str):
        return name
    return f"local-dir:{Path(cached).parent}"
