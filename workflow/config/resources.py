"""What each rule asks of the machine or the cluster."""

import shutil
import subprocess
from typing import Any

from workflow.config.schema import Compute, Config
from workflow.rules.patterns import RULES

GROUP_SIZE = 8  # as `group-components` in the Slurm profile


def gpu_count(compute: Compute) -> int:
    """Settle `auto`: one GPU if Slurm, or else this machine, has any."""
    if compute.gpus != "auto":
        return compute.gpus
    for command, sign in ((["sinfo", "-h", "-o", "%G"], "gpu"), (["nvidia-smi", "-L"], "GPU ")):
        if shutil.which(command[0]):
            said = subprocess.run(command, capture_output=True, text=True, check=False)
            return int(sign in said.stdout)
    return 0


def rule_resources(config: Config, rule: str, gpus: int, attempt: int) -> dict[str, Any]:
    """Return a job's Snakemake resources. Those that are None are not asked for.

    Each retry asks for twice the memory and time, up to the site's limits.
    """
    compute, sizes, more = config.compute, config.resources[rule], 2 ** (attempt - 1)
    # The jobs of a group run one after another, and Snakemake adds their runtimes up.
    longest = max(compute.max_runtime // (GROUP_SIZE if RULES[rule].grouped else 1), 1)
    return {
        "mem_mb": min(sizes.mem_mb * max(gpus, 1) * more, compute.max_mem_mb),
        "runtime": min(sizes.runtime * more, longest),
        "gpu": gpus,
        "gpu_model": compute.gpu_type if gpus else None,
        "slurm_account": compute.account,
        "slurm_partition": (compute.gpu_partition if gpus else None) or compute.partition,
        "qos": compute.qos,
        "turn": int(RULES[rule].grouped),
        "checkpoint_seconds": compute.checkpoint_seconds if rule == "train" else None,
    }
