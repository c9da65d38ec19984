"""I3D's stem, padding and first weights."""

import copy

import pytest
import torch

from models.backbones.base import build_backbone
from models.backbones.i3d import I3D
from models.backbones.settings import Architecture


def i3d(width=0.125, **settings):
    return I3D(Architecture(backbone="i3d", streams=["flow"], width=width, **settings), "flow")


@pytest.mark.parametrize("settings", [{}, {"padding": "same"}, {"compact": True}])
@pytest.mark.parametrize("kind", ["flow", "mhi"])
def test_the_stems_gradient_is_right_for_clips_shorter_than_its_kernel(kind, settings):
    architecture = Architecture(backbone="i3d", streams=[kind], width=0.125, **settings)
    stem = build_backbone(architecture, kind).layers[0][0]
    exact = copy.deepcopy(stem).double()  # oneDNN leaves float64 to torch's own kernels
    for n_frames in range(1, 10):
        clips = torch.randn(3, stem.in_channels, n_frames, 24, 24)
        (found,) = torch.autograd.grad(stem(clips).square().sum(), stem.weight)
        (expected,) = torch.autograd.grad(exact(clips.double()).square().sum(), exact.weight)
        torch.testing.assert_close(
            found.double(), expected, atol=1e-2, rtol=1e-3, msg=f"wrong for {n_frames} frames"
        )


def test_same_padding_puts_the_odd_one_after_in_the_stem_and_the_strided_pools():
    layers = i3d(padding="same").layers
    stem = layers[0][0]
    clips = torch.randn(1, 2, 8, 16, 16)
    padded = torch.nn.functional.pad(clips, (2, 3, 2, 3, 2, 3))
    torch.testing.assert_close(stem(clips), torch.conv3d(padded, stem.weight, stride=2))
    # A window of three starts at each even pixel, so the last of those wins on a rising ramp.
    for pool in (layers[1], layers[4], layers[7]):
        for width, expected in ((8, [2, 4, 6, 7]), (7, [2, 4, 6, 6])):
            ramp = torch.arange(float(width)).expand(1, 1, 2, 2, width)
            assert pool(ramp)[0, 0, 0, 0].tolist() == expected


@pytest.mark.parametrize("length", range(1, 8))
def test_a_strided_pool_gives_what_it_would_after_tensorflows_padding(length):
    pool = i3d(padding="same").layers[7]
    maps = torch.rand(1, 2, length, length + 1, 9 - length)
    after = [1 + side % 2 for side in maps.shape[2:]]
    padded = torch.nn.functional.pad(maps, (0, after[2], 0, after[1], 0, after[0]))
    assert torch.equal(pool(maps), torch.max_pool3d(padded, 3, stride=2))


def test_first_weights_and_batch_norm_are_the_authors():
    torch.manual_seed(0)
    convolution, norm, _ = i3d(width=0.5).layers[3]
    assert convolution.weight.std().item() == pytest.approx((2 / (96 * 27)) ** 0.5, rel=0.02)
    assert norm.momentum == 0.01
    assert norm.eps == 0.001
