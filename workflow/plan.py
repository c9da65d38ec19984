"""All that the rules ask of the planner."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from motion.errors import one_line_errors
from workflow.configuration import load_config
from workflow.jobs import Job, Jobs
from workflow.resources import gpu_count, rule_resources
from workflow.schema import RuleName
from workflow.tables import Tables, table_files

# A function of a job's wildcards, of which `name` says which job it is.
Lookup = Callable[[Any], Any]


class Plan:
    """Plans a table when Snakemake first asks for it, so a target needs only its own datasets."""

    def __init__(self, user_config: dict[str, Any]) -> None:
        with one_line_errors():
            self.config = load_config(user_config)
        self.table_names = list(table_files())
        self._jobs = Jobs()
        self._tables = Tables(self.config, self._jobs)

    def job(self, rule: RuleName, name: str) -> Job:
        with one_line_errors():
            if rule == "table":
                self._tables.plan(name)
            return self._jobs.get(rule, name)

    def inputs(self, rule: RuleName, ancient: Callable[[str], str]) -> Lookup:
        def lookup(wildcards: Any) -> list[str]:
            job = self.job(rule, wildcards.name)
            return [*job.inputs, *map(ancient, job.after)]

        return lookup

    def params(self, rule: RuleName) -> dict[str, Lookup]:
        def field(name: str) -> Lookup:
            return lambda wildcards: getattr(self.job(rule, wildcards.name), name)

        return {name: field(name) for name in ("module", "spec", "code")}

    def threads(self, rule: RuleName) -> int:
        return self.config.resources[rule].threads

    def resources(self, rule: RuleName) -> dict[str, Lookup]:
        def of(name: str) -> dict[str, Any]:
            on_torch = self.config.extraction.backend == "torch" and ".motion-" in name
            wants_gpu = rule in ("train", "evaluate") or (rule == "extract" and on_torch)
            return rule_resources(self.config, rule, self._gpus if wants_gpu else 0)

        def resource(key: str) -> Lookup:
            return lambda wildcards: of(wildcards.name)[key]

        return {key: resource(key) for key in rule_resources(self.config, rule, 0)}

    @cached_property
    def _gpus(self) -> int:
        return gpu_count(self.config.compute)
