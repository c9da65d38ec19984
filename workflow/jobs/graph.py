"""The planned jobs. Each has a name, a module and a spec, and its inputs follow from the spec."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from models.backbones.settings import Architecture
from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.core.files import digest, write_text
from motion.core.layout import (
    LISTINGS,
    SPECS,
)
from motion.core.settings import Recorded, Settings
from motion.predict.saved.settings import WEIGHTS
from workflow.jobs.digests import code_digest
from workflow.jobs.patterns import RULES, TARGETS
from workflow.jobs.plan_file import PlanFile

# Fields that are no part of a job's name: where things lie, and lists that keys stand for already.
_FIELDS_OUTSIDE_NAMES = ("store", "stores", "sealed", "rendered", "splits")
_LISTING_NAME_LENGTH = 16  # hexadecimal digits


class Job(NamedTuple):
    """A planned job.

    Attributes:
        module: What it runs, with `python -m`.
        spec: The file that tells the module what to do.
        listings: The files of clips that the spec names.
        code: The digest of the code that it runs. It is empty if an edit should not rerun the job.
        gpu: Whether it can use a GPU.
        inputs: The files of other jobs that it reads.
        after: Inputs that order jobs, but rerun none.
    """

    module: str
    spec: str
    listings: list[str]
    code: str
    gpu: bool
    inputs: list[str]
    after: list[str]


class _Output(NamedTuple):
    """The file that Snakemake knows a job by, and that job's rule and name."""

    rule: str
    name: str
    file: str


class _UserFile(NamedTuple):
    """What stands for a user's file in names, and the modules that are needed to load it."""

    content: str
    modules: list[str]


class _Dependencies(NamedTuple):
    """The paths that a spec names, and the modules that its job will load by name."""

    paths: set[Path]
    modules: set[str]


