"""Ask Slurm about its partitions and its jobs."""

import os
import re
import shutil
import subprocess
from typing import NamedTuple

from motion.core.errors import InputError

PATIENCE = 60  # seconds
FORGOTTEN = "FORGOTTEN"  # the state of a job that ended more than `MinJobAge` ago
# In any other state, a job runs, is held, or will run again.
FINAL_STATES = {
    *("BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY"),
    *("PREEMPTED", "TIMEOUT", FORGOTTEN),
}


class Nodes(NamedTuple):
    """The nodes of one kind in a partition."""

    partition: str
    is_default: bool
    is_up: bool
    minutes: int | None
    mem_mb: int
    cpus: int
    gpus: list[tuple[str, int]]  # types, which may be empty, and how many a node has

    def gpus_of(self, kind: str | None) -> int:
        return sum(count for own, count in self.gpus if kind in (None, own))


def ask(*command: str) -> str:
    """Return a Slurm command's output. Its failure is never taken for an answer."""
    # These would hide partitions and jobs, or change the format.
    plain = {k: v for k, v in os.environ.items() if not k.startswith(("SINFO_", "SQUEUE_"))}
    try:
        ended = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, env=plain)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(f"{command[0]} failed: {error}") from None
    if ended.returncode:
        said = " ".join(ended.stderr.replace(f"{command[0]}: error: ", "").split())
        raise InputError(f"{command[0]} failed: {said or ended.returncode}")
    return ended.stdout


def is_here() -> bool:
    """Tell a cluster, even one that is down, from a machine that just has Slurm's commands."""
    if not shutil.which("sinfo"):
        return False
    try:
        ask("sinfo", "--summarize")
    except InputError as error:
        return "configuration source" not in str(error)
    return True


def nodes(hidden: bool = False) -> list[Nodes]:
    """`hidden` adds the partitions that are unlisted, or closed to this user."""
    said = ask("sinfo", "--noheader", "--exact", "--format=%P|%a|%l|%m|%c|%G", *["--all"] * hidden)
    found = []
    for name, state, limit, memory, cpus, gres in re.findall(r"\|".join([r"([^|\n]*)"] * 6), said):
        gpus = re.findall(r"(?:^|,)gpu:(?:([^:(,]+):)?(?:no_consume:)?(\d+)(?=[(,]|$)", gres)
        mem_mb, cores = (int(text.rstrip("+") or 0) for text in (memory, cpus))
        kinds = [(kind, int(count)) for kind, count in gpus]
        found.append(
            Nodes(
                name.rstrip("*"), "*" in name, state == "up", minutes(limit), mem_mb, cores, kinds
            )
        )
    return found


def named(known: list[Nodes], partition: str | None) -> list[Nodes]:
    """Return the nodes of a partition, of several with commas between them, or of the default."""
    if not partition:
        return [each for each in known if each.is_default]
    return [each for each in known if each.partition in partition.split(",")]


def minutes(limit: str) -> int | None:
    """Read `[[DAYS-]HOURS:]MINUTES:SECONDS`. Anything else is no limit."""
    if not (parts := re.fullmatch(r"(?:(?:(\d+)-)?(\d+):)?(\d+):\d+", limit)):
        return None
    days, hours, rest = (int(part or 0) for part in parts.groups())
    return (days * 24 + hours) * 60 + rest


def job_state(job: str) -> str:
    """Return what the controller itself knows of a job."""
    try:
        return ask("squeue", "--noheader", "--states=all", "--format=%T", "--jobs", job).strip()
    except InputError as error:
        if "Invalid job id" in str(error):
            return FORGOTTEN
        raise
