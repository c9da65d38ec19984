"""Compile kernels with Numba, through a cache that many jobs can share."""

import hashlib
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from filelock import FileLock
from numba.core.caching import CacheImpl, InTreeCacheLocator
from numba.core.codegen import get_host_cpu_features
from platformdirs import user_cache_path

_CPU_FEATURES = numba.config.CPU_FEATURES
if _CPU_FEATURES is None:
    _CPU_FEATURES = get_host_cpu_features()
# Floats in a vector. Without AVX-512, a kernel's vectors of 16 would not fit in the registers.
LANES = 16 if "+avx512f" in _CPU_FEATURES else 8

# Kernels allocate nothing, so they need no reference counts (`_nrt`). No C code calls them, and a
# wrapper for that would be one more copy of each function to compile.
_OPTIONS = {"_nrt": False, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_KERNELS: set[Callable[..., Any]] = set()

Memory = TypeVar("Memory")


class KernelCacheLocator(InTreeCacheLocator):
    """Keeps our kernels in a folder that is named by all their sources.

    Numba itself watches only a function's own file, and so would miss an edit to a step.
    """

    def get_cache_path(self) -> str:
        return _cache_folder()

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Any:
        """Leave other libraries' functions to the next locator.

        Ours go there too if the folder cannot be written, as under a read-only home.
        """
        return super().from_function(function, file) if function in _KERNELS else None


def step(function: Callable[..., Any]) -> Any:
    """Compile a function that only other kernels call, and whose code becomes part of theirs."""
    return _for_kernels(function, forceinline=True)


def routine(function: Callable[..., Any]) -> Any:
    """Do as `step` does, for a function that is too long to be copied into each caller."""
    return _for_kernels(function, forceinline=False)


def _for_kernels(function: Callable[..., Any], forceinline: bool) -> Any:
    dispatcher = numba.njit(function, forceinline=forceinline, no_cpython_wrapper=True, **_OPTIONS)
    compile_for = dispatcher.compile
    # Numba would compile it again for each whole number that a caller writes out.
    dispatcher.compile = lambda kinds: compile_for(tuple(map(numba.types.unliteral, kinds)))
    return dispatcher


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function on its first call, and keep the machine code for later processes."""
    _KERNELS.add(function)
    _register_locator()
    dispatcher = numba.njit(function, cache=True, **_OPTIONS)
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


def working_memory(prepare: Callable[..., Memory]) -> Callable[..., Memory]:
    """Keep a function's last few results. Kernels write to them, so each thread has its own."""
    local = threading.local()

    def prepared(*arguments: Any) -> Memory:
        if not hasattr(local, "recent"):
            local.recent = lru_cache(maxsize=6)(prepare)
        return local.recent(*arguments)

    return prepared


def _register_locator() -> None:
    """Put ours first in `NUMBA_CACHE_LOCATOR_CLASSES`, before the user's or Numba's own.

    It is set in Numba's config. In the environment it would reach programs that cannot import us.
    """
    ours = f"{__name__}.{KernelCacheLocator.__name__}"
    defaults = ",".join(locator.__name__ for locator in CacheImpl._locator_classes)
    locators = numba.config.CACHE_LOCATOR_CLASSES or defaults
    if not locators.startswith(ours):
        numba.config.CACHE_LOCATOR_CLASSES = f"{ours},{locators}"


@cache
def _cache_folder() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    root = numba.config.CACHE_DIR or user_cache_path("motionlab")
    return str(Path(root, f"kernels-{hashlib.sha256(sources).hexdigest()[:12]}"))
