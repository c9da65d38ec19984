"""All that the rules ask of the planner."""

import gc
import os
import shutil
import sys
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from snakemake.io import ancient, report

from motion.core.errors import one_line_errors
from motion.core.fork_server import start_server
from motion.core.forks import find_server
from motion.core.gpus import visible_gpus
from motion.workdir.claims import announce_snakemake
from workflow.config.gpus import settle_gpus
from workflow.config.layers import load_config
from workflow.config.resources import rule_gpus, rule_resources
from workflow.config.schema import Config
from workflow.jobs.credentials import hide_in_command_line
from workflow.jobs.environment import LATE_IMPORTS, job_variables
from workflow.jobs.graph import Graph, Job
from workflow.jobs.patterns import RULES, TARGETS
from workflow.rules.workarounds import submits_jobs, vouch_for_file

if TYPE_CHECKING:
    from reports.specs.table import TableSpec
    from workflow.plan.targets import Targets

# Snakemake calls it with a job's wildcards, of which `name` says which job it is.
JobFunction = Callable[..., Any]
GPUS_VARIABLE = "MOTIONLAB_SUBMITTED_GPUS"


class Plan:
    """Fills in the Snakefile's rules, with a method for each of their directives.

    A target is planned when Snakemake first asks for it, so it needs only its own datasets. A
    cluster job plans nothing, and reads what the submitting process has saved.

    Args:
        user_config: Snakemake's `config`.
        workflow: Snakemake's `workflow`, or None to plan without Snakemake.
    """

    def __init__(self, user_config: dict[str, Any], workflow: Any = None) -> None:
        self._workflow = workflow
        self._in_cluster_job = bool(workflow and workflow.remote_exec)
        self.graph = Graph()
        with one_line_errors():
            self.config = load_config(user_config)
            if workflow:
                if not workflow.output_settings.dryrun:
                    self._lock = announce_snakemake()
                # Snakemake logs its command line, and gives `--config` to each cluster job's.
                hide_in_command_line(sys.argv)
                hide_in_command_line(workflow.config_settings.config_args)
            if self.config.studies and not self._in_cluster_job:
                from workflow.study.layout import check_studies

                check_studies(self.config)

    def job(self, rule: str, name: str) -> Job:
        """Return a job. If it is a target, first plan it and all that it needs."""
        with one_line_errors(), self.graph.transaction():
            if rule in TARGETS and not self._in_cluster_job:
                plan_target = getattr(self._targets, rule)
                plan_target(name)
            return self.graph.get(rule, name)

    def table(self, name: str) -> "TableSpec":
        """Return the spec of a table that Snakemake has asked for."""
        return self._targets.table(name)

    def inputs(self, rule: str) -> dict[str, JobFunction]:
        """Return a rule's inputs: its job's spec, and the files that the spec names."""

        def spec(wildcards: Any) -> Any:
            job = self.job(rule, wildcards.name)
            if not (self._workflow.dryrun or self._in_cluster_job):
                self.graph.write_files(job)
                self._start_fork_server()
            if job.gpu:
                self._limit_gpu_jobs()
            vouch_for_file(self._workflow, job.spec)
            # A spec's name changes with its content, and that alone reruns its job.
            return ancient(job.spec)

        def files(wildcards: Any) -> list[str]:
            job = self.job(rule, wildcards.name)
            return [*job.inputs, *map(ancient, job.after)]

        return {"spec": spec, "files": files}

    def outputs(self, rule: str) -> list[str]:
        """Return a rule's outputs. The first of a table's or a figure's is in `--report`."""
        first, *rest = RULES[rule].outputs
        kind = RULES[rule].reported
        if kind:
            first = report(
                first,
                caption=f"report/{kind}.rst",
                category=f"{kind.title()}s",
                labels={kind: "{name}"},
            )
        return [first, *rest]

    def params(self, rule: str) -> dict[str, JobFunction]:
        """Return a rule's params: its job's module, and the digest of that module's code."""
        return {
            "module": lambda wildcards: self.job(rule, wildcards.name).module,
            "code": lambda wildcards: self.job(rule, wildcards.name).code,
        }

    def threads(self, rule: str) -> JobFunction:
        """Return a rule's threads. Training gets the configured number for each of its GPUs."""
        threads = self.config.resources[rule].threads
        return lambda wildcards: threads * max(self._count_gpus(rule, wildcards), 1)

    def resources(self, rule: str) -> dict[str, JobFunction]:
        """Return a rule's resources, which depend on its job's GPUs and on the attempt."""

        def resource(key: str) -> JobFunction:
            def look_up(wildcards: Any, attempt: int) -> Any:
                gpus = self._count_gpus(rule, wildcards)
                config = self._config_with_gpus if gpus else self.config
                return rule_resources(config, rule, gpus, attempt)[key]

            return look_up

        keys = rule_resources(self.config, rule, 0, 1).keys()
        return {key: resource(key) for key in keys}

    def priority(self, rule: str) -> JobFunction:
        """Return a rule's priority. What leads to training comes first, as that is slowest."""
        return lambda wildcards: self._trainings_ahead.get((rule, wildcards.name), 0)

    def group(self, rule: str) -> JobFunction | None:
        """Return the group whose allocation a rule's jobs share, or None if each has its own."""

        def by_partition(wildcards: Any) -> str:
            return "gpu_evaluations" if self._count_gpus(rule, wildcards) else "evaluations"

        return by_partition if RULES[rule].grouped else None

    def _start_fork_server(self) -> None:
        """Have local jobs share their imports. A login node is spared the memory that this takes.

        Like `_limit_gpu_jobs`, this must wait until the executor is known.
        """
        if not find_server() and not submits_jobs(self._workflow):
            start_server(job_variables(), LATE_IMPORTS)

    def _limit_gpu_jobs(self) -> None:
        """Have Snakemake start no more jobs on this machine than it has GPUs for.

        More would only wait for a GPU, and keep cores from other jobs. Call this while the DAG is
        built: before, the executor is unknown, and afterwards the scheduler has read its limits.
        """
        limits = self._workflow.global_resources
        if "gpu" in limits or self._in_cluster_job or submits_jobs(self._workflow):
            return
        training_gpus = int(self._config_with_gpus.compute.gpus)
        if training_gpus:
            # Snakemake lowers a job's need to the limit. One that lacks GPUs must fail instead.
            limits["gpu"] = max(len(visible_gpus()), training_gpus)

    def _count_gpus(self, rule: str, wildcards: Any) -> int:
        if not self.job(rule, wildcards.name).gpu:
            return 0
        return rule_gpus(self._config_with_gpus, rule)

    @cached_property
    def _trainings_ahead(self) -> dict[tuple[str, str], int]:
        """Snakemake asks for priorities once all is planned. A cluster job plans, and has, none."""
        return self.graph.trainings_ahead()

    @cached_property
    def _config_with_gpus(self) -> Config:
        """Config with a number in place of `gpus: auto`, and with the GPUs' partition.

        A cluster job inherits the number that it was submitted for.
        """
        compute = self.config.compute
        if self._in_cluster_job and GPUS_VARIABLE in os.environ:
            compute = compute.model_copy(update={"gpus": int(os.environ[GPUS_VARIABLE])})
        submits = not self._in_cluster_job and submits_jobs(self._workflow)
        on_slurm = submits and bool(shutil.which("sinfo"))
        with one_line_errors():
            compute = settle_gpus(compute, on_slurm)
        os.environ[GPUS_VARIABLE] = str(compute.gpus)
        return self.config.model_copy(update={"compute": compute})

    @cached_property
    def _targets(self) -> "Targets":
        """The planner, which is slow to import, and which a cluster job never needs."""
        from workflow.data.planner import Planner
        from workflow.plan.targets import Targets

        gc.set_threshold(100_000)  # a large clip table is millions of lasting objects
        return Targets(Planner(self.config, self.graph))
