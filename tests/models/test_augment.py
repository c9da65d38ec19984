import cv2
import numpy as np
import pytest
import torch

import motion
from models.core.settings import Augmentation
from models.training.augment import augmented, centred, random_affine, warp
from tests.footage import FLOW, MHI, sliding
from tests.runs import network_config

NETWORK = network_config()


def as_clip(field):
    return torch.from_numpy(field).transpose(0, 1)[None]


def stored(count):
    """Streams of 32 and 48 pixels, which both hold their distance from the left, in 96ths."""
    flow = (torch.arange(32) * 3).to(torch.int8).expand(count, 6, 2, 32, 32)
    return {"flow": flow, "mhi": (torch.arange(48) * 2).to(torch.uint8).expand(count, 4, 1, 48, 48)}


def test_tests_see_the_centre_with_flow_over_its_limit_and_mhi_over_tau():
    inputs = centred(stored(1), NETWORK)
    assert (inputs["flow"].shape, inputs["mhi"].shape) == ((1, 2, 6, 24, 24), (1, 1, 4, 36, 36))
    assert inputs["flow"][0, 0, 0, 0].tolist() == pytest.approx([3 * x / 127 for x in range(4, 28)])
    assert inputs["mhi"][0, 0, 0, 0].tolist() == pytest.approx([2 * x / 5 for x in range(6, 42)])


def test_both_streams_are_cropped_and_flipped_alike():
    torch.manual_seed(0)
    inputs, _ = augmented(stored(64), NETWORK, Augmentation(flip=0.5))
    flow, mhi = inputs["flow"][:, 1, 0, 0, 0] * 127, inputs["mhi"][:, 0, 0, 0, 0] * 5
    assert len(flow.unique()) > 10
    assert (flow - mhi).abs().max() < 3.6


def test_mirrored_flow_is_the_flow_of_the_mirrored_video():
    frames = sliding(2, 64, 64, dx=2, dy=1, channels=1)
    flow, expected = (as_clip(motion.farneback(x[:1], x[1:])) for x in (frames, frames[..., ::-1]))
    assert (FLOW.mirror(flow) - expected).abs().mean() < 0.02


def test_a_flip_swaps_the_labels_that_name_a_side():
    labels = torch.eye(3)
    _, swapped = augmented(
        stored(3), NETWORK, Augmentation(flip=1), labels, torch.tensor([0, 2, 1])
    )
    assert swapped.argmax(1).tolist() == [0, 2, 1]
    assert labels.argmax(1).tolist() == [0, 1, 2]


def test_a_warp_is_opencvs_and_warped_flow_is_the_flow_of_the_warped_video():
    frames = sliding(2, 80, 120, dx=2, dy=-1, channels=1)
    matrix, shift = np.array([[1.1, -0.3], [0.2, 0.9]]), np.array([0.05, -0.1])
    centre = np.array([119, 79]) / 2
    affine = np.c_[matrix, centre - matrix @ centre + shift * [120, 80]]
    warped = np.stack([cv2.warpAffine(frame, affine, (120, 80)) for frame in frames])
    geometry = torch.tensor(matrix).float()[None], torch.tensor(shift).float()[None]
    ours = warp(torch.from_numpy(frames).float()[None, None], *geometry, MHI)
    assert (ours[0, 0] - torch.from_numpy(warped)).abs().mean() < 0.5
    flow = warp(as_clip(motion.farneback(frames[:1], frames[1:])), *geometry, FLOW)
    expected = as_clip(motion.farneback(warped[:1], warped[1:]))
    assert (flow - expected)[..., 25:45, 45:85].abs().mean() < 0.05


def test_random_warps_span_the_protocols_ranges():
    torch.manual_seed(0)
    matrices, shifts = random_affine(5000, Augmentation(full_affine=True))
    turns = torch.rad2deg(torch.atan2(matrices[:, 1, 0], matrices[:, 0, 0]))
    spans = [
        x.item() for values in (turns, matrices.det().sqrt(), shifts) for x in values.aminmax()
    ]
    assert spans == pytest.approx([-10, 10, 0.75, 1.25, -0.1, 0.1], rel=0.01)


def test_each_part_of_a_warp_applies_with_the_authors_chance():
    torch.manual_seed(0)
    matrices, shifts = random_affine(20000, Augmentation())
    first, second = matrices.unbind(2)
    turned = matrices[:, 1, 0] != 0
    sheared = (first * second).sum(1).abs() > 1e-6
    zoomed = (matrices.det() - 1).abs() > 1e-5
    shares = [x.float().mean().item() for x in (turned, sheared, zoomed, shifts.all(1))]
    assert shares == pytest.approx([0.3, 0.1, 0.3, 0.3], abs=0.015)


def test_flips_end_when_they_are_told_to():
    chances = Augmentation(flip=0.5, flip_until=0.6)
    assert [chances.at(progress).flip for progress in (0, 0.59, 0.6, 0.99)] == [0.5, 0.5, 0, 0]


def test_a_crop_in_time_keeps_the_same_span_of_both_streams():
    clips = {
        "flow": torch.arange(6).to(torch.int8).view(1, 6, 1, 1, 1).expand(64, 6, 2, 32, 32),
        "mhi": torch.arange(4).to(torch.uint8).view(1, 4, 1, 1, 1).expand(64, 4, 1, 48, 48),
    }
    torch.manual_seed(0)
    inputs, _ = augmented(clips, NETWORK, Augmentation(time_crop=0.5))
    flow = (inputs["flow"].mean((1, 2, 3, 4)) * 127 + 0.5) / 6
    mhi = (inputs["mhi"].mean((1, 2, 3, 4)) * 5 + 0.5) / 4
    assert 0.25 <= flow.min() < 0.4 < 0.6 < flow.max() <= 0.75
    torch.testing.assert_close(flow, mhi, atol=0.04, rtol=0)


def test_temporal_drop_zeroes_whole_frames_at_half_its_most_on_average():
    torch.manual_seed(0)
    inputs, _ = augmented(stored(500), NETWORK, Augmentation(drop=0.4))
    assert (inputs["flow"].sum((1, 3, 4)) == 0).float().mean().item() == pytest.approx(
        0.2, abs=0.03
    )


def test_mixup_blends_clips_and_labels_by_the_same_share():
    clips = {
        "flow": torch.tensor([0, 127], dtype=torch.int8)
        .view(2, 1, 1, 1, 1)
        .expand(2, 6, 2, 32, 32),
        "mhi": torch.zeros(2, 4, 1, 48, 48, dtype=torch.uint8),
    }
    torch.manual_seed(0)
    draws = [augmented(clips, NETWORK, Augmentation(mixup=1), torch.eye(2)) for _ in range(20)]
    assert any(0.1 < labels[0, 0] < 0.9 for _, labels in draws)
    for inputs, labels in draws:
        torch.testing.assert_close(inputs["flow"].mean((1, 2, 3, 4)), labels[:, 1])
