"""The CPU or GPU that a job computes on, and the memory that feeds it."""

import numpy as np
import torch
from torch import Tensor, distributed

from models.core import ranks
from motion.core.job import Context
from motion.core.messages import log
from motion.kernels.tensors import require_gpus


def claim_device(context: Context) -> torch.device:
    """Set torch up for a job, and return the device that this process computes on.

    A job sees only the GPUs that were reserved or allocated for it, and each rank takes one.

    Raises:
        InputError: If the job was meant to have GPUs, and torch finds too few.
    """
    if context.gpus:
        require_gpus(context.gpus, ranks.current())
        device = torch.device("cuda", ranks.current())
        torch.set_num_threads(1)  # the other threads load batches
    else:
        device = torch.device("cpu")
        torch.set_num_threads(threads_per_rank(context))

    torch.backends.cudnn.benchmark = True
    # Features and scores must not depend on whether the GPU can round float32 to TF32.
    torch.set_float32_matmul_precision("highest")
    torch.backends.cudnn.allow_tf32 = False

    if ranks.count() > 1 and not distributed.is_initialized():
        distributed.init_process_group("nccl" if context.gpus else "gloo")
    name = torch.cuda.get_device_name() if context.gpus else "the CPU"
    log.info(f"running on {name}")
    return device


def threads_per_rank(context: Context) -> int:
    """Return this process's share of the job's threads."""
    return max(context.threads // ranks.count(), 1)


def host_buffer(shape: tuple[int, ...], dtype: str) -> Tensor:
    """Return uninitialised CPU memory for a batch.

    If the job has a GPU, the memory is pinned, so that the GPU reads it directly. torch reuses
    pinned memory once the copies from it have ended. Otherwise NumPy allocates it, because NumPy
    asks for huge pages, which take a fraction of the time to touch first.
    """
    if torch.cuda.is_initialized():
        return torch.empty(shape, dtype=getattr(torch, dtype), pin_memory=True)
    return torch.from_numpy(np.empty(shape, dtype))


def send(tensor: Tensor, device: torch.device) -> Tensor:
    """Start to copy a tensor to a device, and return the copy without waiting for it.

    A training step sends everything this way, indices included. Any other copy to a GPU first waits
    for all the work that is queued there, and the GPU then idles until the host has queued more.
    """
    if device.type == "cuda" and tensor.is_cpu:
        tensor = tensor.pin_memory()  # which copies nothing if it is pinned already
    return tensor.to(device, non_blocking=True)


def to_device(tensors: dict[str, Tensor], device: torch.device) -> dict[str, Tensor]:
    """Return named tensors, each as `send` gives it."""
    return {name: send(tensor, device) for name, tensor in tensors.items()}
