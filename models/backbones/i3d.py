"""I3D: Inception-v1, inflated to three dimensions (Carreira and Zisserman 2017)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.backbones import Backbone, narrowed
from models.backbones.compact import CompactStem
from models.core.settings import Architecture
from motion.streams.kinds import KINDS, Kind

Triple = tuple[int, int, int]

# Each block's channels: 1x1x1; two branches of 1x1x1 then 3x3x3; and the one after pooling.
STAGES = [
    [(64, 96, 128, 16, 32, 32), (128, 128, 192, 32, 96, 64)],
    [
        (192, 96, 208, 16, 48, 64),
        (160, 112, 224, 24, 64, 64),
        (128, 128, 256, 24, 64, 64),
        (112, 144, 288, 32, 64, 64),
        (256, 160, 320, 32, 128, 128),
    ],
    [(256, 160, 320, 32, 128, 128), (384, 192, 384, 48, 128, 128)],
]
COMPACT_STAGES = [STAGES[0], STAGES[1][:1]]  # up to mixed_4b


def _same_padded(clip: Tensor, kernel: tuple[int, ...], stride: tuple[int, ...]) -> Tensor:
    """Pad as the authors do: by kernel less stride on each axis, with the odd one after.

    A length that the stride does not divide gets more after it, so that no pixel is lost.
    """
    amounts: list[int] = []
    for length, size, step in zip(clip.shape[2:], kernel, stride, strict=True):
        before = (size - step) // 2
        amounts = [before, size - step - before + -length % step, *amounts]
    return functional.pad(clip, amounts)


class _SameConvolution(nn.Conv3d):
    def forward(self, clip: Tensor) -> Tensor:
        return super().forward(_same_padded(clip, self.kernel_size, self.stride))


class _SamePool(nn.Module):
    """Its input follows a ReLU, so the zeros around it never win."""

    def __init__(self, kernel: Triple, stride: Triple) -> None:
        super().__init__()
        self.kernel, self.stride = kernel, stride

    def forward(self, maps: Tensor) -> Tensor:
        padded = _same_padded(maps, self.kernel, self.stride)
        return functional.max_pool3d(padded, self.kernel, self.stride)


class _Convolution(nn.Conv3d):
    def forward(self, clip: Tensor) -> Tensor:
        frames = clip.shape[2]
        if self.kernel_size[0] < 7 or not 5 <= frames <= 7:
            return super().forward(clip)
        # At these lengths oneDNN's weight gradient for the stem is garbage (torch 2.14, CPU).
        longer = functional.pad(clip, (0, 0, 0, 0, 0, 8 - frames))
        return super().forward(longer)[:, :, : (frames + 1) // 2]


def _half(kernel: Triple) -> Triple:
    return kernel[0] // 2, kernel[1] // 2, kernel[2] // 2


def _unit(
    inputs: int,
    outputs: int,
    kernel: Triple = (1, 1, 1),
    stride: Triple = (1, 1, 1),
    same: bool = False,
) -> nn.Sequential:
    convolution: nn.Conv3d
    if same:
        convolution = _SameConvolution(inputs, outputs, kernel, stride, bias=False)
    else:
        convolution = _Convolution(inputs, outputs, kernel, stride, _half(kernel), bias=False)
    nn.init.kaiming_normal_(convolution.weight, mode="fan_out", nonlinearity="relu")
    norm = nn.BatchNorm3d(outputs, eps=1e-3, momentum=0.01)
    return nn.Sequential(convolution, norm, nn.ReLU(inplace=True))


def _pool(kernel: Triple, stride: Triple, same: bool) -> nn.Module:
    return _SamePool(kernel, stride) if same else nn.MaxPool3d(kernel, stride, _half(kernel))


class _Inception(nn.Module):
    def __init__(self, inputs: int, channels: list[int]) -> None:
        super().__init__()
        direct, first_in, first, second_in, second, pooled = channels
        self.outputs = direct + first + second + pooled
        self.branches = nn.ModuleList(
            [
                _unit(inputs, direct),
                nn.Sequential(_unit(inputs, first_in), _unit(first_in, first, (3, 3, 3))),
                nn.Sequential(_unit(inputs, second_in), _unit(second_in, second, (3, 3, 3))),
                nn.Sequential(nn.MaxPool3d(3, 1, 1), _unit(inputs, pooled)),
            ]
        )

    def forward(self, clip: Tensor) -> Tensor:
        return torch.cat([branch(clip) for branch in self.branches], dim=1)


def _stem(architecture: Architecture, kind: Kind, outputs: int) -> list[nn.Module]:
    """Return the layers up to the first pool, and that pool."""
    if architecture.compact:
        return [CompactStem(kind, outputs)]
    channels = KINDS[kind].channels
    same = architecture.padding == "same"
    pool = _pool((1, 3, 3), (1, 2, 2), same)
    if KINDS[kind].is_vector and architecture.flow_stem == "as_published":
        first = _unit(channels, outputs, (3, 7, 7), (1, 2, 2), same)
        return [nn.InstanceNorm3d(channels), first, pool]
    return [_unit(channels, outputs, (7, 7, 7), (2, 2, 2), same), pool]


class I3D(Backbone):
    def __init__(self, architecture: Architecture, kind: Kind) -> None:
        super().__init__()
        width = architecture.width
        same = architecture.padding == "same"
        first = narrowed(64, width)
        self.features = narrowed(192, width)
        layers = _stem(architecture, kind, first)
        layers += [_unit(first, first), _unit(first, self.features, (3, 3, 3))]
        pools = [
            _pool((1, 3, 3), (1, 2, 2), same),
            _pool((3, 3, 3), (2, 2, 2), same),
            nn.MaxPool3d(2, 2, ceil_mode=True),
        ]
        stages = COMPACT_STAGES if architecture.compact else STAGES
        for pool, stage in zip(pools, stages, strict=False):
            layers.append(pool)
            for counts in stage:
                block = _Inception(self.features, [narrowed(count, width) for count in counts])
                layers.append(block)
                self.features = block.outputs
        self.layers = nn.Sequential(*layers)
        if architecture.compact:
            _start_as_image_model(self)

    def forward(self, clip: Tensor) -> Tensor:
        maps = self.layers(clip.contiguous(memory_format=torch.channels_last_3d))
        return maps.mean((3, 4)).transpose(1, 2)


@torch.no_grad()
def _start_as_image_model(model: nn.Module) -> None:
    """Give each kernel torch's small first weights, on its middle step alone."""
    for layer in model.modules():
        if isinstance(layer, nn.Conv3d):
            layer.reset_parameters()
            steps = torch.arange(layer.kernel_size[0])
            layer.weight *= (steps == len(steps) // 2).view(-1, 1, 1)


build = I3D
