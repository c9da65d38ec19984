"""Train across the GPUs of a node. Each process, or *rank*, takes a slice of every batch.

A job with one GPU, or with none, is a single rank.
"""

import os
import sys
import threading
import time

import torch
from torch import Tensor, distributed

LAUNCHER_VARIABLE = "MOTIONLAB_LAUNCHER"  # holds the id of torchrun's process
POLL_SECONDS = 0.2  # between a rank's checks that torchrun is still there


def count() -> int:
    """Return the number of ranks in this job."""
    return int(os.environ.get("WORLD_SIZE", 1)) if _under_torchrun() else 1


def current() -> int:
    """Return this process's rank, counting from 0."""
    return int(os.environ["RANK"]) if _under_torchrun() else 0


def is_leader() -> bool:
    """Return whether this is the rank that prints progress and writes files."""
    return current() == 0


def local_slice(whole: Tensor) -> Tensor:
    """Return this rank's rows of a tensor that has a row for each clip of the global batch."""
    return whole.chunk(count())[current()]


def uniform(n_rows: int, *shape: int, generator: torch.Generator | None = None) -> Tensor:
    """Draw numbers from 0 to 1 for this rank's clips, as [n_rows, *shape].

    They are drawn for the global batch, so a clip's luck does not depend on the number of ranks.
    """
    return local_slice(torch.rand(n_rows * count(), *shape, generator=generator))


def mean(value: Tensor) -> Tensor:
    """Return the mean over all ranks of a value that needs no gradient."""
    if count() > 1:
        value = value.detach() / count()
        distributed.all_reduce(value)
    return value


def launch(n_ranks: int) -> None:
    """Replace this process with `n_ranks` copies of its job, under torchrun.

    The call returns in each of those copies, and in a job that needs only one rank.
    """
    if LAUNCHER_VARIABLE in os.environ:
        launcher = int(os.environ[LAUNCHER_VARIABLE])
        threading.Thread(target=_exit_with_parent, args=[launcher], daemon=True).start()
    elif n_ranks > 1 and not _under_torchrun():
        os.environ[LAUNCHER_VARIABLE] = str(os.getpid())
        os.execv(sys.executable, _torchrun_command(n_ranks))


def _torchrun_command(n_ranks: int) -> list[str]:
    job_module = sys.modules["__main__"].__spec__
    assert job_module is not None
    # Without `-P`, a `models/` in the working folder would hide ours. torchrun cannot pass it
    # to a Python of its own choice, so it is given each rank's whole command.
    python = [sys.executable, "-P", "-u", "-m"]
    torchrun = [*python, "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    rank_command = [*python, job_module.name, *sys.argv[1:]]
    return [*torchrun, f"--nproc-per-node={n_ranks}", "--no-python", *rank_command]


def _exit_with_parent(parent: int) -> None:
    """End this process once its parent has ended.

    Ranks are outside the job's process group, so they would keep their GPUs after a kill.
    """
    while os.getppid() == parent:
        time.sleep(POLL_SECONDS)
    os._exit(1)


def _under_torchrun() -> bool:
    return "TORCHELASTIC_RUN_ID" in os.environ
