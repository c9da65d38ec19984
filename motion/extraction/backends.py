"""Choose the back end that extraction runs on."""

import ctypes
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Literal, get_args

from motion.core.errors import InputError
from motion.streams.flow import FlowStream
from motion.streams.flow_methods.base import Backend
from motion.streams.kinds import Stream

BackendChoice = Literal["auto", "numba", "torch", "opencv"]


def resolve_backend(choice: BackendChoice) -> Backend:
    """Settle `auto`: torch where it and CUDA are present, and Numba elsewhere."""
    if choice == "auto":
        return "torch" if _has_cuda_driver() and find_spec("torch") and _is_on_gpu() else "numba"
    if choice not in get_args(Backend):
        raise InputError(f"backend must be auto, numba, opencv or torch, not {choice!r}")
    if choice == "torch" and not find_spec("torch"):
        raise InputError("--backend torch needs torch, which the light install leaves out")
    return choice


def describe_backend(backend: Backend, streams: Sequence[Stream]) -> str:
    """Say what computed some streams, for the last line of an extraction."""
    for stream in streams:
        if isinstance(stream, FlowStream) and not stream.has_batches:
            return f"{stream.method} flow on the CPU"
    if backend == "torch":
        return f"torch back end on the {'GPU' if _is_on_gpu() else 'CPU'}"
    return f"{backend} back end"


def _has_cuda_driver() -> bool:
    """Asking this first spares a machine with no GPU the seconds that importing torch takes."""
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def _is_on_gpu() -> bool:
    from motion.kernels.tensors import best_device

    return best_device().type == "cuda"
