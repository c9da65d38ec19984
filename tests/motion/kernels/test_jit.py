"""What `motion.kernels.jit` changes in Numba."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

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
import json, sys
from motion.kernels.two import twice
result = twice()
was_cached = bool(twice.stats.cache_hits)
loaded_compiler = "numba.np.arraymath" in sys.modules
print(json.dumps({"result": result, "cached": was_cached, "compiler": loaded_compiler}))
"""
COMPILE_AND_CHECK = """
import sys
from motion.kernels import jit
jit.LANES = int(sys.argv[1])
from motion.kernels.farneback import _solve_level
from tests.motion.references import error_against_opencv, swirling
for size in [(112, 112), (65, 83), (131, 270), (7, 40), (2, 2)]:
    assert error_against_opencv(*swirling(*size), "default", "numba") < 1e-3, size
print(sum(_solve_level.stats.cache_misses.values()))
"""
LIBRARY = """
import numba

@numba.njit(cache=True)
def theirs():
    return 1

def ours():
    return 2
"""
USERS_LOCATOR = """
from numba.core.caching import InTreeCacheLocator

class Locator(InTreeCacheLocator):
    def get_cache_path(self):
        return "users-cache"
"""
PRINT_CACHE_PATHS = """
from motion.kernels.pixels import count_changes
import library
print(count_changes.stats.cache_path, library.theirs.stats.cache_path)
"""


def first(values):
    return values[0]


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    """A small kernel, which has a cache of its own."""
    monkeypatch.setattr(jit, "_cache_folder", lambda: str(tmp_path / "kernels"))
    return jit.kernel(first)


@pytest.fixture
def library(tmp_path, monkeypatch, kernel):
    """Another library's module, which is imported after one of our kernels was defined."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / "library.py").write_text(LIBRARY)
    spec = importlib.util.spec_from_file_location("library", tmp_path / "library.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_a_kernel_is_saved_under_a_lock(kernel, monkeypatch):
    n_saves = 0

    def save(*_):
        nonlocal n_saves
        n_saves += 1
        with pytest.raises(Timeout):
            FileLock(f"{kernel.stats.cache_path}/first.lock", timeout=0).acquire()

    monkeypatch.setattr(kernel._cache, "save_overload", save)
    assert kernel(np.ones(1)) == 1
    assert n_saves == 1


def test_a_step_is_compiled_once_for_all_the_numbers_that_its_callers_write_out():
    double = jit.step(lambda number: 2 * number)
    assert numba.njit(lambda: double(1) + double(20))() == 42
    assert len(double.signatures) == 1


def test_a_kernel_counts_no_references(kernel):
    def compiled_code(function):
        function(np.ones(1))
        return function.inspect_llvm(function.signatures[0])

    assert "NRT_decref" not in compiled_code(kernel)
    assert "NRT_decref" in compiled_code(numba.njit(first))


def test_another_librarys_function_is_cached_in_its_usual_place(tmp_path, kernel, library):
    assert library.theirs() == 1
    assert Path(kernel.stats.cache_path) == tmp_path / "kernels"
    assert list(tmp_path.glob("__pycache__/library.theirs-*.nbc"))
    assert not list(tmp_path.glob("kernels/*theirs*"))


def test_a_kernel_runs_though_its_cache_folder_cannot_be_made(tmp_path, monkeypatch, library):
    (tmp_path / "home").touch()  # a file, since root may write in any folder
    monkeypatch.setattr(jit, "_cache_folder", lambda: str(tmp_path / "home/kernels"))
    kernel = jit.kernel(library.ours)
    assert kernel() == 2
    assert Path(kernel.stats.cache_path) == tmp_path / "__pycache__"


@pytest.mark.slow
def test_a_users_own_locator_still_places_all_functions_but_our_kernels(tmp_path):
    (tmp_path / "library.py").write_text(LIBRARY)
    (tmp_path / "users.py").write_text(USERS_LOCATOR)
    environment = {"NUMBA_CACHE_LOCATOR_CLASSES": "users.Locator", "NUMBA_CACHE_DIR": "cache"}
    ours, theirs = run(sys.executable, "-c", PRINT_CACHE_PATHS, cwd=tmp_path, **environment).split()
    assert ours.startswith("cache/kernels-")
    assert theirs == "users-cache"


@pytest.mark.slow
def test_the_cache_spares_loading_the_compiler_and_hides_no_edit_to_a_step_in_another_file(
    tmp_path,
):
    def call():
        command = [sys.executable, "-B", "-c", CALL]
        return json.loads(run(*command, cwd=tmp_path, NUMBA_CACHE_DIR="cache"))

    kernels = shutil.copytree(PROJECT / "motion", tmp_path / "motion") / "kernels"
    (kernels / "one.py").write_text(STEP)
    (kernels / "two.py").write_text(KERNEL)
    assert call() == {"result": 2, "cached": False, "compiler": True}
    assert call() == {"result": 2, "cached": True, "compiler": False}
    edit(kernels / "one.py", "return 1", "return 3")
    assert call() == {"result": 6, "cached": False, "compiler": True}


@pytest.mark.slow
def test_jobs_that_start_at_once_compile_once_and_for_another_cpus_width_of_vector(tmp_path):
    other_lanes = 8 if jit.LANES == 16 else 16
    command = [sys.executable, "-c", COMPILE_AND_CHECK, str(other_lanes)]
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    jobs = [
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        for _ in range(3)
    ]
    cache_misses = [job.communicate()[0].strip() for job in jobs]
    assert sorted(cache_misses) == ["0", "0", "1"]


@pytest.mark.slow
@pytest.mark.parametrize(("features", "lanes"), [("+avx2,+avx512f", 16), ("+avx2,-avx512f", 8)])
def test_vectors_are_as_wide_as_the_cpu_that_numba_compiles_for(tmp_path, features, lanes):
    script = "from motion.kernels.jit import LANES; print(LANES)"
    assert (
        int(run(sys.executable, "-c", script, cwd=tmp_path, NUMBA_CPU_FEATURES=features)) == lanes
    )
