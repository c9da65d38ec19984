"""Eq. 1-3, from a video file to the arrays that are stored."""

import hashlib

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from motion.kernels import tensors
from motion.streams.extractor import compute_streams
from motion.streams.kinds import FlowStream, MhiStream
from motion.streams.sample import frames_needed, sample_times
from tests.footage import FLOW, LOSSLESS, MHI, RGB, clip_of, sliding, write_video
from tests.motion.references import history_by_the_equations, opencv_flow


def test_history_is_set_by_a_change_above_delta_and_fades_by_one():
    pixel = np.array([100, 115, 131, 131, 131, 131, 100, 100], np.uint8)
    frames = np.broadcast_to(pixel[:, None, None, None], (8, 1, 2, 2)).copy()
    stream = MhiStream(frames=7, size=2, delta=15, tau=3)
    history = stream.computer()(frames, np.arange(1, 8))
    assert history[:, 0, 0].tolist() == [0, 3, 2, 1, 0, 3, 2]


@given(st.integers(2, 90), st.integers(1, 12), st.integers(0, 254), st.integers(1, 255))
def test_history_is_exact_on_every_back_end_from_the_needed_frames_alone(
    count, outputs, delta, tau
):
    rng = np.random.default_rng(count)
    frames = rng.integers(0, 256, (count, 5, 13), np.uint8) * (rng.random((count, 5, 13)) < 0.05)
    stream = MhiStream(frames=outputs, size=(5, 13), delta=delta, tau=tau)
    times = sample_times(count, stream)
    expected = history_by_the_equations(frames, delta, tau)[times]
    needed = frames_needed(times, stream)
    kept = frames[needed]
    places = np.searchsorted(needed, times)
    np.testing.assert_array_equal(stream.computer()(kept[:, None], places), expected)

    # In a batch, another clip lies just before this one.
    batch = torch.from_numpy(np.concatenate([255 - kept, kept]))
    starts = np.full(outputs, len(kept))
    batched = tensors.motion_history(batch, places + starts, starts, delta, tau)
    np.testing.assert_array_equal(batched, expected)


def test_a_40_frame_clip_has_no_blank_field(tmp_path):
    stream = FlowStream()
    clip = clip_of(write_video(tmp_path / "a.mp4", sliding(40, 112, 112, dx=2)))
    (flow,) = compute_streams(clip, [stream])
    across = np.median(flow[:, 0], axis=(1, 2))
    assert across.tolist() == [round(2 * 127 / 20)] * 128


def test_each_field_is_opencvs_between_its_frame_and_the_one_before_clipped_and_rounded():
    image = sliding(1, 64, 64, channels=1)[0]
    frames = np.stack([np.roll(image, shift, 1) for shift in (0, 1, 0, 4, 2)])
    stream = FlowStream(frames=3, size=64, limit=2.5)
    stored = stream.computer()(frames[:, None], np.array([1, 3, 3]))
    for field, t in zip(stored, [1, 3, 3], strict=True):
        exact = opencv_flow(frames[t - 1], frames[t]).clip(-2.5, 2.5) * 127 / 2.5
        assert np.abs(field - exact).max() < 0.55
    assert np.median(stored[1, 0]) == 127


def test_output_changes_only_with_a_new_stream_version(tmp_path):
    """If this fails, raise the stream's `version`, and only then renew these values."""
    y, x, t = np.ogrid[:60, :90, :10]
    waves = 128 + 60 * np.sin((x - 1.5 * t) / 5) + 50 * np.cos((y + 0.5 * t) / 4 + x / 11)
    frames = waves.astype(np.uint8).transpose(2, 0, 1)[..., None].repeat(3, -1)
    clip = clip_of(write_video(tmp_path / "a.mkv", frames, **LOSSLESS))
    flow, mhi, rgb = compute_streams(clip, [FLOW, MHI, RGB])
    # Rounding differs a little between CPUs, so these are sums with fixed weights, not hashes.
    weights = np.frombuffer(hashlib.shake_128(b"golden").digest(rgb.size), np.uint8) / 255
    golden = [
        (FLOW, flow, "flow-9454a1cada4d", 4118),
        (MHI, mhi, "mhi-a6f46f2ad20a", 9162),
        (RGB, rgb, "rgb-3fc679eb74b4", 1810002),
    ]
    for stream, stored, name, weighted_sum in golden:
        assert stream.name == name
        assert stored.ravel() @ weights[: stored.size] == pytest.approx(weighted_sum, abs=15)
