"""Where a job computes, and how it shares out its threads."""

from typing import Any

import torch
from torch import distributed
from torch.utils.data import DataLoader

from models import ranks
from motion.errors import InputError
from motion.job import Context

DOCTOR = "run `motion doctor --submit`."


def claim_device(context: Context) -> torch.device:
    """Return the job's device. A job that was meant to have a GPU never runs without one."""
    if context.gpus > torch.cuda.device_count():
        raise InputError(
            f"this job was to use {context.gpus} GPU(s), but torch finds "
            f"{torch.cuda.device_count() or 'none'}. Correct `compute.gpus`, or {DOCTOR}"
        )
    torch.set_num_threads(1 if context.gpus else _threads(context))
    torch.backends.cudnn.benchmark = True
    device = torch.device(f"cuda:{ranks.number()}" if context.gpus else "cpu")
    if context.gpus:
        use_gpu(device)
    if ranks.count() > 1 and not distributed.is_initialized():
        distributed.init_process_group("nccl" if context.gpus else "gloo")
    print(f"running on {torch.cuda.get_device_name() if context.gpus else 'the CPU'}", flush=True)
    return device


def use_gpu(device: torch.device) -> None:
    """torch counts GPUs that it cannot run on, if the driver or the GPU is too old for it."""
    try:
        torch.cuda.set_device(device)
        torch.ones(1, device=device).add(1).item()
    except RuntimeError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(f"torch cannot use this GPU: {cause}. To see why, {DOCTOR}") from None


def loader(batches: Any, steps: range, context: Context) -> DataLoader[Any]:
    """Load `batches[step]` in order. Beside a GPU, the job's other threads read ahead."""
    workers = _threads(context) - 1 if context.gpus else 0
    return DataLoader(
        batches,
        None,
        sampler=steps,
        num_workers=workers,
        pin_memory=bool(context.gpus),
        # Python 3.14's own way would pickle `batches`, which hold open files.
        multiprocessing_context="fork" if workers else None,
    )


def _threads(context: Context) -> int:
    return max(context.threads // ranks.count(), 1)
