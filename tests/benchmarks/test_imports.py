"""The kernels' benchmarks run on a GPU machine that has only torch, NumPy and OpenCV."""

import subprocess
import sys

import pytest

SCRIPT = """
import sys, motion
assert not {"numpy", "torch"} & set(sys.modules)
sys.modules.update(dict.fromkeys(["av", "numba", "pydantic", "zarr", "numcodecs", "yaml"]))
import benchmarks.flow, benchmarks.gpu, benchmarks.traffic, motion.kernels.tensors
"""


@pytest.mark.slow
def test_importing_motion_loads_nothing_heavy_and_the_torch_kernels_need_no_other_library():
    subprocess.run([sys.executable, "-c", SCRIPT], check=True)
