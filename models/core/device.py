"""Where a job computes, and how it shares out its threads."""

from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol, TypeVar

import numpy as np
import torch
from torch import Tensor, distributed

from models.core import ranks
from motion.core.job import Context
from motion.kernels.tensors import require_gpus

Loaded = TypeVar("Loaded", covariant=True)


class Steps(Protocol[Loaded]):
    def __getitem__(self, step: int, /) -> Loaded: ...


def claim_device(context: Context) -> torch.device:
    """Return the job's device. A job that was meant to have a GPU never runs without one.

    A job sees only the GPUs that were reserved or allocated for it, and each rank takes one.
    """
    if context.gpus:
        require_gpus(context.gpus, ranks.number())
    torch.set_num_threads(1 if context.gpus else _threads(context))
    torch.backends.cudnn.benchmark = True
    # Features and scores must not depend on whether the GPU can round float32 to TF32.
    torch.set_float32_matmul_precision("highest")
    torch.backends.cudnn.allow_tf32 = False
    device = torch.device(f"cuda:{ranks.number()}" if context.gpus else "cpu")
    if ranks.count() > 1 and not distributed.is_initialized():
        distributed.init_process_group("nccl" if context.gpus else "gloo")
    print(f"running on {torch.cuda.get_device_name() if context.gpus else 'the CPU'}", flush=True)
    return device


def host_buffer(shape: tuple[int, ...], dtype: str) -> Tensor:
    """Return unset memory for a batch: pinned if the job has a GPU, which then reads it directly.

    torch reuses pinned memory, once the copies from it have ended. Of other memory, NumPy asks for
    huge pages, which take a fraction of the time to touch first.
    """
    if torch.cuda.is_initialized():
        return torch.empty(shape, dtype=getattr(torch, dtype), pin_memory=True)
    return torch.from_numpy(np.empty(shape, dtype))


def loader(batches: Steps[Loaded], steps: range, context: Context) -> Generator[Loaded, None, None]:
    """Yield `batches[step]` in order. Beside a GPU, each other thread keeps one batch ahead.

    Threads will do, since zstd and NumPy release the GIL. Processes would copy each batch twice.
    """
    workers = _threads(context) - 1 if context.gpus else 0
    if not workers:
        yield from (batches[step] for step in steps)
        return
    ahead: deque[Future[Loaded]] = deque()
    pool = ThreadPoolExecutor(workers, "loader", _share_gpu)
    try:
        for step in steps:
            ahead.append(pool.submit(batches.__getitem__, step))
            if len(ahead) > workers:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _share_gpu() -> None:
    """A new thread's GPU is the first, whichever its process uses."""
    if torch.cuda.is_initialized():
        torch.cuda.set_device(ranks.number())


def _threads(context: Context) -> int:
    return max(context.threads // ranks.count(), 1)
