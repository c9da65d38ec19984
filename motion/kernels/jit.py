"""Compile kernels with Numba, through a cache that many jobs can share."""

import hashlib
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from filelock import FileLock
from numba.core.codegen import get_host_cpu_features
from platformdirs import user_cache_path

# Floats in a vector. Without AVX-512, a kernel's vectors of 16 would not fit in the registers.
_FEATURES = numba.config.CPU_FEATURES
LANES = 16 if "+avx512f" in (get_host_cpu_features() if _FEATURES is None else _FEATURES) else 8

# Kernels allocate nothing, so they need no reference counts (`_nrt`).
_OPTIONS = {"_nrt": False, "nogil": True, "error_model": "numpy"}

Memory = TypeVar("Memory")


def working_memory(prepare: Callable[..., Memory]) -> Callable[..., Memory]:
    """Keep the last few results. Kernels write to them, so each thread has its own."""
    own = threading.local()

    def prepared(*arguments: Any) -> Memory:
        if not hasattr(own, "recent"):
            own.recent = lru_cache(maxsize=6)(prepare)
        return own.recent(*arguments)

    return prepared


@cache
def _cache_folder() -> str:
    """Name the cache by all kernel sources: Numba itself watches only a function's own file."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    root = numba.config.CACHE_DIR or user_cache_path("motionlab")
    return str(Path(root, f"kernels-{hashlib.sha256(sources).hexdigest()[:12]}"))


def step(function: Callable[..., Any]) -> Any:
    """Compile a function that only other kernels call."""
    return numba.njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function on its first call, and keep the machine code for later processes."""
    folder = _cache_folder()
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
    try:
        dispatcher = numba.njit(function, cache=True, **_OPTIONS)
    finally:
        numba.config.CACHE_DIR = users_folder
    compile_or_load = dispatcher.compile
    lock = Path(dispatcher.stats.cache_path, f"{function.__name__}.lock")

    # Two processes that save at once can leave Numba's index pointing at each other's code.
    def compile_in_turn(signature: Any) -> Any:
        with FileLock(lock):
            return compile_or_load(signature)

    dispatcher.compile = compile_in_turn
    # Before it loads machine code, Numba would import all that it needs to compile some.
    dispatcher._cache.load_overload = dispatcher._cache._load_overload
    return dispatcher
