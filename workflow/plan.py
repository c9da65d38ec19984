"""All that the rules ask of the planner."""

import gc
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from snakemake.io import ancient

from motion.errors import one_line_errors
from workflow.configuration import load_config
from workflow.jobs import Job, Jobs
from workflow.resources import gpu_count, rule_resources
from workflow.schema import RuleName
from workflow.workarounds import note_new_file

if TYPE_CHECKING:
    from workflow.targets import Targets

# A function of a job's wildcards, of which `name` says which job it is.
Lookup = Callable[..., Any]


class Plan:
    """Plans a target when Snakemake first asks for it, so it needs only its own datasets."""

    def __init__(self, user_config: dict[str, Any], workflow: Any = None) -> None:
        """`workflow` is Snakemake's own object."""
        self._workflow, self._in_cluster_job = workflow, bool(workflow and workflow.remote_exec)
        with one_line_errors():
            self.config = load_config(user_config)
        self._jobs = Jobs()

    def job(self, rule: RuleName, name: str) -> Job:
        with one_line_errors():
            if rule in ("table", "figure", "html", "pack") and not self._in_cluster_job:
                getattr(self._targets, rule)(name)
            return self._jobs.get(rule, name)

    def inputs(self, rule: RuleName) -> dict[str, Lookup]:
        """A spec's name changes with its content, and that alone reruns its job."""

        def spec(wildcards: Any) -> Any:
            note_new_file(self._workflow, path := self.job(rule, wildcards.name).spec)
            return ancient(path)

        def files(wildcards: Any) -> list[str]:
            job = self.job(rule, wildcards.name)
            return [*job.inputs, *map(ancient, job.after)]

        return {"spec": spec, "files": files}

    def params(self, rule: RuleName) -> dict[str, Lookup]:
        def field(name: str) -> Lookup:
            return lambda wildcards: getattr(self.job(rule, wildcards.name), name)

        return {name: field(name) for name in ("module", "code")}

    def threads(self, rule: RuleName) -> Lookup:
        """Training gets its threads for each of its GPUs."""
        return lambda wildcards: (
            self.config.resources[rule].threads * max(self._gpus(rule, wildcards), 1)
        )

    def resources(self, rule: RuleName) -> dict[str, Lookup]:
        def resource(key: str) -> Lookup:
            def lookup(wildcards: Any, attempt: int) -> Any:
                return rule_resources(self.config, rule, self._gpus(rule, wildcards), attempt)[key]

            return lookup

        return {key: resource(key) for key in rule_resources(self.config, rule, 0, 1)}

    def evaluation_group(self, wildcards: Any) -> str:
        """Jobs that share an allocation must want the same partition."""
        return "gpu_evaluations" if self._gpus("evaluate", wildcards) else "evaluations"

    def _gpus(self, rule: RuleName, wildcards: Any) -> int:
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
        return Targets(Planner(self.config, self._jobs))
