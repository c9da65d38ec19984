"""The kernels' order in memory, and the convolution of single frames."""

import pytest
import torch
from torch import nn

from models.backbones.base import build_backbone
from models.backbones.layers import CentredConv3d, lay_out_kernels
from models.backbones.settings import Architecture
from motion.streams.kinds import KINDS
from tests.runs import ONE_LAYER


def output_layouts(backbone, kind):
    """Return, for each BatchNorm that sees more than one value a channel, if channels come last."""
    layouts = []

    def note(module, inputs, maps):
        if isinstance(module, nn.BatchNorm3d) and maps[0, 0].numel() > 1:
            layouts.append(maps.stride(1) == 1)

    # As they are loaded. With fewer clips, torch does a 1x1x1 convolution without oneDNN.
    clips = torch.rand(16, 8, KINDS[kind].channels, 32, 32).transpose(1, 2)
    with nn.modules.module.register_module_forward_hook(note):
        backbone(clips)
    return layouts


@pytest.mark.parametrize(
    ("name", "kind", "compact"),
    [
        ("i3d", "flow", False),
        ("i3d", "mhi", False),
        ("i3d", "mhi", True),
        ("x3d", "mhi", False),
        ("r2plus1d", "rgb", False),
    ],
)
def test_every_layer_gets_its_channels_last_even_from_a_stream_with_one(name, kind, compact):
    settings = {"width": 0.125, "depth": 0.1, "compact": compact, "padding": "same"}
    backbone = build_backbone(Architecture(backbone=name, streams=[kind], **settings), kind)
    assert set(output_layouts(backbone, kind)) == {True}
    lay_out_kernels(backbone, channels_last=False)
    assert set(output_layouts(backbone, kind)) == {False}


def test_a_users_own_backbone_keeps_the_order_that_it_chose():
    backbone = build_backbone(Architecture(backbone=ONE_LAYER, streams=["flow"]), "flow")
    assert all(weight.is_contiguous() for weight in backbone.parameters())


@pytest.mark.parametrize(("kernel", "stride"), [((3, 5, 3), (1, 2, 1)), ((7, 7, 7), (2, 2, 2))])
def test_a_single_frame_is_convolved_as_a_clip_of_one_frame(kernel, stride):
    torch.manual_seed(0)
    layer = CentredConv3d(2, 4, kernel, stride).double()
    frame = torch.randn(3, 2, 1, 9, 8, dtype=torch.float64)
    padding = [side // 2 for side in kernel]
    expected = torch.conv3d(frame, layer.weight, stride=stride, padding=padding)
    found = layer(frame)
    torch.testing.assert_close(found, expected)
    (gradient,) = torch.autograd.grad(found.square().sum(), layer.weight)
    (expected_gradient,) = torch.autograd.grad(expected.square().sum(), layer.weight)
    torch.testing.assert_close(gradient, expected_gradient)
