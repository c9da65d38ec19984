"""The stem that the compact I3D and X3D share."""

import torch
from torch import Tensor, nn

from models.backbones.layers import CentredConv3d
from motion.streams.kinds import KINDS, Kind

KERNEL = (3, 5, 5)


class CompactStem(nn.Sequential):
    """Quarters height and width, and keeps every step. Flow gets its length as a third channel."""

    def __init__(self, kind: Kind, outputs: int) -> None:
        stream = KINDS[kind]
        inputs = stream.channels + 1 if stream.is_vector else stream.channels
        super().__init__(
            CentredConv3d(inputs, outputs, KERNEL, stride=(1, 2, 2)),
            nn.BatchNorm3d(outputs, eps=1e-3),
            nn.MaxPool3d((1, 3, 3), stride=(1, 2, 2), padding=(0, 1, 1)),
            nn.ReLU(inplace=True),  # the same as before the pool, on a quarter of the values
        )
        self.is_vector = stream.is_vector

    def forward(self, clips: Tensor) -> Tensor:
        """Map clips [B, C, T, H, W] to [B, outputs, T, H / 4, W / 4]."""
        if self.is_vector:
            clips = _with_length(clips)
        return super().forward(clips)


def _with_length(flow: Tensor) -> Tensor:
    x, y = flow.unbind(1)
    lengths = (x * x + y * y).sqrt()
    return torch.stack([x, y, lengths], dim=-1).movedim(-1, 1)  # channels last in memory
