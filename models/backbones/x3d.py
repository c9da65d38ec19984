"""A small X3D (Feichtenhofer 2020), on every second frame."""

import math

import torch
from torch import Tensor, nn

from models.backbones import Backbone, narrowed
from models.backbones.compact import CompactStem
from models.core.settings import Architecture
from motion.streams.kinds import KINDS, Kind

STAGES = [(3, 16), (5, 24), (11, 48), (7, 96)]  # blocks, channels
COMPACT_STAGES = STAGES[:2]
EXPANSION = 2.25


def _pointwise(inputs: int, outputs: int, stride: int = 1) -> list[nn.Module]:
    return [nn.Conv3d(inputs, outputs, 1, (1, stride, stride), bias=False), nn.BatchNorm3d(outputs)]


class _SqueezeExcitation(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        hidden = max(round(channels / 16 / 8) * 8, 8)
        self.gate = nn.Sequential(
            nn.Linear(channels, hidden), nn.ReLU(), nn.Linear(hidden, channels), nn.Sigmoid()
        )

    def forward(self, maps: Tensor) -> Tensor:
        return maps * self.gate(maps.mean((2, 3, 4)))[..., None, None, None]


class _Block(nn.Module):
    """`number` counts from 1 within a stage. Only the first block takes the stage's stride."""

    def __init__(self, inputs: int, outputs: int, number: int, stage_stride: int) -> None:
        super().__init__()
        inner = round(outputs * EXPANSION)
        stride = stage_stride if number == 1 else 1
        self.shortcut = nn.Sequential(*(_pointwise(inputs, outputs, stride) if number == 1 else []))
        self.branch = nn.Sequential(
            *_pointwise(inputs, inner),
            nn.ReLU(inplace=True),
            nn.Conv3d(inner, inner, 3, (1, stride, stride), 1, groups=inner, bias=False),
            nn.BatchNorm3d(inner),
            _SqueezeExcitation(inner) if number % 2 else nn.Identity(),
            nn.SiLU(),
            *_pointwise(inner, outputs),
        )

    def forward(self, maps: Tensor) -> Tensor:
        return (self.shortcut(maps) + self.branch(maps)).relu()


class X3D(Backbone):
    """`depth` scales the number of blocks in each stage."""

    def __init__(self, architecture: Architecture, kind: Kind) -> None:
        super().__init__()
        width, compact = architecture.width, architecture.compact
        inputs = narrowed(16, width)
        layers: list[nn.Module]
        layers = [CompactStem(kind, inputs)] if compact else _stem(KINDS[kind].channels, inputs)
        for stage, (blocks, channels) in enumerate(COMPACT_STAGES if compact else STAGES):
            stride = 1 if compact and stage == 0 else 2  # the compact stem has pooled already
            for number in range(1, math.ceil(blocks * architecture.depth) + 1):
                layers.append(_Block(inputs, narrowed(channels, width), number, stride))
                inputs = narrowed(channels, width)
        pooled = round(inputs * EXPANSION)
        self.layers = nn.Sequential(*layers, *_pointwise(inputs, pooled), nn.ReLU(inplace=True))
        self.frame_stride = 1 if compact else 2
        self.features = pooled if compact else narrowed(1024, width)
        self.head = nn.Identity() if compact else _head(pooled, self.features)

    def forward(self, clip: Tensor) -> Tensor:
        return self.head(self._steps(clip))

    def pooled(self, clip: Tensor) -> Tensor:
        """X3D pools over time before its head, which is not linear."""
        return self.head(self._steps(clip).mean(1))

    def _steps(self, clip: Tensor) -> Tensor:
        frames = clip[:, :, :: self.frame_stride]
        maps = self.layers(frames.contiguous(memory_format=torch.channels_last_3d))
        return maps.mean((3, 4)).transpose(1, 2)


def _stem(channels: int, outputs: int) -> list[nn.Module]:
    return [
        nn.Conv3d(channels, outputs, (1, 3, 3), (1, 2, 2), (0, 1, 1), bias=False),
        nn.Conv3d(outputs, outputs, (5, 1, 1), padding=(2, 0, 0), groups=outputs, bias=False),
        nn.BatchNorm3d(outputs),
        nn.ReLU(inplace=True),
    ]


def _head(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, outputs, bias=False), nn.ReLU(inplace=True), nn.Linear(outputs, outputs)
    )


build = X3D
