"""A backbone such as a user would write. It has no BatchNorm and no dropout."""

from torch import nn


class Tiny(nn.Module):
    def __init__(self, channels, features):
        super().__init__()
        self.features = features
        self.filter = nn.Conv3d(channels, features, 3, (1, 2, 2), 1)

    def forward(self, clip):
        return self.filter(clip).tanh().mean((3, 4)).transpose(1, 2)


def tiny(channels, features=8):
    return Tiny(channels, features)
