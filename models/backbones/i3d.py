"""I3D: Inception-v1, inflated to three dimensions (Carreira and Zisserman 2017)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.backbones.base import Backbone, average_over_space, scale_channels
from models.backbones.compact import CompactStem
from models.backbones.layers import CentredConv3d, centred_padding
from models.backbones.settings import Architecture
from motion.streams.kinds import KINDS, Kind

Triple = tuple[int, int, int]  # time, height, width


class BlockChannels(NamedTuple):
    """The channels of an Inception block's four branches, at width 1."""

    direct: int  # a 1x1x1 convolution
    first_reduced: int  # a 1x1x1 convolution,
    first: int  # and then a 3x3x3 one
    second_reduced: int  # the same again, with fewer channels
    second: int
    pooled: int  # a 1x1x1 convolution after pooling


STAGES = [
    [
        BlockChannels(64, 96, 128, 16, 32, 32),
        BlockChannels(128, 128, 192, 32, 96, 64),
    ],
    [
        BlockChannels(192, 96, 208, 16, 48, 64),
        BlockChannels(160, 112, 224, 24, 64, 64),
        BlockChannels(128, 128, 256, 24, 64, 64),
        BlockChannels(112, 144, 288, 32, 64, 64),
        BlockChannels(256, 160, 320, 32, 128, 128),
    ],
    [
        BlockChannels(256, 160, 320, 32, 128, 128),
        BlockChannels(384, 192, 384, 48, 128, 128),
    ],
]
COMPACT_STAGES = [STAGES[0], STAGES[1][:1]]  # up to mixed_4b
STEM_CHANNELS = 64
FIRST_STAGE_INPUTS = 192
STEM_KERNEL = (7, 7, 7)
# On clips of these lengths, oneDNN's weight gradient for the stem is garbage (torch 2.14, CPU).
FAULTY_LENGTHS = range(5, 8)


class I3D(Backbone):
    """I3D up to its last Inception block. The compact form has a small stem and three blocks."""

    def __init__(self, architecture: Architecture, kind: Kind) -> None:
        super().__init__()
        width = architecture.width
        same = architecture.padding == "same"
        stem_channels = scale_channels(STEM_CHANNELS, width)
        channels = scale_channels(FIRST_STAGE_INPUTS, width)
        layers = _stem(architecture, kind, stem_channels)
        layers.append(_conv_unit(stem_channels, stem_channels))
        layers.append(_conv_unit(stem_channels, channels, kernel=(3, 3, 3)))
        pools = [
            _max_pool(kernel=(1, 3, 3), stride=(1, 2, 2), same=same),
            _max_pool(kernel=(3, 3, 3), stride=(2, 2, 2), same=same),
            nn.MaxPool3d(2, stride=2, ceil_mode=True),
        ]
        stages = COMPACT_STAGES if architecture.compact else STAGES
        for pool, stage in zip(pools, stages, strict=False):
            layers.append(pool)
            for block_channels in stage:
                block = _InceptionBlock(channels, block_channels, width)
                layers.append(block)
                channels = block.outputs
        self.layers = nn.Sequential(*layers)
        self.features = channels
        if architecture.compact:
            _initialise_as_image_model(self)

    def forward(self, clips: Tensor) -> Tensor:
        """Map clips [B, C, T, H, W] to [B, steps, features]."""
        return average_over_space(self.layers(clips))


def build(architecture: Architecture, kind: Kind) -> I3D:
    """Return an untrained I3D for one kind of stream."""
    return I3D(architecture, kind)


class _InceptionBlock(nn.Module):
    def __init__(self, inputs: int, published: BlockChannels, width: float) -> None:
        super().__init__()
        channels = BlockChannels._make(scale_channels(count, width) for count in published)
        self.outputs = channels.direct + channels.first + channels.second + channels.pooled
        direct = _conv_unit(inputs, channels.direct)
        first = _bottleneck(inputs, channels.first_reduced, channels.first)
        second = _bottleneck(inputs, channels.second_reduced, channels.second)
        pool = nn.MaxPool3d(3, stride=1, padding=1)
        pooled = nn.Sequential(pool, _conv_unit(inputs, channels.pooled))
        self.branches = nn.ModuleList([direct, first, second, pooled])

    def forward(self, maps: Tensor) -> Tensor:
        return torch.cat([branch(maps) for branch in self.branches], dim=1)


