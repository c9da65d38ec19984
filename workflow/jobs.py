"""Planned jobs, kept on disk: a cluster job reads its own entry and plans nothing."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from motion.errors import InputError
from motion.files import to_json, write_text
from motion.settings import Settings
from workflow.schema import RuleName

RESULTS, CACHE = Path("results"), Path("cache")


class Job(NamedTuple):
    """What a rule needs to know of one job."""

    module: str
    spec: str  # the file that tells the module what to do
    code: str
    inputs: list[str]
    # Inputs whose content the job's name already stands for. They order jobs, but rerun none.
    after: list[str]


class Jobs:
    def __init__(self, folder: Path = CACHE / "plan") -> None:
        self._folder = folder
        self._known: dict[tuple[str, str], Job] = {}

    def __contains__(self, key: tuple[RuleName, str]) -> bool:
        return key in self._known

    def add(
        self,
        rule: RuleName,
        name: str,
        module: str,
        spec: Settings,
        *,
        code: str = "",
        version: str = "",
        inputs: Sequence[Path] = (),
        after: Sequence[Path] = (),
    ) -> None:
        """Plan a job. `version` stands for its content, where its name does not."""
        if (rule, name) in self._known:
            return
        path = self._folder / rule / f"{name}.{version or 'spec'}.json"
        write_text(path, spec.model_dump_json())
        paths = [sorted(set(map(str, files))) for files in (inputs, after)]
        self._known[rule, name] = job = Job(module, str(path), code, *paths)
        write_text(self._entry(rule, name), to_json(job))

    def get(self, rule: RuleName, name: str) -> Job:
        if (rule, name) in self._known:
            return self._known[rule, name]
        if not self._entry(rule, name).exists():
            raise InputError(
                f"no table has planned {name}. Ask for a table, such as results/table4.csv."
            )
        return Job(*json.loads(self._entry(rule, name).read_bytes()))

    def _entry(self, rule: str, name: str) -> Path:
        return self._folder / rule / f"{name}.job.json"
