"""What the torch back end asks of a GPU, and how it keeps a batch's clips apart."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.utils._python_dispatch import TorchDispatchMode

from benchmarks.flow import frame_pairs
from benchmarks.traffic import flow_traffic, history_traffic
from motion.kernels import tensors
from motion.kernels.filters import PRESETS
from tests.footage import sliding
from tests.motion.references import error_against_opencv, history_by_the_equations


@pytest.mark.parametrize(
    ("traffic", "limits"),
    [
        (flow_traffic, {"bytes": 27.5e6, "launches": 150, "copies": 4, "transfers": 1}),
        (history_traffic, {"bytes": 185e6, "launches": 27, "copies": 6, "transfers": 4}),
    ],
)
def test_a_batch_keeps_to_its_traffic_and_never_makes_the_host_wait(traffic, limits):
    n_items, counts = traffic()
    counts["bytes"] /= n_items
    for name, limit in limits.items():
        assert 0 < counts[name] <= limit, name
    assert counts["waits"] == 0


def test_flow_between_repeated_frames_equals_opencvs(real_data):
    frames, _ = frame_pairs(real_data / "hmdb51/videos", 112)
    assert error_against_opencv(frames, frames, "default", "torch") < 1e-3


@given(st.lists(st.integers(2, 60), min_size=1, max_size=4), st.integers(1, 20), st.integers(1, 40))
def test_history_is_exact_for_clips_of_any_lengths_at_any_times(lengths, outputs, tau):
    rng = np.random.default_rng(lengths)
    clips = [(rng.random((n, 3, 7)) < 0.04).astype(np.uint8) * 99 for n in lengths]
    times = [np.sort(rng.integers(1, n, outputs)) for n in lengths]
    starts = np.cumsum([0, *lengths[:-1]]).repeat(outputs)
    frames = torch.from_numpy(np.concatenate(clips))
    found = tensors.motion_history(frames, np.concatenate(times) + starts, starts, 15, tau)
    expected = [
        history_by_the_equations(clip, 15, tau)[clip_times]
        for clip, clip_times in zip(clips, times, strict=True)
    ]
    np.testing.assert_array_equal(found, np.concatenate(expected))


def test_a_large_gpu_gets_no_batch_of_small_frames_that_cudnn_refuses(monkeypatch):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (80 * 2**30, 80 * 2**30))
    monkeypatch.setattr(torch.cuda, "memory_reserved", lambda _: 0)
    monkeypatch.setattr(torch.cuda, "memory_allocated", lambda _: 0)
    assert tensors.pairs_per_batch(32, 32, torch.device("cuda")) == 65_535


class Precisions(TorchDispatchMode):
    """Notes how cuBLAS and oneDNN are set at each matrix product, and the product's type."""

    def __init__(self):
        super().__init__()
        self.seen = set()

    def __torch_dispatch__(self, function, types, arguments=(), options=None):
        result = function(*arguments, **options or {})
        if function.overloadpacket in (torch.ops.aten.mm, torch.ops.aten.bmm):
            cublas = torch.backends.cuda.matmul.fp32_precision
            onednn = torch.backends.mkldnn.matmul.fp32_precision
            self.seen.add((cublas, onednn, result.dtype))
        return result


def test_flow_is_in_full_float32_whatever_the_caller_has_chosen():
    frames = torch.from_numpy(sliding(2, channels=1))
    expected = tensors.flow(frames[:1], frames[1:], PRESETS["default"])
    torch.set_float32_matmul_precision("medium")
    try:
        with torch.autocast("cpu"), Precisions() as precisions:
            found = tensors.flow(frames[:1], frames[1:], PRESETS["default"])
        assert torch.backends.cuda.matmul.allow_tf32
    finally:
        torch.set_float32_matmul_precision("highest")
    assert precisions.seen == {("ieee", "ieee", torch.float32)}
    assert torch.equal(found, expected)
