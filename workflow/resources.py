"""What each rule asks of the machine or the cluster."""

import shutil
import subprocess
from typing import Any

from workflow.schema import Compute, Config, RuleName


def gpu_count(compute: Compute) -> int:
    """Settle `auto`: one GPU if Slurm, or else this machine, has any."""
    if compute.gpus != "auto":
        return compute.gpus
    for command, sign in ((["sinfo", "-h", "-o", "%G"], "gpu"), (["nvidia-smi", "-L"], "GPU ")):
        if shutil.which(command[0]):
            return int(
                sign in subprocess.run(command, capture_output=True, text=True, check=False).stdout
            )
    return 0


def rule_resources(config: Config, rule: RuleName, gpus: int) -> dict[str, Any]:
    """Return a job's Snakemake resources. Those that are None are not asked for."""
    compute, sizes = config.compute, config.resources[rule]
    return {
        "mem_mb": sizes.mem_mb,
        "runtime": sizes.runtime,
        "gpu": gpus,
        "gpu_model": compute.gpu_type if gpus else None,
        "slurm_account": compute.account,
        "slurm_partition": (compute.gpu_partition if gpus else None) or compute.partition,
        "qos": compute.qos,
    }