class Graph:
    """The jobs that this process has planned. It also reads those of earlier calls.

    A job depends on another by having that job's output, as a `Path`, anywhere in its spec.
    """

    def __init__(self) -> None:
        self.jobs: dict[tuple[str, str], Job] = {}  # by rule and name
        self._plan = PlanFile()
        self._outputs: dict[Path, _Output] = {}  # by the path that specs name
        self._user_files: dict[Path, _UserFile] = {}
        self._listings: set[Path] = set()
        self._written: set[str] = set()
        self._code_digest = cache(code_digest)

    def add(
        self,
        rule: str,
        name: str,
        module: str,
        spec: Settings,
        *,
        gpu: bool = False,
        version: str = "spec",
        **wildcards: str,
    ) -> Path:
        """Plan a job, unless its rule has one of this name already.

        Args:
            rule: A key of `RULES`.
            name: The job's wildcard `name`, which becomes part of its output's path.
            module: The module that the job runs.
            spec: What that module is told.
            gpu: Whether the job can use a GPU.
            version: Part of the spec's file name, so that a new one reruns the job. A target's is
                the digest of its spec.
            wildcards: The values of the rule's other wildcards.

        Returns:
            The file that the job makes, or the folder if that is a model.
        """
        output = Path(RULES[rule].outputs[0].format(name=name, **wildcards))
        result = output.parent if output.name == WEIGHTS else output
        if (rule, name) in self.jobs:
            return result

        dependencies = _Dependencies(set(), set())
        content = self._content(spec, dependencies)
        if rule in TARGETS:
            version = digest(content)
        code = ""
        if RULES[rule].by_code:
            code = self._code_digest(module, *sorted(dependencies.modules))
        needed = [self._outputs[path] for path in dependencies.paths if path in self._outputs]
        job = Job(
            module=module,
            spec=str(SPECS / rule / f"{name}.{version}.json"),
            listings=sorted(str(path) for path in dependencies.paths & self._listings),
            code=code,
            gpu=gpu,
            inputs=sorted(file for maker, _, file in needed if not RULES[maker].orders_only),
            after=sorted(file for maker, _, file in needed if RULES[maker].orders_only),
        )

        self.jobs[rule, name] = job
        self._outputs[result] = _Output(rule, name, str(output))
        self._plan.write(job.spec, spec.model_dump_json())
        self._plan.write(_job_key(rule, name), json.dumps(job))
        return result

    def run(self, rule: str, about: str, module: str, spec: Settings, *, gpu: bool = False) -> Path:
        """Plan a job that is named by what it is, so that all who ask for it share it.

        Its name is the readable `about`, and then its spec's `identity`. The rest is as in `add`.
        """
        return self.add(rule, f"{about}-{self.identity(spec)}", module, spec, gpu=gpu)

    def trainings_ahead(self) -> Counter[tuple[str, str]]:
        """Return the most trainings in any chain that each of `jobs` begins, with its own."""
        makers = {file: (rule, name) for rule, name, file in self._outputs.values()}
        counts = Counter[tuple[str, str]]()
        for (rule, name), job in reversed(self.jobs.items()):  # each is planned after its needs
            if rule == "train":
                counts[rule, name] += 1
            for file in (*job.inputs, *job.after):
                maker = makers[file]
                counts[maker] = max(counts[maker], counts[rule, name])
        return counts

    def identity(self, spec: Settings) -> str:
        """Return a digest of what a spec asks for, which is the same wherever its files lie."""
        return digest(self._content(spec, _Dependencies(set(), set())))

    def listing(self, rows: Iterable[tuple[object, ...]]) -> Path:
        """Return the file that tells jobs of some clips, one a row. It is named by its content."""
        text = json.dumps(list(rows), sort_keys=True)
        name = hashlib.sha256(text.encode()).hexdigest()[:_LISTING_NAME_LENGTH]
        path = LISTINGS / f"{name}.json"
        self._plan.write(str(path), text)
        self._listings.add(path)
        return path

    def listed(self, stem: str) -> list[Any]:
        """Return the rows of a listing of any call, or none if the plan was deleted since."""
        text = self._plan.read(str(LISTINGS / f"{stem}.json"))
        if text is None:
            return []
        return [tuple(row) for row in json.loads(text)]

    def outside(self, path: Path, content: str, modules: Iterable[str] = ()) -> None:
        """Name jobs by the content of a user's file or model, and not by where it lies.

        Args:
            content: A digest of all of it.
            modules: The modules that a job loads by name when it reads it, such as a backbone's.
        """
        self._user_files[path] = _UserFile(content, list(modules))

    def recall(self, rule: str, output: Path) -> bool:
        """Let specs name what a job of an earlier call makes. Return whether there was one."""
        if self._plan.read(_job_key(rule, output.name)) is None:
            return False
        self._outputs[output] = _Output(rule, output.name, str(output))
        return True

    def get(self, rule: str, name: str) -> Job:
        """Return a job of this call or of an earlier one. Raise InputError if none planned it."""
        if (rule, name) in self.jobs:
            return self.jobs[rule, name]
        entry = self._plan.read(_job_key(rule, name))
        if not entry:
            raise InputError(
                f"no table has planned {name}. Ask for one, such as results/table4.csv."
            )
        return Job._make(json.loads(entry))

    def spec(self, rule: str, name: str) -> str:
        """Return a job's spec as JSON."""
        return str(self._plan.read(self.get(rule, name).spec))

    def write_files(self, job: Job) -> None:
        """Put a job's spec and listings where it reads them."""
        for path in (job.spec, *job.listings):
            if path not in self._written:
                write_text(Path(path), str(self._plan.read(path)), durable=False)
                self._written.add(path)

    def transaction(self) -> AbstractContextManager[None]:
        """Return a context that saves all that is planned in it, or none of it."""
        return self._plan.transaction()

    def _content(self, value: Any, dependencies: _Dependencies) -> Any:
        """Return what stands for a part of a spec in a name, and add to what it depends on."""
        if isinstance(value, Path):
            dependencies.paths.add(value)
            user_file = self._user_files.get(value)
            if user_file is None:
                return str(value)
            dependencies.modules.update(user_file.modules)
            return user_file.content
        if isinstance(value, Settings):
            return self._settings_content(value, dependencies)
        if isinstance(value, dict):
            return {
                self._content(key, dependencies): self._content(item, dependencies)
                for key, item in value.items()
            }
        if isinstance(value, list) and value:
            if isinstance(value[0], Clip):
                return [(clip.id, clip.fingerprint) for clip in value]
            if not isinstance(value[0], str):
                return [self._content(item, dependencies) for item in value]
        return value

    def _settings_content(self, settings: Settings, dependencies: _Dependencies) -> dict[str, Any]:
        if isinstance(settings, Architecture):
            dependencies.modules.update(settings.code)
        fields = settings.written() if isinstance(settings, Recorded) else dict(settings)
        content = {}
        for key, value in fields.items():
            part = self._content(value, dependencies)  # a job depends on every field
            if key not in _FIELDS_OUTSIDE_NAMES:
                content[key] = part
        return content


def _job_key(rule: str, name: str) -> str:
    return f"{rule}:{name}"
