import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

import motion
from motion.kernels import jit
from tests.footage import greys, sliding, texture

# The protocol's table, in the order of OpenCV's arguments.
PRESETS = {
    "default": (0.5, 3, 15, 3, 5, 1.2),
    "smooth": (0.5, 5, 21, 5, 7, 1.5),
    "fast": (0.5, 3, 9, 2, 5, 1.1),
}
every_preset = pytest.mark.parametrize("preset", PRESETS)
our_back_ends = pytest.mark.parametrize("backend", ["numba", "torch"])


def error_against_opencv(before, after, preset, backend):
    ours = motion.farneback(before, after, preset=preset, backend=backend)
    pairs = zip(before, after, strict=True)
    theirs = np.stack(
        [cv2.calcOpticalFlowFarneback(a, b, None, *PRESETS[preset], 0) for a, b in pairs]
    )
    assert (ours.dtype, ours.shape) == (np.float32, (len(before), 2, *before.shape[1:]))
    return np.linalg.norm(ours - theirs.transpose(0, 3, 1, 2), axis=1).mean()


def swirling(height, width):
    """Two textures, each turned and zoomed about the centre, so that the flow is not uniform."""
    before = np.stack([texture(height, width, seed, 1).reshape(height, width) for seed in (0, 1)])
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), 3, 1.04)
    matrix[:, 2] += 0.7, -0.4
    after = [
        cv2.warpAffine(x, matrix, (width, height), borderMode=cv2.BORDER_REFLECT) for x in before
    ]
    return before, np.stack(after)


@our_back_ends
@every_preset
@pytest.mark.parametrize(
    "size", [(112, 112), (128, 170), (65, 67), (131, 270), (31, 17), (7, 40), (40, 9), (2, 2)]
)
def test_flow_equals_opencvs_at_any_size(size, preset, backend):
    assert error_against_opencv(*swirling(*size), preset, backend) < 1e-3


@our_back_ends
@every_preset
def test_flow_equals_opencvs_on_real_clips(real_data, preset, backend):
    videos = sorted(real_data.glob("*/videos/**/*.*"))
    assert len(videos) >= 10
    clips = [greys(path, (112, 112)) for path in videos]
    before, after = (np.concatenate([c[k : k + 48 : 12] for c in clips]) for k in (0, 1))
    assert error_against_opencv(before, after, preset, backend) < 1e-3


@pytest.mark.parametrize("backend", ["numba", "torch", "opencv"])
def test_flow_is_x_then_y_in_pixels(backend):
    frames = sliding(2, 96, 96, dx=3, dy=-2, channels=1)
    field = motion.farneback(frames[:1], frames[1:], backend=backend)[0]
    assert np.median(field, axis=(1, 2)) == pytest.approx([3, -2], abs=0.05)


@every_preset
def test_flow_in_black_bars_is_zero_or_far_from_subnormal(preset):
    before, after = np.pad(swirling(48, 112), [(0, 0), (0, 0), (32, 32), (0, 0)])
    sizes = np.abs(motion.farneback(before, after, preset=preset))
    assert sizes[sizes > 0].min() > 1e-13


def test_pairs_that_share_a_frame_give_the_flow_of_separate_pairs():
    frames = sliding(5, 64, 80, dx=2, channels=1) + np.arange(5, dtype=np.uint8)[:, None, None]
    shared = motion.farneback(frames[:-1], frames[1:])
    np.testing.assert_array_equal(shared, motion.farneback(frames[:-1].copy(), frames[1:].copy()))


def test_strided_and_empty_input_is_taken():
    before, after = swirling(50, 70)
    flipped = motion.farneback(before[..., ::-1], after[..., ::-1])
    np.testing.assert_array_equal(
        flipped, motion.farneback(before[..., ::-1].copy(), after[..., ::-1].copy())
    )
    assert motion.farneback(before[:0], after[:0]).shape == (0, 2, 50, 70)


def test_threads_do_not_share_working_memory():
    frames = [sliding(20, 64, 64, dx=seed, seed=seed, channels=1) for seed in range(4)]
    expected = [motion.farneback(f[:-1], f[1:]) for f in frames]
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(
            list(pool.map(lambda f: motion.farneback(f[:-1], f[1:]), frames)), expected
        )


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        (np.zeros((1, 8, 8)), np.zeros((1, 8, 8)), "uint8"),
        (np.zeros((8, 8), np.uint8), np.zeros((8, 8), np.uint8), "share a shape"),
        (np.zeros((1, 8, 8), np.uint8), np.zeros((2, 8, 8), np.uint8), "share a shape"),
        (np.zeros((1, 1, 8), np.uint8), np.zeros((1, 1, 8), np.uint8), "from 2x2"),
    ],
)
def test_wrong_frames_are_refused(before, after, message):
    with pytest.raises(ValueError, match=message):
        motion.farneback(before, after)


CHECK = """
import sys
from motion.kernels import jit
jit.LANES = int(sys.argv[1])
from motion.kernels.farneback import _solve_level
from tests.motion.streams.test_flow import error_against_opencv, swirling
for size in [(112, 112), (65, 83), (131, 270), (7, 40), (2, 2)]:
    assert error_against_opencv(*swirling(*size), "default", "numba") < 1e-3, size
print(sum(_solve_level.stats.cache_misses.values()))
"""


@pytest.mark.slow
def test_jobs_that_start_at_once_compile_once_and_for_another_cpus_width_of_vector(tmp_path):
    command = [sys.executable, "-c", CHECK, str({8: 16, 16: 8}[jit.LANES])]
    plain = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    jobs = [
        subprocess.Popen(command, env=plain, stdout=subprocess.PIPE, text=True) for _ in range(3)
    ]
    assert sorted(job.communicate()[0].strip() for job in jobs) == ["0", "0", "1"]


@pytest.mark.parametrize(("features", "lanes"), [("+avx2,+avx512f", 16), ("+avx2,-avx512f", 8)])
def test_vectors_are_as_wide_as_the_cpu_that_numba_compiles_for(features, lanes):
    script = f"from motion.kernels.jit import LANES; assert LANES == {lanes}"
    environment = os.environ | {"NUMBA_CPU_FEATURES": features}
    assert (
        subprocess.run([sys.executable, "-c", script], env=environment, check=False).returncode == 0
    )


def test_importing_motion_loads_nothing_heavy_and_the_torch_kernels_need_no_other_library():
    script = """
import sys, motion
assert not {"numpy", "torch"} & set(sys.modules)
sys.modules.update(dict.fromkeys(["av", "numba", "pydantic", "zarr", "numcodecs", "yaml"]))
import benchmarks.flow, motion.kernels.tensors
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
