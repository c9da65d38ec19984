"""I3D: Inception-v1, inflated to three dimensions (Carreira and Zisserman 2017)."""

import torch
from torch import Tensor, nn

from models.backbones import Backbone, narrowed
from models.settings import Architecture
from motion.streams import KINDS, Kind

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


class _Convolution(nn.Conv3d):
    def forward(self, clip: Tensor) -> Tensor:
        frames = clip.shape[2]
        if self.kernel_size[0] < 7 or not 5 <= frames <= 7:
            return super().forward(clip)
        # At these lengths oneDNN's weight gradient for the stem is garbage (torch 2.14, CPU).
        longer = nn.functional.pad(clip, (0, 0, 0, 0, 0, 8 - frames))
        return super().forward(longer)[:, :, : (frames + 1) // 2]


def _unit(
    inputs: int, outputs: int, kernel: Triple = (1, 1, 1), stride: Triple = (1, 1, 1)
) -> nn.Sequential:
    padding = (kernel[0] // 2, kernel[1] // 2, kernel[2] // 2)
    convolution = _Convolution(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm3d(outputs, eps=1e-3), nn.ReLU(inplace=True))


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


class I3D(Backbone):
    """`published_stem` is the flow stem that the paper's Table 12 profiles."""

    def __init__(self, channels: int, width: float = 1, *, published_stem: bool = False) -> None:
        super().__init__()
        first, self.features = narrowed(64, width), narrowed(192, width)
        layers: list[nn.Module] = (
            [nn.InstanceNorm3d(channels), _unit(channels, first, (3, 7, 7), (1, 2, 2))]
            if published_stem
            else [_unit(channels, first, (7, 7, 7), (2, 2, 2))]
        )
        layers += [
            nn.MaxPool3d((1, 3, 3), (1, 2, 2), (0, 1, 1)),
            _unit(first, first),
            _unit(first, self.features, (3, 3, 3)),
        ]
        pools = [
            nn.MaxPool3d((1, 3, 3), (1, 2, 2), (0, 1, 1)),
            nn.MaxPool3d(3, 2, 1),
            nn.MaxPool3d(2, 2, ceil_mode=True),
        ]
        for pool, stage in zip(pools, STAGES, strict=True):
            layers.append(pool)
            for counts in stage:
                block = _Inception(self.features, [narrowed(count, width) for count in counts])
                layers.append(block)
                self.features = block.outputs
        self.layers = nn.Sequential(*layers)

    def forward(self, clip: Tensor) -> Tensor:
        maps = self.layers(clip.contiguous(memory_format=torch.channels_last_3d))
        return maps.mean((3, 4)).transpose(1, 2)


def build(architecture: Architecture, kind: Kind) -> I3D:
    published = KINDS[kind].is_vector and architecture.flow_stem == "as_published"
    return I3D(KINDS[kind].channels, architecture.width, published_stem=published)
