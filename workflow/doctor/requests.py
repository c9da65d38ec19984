"""What the workflow's jobs ask of Slurm, and whether that passes a limit."""

import shlex
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from workflow.config.resources import GROUP_SIZE, rule_resources
from workflow.config.schema import Config
from workflow.doctor.findings import Finding, Findings
from workflow.jobs.patterns import RULES

LAST_ATTEMPT = 3  # since the Slurm profile has two retries
_UNITS = {"runtime": "minutes", "mem_mb": "MB"}


@dataclass(frozen=True)
class JobRequest:
    """What one job asks of Slurm. A field that is None is left to the cluster."""

    rule: str
    threads: int
    runtime: int  # in minutes, with that of the other jobs of its group
    mem_mb: int
    gpus: int
    gpu_type: str | None
    nodes: int | None
    account: str | None
    partition: str | None
    qos: str | None
    constraint: str | None
    site_options: list[str]

    @classmethod
    def for_rule(cls, config: Config, rule: str, gpus: int, attempt: int = 1) -> Self:
        """Return what Snakemake would submit for a job of this rule."""
        resources = rule_resources(config, rule, gpus, attempt)
        n_jobs = GROUP_SIZE if RULES[rule].grouped else 1
        return cls(
            rule=rule,
            threads=config.resources[rule].threads * max(gpus, 1),
            runtime=resources["runtime"] * n_jobs,
            mem_mb=resources["mem_mb"],
            gpus=gpus,
            gpu_type=resources["gpu_model"],
            nodes=resources["nodes"],
            account=resources["slurm_account"],
            partition=resources["slurm_partition"],
            qos=resources["qos"],
            constraint=resources.get("constraint"),
            site_options=shlex.split(resources["sbatch"] or ""),
        )

    def sbatch_command(self) -> list[str]:
        """Return the `sbatch` command that makes this request, without a script."""
        values = {
            "account": self.account,
            "partition": self.partition,
            "qos": self.qos,
            "constraint": self.constraint,
            "nodes": self.nodes,
            "time": self.runtime,
            "mem": self.mem_mb,
            "cpus-per-task": self.threads,
            "gpus": f"{self.gpu_type}:{self.gpus}" if self.gpu_type else self.gpus,
        }
        options = [f"--{option}={value}" for option, value in values.items() if value]
        return ["sbatch", *options, *self.site_options]


class PartitionRequests(NamedTuple):
    """The requests of each kind of job that goes to one partition. Retries ask for more."""

    first_attempts: list[JobRequest]
    last_attempts: list[JobRequest]

    def check_limit(self, key: Literal["runtime", "mem_mb"], limit: int, owner: str) -> Findings:
        """Yield a problem if a job passes a limit, or else a warning if only a retry does.

        Args:
            key: The limited resource.
            limit: In that resource's unit.
            owner: Whose limit it is, such as "the partition gpu".
        """

        def find_excess(requests: list[JobRequest]) -> str | None:
            largest = max(requests, key=lambda request: getattr(request, key))
            amount = getattr(largest, key)
            if amount <= limit:
                return None
            return (
                f"{largest.rule} asks for {amount} {_UNITS[key]}, but {owner} allows {limit}. "
                f"Set compute.max_{key} to {limit} or less."
            )

        at_first = find_excess(self.first_attempts)
        on_retry = find_excess(self.last_attempts)
        if at_first:
            yield Finding("problem", at_first)
        elif on_retry:
            yield Finding("warning", f"a retry of {on_retry}")
