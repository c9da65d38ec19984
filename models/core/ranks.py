"""Training across the GPUs of a node. Each process, or rank, takes a slice of every batch."""

import os
import sys
import threading
import time

import torch
from torch import Tensor, distributed, nn
from torch.nn.modules.batchnorm import _BatchNorm

from motion.core.errors import InputError

LAUNCHER = "MOTIONLAB_LAUNCHER"  # the id of torchrun's process


def count() -> int:
    return int(os.environ.get("WORLD_SIZE", 1)) if _launched() else 1


def number() -> int:
    return int(os.environ["RANK"]) if _launched() else 0


def launch(ranks: int) -> None:
    """Replace this job with that many copies of it under torchrun, unless it is one of them."""
    if LAUNCHER in os.environ:
        threading.Thread(target=_end_with, args=[int(os.environ[LAUNCHER])], daemon=True).start()
    elif ranks > 1 and not _launched():
        job = sys.modules["__main__"].__spec__
        assert job is not None
        # Without `-P`, a `models/` in the working folder would hide ours. torchrun cannot pass it
        # to a Python of its own choice, so it is given each rank's whole command.
        python = [sys.executable, "-P", "-u", "-m"]
        torchrun = [*python, "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
        each_rank = [*python, job.name, *sys.argv[1:]]
        os.environ[LAUNCHER] = str(os.getpid())
        os.execv(
            sys.executable, [*torchrun, f"--nproc-per-node={ranks}", "--no-python", *each_rank]
        )


def _end_with(parent: int) -> None:
    """Ranks are outside the job's process group, so they would keep their GPUs after a kill."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def own(whole: Tensor) -> Tensor:
    """Return this rank's slice of something that has a row for each clip of the global batch."""
    return whole.chunk(count())[number()]


def uniform(rows: int, *shape: int, generator: torch.Generator | None = None) -> Tensor:
    """Draw for the global batch, so that a clip's luck does not depend on the number of ranks."""
    return own(torch.rand(rows * count(), *shape, generator=generator))


def mean(value: Tensor) -> Tensor:
    """Return the mean over ranks of a value that needs no gradient."""
    if count() > 1:
        value = value.detach() / count()
        distributed.all_reduce(value)
    return value


def share_statistics(model: nn.Module) -> None:
    """Have BatchNorm see the global batch. torch's own conversion drops timm's activations."""
    from timm.layers import BatchNormAct2d, convert_sync_batchnorm

    known = (_BatchNorm.forward, BatchNormAct2d.forward, nn.SyncBatchNorm.forward)
    for name, layer in model.named_modules():
        if isinstance(layer, _BatchNorm) and type(layer).forward not in known:
            raise InputError(
                f"{name} is a BatchNorm with a `forward` of its own, which several GPUs would "
                "lose. Split that layer, or set `compute.gpus` to 1."
            )
    convert_sync_batchnorm(model)


def _launched() -> bool:
    return "TORCHELASTIC_RUN_ID" in os.environ