def _stem(architecture: Architecture, kind: Kind, outputs: int) -> list[nn.Module]:
    """Return the layers up to the first pool, and that pool."""
    if architecture.compact:
        return [CompactStem(kind, outputs)]
    inputs = KINDS[kind].channels
    same = architecture.padding == "same"
    pool = _max_pool(kernel=(1, 3, 3), stride=(1, 2, 2), same=same)
    if KINDS[kind].is_vector and architecture.flow_stem == "as_published":
        unit = _conv_unit(inputs, outputs, kernel=(3, 7, 7), stride=(1, 2, 2), same=same)
        return [nn.InstanceNorm3d(inputs), unit, pool]
    unit = _conv_unit(inputs, outputs, kernel=STEM_KERNEL, stride=(2, 2, 2), same=same)
    return [unit, pool]


def _bottleneck(inputs: int, reduced: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        _conv_unit(inputs, reduced), _conv_unit(reduced, outputs, kernel=(3, 3, 3))
    )


def _conv_unit(
    inputs: int,
    outputs: int,
    kernel: Triple = (1, 1, 1),
    stride: Triple = (1, 1, 1),
    same: bool = False,
) -> nn.Sequential:
    """Return a convolution, BatchNorm and a ReLU. With `same`, it pads as TensorFlow does."""
    convolution: nn.Conv3d
    if same:
        convolution = _SameConv3d(inputs, outputs, kernel, stride, bias=False)
    else:
        convolution = _SymmetricConv3d(inputs, outputs, kernel, stride)
    nn.init.kaiming_normal_(convolution.weight, mode="fan_out", nonlinearity="relu")
    norm = nn.BatchNorm3d(outputs, eps=1e-3, momentum=0.01)
    return nn.Sequential(convolution, norm, nn.ReLU(inplace=True))


def _max_pool(kernel: Triple, stride: Triple, same: bool) -> nn.Module:
    if same:
        return _SameMaxPool3d(kernel, stride)
    return nn.MaxPool3d(kernel, stride, centred_padding(kernel))


@torch.no_grad()
def _initialise_as_image_model(model: nn.Module) -> None:
    """Give each kernel torch's small first weights on its middle step, and zeros on the others."""
    for layer in model.modules():
        if isinstance(layer, nn.Conv3d):
            layer.reset_parameters()
            n_steps = layer.kernel_size[0]
            is_middle = torch.arange(n_steps) == n_steps // 2
            layer.weight *= is_middle.view(-1, 1, 1)


class _SymmetricConv3d(CentredConv3d):
    """An ordinary convolution, but that the stem lengthens clips of `FAULTY_LENGTHS` with zeros."""

    def forward(self, clips: Tensor) -> Tensor:
        n_frames = clips.shape[2]
        if self.kernel_size != STEM_KERNEL or n_frames not in FAULTY_LENGTHS:
            return super().forward(clips)
        longer = functional.pad(clips, (0, 0, 0, 0, 0, FAULTY_LENGTHS.stop - n_frames))
        n_steps = (n_frames + 1) // 2  # the stem's stride is 2
        return super().forward(longer)[:, :, :n_steps]


class _SameConv3d(nn.Conv3d):
    def forward(self, maps: Tensor) -> Tensor:
        return super().forward(_pad_same(maps, self.kernel_size, self.stride))


class _SameMaxPool3d(nn.Module):
    """A pool that pads as `_pad_same` does, for a kernel that is at most 1 more than its stride.

    All of that padding comes after the maps, where `ceil_mode` stands in for it with no copy. Only
    a length that the stride does not divide gets zeros. Maps follow a ReLU, so those never win.
    """

    def __init__(self, kernel: Triple, stride: Triple) -> None:
        super().__init__()
        self.kernel = kernel
        self.stride = stride

    def forward(self, maps: Tensor) -> Tensor:
        steps, rows, columns = (
            -length % step for length, step in zip(maps.shape[2:], self.stride, strict=True)
        )
        if steps or rows or columns:
            maps = functional.pad(maps, (0, columns, 0, rows, 0, steps))
        return functional.max_pool3d(maps, self.kernel, self.stride, ceil_mode=True)


def _pad_same(maps: Tensor, kernel: tuple[int, ...], stride: tuple[int, ...]) -> Tensor:
    """Pad as the authors do: by the kernel less the stride on each axis, with the odd one after.

    A length that the stride does not divide gets more after it, so that no pixel is lost.
    """
    amounts: list[int] = []
    for length, size, step in zip(maps.shape[2:], kernel, stride, strict=True):
        total = size - step
        before = total // 2
        up_to_multiple = -length % step
        after = total - before + up_to_multiple
        amounts = [before, after, *amounts]  # `pad` takes the last axis first
    return functional.pad(maps, amounts)
