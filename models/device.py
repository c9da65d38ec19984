"""Where a job computes, and how it shares out its threads."""

from typing import Any

import torch
from torch import distributed
from torch.utils.data import DataLoader

from models import ranks
from motion.errors import InputError
from motion.job import Context


def claim_device(context: Context) -> torch.device:
    """Return the job's device. A job that was meant to have a GPU never runs without one."""
    if context.gpus > torch.cuda.device_count():
        raise InputError(
            f"this job was to use {context.gpus} GPU(s), but torch finds "
            f"{torch.cuda.device_count() or 'none'}. Correct `compute.gpus`."
        )
    torch.set_num_threads(1 if context.gpus else _threads(context))
    torch.backends.cudnn.benchmark = True
    device = torch.device(f"cuda:{ranks.number()}" if context.gpus else "cpu")
    if context.gpus:
        torch.cuda.set_device(device)
    if ranks.count() > 1 and not distributed.is_initialized():
        distributed.init_process_group("nccl" if context.gpus else "gloo")
    print(f"running on {torch.cuda.get_device_name() if context.gpus else 'the CPU'}", flush=True)
    return device


def loader(batches: Any, steps: range, context: Context) -> DataLoader[Any]:
    """Load `batches[step]` in order. Beside a GPU, the job's other threads read ahead."""
    workers = _threads(context) - 1 if context.gpus else 0
    return DataLoader(
        batches, None, sampler=steps, num_workers=workers, pin_memory=bool(context.gpus)
    )


def _threads(context: Context) -> int:
    return max(context.threads // ranks.count(), 1)
