"""Planned jobs, kept on disk: a cluster job reads its own entry and plans nothing."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from motion.errors import InputError
from motion.files import to_json, write_text
from motion.settings import Settings
from workflow.code import code_digest
from workflow.schema import RuleName

RESULTS, CACHE = Path("results"), Path("cache")
PLAN = CACHE / "plan"

# What these make is named by its settings and an algorithm's version, and not by its code.
_VERSIONED = ("render", "extract", "seal", "download", "describe")


class Job(NamedTuple):
    """What a rule needs to know of one job."""

    module: str
    spec: str  # the file that tells the module what to do
    code: str
    gpu: bool
    inputs: list[str]
    # Inputs whose content the job's name already stands for. They order jobs, but rerun none.
    after: list[str]


class Jobs:
    def __init__(self) -> None:
        self._known: dict[tuple[str, str], Job] = {}
        self._code = cache(code_digest)

    def __contains__(self, key: tuple[RuleName, str]) -> bool:
        return key in self._known

    def add(
        self,
        rule: RuleName,
        name: str,
        module: str,
        spec: Settings,
        *,
        version: str = "spec",
        gpu: bool = False,
        plugins: Iterable[str] = (),
        inputs: Iterable[Path | str | None] = (),
        after: Iterable[Path | str | None] = (),
    ) -> None:
        """Plan a job. `version` stands for its content, where its name does not.

        `plugins` are a user's modules that it runs.
        """
        if (rule, name) in self._known:
            return
        path = PLAN / rule / f"{name}.{version}.json"
        write_text(path, spec.model_dump_json(), durable=False)
        code = "" if rule in _VERSIONED else self._code(module, *plugins)
        paths = [sorted({str(file) for file in files if file}) for files in (inputs, after)]
        self._known[rule, name] = job = Job(module, str(path), code, gpu, *paths)
        write_text(_entry(rule, name), to_json(job), durable=False)

    def get(self, rule: RuleName, name: str) -> Job:
        if (rule, name) not in self._known:
            if not _entry(rule, name).exists():
                raise InputError(
                    f"no table has planned {name}. Ask for a table, such as results/table4.csv."
                )
            return Job(*json.loads(_entry(rule, name).read_bytes()))
        return self._known[rule, name]

    @staticmethod
    def was_planned(rule: RuleName, name: str) -> bool:
        return _entry(rule, name).exists()


def _entry(rule: str, name: str) -> Path:
    return PLAN / rule / f"{name}.job.json"
