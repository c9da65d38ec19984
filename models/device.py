"""Where a job computes, and how it shares out its threads."""

from typing import Any

import torch
from torch.utils.data import DataLoader, Dataset

from motion.errors import InputError
from motion.job import Context


def claim_device(context: Context) -> torch.device:
    """Return the job's device. A job that was meant to have a GPU never runs without one."""
    if context.gpus and not torch.cuda.is_available():
        raise InputError("this job was to use a GPU, but torch finds none. Set `compute.gpus: 0`.")
    torch.set_num_threads(1 if context.gpus else context.threads)
    torch.backends.cudnn.benchmark = True
    device = torch.device("cuda" if context.gpus else "cpu")
    print(f"running on {torch.cuda.get_device_name() if context.gpus else 'the CPU'}", flush=True)
    return device


def loader(batches: Dataset[Any], steps: range, context: Context) -> DataLoader[Any]:
    """Load batches in order. Beside a GPU, the job's other threads read ahead."""
    workers = context.threads - 1 if context.gpus else 0
    return DataLoader(
        batches, None, sampler=steps, num_workers=workers, pin_memory=bool(context.gpus)
    )
