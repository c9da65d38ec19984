"""The stem that the compact I3D and X3D share."""

import torch
from torch import Tensor, nn

from motion.streams.kinds import KINDS, Kind

KERNEL = (3, 5, 5)


class CompactStem(nn.Sequential):
    """Quarters height and width, and keeps every step. Flow gets its length as a third channel."""

    def __init__(self, kind: Kind, outputs: int) -> None:
        stream = KINDS[kind]
        inputs = stream.channels + 1 if stream.is_vector else stream.channels
        super().__init__(
            nn.Conv3d(inputs, outputs, KERNEL, stride=(1, 2, 2), padding=(1, 2, 2), bias=False),
            nn.BatchNorm3d(outputs, eps=1e-3),
            nn.ReLU(inplace=True),
            nn.MaxPool3d((1, 3, 3), stride=(1, 2, 2), padding=(0, 1, 1)),
        )
        self.is_vector = stream.is_vector

    def forward(self, clips: Tensor) -> Tensor:
        """Map clips [B, C, T, H, W] to [B, outputs, T, H / 4, W / 4]."""
        if self.is_vector:
            clips = _with_length(clips)
        return super().forward(clips.contiguous(memory_format=torch.channels_last_3d))


def _with_length(flow: Tensor) -> Tensor:
    lengths = flow.square().sum(1, keepdim=True).sqrt()
    return torch.cat([flow, lengths], dim=1)
