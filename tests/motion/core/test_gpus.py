"""Jobs on one machine get GPUs of their own. The driver is a stand-in."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import motion
from motion.core.gpus import visible_gpus
from tests.commands import stand_in, with_gpus

JOB = """
import os, sys
print("sees", os.environ.get("CUDA_VISIBLE_DEVICES"), flush=True)
os.execvp("cat", ["cat"])  # as a job that torchrun replaces
"""
LISTING = """GPU 0: NVIDIA A100 (UUID: GPU-aa11)
GPU 1: NVIDIA A100 (UUID: GPU-aa22)
GPU 2: NVIDIA RTX A4000 (UUID: GPU-bb33)"""
INSTANCES = """GPU 0: NVIDIA A100 (UUID: GPU-aa11)
  MIG 3g.20gb     Device  0: (UUID: MIG-cc44)
  MIG 3g.20gb     Device  1: (UUID: MIG-dd55)"""


@pytest.mark.parametrize(
    ("listing", "variable", "names"),
    [
        (LISTING, None, ["0", "1", "2"]),
        (LISTING, "2, 0", ["2", "0"]),
        (LISTING, "", []),
        (LISTING, "1,-1,2", ["1"]),
        (LISTING, "0,7,1", ["0"]),
        (LISTING, "GPU-bb,GPU-aa22", ["GPU-bb", "GPU-aa22"]),
        (LISTING, "GPU-aa", []),
        (INSTANCES, None, ["MIG-cc44", "MIG-dd55"]),
        (INSTANCES, "MIG-dd55", ["MIG-dd55"]),
    ],
)
def test_the_users_choice_of_gpus_holds(tmp_path, monkeypatch, listing, variable, names):
    stand_in(tmp_path, monkeypatch, nvidia_smi=f"echo '{listing}'")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if variable is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", variable)
    assert [gpu.name for gpu in visible_gpus()] == names


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Return a function that starts a job on a machine with four GPUs. It runs until killed."""
    with_gpus(tmp_path, monkeypatch, 4)
    (tmp_path / "job.py").write_text(JOB)
    monkeypatch.setenv("PYTHONPATH", f"{Path(motion.__file__).parents[1]}{os.pathsep}{tmp_path}")
    with ExitStack() as stack:

        def start(gpus, **environment):
            command = [sys.executable, "-P", "-m", "motion.core.launch", "job", "--gpus", str(gpus)]
            job = subprocess.Popen(
                command,
                env=os.environ | environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            stack.enter_context(job)
            stack.callback(job.kill)
            return job

        yield start


def seen_by(job):
    """Wait until a job has begun, and return its `CUDA_VISIBLE_DEVICES`."""
    line = next(line for line in job.stdout if line.startswith("sees"))
    return line.removeprefix("sees").strip()


@pytest.mark.slow
def test_jobs_share_out_the_users_gpus_and_a_killed_one_frees_its_own(start, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,1,2")
    first = start(1)
    assert seen_by(first) == "3"
    assert seen_by(start(1)) == "1"
    wide = start(2)
    assert wide.stdout.readline().startswith("waiting for 2 GPU(s)")
    first.kill()
    assert seen_by(wide) == "3,2"


@pytest.mark.slow
def test_a_job_that_asked_for_no_gpu_sees_none(start):
    assert seen_by(start(0)) == ""


@pytest.mark.slow
def test_a_job_that_can_never_have_its_gpus_does_not_wait_for_them(start):
    assert seen_by(start(2, CUDA_VISIBLE_DEVICES="1")) == "1"


@pytest.mark.slow
def test_under_slurm_the_allocation_decides(start):
    assert seen_by(start(1)) == "0"
    assert seen_by(start(1, MOTIONLAB_ALLOCATED="yes", CUDA_VISIBLE_DEVICES="0,1")) == "0,1"
    # Snakemake was started inside this allocation, and shares it out.
    inside = {"SLURM_JOB_ID": "7", "CUDA_VISIBLE_DEVICES": "0,1"}
    assert seen_by(start(1, **inside)) == "0"
    assert seen_by(start(1, **inside)) == "1"
