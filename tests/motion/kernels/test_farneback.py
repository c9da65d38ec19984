"""Our kernels give OpenCV's flow."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import motion
from motion.kernels import farneback, filters
from tests.footage import greys, sliding
from tests.motion.references import PRESETS, error_against_opencv, swirling

SIZES = [(112, 112), (128, 170), (65, 67), (131, 270), (31, 17), (7, 40), (40, 9), (2, 2)]
every_preset = pytest.mark.parametrize("preset", PRESETS)
our_back_ends = pytest.mark.parametrize("backend", ["numba", "torch"])


@our_back_ends
@every_preset
@pytest.mark.parametrize("size", SIZES)
def test_flow_equals_opencvs_at_any_size(size, preset, backend):
    before, after = swirling(*size)
    assert error_against_opencv(before, after, preset, backend) < 1e-3


@pytest.fixture(scope="module")
def real_pairs(real_data):
    """The first and the second frames of four pairs from each real video."""
    videos = sorted(real_data.glob("*/videos/**/*.*"))
    assert len(videos) >= 10
    clips = [greys(path, (112, 112)) for path in videos]
    before = np.concatenate([frames[0:48:12] for frames in clips])
    after = np.concatenate([frames[1:49:12] for frames in clips])
    return before, after


@our_back_ends
@every_preset
def test_flow_equals_opencvs_on_real_clips(real_pairs, preset, backend):
    before, after = real_pairs
    assert error_against_opencv(before, after, preset, backend) < 1e-3


@every_preset
def test_flow_in_black_bars_is_zero_or_far_from_subnormal(preset):
    before, after = np.pad(swirling(48, 112), [(0, 0), (0, 0), (32, 32), (0, 0)])
    sizes = np.abs(motion.farneback(before, after, preset=preset))
    assert sizes[sizes > 0].min() > 1e-13


def test_pairs_that_share_a_frame_give_the_flow_of_separate_pairs():
    brightening = np.arange(5, dtype=np.uint8)[:, None, None]
    frames = sliding(5, 64, 80, dx=2, channels=1) + brightening
    shared = motion.farneback(frames[:-1].copy(), frames[1:].copy())
    separate = [motion.farneback(frames[[n]], frames[[n + 1]])[0] for n in range(4)]
    np.testing.assert_array_equal(shared, separate)


@pytest.mark.parametrize("pixel", [(0, 0), (31, 40), (63, 79)])
def test_a_frame_that_differs_from_the_last_in_one_pixel_is_not_taken_for_it(pixel):
    frames = sliding(3, 64, 80, dx=2, channels=1)
    before = frames[:-1].copy()
    before[1][pixel] ^= 128
    together = motion.farneback(before, frames[1:])
    np.testing.assert_array_equal(together[1:], motion.farneback(before[1:], frames[2:]))


@pytest.mark.parametrize("gain", [0, 5])
def test_flow_is_the_same_in_batches_of_any_size(gain, monkeypatch):
    frames = sliding(8, 64, 80, dx=1, channels=1) + np.arange(8, dtype=np.uint8)[:, None, None]
    pairs = np.array([[n, n + 1] for n in range(7)])
    at_once = farneback.flow(frames, frames, pairs, filters.PRESETS["default"], gain)
    monkeypatch.setattr(farneback, "BATCH_PAIRS", 3)
    in_batches = farneback.flow(frames, frames, pairs, filters.PRESETS["default"], gain)
    np.testing.assert_array_equal(in_batches, at_once)


def test_threads_do_not_share_working_memory():
    def flow_along(frames):
        return motion.farneback(frames[:-1], frames[1:])

    clips = [sliding(20, 64, 64, dx=seed, seed=seed, channels=1) for seed in range(4)]
    expected = [flow_along(frames) for frames in clips]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(flow_along, clips))
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("gain", [0.5, 127 / 20, 500])
def test_the_kernel_rounds_and_clips_as_numpy_does(gain):
    frames = sliding(3, 40, 53, dx=2, dy=-1, channels=1)
    pairs = np.array([[0, 1], [2, 1]])
    exact = farneback.flow(frames, frames, pairs, filters.PRESETS["default"])
    stored = farneback.flow(frames, frames, pairs, filters.PRESETS["default"], gain)
    assert stored.dtype == np.int8
    np.testing.assert_array_equal(stored, np.rint((exact * np.float32(gain)).clip(-127, 127)))
