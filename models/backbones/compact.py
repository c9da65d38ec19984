"""The stem that the compact I3D and X3D share."""

import torch
from torch import Tensor, nn

from motion.streams.kinds import KINDS, Kind

KERNEL = (3, 5, 5)


class CompactStem(nn.Sequential):
    """Quarters height and width, and keeps every step. Flow gets its length as a third channel."""

    def __init__(self, kind: Kind, outputs: int) -> None:
        inputs = KINDS[kind].channels + KINDS[kind].is_vector
        super().__init__(
            nn.Conv3d(inputs, outputs, KERNEL, stride=(1, 2, 2), padding=(1, 2, 2), bias=False),
            nn.BatchNorm3d(outputs, eps=1e-3),
            nn.ReLU(inplace=True),
            nn.MaxPool3d((1, 3, 3), stride=(1, 2, 2), padding=(0, 1, 1)),
        )
        self.is_vector = KINDS[kind].is_vector

    def forward(self, clip: Tensor) -> Tensor:
        if self.is_vector:
            clip = torch.cat([clip, clip.square().sum(1, keepdim=True).sqrt()], dim=1)
        return super().forward(clip.contiguous(memory_format=torch.channels_last_3d))
