"""A small X3D (Feichtenhofer 2020)."""

import math
from typing import NamedTuple

from torch import Tensor, nn

from models.backbones.base import Backbone, average_over_space, scale_channels
from models.backbones.compact import CompactStem
from models.backbones.settings import Architecture
from motion.streams.kinds import KINDS, Kind


class Stage(NamedTuple):
    """The size of a stage, at depth and width 1."""

    blocks: int
    channels: int


STAGES = [Stage(3, 16), Stage(5, 24), Stage(11, 48), Stage(7, 96)]
COMPACT_STAGES = STAGES[:2]
STEM_CHANNELS = 16
HEAD_CHANNELS = 1024
EXPANSION = 2.25  # of the channels, inside a block
SQUEEZE_RATIO = 16
SQUEEZE_MULTIPLE = 8  # squeezed channels are rounded to a multiple of this


class X3D(Backbone):
    """X3D on every second frame. The compact form sees every frame, and has no head."""

    def __init__(self, architecture: Architecture, kind: Kind) -> None:
        super().__init__()
        compact = architecture.compact
        inputs = scale_channels(STEM_CHANNELS, architecture.width)
        layers = _stem(kind, inputs, compact)
        for number, stage in enumerate(COMPACT_STAGES if compact else STAGES):
            outputs = scale_channels(stage.channels, architecture.width)
            n_blocks = math.ceil(stage.blocks * architecture.depth)
            stride = 1 if compact and number == 0 else 2  # the compact stem has pooled already
            layers += [_Block(inputs, outputs, index, stride) for index in range(n_blocks)]
            inputs = outputs
        expanded = round(inputs * EXPANSION)
        self.layers = nn.Sequential(*layers, *_pointwise(inputs, expanded), nn.ReLU(inplace=True))
        self.head: nn.Module
        if compact:
            self.frame_stride = 1
            self.features = expanded
            self.head = nn.Identity()
        else:
            self.frame_stride = 2
            self.features = scale_channels(HEAD_CHANNELS, architecture.width)
            self.head = _head(expanded, self.features)

    def forward(self, clips: Tensor) -> Tensor:
        """Map clips [B, C, T, H, W] to [B, steps, features]."""
        return self.head(self._steps(clips))

    def pooled(self, clips: Tensor) -> Tensor:
        """Return [B, features]. X3D pools over time before its head, which is not linear."""
        return self.head(self._steps(clips).mean(1))

    def _steps(self, clips: Tensor) -> Tensor:
        return average_over_space(self.layers(clips[:, :, :: self.frame_stride]))


def build(architecture: Architecture, kind: Kind) -> X3D:
    """Return an untrained X3D for one kind of stream."""
    return X3D(architecture, kind)


class _Block(nn.Module):
    """An inverted residual block, at the place `index` of its stage.

    The first block changes the channels from `stage_inputs`, and takes the stage's stride. That
    one, and every second one after it, has squeeze-and-excitation.
    """

    def __init__(self, stage_inputs: int, outputs: int, index: int, stage_stride: int) -> None:
        super().__init__()
        if index == 0:
            inputs = stage_inputs
            stride = stage_stride
            self.shortcut = nn.Sequential(*_pointwise(inputs, outputs, stride))
        else:
            inputs = outputs
            stride = 1
            self.shortcut = nn.Sequential()
        inner = round(outputs * EXPANSION)
        self.branch = nn.Sequential(
            *_pointwise(inputs, inner),
            nn.ReLU(inplace=True),
            nn.Conv3d(inner, inner, 3, (1, stride, stride), padding=1, groups=inner, bias=False),
            nn.BatchNorm3d(inner),
            _SqueezeExcitation(inner) if index % 2 == 0 else nn.Identity(),
            nn.SiLU(),
            *_pointwise(inner, outputs),
        )

    def forward(self, maps: Tensor) -> Tensor:
        return (self.shortcut(maps) + self.branch(maps)).relu()


class _SqueezeExcitation(nn.Module):
    """Scales each channel by a gate that it computes from the means of all channels."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        multiples = max(round(channels / SQUEEZE_RATIO / SQUEEZE_MULTIPLE), 1)
        hidden = multiples * SQUEEZE_MULTIPLE
        self.gate = nn.Sequential(
            nn.Linear(channels, hidden), nn.ReLU(), nn.Linear(hidden, channels), nn.Sigmoid()
        )

    def forward(self, maps: Tensor) -> Tensor:
        gates = self.gate(maps.mean((2, 3, 4)))
        return maps * gates[..., None, None, None]


def _pointwise(inputs: int, outputs: int, stride: int = 1) -> list[nn.Module]:
    convolution = nn.Conv3d(inputs, outputs, 1, stride=(1, stride, stride), bias=False)
    return [convolution, nn.BatchNorm3d(outputs)]


def _stem(kind: Kind, outputs: int, compact: bool) -> list[nn.Module]:
    if compact:
        return [CompactStem(kind, outputs)]
    inputs = KINDS[kind].channels
    return [
        nn.Conv3d(inputs, outputs, (1, 3, 3), stride=(1, 2, 2), padding=(0, 1, 1), bias=False),
        nn.Conv3d(outputs, outputs, (5, 1, 1), padding=(2, 0, 0), groups=outputs, bias=False),
        nn.BatchNorm3d(outputs),
        nn.ReLU(inplace=True),
    ]


def _head(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, outputs, bias=False), nn.ReLU(inplace=True), nn.Linear(outputs, outputs)
    )
