"""All that the rules ask of the planner."""

import gc
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from snakemake.io import ancient, report

from motion.errors import one_line_errors
from workflow.config.layers import load_config
from workflow.config.resources import gpu_count, rule_resources
from workflow.graph import Graph, Job
from workflow.rules.patterns import RULES, TARGETS
from workflow.rules.workarounds import vouch_for_file

if TYPE_CHECKING:
    from workflow.targets import Targets

# A function of a job's wildcards, of which `name` says which job it is.
Lookup = Callable[..., Any]


class Plan:
    """Plans a target when Snakemake first asks for it, so it needs only its own datasets."""

    def __init__(self, user_config: dict[str, Any], workflow: Any = None) -> None:
        """`workflow` is Snakemake's own object."""
        self._workflow, self._in_cluster_job = workflow, bool(workflow and workflow.remote_exec)
        self.graph = Graph()
        with one_line_errors():
            self.config = load_config(user_config)
            if self.config.studies and not self._in_cluster_job:
                from workflow.studies import check_studies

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
                return rule_resources(self.config, rule, self._gpus(rule, wildcards), attempt)[key]

            return lookup

        return {key: resource(key) for key in rule_resources(self.config, rule, 0, 1)}

    def group(self, rule: str) -> Lookup | None:
        def by_partition(wildcards: Any) -> str:
            return "gpu_evaluations" if self._gpus(rule, wildcards) else "evaluations"

        return by_partition if RULES[rule].grouped else None

    def _gpus(self, rule: str, wildcards: Any) -> int:
        if not self.job(rule, wildcards.name).gpu:
            return 0
        return self._gpu_count if rule == "train" else min(self._gpu_count, 1)

    @cached_property
    def _gpu_count(self) -> int:
        return gpu_count(self.config.compute)

    @cached_property
    def _targets(self) -> "Targets":
        from workflow.planner import Planner
        from workflow.targets import Targets

        gc.set_threshold(100_000)  # a large clip table is millions of lasting objects
        return Targets(Planner(self.config, self.graph))
