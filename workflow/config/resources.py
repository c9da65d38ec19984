"""What each rule asks of the machine or the cluster."""

import shlex
from typing import Any

from workflow.config.schema import Config
from workflow.jobs.patterns import RULES

GROUP_SIZE = 8  # as `group-components` in the Slurm profile


def rule_gpus(config: Config, rule: str) -> int:
    """Return how many GPUs a job gets if it can use any. `compute.gpus` must be settled."""
    n_gpus = int(config.compute.gpus)
    return n_gpus if rule == "train" else min(n_gpus, 1)


def rule_resources(config: Config, rule: str, gpus: int, attempt: int) -> dict[str, Any]:
    """Return a job's Snakemake resources. Those that are None are not asked for.

    Args:
        gpus: How many GPUs the job gets.
        attempt: Its number, from 1. Each retry asks for twice the memory and time, up to the
            site's limits.
    """
    compute = config.compute
    needs = config.resources[rule]
    retry_factor = 2 ** (attempt - 1)

    max_runtime = compute.max_runtime
    if RULES[rule].grouped:
        # The jobs of a group run one after another, and Snakemake adds their runtimes up.
        max_runtime = max(max_runtime // GROUP_SIZE, 1)

    sbatch_options = compute.sbatch
    partition = compute.partition
    if gpus:
        sbatch_options = [*compute.sbatch, *compute.gpu_sbatch]
        partition = compute.gpu_partition or compute.partition

    resources = {
        "sbatch": shlex.join(sbatch_options) or None,
        "nodes": 1 if gpus > 1 else None,  # torchrun starts all ranks where the job runs
        "mem_mb": min(needs.mem_mb * max(gpus, 1) * retry_factor, compute.max_mem_mb),
        "runtime": min(needs.runtime * retry_factor, max_runtime),
        "gpu": gpus,
        "gpu_model": compute.gpu_type if gpus else None,
        "slurm_account": compute.account,
        "slurm_partition": partition,
        "qos": compute.qos,
        "turn": int(RULES[rule].grouped),
        "checkpoint_seconds": compute.checkpoint_seconds if rule == "train" else None,
        "compile": int(compute.compile) if rule == "train" else None,
    }
    # Unless config sets a constraint, a profile's own `default-resources` may.
    if compute.constraint:
        resources["constraint"] = compute.constraint
    return resources
