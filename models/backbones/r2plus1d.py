"""R(2+1)D-18 (Tran et al. 2018) from torchvision's blocks, at any width."""

import torch
from torch import Tensor, nn
from torchvision.models.video.resnet import BasicBlock, Conv2Plus1D, R2Plus1D_18_Weights

from models.backbones import Backbone, narrowed
from models.core.settings import Architecture
from motion.streams.kinds import Kind


class R2Plus1D(Backbone):
    """At width 1, `model` takes the weights of torchvision's `r2plus1d_18`."""

    mean: Tensor
    std: Tensor

    def __init__(self, width: float = 1) -> None:
        super().__init__()
        middle, self.features = narrowed(45, width), narrowed(64, width)
        stem = nn.Sequential(
            nn.Conv3d(3, middle, (1, 7, 7), (1, 2, 2), (0, 3, 3), bias=False),
            nn.BatchNorm3d(middle),
            nn.ReLU(inplace=True),
            nn.Conv3d(middle, self.features, (3, 1, 1), padding=(1, 0, 0), bias=False),
            nn.BatchNorm3d(self.features),
            nn.ReLU(inplace=True),
        )
        self.model = nn.Sequential()
        self.model.add_module("stem", stem)
        for number, channels in enumerate([64, 128, 256, 512], 1):
            inputs, self.features = self.features, narrowed(channels, width)
            stride, shortcut = 1, None
            if number > 1:
                projection = nn.Conv3d(inputs, self.features, 1, 2, bias=False)
                stride, shortcut = 2, nn.Sequential(projection, nn.BatchNorm3d(self.features))
            first = BasicBlock(inputs, self.features, Conv2Plus1D, stride, shortcut)
            second = BasicBlock(self.features, self.features, Conv2Plus1D)
            self.model.add_module(f"layer{number}", nn.Sequential(first, second))
        kinetics = R2Plus1D_18_Weights.KINETICS400_V1.transforms()
        self.register_buffer("mean", torch.tensor(kinetics.mean).view(3, 1, 1, 1))
        self.register_buffer("std", torch.tensor(kinetics.std).view(3, 1, 1, 1))

    def forward(self, clip: Tensor) -> Tensor:
        clip = ((clip - self.mean) / self.std).contiguous(memory_format=torch.channels_last_3d)
        return self.model(clip).mean((3, 4)).transpose(1, 2)


def published_weights(architecture: Architecture) -> dict[str, Tensor]:
    """Download the Kinetics-400 weights, less their classifier."""
    weights = R2Plus1D_18_Weights.KINETICS400_V1.get_state_dict(check_hash=True)
    return {name: value for name, value in weights.items() if not name.startswith("fc.")}


def build(architecture: Architecture, kind: Kind) -> R2Plus1D:
    return R2Plus1D(architecture.width)
