"""Crops, flips, warps, temporal drop and mixup."""

import cv2
import numpy as np
import pytest
import torch

import motion
from models.networks.inputs import evaluation_inputs
from models.training.affine import random_affine, warp
from models.training.augment import augment, augment_labelled
from models.training.settings import Augmentation
from tests.footage import FLOW, MHI, sliding
from tests.runs import network_config

NETWORK = network_config()


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def flow_of(frames):
    """Return the flow between two frames, as a clip [1, 2, 1, H, W]."""
    return torch.from_numpy(motion.farneback(frames[:1], frames[1:])).transpose(0, 1)[None]


def ramps(n_clips):
    """Return streams of 32 and 48 pixels, which both hold the distance from the left, in 96ths."""
    flow = (torch.arange(32) * 3).to(torch.int8).expand(n_clips, 6, 2, 32, 32)
    mhi = (torch.arange(48) * 2).to(torch.uint8).expand(n_clips, 4, 1, 48, 48)
    return {"flow": flow, "mhi": mhi}


def span(values):
    return [values.min().item(), values.max().item()]


def share(flags):
    return flags.float().mean().item()


def test_tests_see_the_centre_with_flow_over_its_limit_and_mhi_over_tau():
    inputs = evaluation_inputs(ramps(1), NETWORK)
    assert inputs["flow"].shape == (1, 2, 6, 24, 24)
    assert inputs["mhi"].shape == (1, 1, 4, 36, 36)
    assert inputs["flow"][0, 0, 0, 0].tolist() == pytest.approx([3 * x / 127 for x in range(4, 28)])
    assert inputs["mhi"][0, 0, 0, 0].tolist() == pytest.approx([2 * x / 5 for x in range(6, 42)])


def test_both_streams_are_cropped_and_flipped_alike():
    inputs = augment(ramps(64), NETWORK, Augmentation(flip=0.5))
    flow_corners = inputs["flow"][:, 1, 0, 0, 0] * 127
    mhi_corners = inputs["mhi"][:, 0, 0, 0, 0] * 5
    assert len(flow_corners.unique()) > 10
    assert (flow_corners - mhi_corners).abs().max() < 3.6


def test_mirrored_flow_is_the_flow_of_the_mirrored_video():
    frames = sliding(2, 64, 64, dx=2, dy=1, channels=1)
    assert (FLOW.mirror(flow_of(frames)) - flow_of(frames[..., ::-1])).abs().mean() < 0.02


def test_a_flip_swaps_the_labels_that_name_a_side():
    labels = torch.eye(3)
    mirror_classes = torch.tensor([0, 2, 1])
    _, swapped = augment_labelled(ramps(3), NETWORK, Augmentation(flip=1), labels, mirror_classes)
    assert swapped.argmax(1).tolist() == [0, 2, 1]
    assert labels.argmax(1).tolist() == [0, 1, 2]


def test_a_warp_is_opencvs_and_warped_flow_is_the_flow_of_the_warped_video():
    frames = sliding(2, 80, 120, dx=2, dy=-1, channels=1)
    matrix = np.array([[1.1, -0.3], [0.2, 0.9]])
    shift = np.array([0.05, -0.1])
    centre = np.array([119, 79]) / 2
    affine = np.c_[matrix, centre - matrix @ centre + shift * [120, 80]]
    warped = np.stack([cv2.warpAffine(frame, affine, (120, 80)) for frame in frames])

    matrices = torch.tensor(matrix).float()[None]
    shifts = torch.tensor(shift).float()[None]
    ours = warp(torch.from_numpy(frames).float()[None, None], matrices, shifts, MHI)
    assert (ours[0, 0] - torch.from_numpy(warped)).abs().mean() < 0.5
    flow = warp(flow_of(frames), matrices, shifts, FLOW)
    assert (flow - flow_of(warped))[..., 25:45, 45:85].abs().mean() < 0.05


def test_random_warps_span_the_protocols_ranges():
    matrices, shifts = random_affine(5000, Augmentation(full_affine=True))
    turns = torch.rad2deg(torch.atan2(matrices[:, 1, 0], matrices[:, 0, 0]))
    assert span(turns) == pytest.approx([-10, 10], rel=0.01)
    assert span(matrices.det().sqrt()) == pytest.approx([0.75, 1.25], rel=0.01)
    assert span(shifts) == pytest.approx([-0.1, 0.1], rel=0.01)


def test_each_part_of_a_warp_applies_with_the_authors_chance():
    matrices, shifts = random_affine(20000, Augmentation())
    first, second = matrices.unbind(2)
    turned = matrices[:, 1, 0] != 0
    sheared = (first * second).sum(1).abs() > 1e-6
    zoomed = (matrices.det() - 1).abs() > 1e-5
    assert share(turned) == pytest.approx(0.3, abs=0.015)
    assert share(sheared) == pytest.approx(0.1, abs=0.015)
    assert share(zoomed) == pytest.approx(0.3, abs=0.015)
    assert share(shifts.all(1)) == pytest.approx(0.3, abs=0.015)


@pytest.mark.parametrize(("progress", "flip"), [(0, 0.5), (0.59, 0.5), (0.6, 0), (0.99, 0)])
def test_flips_end_when_they_are_told_to(progress, flip):
    assert Augmentation(flip=0.5, flip_until=0.6).at_progress(progress).flip == flip


def test_a_crop_in_time_keeps_the_same_span_of_both_streams():
    frame_numbers = {
        "flow": torch.arange(6).to(torch.int8).view(1, 6, 1, 1, 1).expand(64, 6, 2, 32, 32),
        "mhi": torch.arange(4).to(torch.uint8).view(1, 4, 1, 1, 1).expand(64, 4, 1, 48, 48),
    }
    inputs = augment(frame_numbers, NETWORK, Augmentation(time_crop=0.5))
    flow_middles = (inputs["flow"].mean((1, 2, 3, 4)) * 127 + 0.5) / 6
    mhi_middles = (inputs["mhi"].mean((1, 2, 3, 4)) * 5 + 0.5) / 4
    assert 0.25 <= flow_middles.min() < 0.4
    assert 0.6 < flow_middles.max() <= 0.75
    torch.testing.assert_close(flow_middles, mhi_middles, atol=0.04, rtol=0)


def test_temporal_drop_zeroes_whole_frames_at_half_its_most_on_average():
    inputs = augment(ramps(500), NETWORK, Augmentation(drop=0.4))
    assert share(inputs["flow"].sum((1, 3, 4)) == 0) == pytest.approx(0.2, abs=0.03)


def test_mixup_blends_clips_and_labels_by_the_same_share():
    flow = torch.zeros(2, 6, 2, 32, 32, dtype=torch.int8)
    flow[1] = 127
    stored = {"flow": flow, "mhi": torch.zeros(2, 4, 1, 48, 48, dtype=torch.uint8)}
    draws = [
        augment_labelled(stored, NETWORK, Augmentation(mixup=1), torch.eye(2), torch.arange(2))
        for _ in range(20)
    ]
    assert any(0.1 < labels[0, 0] < 0.9 for _, labels in draws)
    for inputs, labels in draws:
        torch.testing.assert_close(inputs["flow"].mean((1, 2, 3, 4)), labels[:, 1])
