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
from motion.core.gpus import visible_gpus
from motion.workdir.claims import announce_snakemake
from workflow.config.gpus import settle_gpus
from workflow.config.layers import load_config
from workflow.config.resources import rule_gpus, rule_resources
from workflow.config.schema import Config
from workflow.jobs.credentials import hide_in_command_line
from workflow.jobs.graph import Graph, Job
from workflow.jobs.patterns import RULES, TARGETS
from workflow.rules.workarounds import submits_jobs, vouch_for_file

if TYPE_CHECKING:
    from workflow.plan.targets import Targets

# A function of a job's wildcards, of which `name` says which job it is.
Lookup = Callable[..., Any]
GPUS = "MOTIONLAB_SUBMITTED_GPUS"


class Plan:
    """Plans a target when Snakemake first asks for it, so it needs only its own datasets."""

    def __init__(self, user_config: dict[str, Any], workflow: Any = None) -> None:
        """`workflow` is Snakemake's own object."""
        self._workflow, self._in_cluster_job = workflow, bool(workflow and workflow.remote_exec)
        self.graph = Graph()
        with one_line_errors():
            self.config = load_config(user_config)
            if workflow and not workflow.output_settings.dryrun:
                self._lock = announce_snakemake()
            if workflow:
                # Snakemake logs its command line, and gives `--config` to each cluster job's.
                hide_in_command_line(sys.argv)
                hide_in_command_line(workflow.config_settings.config_args)
            if self.config.studies and not self._in_cluster_job:
                from workflow.study.layout import check_studies

                check_studies(self.config)

    def job(self, rule: str, name: str) -> Job:
        with one_line_errors(), self.graph.transaction():
            if rule in TARGETS and not self._in_cluster_job:
                getattr(self._targets, rule)(name)
            return self.graph.get(rule, name)

    def inputs(self, rule: str) -> dict[str, Lookup]:
        """A spec's name changes with its content, and that alone reruns its job."""

        def spec(wildcards: Any) -> Any:
            job = self.job(rule, wildcards.name)
            if not (self._workflow.dryrun or self._in_cluster_job):
                self.graph.write_files(job)
            if job.gpu:
                self._limit_gpu_jobs()
            vouch_for_file(self._workflow, job.spec)
            return ancient(job.spec)

        def files(wildcards: Any) -> list[str]:
            job = self.job(rule, wildcards.name)
            return [*job.inputs, *map(ancient, job.after)]

        return {"spec": spec, "files": files}

    def outputs(self, rule: str) -> list[str]:
        first, *rest = RULES[rule].outputs
        if kind := RULES[rule].reported:
            first = report(first, f"report/{kind}.rst", f"{kind.title()}s", labels={kind: "{name}"})
        return [first, *rest]

    def params(self, rule: str) -> dict[str, Lookup]:
        def field(name: str) -> Lookup:
            return lambda wildcards: getattr(self.job(rule, wildcards.name), name)

        return {name: field(name) for name in ("module", "code")}

    def threads(self, rule: str) -> Lookup:
        """Training gets its threads for each of its GPUs."""
        threads = self.config.resources[rule].threads
        return lambda wildcards: threads * max(self._gpus(rule, wildcards), 1)

    def resources(self, rule: str) -> dict[str, Lookup]:
        def resource(key: str) -> Lookup:
            def lookup(wildcards: Any, attempt: int) -> Any:
                gpus = self._gpus(rule, wildcards)
                config = self._sited if gpus else self.config
                return rule_resources(config, rule, gpus, attempt)[key]

            return lookup

        return {key: resource(key) for key in rule_resources(self.config, rule, 0, 1)}

    def group(self, rule: str) -> Lookup | None:
        def by_partition(wildcards: Any) -> str:
            return "gpu_evaluations" if self._gpus(rule, wildcards) else "evaluations"

        return by_partition if RULES[rule].grouped else None

    def _limit_gpu_jobs(self) -> None:
        """Have Snakemake start no more jobs on this machine than it has GPUs for.

        More would only wait for a GPU, and keep cores from other jobs. Call this while the DAG is
        built: before, the executor is unknown, and afterwards the scheduler has read its limits.
        """
        limits = self._workflow.global_resources
        if "gpu" in limits or self._in_cluster_job or submits_jobs(self._workflow):
            return
        for_training = int(self._sited.compute.gpus)
        if for_training:
            # Snakemake lowers a job's need to the limit. One that lacks GPUs must fail instead.
            limits["gpu"] = max(len(visible_gpus()), for_training)

    def _gpus(self, rule: str, wildcards: Any) -> int:
        return rule_gpus(self._sited, rule) if self.job(rule, wildcards.name).gpu else 0

    @cached_property
    def _sited(self) -> Config:
        """A cluster job inherits the number of GPUs that it was submitted for."""
        compute = self.config.compute
        if self._in_cluster_job and GPUS in os.environ:
            compute = compute.model_copy(update={"gpus": int(os.environ[GPUS])})
        submits = not self._in_cluster_job and submits_jobs(self._workflow)
        with one_line_errors():
            compute = settle_gpus(compute, submits and bool(shutil.which("sinfo")))
        os.environ[GPUS] = str(compute.gpus)
        return self.config.model_copy(update={"compute": compute})

    @cached_property
    def _targets(self) -> "Targets":
        from workflow.data.planner import Planner
        from workflow.plan.targets import Targets

        gc.set_threshold(100_000)  # a large clip table is millions of lasting objects
        return Targets(Planner(self.config, self.graph))
