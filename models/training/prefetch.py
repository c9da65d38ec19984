"""Load batches in threads, while the GPU works on earlier ones."""

from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import torch

from models.core import ranks
from models.core.device import threads_per_rank
from motion.core.job import Context

Loaded = TypeVar("Loaded")


def prefetch(
    load: Callable[[int], Loaded], steps: range, context: Context
) -> Generator[Loaded, None, None]:
    """Yield `load(step)` for each step, in order.

    In a job with a GPU, every thread but the first keeps one batch ahead. Threads will do, since
    zstd and NumPy release the GIL. Processes would copy each batch twice. A job on the CPU needs
    its threads to compute, and loads nothing ahead.
    """
    n_workers = threads_per_rank(context) - 1 if context.gpus else 0
    if n_workers == 0:
        for step in steps:
            yield load(step)
        return

    pending: deque[Future[Loaded]] = deque()
    pool = ThreadPoolExecutor(n_workers, thread_name_prefix="loader", initializer=_select_gpu)
    try:
        for step in steps:
            pending.append(pool.submit(load, step))
            if len(pending) > n_workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _select_gpu() -> None:
    """Give a new thread its rank's GPU. It would start with the first."""
    if torch.cuda.is_initialized():
        torch.cuda.set_device(ranks.current())
