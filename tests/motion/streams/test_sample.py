"""Which frames a stream gets of a clip, and how often the clip is decoded for them."""

import subprocess
import sys
from unittest.mock import create_autospec

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion.streams import sample as sampling
from motion.streams.extractor import Extractor, compute_streams
from motion.streams.kinds import FlowStream, MhiStream
from motion.streams.sample import sample_times
from motion.video.pixels import reduce
from motion.video.sources.files import FileSource
from motion.video.sources.memory import MemorySource
from tests.footage import FLOW, MHI, RGB, clip_of, greys, sampled, sliding, write_video


def spy(monkeypatch, owner, name):
    """Count the calls of a function or a method, which works as before."""
    function = getattr(owner, name)
    counting = create_autospec(function, side_effect=function)
    monkeypatch.setattr(owner, name, counting)
    return counting


def test_sampled_times_are_those_of_the_protocol():
    assert sample_times(11, FlowStream(frames=4)).tolist() == [1, 4, 7, 10]
    assert sample_times(3, FlowStream(frames=4)).tolist() == [1, 1, 2, 2]
    assert sample_times(11, RGB).tolist() == [0, 5, 10]


@given(st.integers(2, 100_000), st.integers(2, 300))
def test_sampled_times_span_the_clip_evenly(count, outputs):
    times = sample_times(count, FlowStream(frames=outputs))
    assert len(times) == outputs
    assert times[0] == 1
    assert times[-1] == count - 1
    assert np.diff(times).min() >= 0
    assert np.ptp(np.diff(times)) <= 2
    exact = 1 + np.arange(outputs) * (count - 2) / (outputs - 1)
    assert np.abs(times - exact).max() <= 0.5 + 1e-9


@pytest.mark.parametrize(("memory", "decodes"), [(2**20, 1), (40_000, 2)])
def test_a_clip_too_long_to_keep_is_decoded_twice_with_the_same_result(
    tmp_path, monkeypatch, memory, decodes
):
    clip = clip_of(write_video(tmp_path / "a.mp4", sliding(60)))
    expected = compute_streams(clip, [FLOW, MHI])
    decode = spy(monkeypatch, FileSource, "decode")
    samples = sampled(tmp_path / "a.mp4", [FLOW, MHI], memory=memory)
    assert decode.call_count == decodes
    for sample, stream, wanted in zip(samples, [FLOW, MHI], expected, strict=True):
        np.testing.assert_array_equal(stream.computer()(sample.frames, sample.times), wanted)


@pytest.mark.parametrize(("pixels", "decodes"), [(2**20, 1), (40_000, 2)])
def test_only_the_rgb_frames_that_are_stored_are_converted(tmp_path, monkeypatch, pixels, decodes):
    clip = clip_of(write_video(tmp_path / "a.mp4", sliding(60)))
    frames, times, _ = sampled(tmp_path / "a.mp4", [RGB])[0]
    decode = spy(monkeypatch, FileSource, "decode")
    convert = spy(monkeypatch, reduce, "rgb_planes")
    monkeypatch.setattr(sampling, "MAX_HELD_PIXELS", pixels)
    np.testing.assert_array_equal(compute_streams(clip, [RGB])[0], frames[times])
    assert decode.call_count == decodes
    assert convert.call_count == RGB.frames


def test_streams_of_one_size_share_their_frames(tmp_path):
    path = write_video(tmp_path / "a.mp4", sliding(20))
    flow, mhi = sampled(path, [FlowStream(size=32), MhiStream(size=32)])
    assert np.shares_memory(flow.frames, mhi.frames)
    np.testing.assert_array_equal(mhi.frames[:, 0], greys(tmp_path / "a.mp4", (32, 32)))


def test_frames_survive_the_growth_of_their_buffer(tmp_path, monkeypatch):
    path = write_video(tmp_path / "a.mp4", sliding(60))
    (expected,) = sampled(path, [FLOW])
    monkeypatch.setattr(sampling, "GROWTH_BYTES", 7 * 32 * 32)
    np.testing.assert_array_equal(sampled(path, [FLOW])[0].frames, expected.frames)


def test_rgb_frames_of_a_long_source_that_is_read_once_take_one_pass(monkeypatch):
    monkeypatch.setattr(sampling, "MAX_HELD_PIXELS", 40_000)
    frames = sliding(61)
    (clip,) = Extractor([RGB]).extract(MemorySource(iter(frames)))
    np.testing.assert_array_equal(clip.stored, frames[[0, 30, 60]].transpose(0, 3, 1, 2))


def test_a_sample_of_rgb_has_every_frame_so_that_prediction_can_tell_stillness(tmp_path):
    path = write_video(tmp_path / "a.mp4", sliding(20))
    (sample,) = Extractor([RGB]).sample(FileSource(clip_of(path)))
    assert len(sample.frames) == 20


@pytest.mark.slow
def test_a_short_clip_reserves_little_memory(tmp_path):
    script = """
import resource, sys
from pathlib import Path
from tests.footage import extracted
extracted(Path(sys.argv[1]))
pages = int(Path("/proc/self/statm").read_text().split()[0])
room = pages * resource.getpagesize() + 100 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (room, room))
extracted(Path(sys.argv[1]))
"""
    subprocess.run([sys.executable, "-c", script, write_video(tmp_path / "a.mp4")], check=True)
