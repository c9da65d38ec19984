"""R(2+1)D-18 (Tran et al. 2018) from torchvision's blocks, at any width."""

import torch
from torch import Tensor, nn
from torchvision.models.video.resnet import BasicBlock, Conv2Plus1D, R2Plus1D_18_Weights

from models.backbones.base import Backbone, average_over_space, scale_channels
from models.backbones.settings import Architecture
from motion.streams.kinds import Kind

STEM_HIDDEN_CHANNELS = 45
STEM_CHANNELS = 64
STAGE_CHANNELS = (64, 128, 256, 512)


class R2Plus1D(Backbone):
    """R(2+1)D-18 for RGB. At width 1, `model` takes the weights of torchvision's `r2plus1d_18`."""

    mean: Tensor
    std: Tensor

    def __init__(self, width: float = 1) -> None:
        super().__init__()
        inputs = scale_channels(STEM_CHANNELS, width)
        self.model = nn.Sequential()
        self.model.add_module("stem", _stem(scale_channels(STEM_HIDDEN_CHANNELS, width), inputs))
        for number, channels in enumerate(STAGE_CHANNELS, start=1):
            outputs = scale_channels(channels, width)
            self.model.add_module(f"layer{number}", _stage(inputs, outputs, downsample=number > 1))
            inputs = outputs
        self.features = inputs
        kinetics = R2Plus1D_18_Weights.KINETICS400_V1.transforms()
        self.register_buffer("mean", torch.tensor(kinetics.mean).view(3, 1, 1, 1))
        self.register_buffer("std", torch.tensor(kinetics.std).view(3, 1, 1, 1))

    def forward(self, clips: Tensor) -> Tensor:
        """Map RGB clips [B, 3, T, H, W], from 0 to 1, to [B, steps, features]."""
        clips = (clips - self.mean) / self.std
        return average_over_space(self.model(clips))


def build(architecture: Architecture, kind: Kind) -> R2Plus1D:
    """Return an untrained R(2+1)D-18. `kind` is always RGB."""
    return R2Plus1D(architecture.width)


def published_weights(architecture: Architecture) -> dict[str, Tensor]:
    """Download the Kinetics-400 weights, and return them without those of the classifier."""
    weights = R2Plus1D_18_Weights.KINETICS400_V1.get_state_dict(check_hash=True)
    return {name: tensor for name, tensor in weights.items() if not name.startswith("fc.")}


def _stem(hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv3d(3, hidden, (1, 7, 7), stride=(1, 2, 2), padding=(0, 3, 3), bias=False),
        nn.BatchNorm3d(hidden),
        nn.ReLU(inplace=True),
        nn.Conv3d(hidden, outputs, (3, 1, 1), padding=(1, 0, 0), bias=False),
        nn.BatchNorm3d(outputs),
        nn.ReLU(inplace=True),
    )


def _stage(inputs: int, outputs: int, downsample: bool) -> nn.Sequential:
    """Return two residual blocks. With `downsample`, the first halves time, height and width."""
    stride = 2 if downsample else 1
    shortcut = None
    if downsample:
        projection = nn.Conv3d(inputs, outputs, 1, stride=stride, bias=False)
        shortcut = nn.Sequential(projection, nn.BatchNorm3d(outputs))
    return nn.Sequential(
        BasicBlock(inputs, outputs, Conv2Plus1D, stride, shortcut),
        BasicBlock(outputs, outputs, Conv2Plus1D),
    )
