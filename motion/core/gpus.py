"""Share a machine's GPUs among the jobs that run on it side by side.

CUDA reads `CUDA_VISIBLE_DEVICES` once, and importing a library may start it. So a job reserves its
GPUs before it imports any, and this module imports none that could.
"""

import errno
import os
import re
import shutil
import socket
import subprocess
import time
from typing import NamedTuple

from motion.core.messages import log

VISIBLE = "CUDA_VISIBLE_DEVICES"
POLL_SECONDS = 1.0


class Gpu(NamedTuple):
    """A GPU, or a MIG instance of one. `name` stands for it in `CUDA_VISIBLE_DEVICES`."""

    name: str
    uuid: str


def visible_gpus() -> list[Gpu]:
    """Return this machine's NVIDIA GPUs, as far as `CUDA_VISIBLE_DEVICES` allows them."""
    listing = _driver_listing()
    whole = [Gpu(*row) for row in re.findall(r"^GPU (\d+): .*\(UUID: (\S+)\)", listing, re.M)]
    instances = [Gpu(uuid, uuid) for uuid in re.findall(r"\(UUID: (MIG-\S+)\)", listing)]
    if VISIBLE not in os.environ:
        return instances or whole
    allowed: list[Gpu] = []
    for entry in os.environ[VISIBLE].split(","):
        name = entry.strip()
        named = [gpu for gpu in whole + instances if _stands_for(name, gpu)]
        if len(named) != 1 or named[0].uuid in [gpu.uuid for gpu in allowed]:
            break  # CUDA too stops at the first entry that names no further GPU
        # The user's own name is kept, since CUDA may number GPUs in another order than the driver.
        allowed.append(Gpu(name, named[0].uuid))
    return allowed


def reserve_gpus(count: int) -> None:
    """Wait until `count` GPUs are free, hold them until this process ends, and hide all others.

    If the machine has too few, nothing is reserved, and the job's own check of its device says so.
    """
    if not count:
        os.environ[VISIBLE] = ""
        return
    gpus = visible_gpus()
    if len(gpus) < count:
        return
    locks = _lock_free(gpus, count)
    if not locks:
        log.info(f"waiting for {count} GPU(s), which other jobs hold")
    while not locks:
        time.sleep(POLL_SECONDS)
        locks = _lock_free(gpus, count)
    for lock in locks.values():
        os.set_inheritable(lock.detach(), True)  # it stays open, even if torchrun replaces the job
    os.environ[VISIBLE] = ",".join(gpu.name for gpu in locks)
    log.info(f"reserved GPU {os.environ[VISIBLE]}")


def _lock_free(gpus: list[Gpu], count: int) -> dict[Gpu, socket.socket]:
    """Lock `count` GPUs or none, so that two jobs never wait for each other's."""
    locks = {}
    for gpu in gpus:
        lock = _try_lock(gpu)
        if lock:
            locks[gpu] = lock
        if len(locks) == count:
            return locks
    for lock in locks.values():
        lock.close()
    return {}


def _try_lock(gpu: Gpu) -> socket.socket | None:
    """Return a GPU's lock, unless another process has it.

    The lock is a name among Linux's abstract sockets, on which nothing listens. It holds across
    users and folders, leaves no file, and goes with its process, however that ends. Within a Slurm
    allocation, only the jobs of that allocation count.
    """
    allocation = os.environ.get("SLURM_JOB_ID", "")
    lock = socket.socket(socket.AF_UNIX)
    try:
        lock.bind(f"\0motionlab/{allocation}/{gpu.uuid}")
    except OSError as error:
        lock.close()
        if error.errno != errno.EADDRINUSE:
            raise
        return None
    return lock


def _stands_for(name: str, gpu: Gpu) -> bool:
    """CUDA takes a GPU's number, or the start of its UUID."""
    return name == gpu.name or (name.startswith(("GPU-", "MIG-")) and gpu.uuid.startswith(name))


def _driver_listing() -> str:
    if not shutil.which("nvidia-smi"):
        return ""
    result = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False)
    if result.returncode:
        cause = (result.stdout + result.stderr).strip().partition("\n")[0]
        log.warning(f"no GPU is found, since nvidia-smi failed: {cause}")
        return ""
    return result.stdout
