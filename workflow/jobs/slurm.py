"""Ask Slurm about its partitions and its jobs."""

import os
import re
import shutil
import subprocess
from typing import NamedTuple

from motion.core.errors import InputError

TIMEOUT_SECONDS = 60
FORGOTTEN = "FORGOTTEN"  # the state of a job that ended more than `MinJobAge` ago
# In any other state, a job runs, is held, or will run again.
FINAL_STATES = {
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
    FORGOTTEN,
}

# Partition, availability, time limit, memory, CPUs and generic resources.
_SINFO_FIELDS = ["%P", "%a", "%l", "%m", "%c", "%G"]
# The type and the number in `gpu:2`, `gpu:a100:4(S:0-1)` or `gpu:a100:no_consume:4`.
_GPU_RESOURCE = re.compile(r"(?:^|,)gpu:(?:([^:(,]+):)?(?:no_consume:)?(\d+)(?=[(,]|$)")
_TIME_LIMIT = re.compile(r"(?:(?:(\d+)-)?(\d+):)?(\d+):\d+")


class Nodes(NamedTuple):
    """The nodes of one kind in a partition. Memory, CPUs and GPUs are those of each node."""

    partition: str
    is_default: bool
    is_up: bool
    minutes: int | None  # the time limit, if there is one
    mem_mb: int
    cpus: int
    gpus: list[tuple[str, int]]  # types, which may be empty, and how many there are

    def count_gpus(self, wanted_type: str | None) -> int:
        """Return a node's number of GPUs of one type, or with None of any type."""
        return sum(count for gpu_type, count in self.gpus if wanted_type in (None, gpu_type))


def ask(*command: str) -> str:
    """Run one of Slurm's commands, and return its output.

    Raises:
        InputError: If it fails or hangs, so that a failure is never taken for an answer.
    """
    program = command[0]
    # These variables would hide partitions and jobs, or change the format.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("SINFO_", "SQUEUE_"))
    }
    try:
        ended = subprocess.run(
            command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, env=environment
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(f"{program} failed: {error}") from None
    if ended.returncode:
        words = ended.stderr.replace(f"{program}: error: ", "").split()
        raise InputError(f"{program} failed: {' '.join(words) or ended.returncode}")
    return ended.stdout


def is_cluster() -> bool:
    """Tell whether this machine belongs to a cluster, even one that is down."""
    if not shutil.which("sinfo"):
        return False
    try:
        ask("sinfo", "--summarize")
    except InputError as error:
        # A workstation may have Slurm's commands, and no cluster that they are configured for.
        return "configuration source" not in str(error)
    return True


def list_nodes(hidden: bool = False) -> list[Nodes]:
    """Return each kind of node of each partition.

    Args:
        hidden: Whether to add the partitions that are unlisted, or closed to this user.
    """
    command = ["sinfo", "--noheader", "--exact", "--format=" + "|".join(_SINFO_FIELDS)]
    if hidden:
        command.append("--all")
    rows = [line.split("|") for line in ask(*command).splitlines()]
    return [_parse_nodes(row) for row in rows if len(row) == len(_SINFO_FIELDS)]


def _parse_nodes(row: list[str]) -> Nodes:
    partition, availability, time_limit, memory, cpus, resources = row
    return Nodes(
        partition=partition.rstrip("*"),
        is_default="*" in partition,
        is_up=availability == "up",
        minutes=parse_minutes(time_limit),
        mem_mb=int(memory.rstrip("+") or 0),
        cpus=int(cpus.rstrip("+") or 0),
        gpus=[(gpu_type, int(count)) for gpu_type, count in _GPU_RESOURCE.findall(resources)],
    )


def in_partition(known: list[Nodes], partition: str | None) -> list[Nodes]:
    """Return the nodes of a partition, of several with commas between them, or of the default."""
    if not partition:
        return [nodes for nodes in known if nodes.is_default]
    return [nodes for nodes in known if nodes.partition in partition.split(",")]


def parse_minutes(time_limit: str) -> int | None:
    """Return the minutes of `[[DAYS-]HOURS:]MINUTES:SECONDS`. Anything else is no limit."""
    parts = _TIME_LIMIT.fullmatch(time_limit)
    if not parts:
        return None
    days, hours, minutes = map(int, parts.groups(default="0"))
    return (days * 24 + hours) * 60 + minutes


def job_state(job_id: str) -> str:
    """Return a job's state as the controller itself knows it, or else `FORGOTTEN`."""
    try:
        return ask("squeue", "--noheader", "--states=all", "--format=%T", "--jobs", job_id).strip()
    except InputError as error:
        if "Invalid job id" in str(error):
            return FORGOTTEN
        raise
