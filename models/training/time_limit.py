"""Outlast Slurm's time limit: shortly before it, a job saves and goes back into the queue."""

import math
import os
import signal
import subprocess
import time

LEAST_MARGIN, MOST_MARGIN = 20, 300  # seconds, for the last step and its checkpoint


def deadline() -> float:
    """Return the `time.monotonic()` at which to save and requeue. Off Slurm, it never comes."""
    if "SLURM_JOB_ID" not in os.environ or not os.environ.get("MOTIONLAB_REQUEUE"):
        return math.inf
    answer = _slurm("squeue", "--noheader", "--format=%e", "--jobs")
    if not (answer and answer.strip().isdecimal()):
        return math.inf
    left = int(answer) - time.time()
    return time.monotonic() + left - min(max(left / 20, LEAST_MARGIN), MOST_MARGIN)


def requeue() -> None:
    """Wait for Slurm to end this job and queue it again. Return if Slurm will not."""
    print("the time limit is near; going back into the queue", flush=True)
    if _slurm("scontrol", "requeue") is not None:
        signal.pause()


def _slurm(*command: str) -> str | None:
    """Run a command on this job. Return its output, or say why it failed."""
    settings = os.environ | {"SLURM_TIME_FORMAT": "%s"}
    try:
        job = [*command, os.environ["SLURM_JOB_ID"]]
        return subprocess.run(
            job, env=settings, stdout=subprocess.PIPE, text=True, check=True
        ).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"{error}; at the time limit, Snakemake's retries must take over", flush=True)
        return None
