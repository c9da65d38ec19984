"""What `motion.kernels.jit` changes in Numba, on a small kernel in a copy of the package."""

import shutil
import sys

import numba
import numpy as np
import pytest
from filelock import FileLock, Timeout

from motion.kernels import jit
from tests.projects import edit, run
from workflow.jobs.environment import PROJECT

STEP = "from motion.kernels.jit import step\n@step\ndef one():\n    return 1\n"
KERNEL = """
from motion.kernels.jit import kernel
from motion.kernels.one import one
@kernel
def twice():
    return 2 * one()
"""
CALL = """
import sys
from motion.kernels.two import twice
print(twice(), len(twice.stats.cache_hits), "numba.np.arraymath" in sys.modules)
"""


def test_the_cache_spares_loading_the_compiler_and_hides_no_edit_to_a_step_in_another_file(
    tmp_path,
):
    def call():
        return run(sys.executable, "-B", "-c", CALL, cwd=tmp_path, NUMBA_CACHE_DIR="cache").split()

    kernels = shutil.copytree(PROJECT / "motion", tmp_path / "motion") / "kernels"
    (kernels / "one.py").write_text(STEP)
    (kernels / "two.py").write_text(KERNEL)
    assert (call(), call()) == (["2", "0", "True"], ["2", "1", "False"])
    edit(kernels / "one.py", "return 1", "return 3")
    assert call() == ["6", "0", "True"]


def first(values):
    return values[0]


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "_cache_folder", lambda: str(tmp_path))
    return jit.kernel(first)


def test_a_kernel_is_saved_under_a_lock(kernel, monkeypatch):
    def save(*_):
        with pytest.raises(Timeout), FileLock(f"{kernel.stats.cache_path}/first.lock", timeout=0):
            pass
        saved.append(True)

    saved = []
    monkeypatch.setattr(kernel._cache, "save_overload", save)
    assert (kernel(np.ones(1)), saved) == (1, [True])


def test_a_kernel_counts_no_references(kernel):
    counted = []
    for function in (kernel, numba.njit(first)):
        function(np.ones(1))
        counted.append("NRT_decref" in function.inspect_llvm(function.signatures[0]))
    assert counted == [False, True]
