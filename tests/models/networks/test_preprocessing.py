"""The square around the motion, which compact networks see."""

import numpy as np
import pytest
import torch

from models.backbones.settings import Preprocessing
from models.networks.inputs import evaluation_inputs
from models.networks.preprocessing import (
    crop_time,
    cut_square,
    find_moving_square,
    preprocess,
    remove_camera_motion,
    resample_time,
)
from models.training.clips import StoredClips
from tests import runs
from tests.footage import FLOW, MHI, RGB

SETTINGS = Preprocessing(size=8, frames=2)


def test_steps_are_means_over_equal_spans_of_time():
    clip = torch.arange(6.0).view(1, 1, 6, 1, 1)
    assert resample_time(clip, 3).flatten().tolist() == pytest.approx([0.5, 2.5, 4.5])
    quarters = resample_time(clip, 4)
    assert quarters.flatten().tolist() == pytest.approx([1 / 3, 5 / 3, 10 / 3, 14 / 3])
    second_half = crop_time(clip, 3, starts=torch.tensor([0.5]), lengths=torch.tensor([0.5]))
    assert second_half.flatten().tolist() == pytest.approx([3, 4, 5])


def test_a_pan_is_taken_out_and_padding_stays_still():
    person = torch.zeros(1, 2, 3, 20, 20)
    pan = torch.zeros_like(person)
    person[:, 1, :, 8:12, 8:12] = 0.5
    pan[:, 0, :, 4:16] = 0.2
    torch.testing.assert_close(remove_camera_motion(person + pan), person)
    torch.testing.assert_close(remove_camera_motion(person), person)


def test_the_square_follows_a_walker_and_stays_put_around_a_gesture():
    walker = torch.zeros(1, 8, 100, 100)
    gesture = torch.zeros_like(walker)
    for step, swing in enumerate([0, 10, 10, 0, 0, 10, 10, 0]):
        walker[0, step, 30:60, 10 + 10 * step : 14 + 10 * step] = 1
        gesture[0, step, 20:24, 50 + swing : 54 + swing] = 1
    centres, side = find_moving_square(walker)
    assert centres[0, :, 0].tolist() == pytest.approx([45] * 8)
    assert centres[0, :, 1].tolist() == pytest.approx(list(range(12, 92, 10)), abs=4)
    assert side.item() == pytest.approx(5 * 30 / 12**0.5, rel=0.01)
    centres, side = find_moving_square(gesture)
    torch.testing.assert_close(centres[0], torch.tensor([22.0, 57.0]).expand(8, 2))
    assert side.item() == pytest.approx(35)


def test_a_square_is_area_averaged_and_zero_outside_the_picture():
    clips = torch.rand(1, 2, 1, 8, 8)
    cut = cut_square(clips, torch.tensor([[[4.0, 8.0]]]), torch.tensor([8.0]), 4)
    wanted = torch.nn.functional.avg_pool3d(clips[..., 4:], (1, 2, 2))
    torch.testing.assert_close(cut, torch.nn.functional.pad(wanted, (0, 2)))


def test_slow_and_fast_clips_come_out_alike():
    slow = torch.zeros(1, FLOW.frames, 2, *FLOW.size, dtype=torch.int8)
    slow[:, :, 0, 10:20, 12:16] = 10
    torch.testing.assert_close(
        preprocess(slow, FLOW, SETTINGS), preprocess(slow * 8, FLOW, SETTINGS)
    )


@pytest.mark.parametrize("stream", [FLOW, MHI, RGB])
def test_a_still_clip_stays_still(stream):
    still = torch.zeros(1, stream.frames, stream.channels, *stream.size, dtype=torch.uint8)
    assert not preprocess(still, stream, SETTINGS).any()


@pytest.mark.parametrize("room", [0, 2**20])
@pytest.mark.parametrize("frame_repeats", [None, 1])
def test_the_loader_gives_what_a_saved_model_computes(tmp_path, monkeypatch, frame_repeats, room):
    """So an attacker's one frame is preprocessed with no help from the others."""
    monkeypatch.setattr("models.training.clips.MAX_CACHED_BYTES", room)
    source = runs.source(tmp_path, 3)
    plain = runs.network_config(frame_repeats=frame_repeats)
    architecture = plain.architecture.model_copy(update={"preprocessing": SETTINGS})
    config = plain.model_copy(update={"architecture": architecture})
    moments = np.array([[0.1], [0.9]]) if frame_repeats else None
    wanted = evaluation_inputs(StoredClips(source, plain).load([2, 0], moments), config)
    assert wanted["flow"].shape == (2, 2, 1 if frame_repeats else 2, 8, 8)
    clips = StoredClips(source, config)
    for _ in range(2):
        found = evaluation_inputs(clips.load([2, 0], moments), config)
        torch.testing.assert_close(found, wanted, atol=1e-3, rtol=0)
