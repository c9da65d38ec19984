"""Check config against Slurm's partitions."""

import shlex
from collections.abc import Collection
from typing import NamedTuple

from motion.core.errors import InputError
from workflow.config.gpus import gpu_partition
from workflow.config.schema import Config
from workflow.doctor.accounts import check_account
from workflow.doctor.findings import Finding, Findings
from workflow.doctor.requests import LAST_ATTEMPT, JobRequest, PartitionRequests
from workflow.jobs import slurm

# A word in sbatch's refusal, and the key of `compute` to change.
_KEY_BY_WORD = {
    "account": "account",
    "qos": "qos",
    "feature": "constraint",
    "option": "sbatch",
    "reservation": "sbatch",
    "gres": "gpu_type",
}


class JobKind(NamedTuple):
    """The jobs of one rule that have so many GPUs."""

    rule: str
    gpus: int


def check_cluster(config: Config, kinds: Collection[JobKind]) -> Findings:
    """Check that the cluster takes each kind of job. Nothing is submitted.

    Args:
        config: With its number of GPUs settled.
        kinds: The jobs that a run submits.
    """
    known = slurm.list_nodes(hidden=True)
    if config.compute.gpus:
        gpu_partition(config.compute, int(config.compute.gpus), known)  # raises if none has them
    cpu_kinds = sorted(kind for kind in kinds if not kind.gpus)
    gpu_kinds = sorted(kind for kind in kinds if kind.gpus)
    if cpu_kinds:
        yield from _check_partition(config, cpu_kinds, known, on_gpus=False)
    if gpu_kinds:
        yield from _check_partition(config, gpu_kinds, known, on_gpus=True)


def _check_partition(
    config: Config, kinds: list[JobKind], known: list[slurm.Nodes], on_gpus: bool
) -> Findings:
    requests = PartitionRequests(
        first_attempts=[JobRequest.for_rule(config, rule, gpus) for rule, gpus in kinds],
        last_attempts=[
            JobRequest.for_rule(config, rule, gpus, LAST_ATTEMPT) for rule, gpus in kinds
        ],
    )
    name = requests.first_attempts[0].partition
    usable = [nodes for nodes in slurm.in_partition(known, name) if nodes.is_up]
    if on_gpus:
        usable = [nodes for nodes in usable if nodes.count_gpus(config.compute.gpu_type)]
    if not usable:
        wanted = f"partition {name}" if name else "default partition"
        key = "gpu_partition" if on_gpus else "partition"
        others = ", ".join(sorted({nodes.partition for nodes in known if nodes.is_up}))
        yield Finding("problem", f"there is no open {wanted}. Set compute.{key} to: {others}.")
        return

    findings = list(_check_node_sizes(usable, requests))
    findings += check_account(config.compute, usable[0].partition, requests)
    if all(finding.level != "problem" for finding in findings):
        findings += _ask_sbatch(requests.first_attempts)
    if findings:
        yield from findings
    else:
        rules = ", ".join(kind.rule for kind in kinds)
        yield Finding("ok", f"{name or usable[0].partition} takes {rules}")


def _check_node_sizes(usable: list[slurm.Nodes], requests: PartitionRequests) -> Findings:
    """Hold the jobs' time, memory and threads against the partition's largest nodes."""
    owner = f"the partition {usable[0].partition}"
    time_limits = [nodes.minutes for nodes in usable if nodes.minutes]
    if len(time_limits) == len(usable):  # otherwise some nodes have no limit
        yield from requests.check_limit("runtime", max(time_limits), owner)
    yield from requests.check_limit("mem_mb", max(nodes.mem_mb for nodes in usable), owner)
    n_cpus = max(nodes.cpus for nodes in usable)
    for request in requests.first_attempts:
        if request.threads > n_cpus:
            max_threads = n_cpus // max(request.gpus, 1)
            yield Finding(
                "problem",
                f"{owner} has {n_cpus} CPUs a node. "
                f"Set resources.{request.rule}.threads to {max_threads} or less.",
            )


def _ask_sbatch(requests: list[JobRequest]) -> Findings:
    """Have Slurm itself judge each distinct request, up to the first that it refuses."""
    rule_by_command = {tuple(request.sbatch_command()): request.rule for request in requests}
    for command, rule in rule_by_command.items():
        try:
            slurm.ask(*command, "--test-only", "--wrap=true")
        except InputError as error:
            key = _key_to_correct(str(error), rule)
            yield Finding("problem", f"{error}. Correct {key}. It was: {shlex.join(command)}")
            return


def _key_to_correct(refusal: str, rule: str) -> str:
    for word, key in _KEY_BY_WORD.items():
        if word in refusal.lower():
            return f"compute.{key}"
    return f"compute or resources.{rule}"
