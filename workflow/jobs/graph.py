"""The planned jobs. Each has a name, a module and a spec, and its inputs follow from the spec.

The plan is one SQLite file, from which a cluster job reads its own entry.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from models.core.settings import Architecture
from motion.core import layout
from motion.core.clips import Clip
from motion.core.disk import full_disk_among
from motion.core.errors import InputError
from motion.core.files import digest, write_text
from motion.core.settings import Recorded, Settings
from motion.predict.settings import WEIGHTS
from workflow.jobs.credentials import remove_written_credentials
from workflow.jobs.digests import code_digest
from workflow.jobs.patterns import RULES, TARGETS

RESULTS, CACHE = layout.RESULTS, layout.CACHE
PLAN, SPECS = layout.PLAN, layout.SPECS
_PLAN_VERSION = 1  # an earlier one was made by code that wrote passwords and tokens down

# Fields that are no part of a name: where things lie, and lists that keys stand for already.
_NAMELESS = ("store", "stores", "sealed", "rendered", "splits")


class Job(NamedTuple):
    module: str
    spec: str  # the file that tells the module what to do
    listings: list[str]
    code: str
    gpu: bool
    inputs: list[str]
    after: list[str]  # inputs that order jobs, but rerun none


class _Needs(NamedTuple):
    paths: set[Path]
    modules: set[str]


class Graph:
    def __init__(self) -> None:
        self.jobs: dict[tuple[str, str], Job] = {}
        self._made: dict[Path, tuple[str, str]] = {}  # what specs name: its rule, and its file
        self._outside: dict[Path, tuple[str, list[str]]] = {}
        self._listings: set[Path] = set()
        self._code, self._write = cache(code_digest), cache(self._write_file)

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
        """Plan a job, and return the file or the model's folder that it makes."""
        pattern = RULES[rule]
        output = Path(pattern.outputs[0].format(name=name, **wildcards))
        made = output.parent if output.name == WEIGHTS else output
        if (rule, name) not in self.jobs:
            content = self._walk(spec, needs := _Needs(set(), set()))
            path = SPECS / rule / f"{name}.{digest(content) if rule in TARGETS else version}.json"
            sources = [self._made[each] for each in needs.paths if each in self._made]
            self.jobs[rule, name] = job = Job(
                module,
                str(path),
                sorted(map(str, needs.paths & self._listings)),
                self._code(module, *sorted(needs.modules)) if pattern.by_code else "",
                gpu,
                sorted(file for maker, file in sources if not RULES[maker].orders_only),
                sorted(file for maker, file in sources if RULES[maker].orders_only),
            )
            self._keep(job.spec, spec.model_dump_json())
            self._keep(f"{rule}:{name}", json.dumps(job))
            self._made[made] = rule, str(output)
        return made

    def run(self, rule: str, about: str, module: str, spec: Settings, *, gpu: bool = False) -> Path:
        """Plan a job that is named by what it is, so that all who ask for it share it."""
        return self.add(rule, f"{about}-{self.identity(spec)}", module, spec, gpu=gpu)

    def identity(self, spec: Settings) -> str:
        return digest(self._walk(spec, _Needs(set(), set())))

    def listing(self, rows: Iterable[tuple[object, ...]]) -> Path:
        """Return the file that tells jobs of some clips. It is named by its content."""
        text = json.dumps(list(rows), sort_keys=True)
        path = layout.LISTINGS / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.json"
        self._keep(str(path), text)
        self._listings.add(path)
        return path

    def listed(self, stem: str) -> list[Any]:
        """Return the rows of a listing of any call, or none if the plan was deleted since."""
        text = self._kept(str(layout.LISTINGS / f"{stem}.json"))
        return list(map(tuple, json.loads(text or "[]")))

    def outside(self, path: Path, content: str, modules: Iterable[str] = ()) -> None:
        """Name jobs by the `content` of a user's file or model, and not by where it lies."""
        self._outside[path] = content, list(modules)

    def recall(self, rule: str, output: Path) -> bool:
        """Let specs name what a job of an earlier call makes. Return whether there was one."""
        if known := self._kept(f"{rule}:{output.name}") is not None:
            self._made[output] = rule, str(output)
        return known

    def get(self, rule: str, name: str) -> Job:
        if (rule, name) in self.jobs:
            return self.jobs[rule, name]
        if not (entry := self._kept(f"{rule}:{name}")):
            raise InputError(
                f"no table has planned {name}. Ask for one, such as results/table4.csv."
            )
        return Job(*json.loads(entry))

    def spec(self, rule: str, name: str) -> str:
        return str(self._kept(self.get(rule, name).spec))

    def write_files(self, job: Job) -> None:
        """Put a job's spec and listings where it reads them."""
        for path in (job.spec, *job.listings):
            self._write(path)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with self._plan:
                yield
        except sqlite3.Error as error:
            full = full_disk_among([CACHE])
            if full or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise InputError(full or f"the disk is full at {CACHE.resolve()}") from None
            raise InputError(f"{PLAN}: {error}. If it is damaged, delete it.") from None

    def _walk(self, value: Any, needs: _Needs) -> Any:
        """Note all that a part of a spec names, and return what stands for that part in a name."""
        if isinstance(value, Path):
            content, modules = self._outside.get(value, (str(value), []))
            needs.paths.add(value)
            needs.modules.update(modules)
            return content
        if isinstance(value, Settings):
            needs.modules.update(value.code if isinstance(value, Architecture) else [])
            fields = value.written() if isinstance(value, Recorded) else dict(value)
            walked = {key: self._walk(each, needs) for key, each in fields.items()}
            return {key: each for key, each in walked.items() if key not in _NAMELESS}
        if isinstance(value, dict):
            return {self._walk(key, needs): self._walk(each, needs) for key, each in value.items()}
        if isinstance(value, list) and value and isinstance(value[0], Clip):
            return [(clip.id, clip.fingerprint) for clip in value]
        if isinstance(value, list) and value and not isinstance(value[0], str):
            return [self._walk(each, needs) for each in value]
        return value

    def _write_file(self, path: str) -> None:
        write_text(Path(path), str(self._kept(path)), durable=False)

    def _keep(self, key: str, text: str) -> None:
        if self._kept(key) != text:
            self._plan.execute("replace into plan values (?, ?)", (key, text))

    def _kept(self, key: str) -> str | None:
        row = self._plan.execute("select text from plan where key = ?", (key,)).fetchone()
        return row and row[0]

    @cached_property
    def _plan(self) -> sqlite3.Connection:
        CACHE.mkdir(exist_ok=True)
        plan = sqlite3.connect(PLAN, timeout=600, check_same_thread=False)
        plan.execute("create table if not exists plan (key text primary key, text text)")
        if plan.execute("pragma user_version").fetchone()[0] < _PLAN_VERSION:
            remove_written_credentials(plan)
            plan.execute(f"pragma user_version = {_PLAN_VERSION}")
        return plan
