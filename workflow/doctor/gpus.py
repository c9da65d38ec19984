"""Check the torch build against this machine's driver and GPUs."""

import re
import shutil
import subprocess
from typing import NamedTuple

from motion.core.errors import InputError
from workflow.doctor.findings import Finding, Findings

MIN_DRIVER = {12: 525, 13: 580}  # for each major version of CUDA
# cuDNN 9.8 to 9.14 get half-precision 3D convolutions wrong, so torch computes them without it.
SHUNNED_CUDNN = range(90800, 91500)

_USE_OLDER_BUILD = "Run once with MOTIONLAB_TORCH=cu126 before envs/run"
_USE_NEWER_BUILD = "Run once with MOTIONLAB_TORCH=default before envs/run"
_GPU_QUERY = ["nvidia-smi", "--query-gpu=name,driver_version,compute_cap", "--format=csv,noheader"]
_GPU_ROW = re.compile(r"(.+), (\d+)[\d.]*, (\d+)\.(\d)")  # as in `NVIDIA L4, 580.65.06, 8.9`


class CudaBuild(NamedTuple):
    """What a build of torch for CUDA needs."""

    min_driver: int
    capabilities: list[int]  # that it has code for, in rising order; 75 stands for 7.5


def check_torch(n_gpus: int, here: bool) -> Findings:
    """Check that torch can give jobs their GPUs.

    Args:
        n_gpus: How many a training job is to have.
        here: Whether jobs run on this machine. If not, only the build is checked.
    """
    import torch

    name = f"torch {torch.__version__}"
    cuda = _read_cuda_build()
    if not n_gpus:
        yield Finding("ok", f"{name}, and jobs use no GPU")
    elif not (cuda or torch.version.hip):
        text = f"{name} has no GPU code. {_USE_NEWER_BUILD}, or set compute.gpus: 0."
        yield Finding("problem", text)
    elif here:
        yield from _compute_on_gpus(name, cuda, n_gpus)
    elif cuda:
        needs = f"driver {cuda.min_driver}, and compute capability {cuda.capabilities[0] / 10} up"
        yield Finding("ok", f"{name} needs {needs}. --submit checks a node.")
    else:
        yield Finding("ok", f"{name}. --submit checks a node.")


def check_cudnn() -> Findings:
    """Warn of a build that is slow at the networks' 3D convolutions under mixed precision."""
    import torch

    try:
        version = torch.backends.cudnn.version() or 0
    except RuntimeError as error:  # it does not fit torch, or this machine's GPU
        yield Finding("warning", str(error))
        return
    if version in SHUNNED_CUDNN:
        minor = version // 100 % 100
        yield Finding(
            "warning",
            f"torch {torch.__version__} has cuDNN 9.{minor}, which it does not use "
            "for 3D convolutions in half precision. Training is then slower, and needs more "
            f"memory. If driver and GPU allow it: {_USE_NEWER_BUILD}.",
        )


def _read_cuda_build() -> CudaBuild | None:
    import torch

    if not torch.version.cuda:
        return None
    major = int(torch.version.cuda.partition(".")[0])
    # In older versions the public `get_arch_list` is empty without a working GPU, as on a login
    # node or under an old driver, and those are the cases to explain.
    flags = torch._C._cuda_getArchFlags() or ""
    capabilities = sorted(map(int, re.findall(r"sm_(\d+)", flags)))
    return CudaBuild(MIN_DRIVER.get(major, 0), capabilities)


def _compute_on_gpus(name: str, cuda: CudaBuild | None, n_gpus: int) -> Findings:
    """Try each GPU as a job would. If that fails, look for the cause in the driver's answers."""
    import torch

    from motion.kernels.tensors import require_gpus

    try:
        n_found = torch.cuda.device_count()
        if n_found < n_gpus:
            raise InputError(f"{name} finds {n_found} GPU(s), not {n_gpus}. Lower compute.gpus.")
        for index in range(n_gpus):
            require_gpus(n_gpus, index)
    except InputError as error:
        causes = list(_check_driver(name, cuda)) if cuda else []
        yield from causes or [Finding("problem", str(error))]
    else:
        yield Finding("ok", f"{name} computes on {torch.cuda.get_device_name()}")


def _check_driver(name: str, cuda: CudaBuild) -> Findings:
    """Yield each way in which the driver or a GPU does not fit the build."""
    if not shutil.which("nvidia-smi"):
        text = "there is no NVIDIA driver. Use nodes that have one, or set compute.gpus: 0."
        yield Finding("problem", text)
        return
    answer = subprocess.run(_GPU_QUERY, capture_output=True, text=True, check=False)
    if answer.returncode:
        cause = answer.stdout + answer.stderr
        yield Finding("problem", f"nvidia-smi failed: {cause} Have the driver checked.")

    for gpu, driver, major, minor in _GPU_ROW.findall(answer.stdout):
        if int(driver) < cuda.min_driver:
            remedy = "Have it updated"
            if int(driver) >= MIN_DRIVER[12]:
                remedy = f"{_USE_OLDER_BUILD}, or have it updated"
            text = f"{name} needs driver {cuda.min_driver}, and this is {driver}. {remedy}."
            yield Finding("problem", text)
        # Code runs on the GPUs of its own major version, from its minor one up.
        capability = int(major + minor)
        if not any(
            built // 10 == int(major) and built <= capability for built in cuda.capabilities
        ):
            remedy = _USE_OLDER_BUILD if capability < cuda.capabilities[0] else _USE_NEWER_BUILD
            text = f"{name} has no code for the {gpu}. {remedy}, or change compute.gpu_type."
            yield Finding("problem", text)
