"""Settle how many GPUs jobs get, and in which partition."""

import sys

from motion.core.errors import InputError, a_few
from motion.core.gpus import visible_gpus
from workflow.config.schema import Compute
from workflow.jobs import slurm


def settled(compute: Compute, on_slurm: bool) -> Compute:
    """Return `compute` with a number of `gpus`, and on Slurm a `gpu_partition` that has them."""
    if compute.gpus == 0 or (compute.gpus != "auto" and (compute.gpu_partition or not on_slurm)):
        return compute
    if not on_slurm:
        return compute.model_copy(update={"gpus": min(len(visible_gpus()), 1)})
    try:
        known = slurm.nodes(hidden=bool(compute.gpu_partition))
    except InputError as error:
        raise InputError(
            f"cannot find the cluster's GPUs: {error}. Try again, or set `compute.gpus` and "
            "`compute.gpu_partition`."
        ) from None
    count = 1 if compute.gpus == "auto" else compute.gpus
    wanted = compute.gpus != "auto" or compute.gpu_partition or compute.gpu_type
    if not (wanted or any(nodes.gpus for nodes in known)):
        print("note: sinfo shows no GPU, so all jobs run on CPUs.", file=sys.stderr)
        return compute.model_copy(update={"gpus": 0})
    partition = gpu_partition(compute, count, known)
    return compute.model_copy(update={"gpus": count, "gpu_partition": partition})


def gpu_partition(compute: Compute, count: int, known: list[slurm.Nodes]) -> str | None:
    """Return the partition that config names if it has these GPUs, or the only one that does."""
    able = [nodes for nodes in known if nodes.gpus_of(compute.gpu_type) >= count]
    if slurm.named(able, named := compute.gpu_partition or compute.partition):
        return named
    names = sorted({nodes.partition for nodes in able if nodes.is_up})
    if len(names) == 1 and not compute.gpu_partition:
        return names[0]
    what = f"{count} {compute.gpu_type or ''} GPU(s)".replace("  ", " ")
    if names:
        raise InputError(
            f"{named or 'the default partition'} has no node with {what}. "
            f"Set `compute.gpu_partition` to one of: {', '.join(names)}."
        )
    offered = {f"{n} {kind or 'GPUs'} in {x.partition}" for x in known for kind, n in x.gpus}
    raise InputError(
        f"no open partition has a node with {what}. Correct `compute.gpus` or `compute.gpu_type`. "
        f"Nodes have: {a_few(sorted(offered), 8) or 'none'}."
    )
