"""Outlast Slurm's time limit: shortly before it, a job saves and goes back into the queue."""

import math
import os
import signal
import subprocess
import time

from motion.core.messages import log

# The margin before the limit is for the last step and its checkpoint.
MARGIN_SHARE = 0.05  # of the time that is left
MIN_MARGIN_SECONDS = 20
MAX_MARGIN_SECONDS = 300


def deadline() -> float:
    """Return the `time.monotonic()` at which to save and requeue. Off Slurm, it is infinite."""
    if "SLURM_JOB_ID" not in os.environ or not os.environ.get("MOTIONLAB_REQUEUE"):
        return math.inf
    end_time = _run_on_this_job("squeue", "--noheader", "--format=%e", "--jobs")
    if end_time is None or not end_time.strip().isdecimal():
        return math.inf
    seconds_left = int(end_time) - time.time()
    margin = min(max(MARGIN_SHARE * seconds_left, MIN_MARGIN_SECONDS), MAX_MARGIN_SECONDS)
    return time.monotonic() + seconds_left - margin


def requeue() -> None:
    """Wait for Slurm to end this job and queue it again. Return only if Slurm will not."""
    log.info("the time limit is near; going back into the queue")
    if _run_on_this_job("scontrol", "requeue") is not None:
        signal.pause()


def _run_on_this_job(*command: str) -> str | None:
    """Run a Slurm command with this job's id. Return its output, or say why not and return None."""
    environment = os.environ | {"SLURM_TIME_FORMAT": "%s"}  # times as seconds since 1970
    arguments = [*command, os.environ["SLURM_JOB_ID"]]
    try:
        return subprocess.check_output(arguments, env=environment, text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        log.info(f"{error}; at the time limit, Snakemake's retries must take over")
        return None
