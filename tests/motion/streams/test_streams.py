"""Eq. 1-3, from a video file to the arrays that are stored."""

import hashlib

import cv2
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from motion.kernels import farneback, tensors
from motion.kernels.filters import PRESETS
from motion.streams import sample as sampling
from motion.streams.extractor import compute_streams
from motion.streams.kinds import FlowStream, MhiStream
from motion.streams.sample import frames_needed, sample_times
from motion.video.pixels import reduce
from motion.video.sources.files import FileSource
from tests.footage import FLOW, MHI, RGB, clip_of, greys, sampled, sliding, write_video


def history_by_the_equations(frames, delta, tau):
    history = [np.zeros(frames.shape[1:], int)]
    for t in range(1, len(frames)):
        moved = np.abs(frames[t].astype(int) - frames[t - 1]) > delta
        history.append(np.where(moved, tau, np.maximum(0, history[-1] - 1)))
    return np.stack(history)


def count_passes(monkeypatch):
    """Return a list that grows each time that a file is decoded."""
    passes = []
    decode = FileSource.decode
    monkeypatch.setattr(FileSource, "decode", lambda *given: passes.append(1) or decode(*given))
    return passes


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
    kept, places = frames[needed], np.searchsorted(needed, times)
    np.testing.assert_array_equal(stream.computer()(kept[:, None], places), expected)

    # In a batch, another clip lies just before this one.
    batch = torch.from_numpy(np.concatenate([255 - kept, kept]))
    starts = np.full(outputs, len(kept))
    batched = tensors.motion_history(batch, places + starts, starts, delta, tau)
    np.testing.assert_array_equal(batched, expected)


def test_sampled_times_are_those_of_the_protocol():
    assert sample_times(11, FlowStream(frames=4)).tolist() == [1, 4, 7, 10]
    assert sample_times(3, FlowStream(frames=4)).tolist() == [1, 1, 2, 2]
    assert sample_times(11, RGB).tolist() == [0, 5, 10]


@given(st.integers(2, 100_000), st.integers(2, 300))
def test_sampled_times_span_the_clip_evenly(count, outputs):
    times = sample_times(count, FlowStream(frames=outputs))
    assert (len(times), times[0], times[-1]) == (outputs, 1, count - 1)
    assert np.diff(times).min() >= 0
    assert np.ptp(np.diff(times)) <= 2
    assert (
        np.abs(times - (1 + np.arange(outputs) * (count - 2) / (outputs - 1))).max() <= 0.5 + 1e-9
    )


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
        exact = cv2.calcOpticalFlowFarneback(
            frames[t - 1], frames[t], None, 0.5, 3, 15, 3, 5, 1.2, 0
        )
        assert np.abs(field - exact.transpose(2, 0, 1).clip(-2.5, 2.5) * 127 / 2.5).max() < 0.55
    assert np.median(stored[1, 0]) == 127


@pytest.mark.parametrize(("memory", "decodes"), [(2**20, 1), (40_000, 2)])
def test_a_clip_too_long_to_keep_is_decoded_twice_with_the_same_result(
    tmp_path, monkeypatch, memory, decodes
):
    clip = clip_of(write_video(tmp_path / "a.mp4", sliding(60)))
    expected = compute_streams(clip, [FLOW, MHI])
    passes = count_passes(monkeypatch)
    samples = sampled(tmp_path / "a.mp4", [FLOW, MHI], memory=memory)
    assert len(passes) == decodes
    for sample, stream, wanted in zip(samples, [FLOW, MHI], expected, strict=True):
        np.testing.assert_array_equal(stream.computer()(sample.frames, sample.times), wanted)


@pytest.mark.parametrize(("pixels", "decodes"), [(2**20, 1), (40_000, 2)])
def test_only_the_rgb_frames_that_are_stored_are_converted(tmp_path, monkeypatch, pixels, decodes):
    clip = clip_of(write_video(tmp_path / "a.mp4", sliding(60)))
    frames, times, _ = sampled(tmp_path / "a.mp4", [RGB])[0]
    passes = count_passes(monkeypatch)
    converted = []
    convert = reduce.rgb_planes
    monkeypatch.setattr(sampling, "MAX_HELD_PIXELS", pixels)
    monkeypatch.setattr(reduce, "rgb_planes", lambda x: converted.append(x) or convert(x))
    np.testing.assert_array_equal(compute_streams(clip, [RGB])[0], frames[times])
    assert len(passes) == decodes
    assert len(converted) == RGB.frames


def test_streams_of_one_size_share_their_frames(tmp_path):
    path = write_video(tmp_path / "a.mp4", sliding(20))
    flow, mhi = sampled(path, [FlowStream(size=32), MhiStream(size=32)])
    assert np.shares_memory(flow.frames, mhi.frames)
    np.testing.assert_array_equal(mhi.frames[:, 0], greys(tmp_path / "a.mp4", (32, 32)))


@pytest.mark.parametrize("gain", [0.5, 127 / 20, 500])
def test_the_kernel_rounds_and_clips_as_numpy_does(gain):
    frames, pairs = sliding(3, 40, 53, dx=2, dy=-1, channels=1), np.array([[0, 1], [2, 1]])
    exact = farneback.flow(frames, frames, pairs, PRESETS["default"])
    stored = farneback.flow(frames, frames, pairs, PRESETS["default"], gain)
    assert stored.dtype == np.int8
    np.testing.assert_array_equal(stored, np.rint((exact * np.float32(gain)).clip(-127, 127)))


def test_frames_survive_the_growth_of_their_buffer(tmp_path, monkeypatch):
    path = write_video(tmp_path / "a.mp4", sliding(60))
    (expected,) = sampled(path, [FLOW])
    monkeypatch.setattr(sampling, "GROWTH_BYTES", 7 * 32 * 32)
    np.testing.assert_array_equal(sampled(path, [FLOW])[0].frames, expected.frames)


def test_output_changes_only_with_a_new_stream_version(tmp_path):
    """If this fails, raise the stream's `version`, and only then renew these values."""
    y, x, t = np.ogrid[:60, :90, :10]
    waves = 128 + 60 * np.sin((x - 1.5 * t) / 5) + 50 * np.cos((y + 0.5 * t) / 4 + x / 11)
    frames = waves.astype(np.uint8).transpose(2, 0, 1)[..., None].repeat(3, -1)
    clip = clip_of(write_video(tmp_path / "a.mkv", frames, codec="ffv1", pixels="bgr0"))
    flow, mhi, rgb = compute_streams(clip, [FLOW, MHI, RGB])
    # Rounding differs a little between CPUs, so these are sums with fixed weights, not hashes.
    weights = np.frombuffer(hashlib.shake_128(b"golden").digest(rgb.size), np.uint8) / 255
    sums = {
        s.name: float(a.ravel() @ weights[: a.size])
        for s, a in [(FLOW, flow), (MHI, mhi), (RGB, rgb)]
    }
    assert sums == pytest.approx(
        {"flow-9454a1cada4d": 4118, "mhi-a6f46f2ad20a": 9162, "rgb-3fc679eb74b4": 1810002}, abs=15
    )
