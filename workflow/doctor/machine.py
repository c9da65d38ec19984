"""Check the machine that this runs on: its GPUs against torch, and its file locks."""

import errno
import fcntl
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from motion.core.errors import InputError
from workflow.doctor.findings import Finding, Findings

LEAST_DRIVER = {12: 525, 13: 580}  # for each major version of CUDA
# cuDNN 9.8 to 9.14 get half-precision 3D convolutions wrong, so torch computes them without it.
SHUNNED_CUDNN = range(90800, 91500)
_OLDER_BUILD = "Run once with MOTIONLAB_TORCH=cu126 before envs/run"
_NEWER_BUILD = "Run once with MOTIONLAB_TORCH=default before envs/run"
_LOCKS = {"flock": fcntl.flock, "lockf": fcntl.lockf}  # stores use the first, and the plan both
_OTHER_PLACE = "Work in another folder, or have this one mounted with locks (`flock` on Lustre)."


def check_torch(gpus: int, here: bool) -> Findings:
    """Jobs are to have so many `gpus`, on this machine or on another."""
    import torch

    from motion.kernels.tensors import require_gpus

    build, cuda = f"torch {torch.__version__}", torch.version.cuda
    driver = LEAST_DRIVER.get(int((cuda or "0").partition(".")[0]), 0)
    flags = torch._C._cuda_getArchFlags() if cuda else ""
    codes = sorted(map(int, re.findall(r"sm_(\d+)", flags or "")))
    if not gpus:
        yield Finding("ok", f"{build}, and jobs use no GPU")
    elif not (cuda or torch.version.hip):
        yield Finding(
            "problem", f"{build} has no GPU code. {_NEWER_BUILD}, or set compute.gpus: 0."
        )
    elif not here:
        needs = f" needs driver {driver}, and compute capability {codes[0] / 10} up" if cuda else ""
        yield Finding("ok", f"{build}{needs}. --submit checks a node.")
    else:
        try:
            if (found := torch.cuda.device_count()) < gpus:
                raise InputError(f"{build} finds {found} GPU(s), not {gpus}. Lower compute.gpus.")
            for number in range(gpus):
                require_gpus(gpus, number)
            yield Finding("ok", f"{build} computes on {torch.cuda.get_device_name()}")
        except InputError as error:
            causes = list(_unfit_gpus(build, driver, codes)) if cuda else []
            yield from causes or [Finding("problem", str(error))]


def check_cudnn() -> Findings:
    """Warn of a build that is slow at the networks' 3D convolutions under mixed precision."""
    import torch

    try:
        version = torch.backends.cudnn.version() or 0
    except RuntimeError as error:  # it does not fit torch, or this machine's GPU
        yield Finding("warning", str(error))
        return
    if version in SHUNNED_CUDNN:
        yield Finding(
            "warning",
            f"torch {torch.__version__} has cuDNN 9.{version // 100 % 100}, which it does not use "
            "for 3D convolutions in half precision. Training is then slower, and needs more "
            f"memory. If driver and GPU allow it: {_NEWER_BUILD}.",
        )


def _unfit_gpus(build: str, driver: int, codes: list[int]) -> Findings:
    query = ["nvidia-smi", "--query-gpu=name,driver_version,compute_cap", "--format=csv,noheader"]
    if not shutil.which(query[0]):
        yield Finding(
            "problem", "there is no NVIDIA driver. Use nodes that have one, or set compute.gpus: 0."
        )
        return
    said = subprocess.run(query, capture_output=True, text=True, check=False)
    if said.returncode:
        cause = said.stdout + said.stderr
        yield Finding("problem", f"nvidia-smi failed: {cause} Have the driver checked.")
    for name, version, major, minor in re.findall(r"(.+), (\d+)[\d.]*, (\d+)\.(\d)", said.stdout):
        capability = int(major + minor)
        if int(version) < driver:
            cure = f"{_OLDER_BUILD}, or have" if int(version) >= LEAST_DRIVER[12] else "Have"
            text = f"{build} needs driver {driver}, and this is {version}. {cure} it updated."
            yield Finding("problem", text)
        # Code runs on the GPUs of its own major version, from its minor one up.
        if not any(code // 10 == int(major) and code <= capability for code in codes):
            cure = _OLDER_BUILD if capability < codes[0] else _NEWER_BUILD
            text = f"{build} has no code for the {name}. {cure}, or change compute.gpu_type."
            yield Finding("problem", text)


@contextmanager
def locked_file(folder: Path) -> Iterator[Path]:
    """Yield the stem of new files, of which this process holds each kind of lock."""
    with tempfile.TemporaryDirectory(prefix=".doctor-", dir=folder) as inner:
        stem = Path(inner, "held").absolute()
        with (
            stem.with_suffix(".flock").open("w") as one,
            stem.with_suffix(".lockf").open("w") as two,
        ):
            try:
                for file, take in zip((one, two), _LOCKS.values(), strict=True):
                    take(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                raise OSError(f"{folder} has no file locks ({error}). {_OTHER_PLACE}") from None
            yield stem


def locks_hold(stem: Path) -> bool:
    """Tell whether this process is refused the locks that another holds."""
    refused = 0
    for kind, take in _LOCKS.items():
        with stem.with_suffix(f".{kind}").open("r+") as file:
            try:
                take(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                refused += error.errno in (errno.EAGAIN, errno.EACCES)
    return refused == len(_LOCKS)


def lock_finding(folder: Path, hold: bool, between: str) -> Finding:
    if hold:
        return Finding("ok", f"file locks hold between {between} in {folder}")
    return Finding("problem", f"locks do not hold between {between} in {folder}. {_OTHER_PLACE}")


def check_locks(folders: list[Path]) -> Findings:
    for folder in folders:
        with locked_file(folder) as stem:
            other = subprocess.run([sys.executable, "-P", "-m", __name__, stem], check=False)
        yield lock_finding(folder, not other.returncode, "processes")


if __name__ == "__main__":
    sys.exit(not locks_hold(Path(sys.argv[1])))
