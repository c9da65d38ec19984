"""What each rule asks of the machine or the cluster."""

import shlex
from typing import Any

from workflow.config.schema import Config
from workflow.jobs.patterns import RULES

GROUP_SIZE = 8  # as `group-components` in the Slurm profile


def rule_gpus(config: Config, rule: str) -> int:
    """Return what a job that can use GPUs gets, once their number is settled."""
    return int(config.compute.gpus) if rule == "train" else min(int(config.compute.gpus), 1)


def rule_resources(config: Config, rule: str, gpus: int, attempt: int) -> dict[str, Any]:
    """Return a job's Snakemake resources. Those that are None are not asked for.

    Each retry asks for twice the memory and time, up to the site's limits.
    """
    compute, sizes, more = config.compute, config.resources[rule], 2 ** (attempt - 1)
    # The jobs of a group run one after another, and Snakemake adds their runtimes up.
    longest = max(compute.max_runtime // (GROUP_SIZE if RULES[rule].grouped else 1), 1)
    options = [*compute.sbatch, *(compute.gpu_sbatch if gpus else [])]
    # Unless config sets these, a profile's own `default-resources` may.
    optional = {"constraint": compute.constraint} if compute.constraint else {}
    return optional | {
        "sbatch": shlex.join(options) or None,
        "nodes": 1 if gpus > 1 else None,  # torchrun starts all ranks where the job runs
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
