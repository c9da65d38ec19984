"""Settle how many GPUs jobs get, and in which partition."""

from motion.core.errors import InputError, a_few
from motion.core.gpus import visible_gpus
from motion.core.messages import log
from workflow.config.site import Compute
from workflow.jobs import slurm

MAX_OFFERS_SHOWN = 8


def settle_gpus(compute: Compute, on_slurm: bool) -> Compute:
    """Return `compute` with a number of `gpus`, and on Slurm a `gpu_partition` that has them.

    Raises:
        InputError: if Slurm cannot be asked, or no single partition has those GPUs.
    """
    if compute.gpus == 0:
        return compute
    if on_slurm:
        return _settle_on_slurm(compute)
    if compute.gpus == "auto":
        return compute.model_copy(update={"gpus": min(len(visible_gpus()), 1)})
    return compute


def _settle_on_slurm(compute: Compute) -> Compute:
    if compute.gpus != "auto" and compute.gpu_partition:
        return compute
    try:
        cluster = slurm.list_nodes(hidden=bool(compute.gpu_partition))
    except InputError as error:
        raise InputError(
            f"cannot find the cluster's GPUs: {error}. Try again, or set `compute.gpus` and "
            "`compute.gpu_partition`."
        ) from None

    asks_for_gpus = compute.gpus != "auto" or compute.gpu_partition or compute.gpu_type
    if not asks_for_gpus and not any(nodes.gpus for nodes in cluster):
        log.info("note: sinfo shows no GPU, so all jobs run on CPUs.")
        return compute.model_copy(update={"gpus": 0})
    n_gpus = 1 if compute.gpus == "auto" else compute.gpus
    partition = gpu_partition(compute, n_gpus, cluster)
    return compute.model_copy(update={"gpus": n_gpus, "gpu_partition": partition})


def gpu_partition(compute: Compute, n_gpus: int, cluster: list[slurm.Nodes]) -> str | None:
    """Return the partition that config names if it has these GPUs, or else the only one that does.

    Args:
        n_gpus: How many GPUs of `compute.gpu_type` one node must have.
        cluster: All the cluster's nodes.

    Returns:
        The partition's name, or None for the cluster's default partition.

    Raises:
        InputError: if no partition will do, or the user must choose among several.
    """
    suitable = [nodes for nodes in cluster if nodes.count_gpus(compute.gpu_type) >= n_gpus]
    configured = compute.gpu_partition or compute.partition
    if slurm.in_partition(suitable, configured):
        return configured
    partitions = sorted({nodes.partition for nodes in suitable if nodes.is_up})
    if len(partitions) == 1 and not compute.gpu_partition:
        return partitions[0]

    wanted = f"{n_gpus} {compute.gpu_type} GPU(s)" if compute.gpu_type else f"{n_gpus} GPU(s)"
    if partitions:
        raise InputError(
            f"{configured or 'the default partition'} has no node with {wanted}. "
            f"Set `compute.gpu_partition` to one of: {', '.join(partitions)}."
        )
    raise InputError(
        f"no open partition has a node with {wanted}. Correct `compute.gpus` or "
        f"`compute.gpu_type`. Nodes have: {_describe_gpus(cluster)}."
    )


def _describe_gpus(cluster: list[slurm.Nodes]) -> str:
    offers = set()
    for nodes in cluster:
        for gpu_type, count in nodes.gpus:
            offers.add(f"{count} {gpu_type or 'GPUs'} in {nodes.partition}")
    return a_few(sorted(offers), MAX_OFFERS_SHOWN) or "none"
