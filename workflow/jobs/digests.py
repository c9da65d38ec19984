"""Digest the code that a job runs, so that an edit to that reruns it, and no other edit does.

The digest starts from the job's module, and follows names from one definition to the next, through
imports. A call of `find_subclasses` that names its package leads to all that package's modules.
Nothing is imported: only the source is read.
"""

import pkgutil
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from models.core.user_code import find_source_root
from motion.core.files import digest
from workflow.jobs.environment import PACKAGES, PROJECT
from workflow.jobs.syntax import (
    ON_IMPORT,
    WHOLE_MODULE,
    WHOLE_PACKAGE,
    Definition,
    Definitions,
    Reference,
    parse_module,
)

# Modules whose names start so are not followed. Extraction's output is named by its streams'
# versions, so a job that decodes need not depend on that code.
VERSIONED_MODULES = (
    "motion.kernels",
    "motion.video",
    "motion.extraction",
    "motion.store",
    "motion.streams.flow_methods",
    "motion.streams.extractor",
    "motion.streams.sample",
    "motion.core.workers",
    "motion.core.faults",
)
# The exceptions, which no stream's version stands for.
UNVERSIONED_KERNELS = (
    "motion.kernels.histograms",
    "motion.kernels.mixtures",
    "motion.kernels.winograd",
)
# Modules whose names end so are followed method by method. All jobs share their classes, and no
# library calls their public methods, so only those count that the job's code names.
MODULES_SPLIT_BY_METHOD = ("settings", "streams.base", "streams.flow", "streams.mhi", "streams.rgb")


class _Module(NamedTuple):
    definitions: Definitions
    folder: Path | None  # if it is a package


def code_digest(module: str, *plugins: str) -> str:
    """Digest a job's module and its plugins, and each definition of ours that they lead to.

    Args:
        module: The full name of the module that the job runs.
        plugins: The modules that it loads by name, such as its backbone's. Of a user's own
            `module:factory`, all modules count whole: we cannot know what calls what there.
    """
    our_modules = [name for name in (module, *plugins) if ":" not in name]
    user_modules = [name.partition(":")[0] for name in plugins if ":" in name]
    user_code = [_user_code(name) for name in user_modules]
    return digest([sorted(reachable_code(our_modules)), user_code])


def reachable_code(modules: list[str]) -> set[tuple[str, str]]:
    """Return the module and the text of each definition of ours that these modules lead to."""
    return _CodeSearch().run(modules)


class _CodeSearch:
    """A search through our packages for the definitions that some modules can run."""

    def __init__(self) -> None:
        self._read = cache(_read_module)
        self._texts: set[tuple[str, str]] = set()  # each with its module
        self._seen: set[Reference] = set()
        self._waiting: list[Reference] = []
        self._used_attributes: set[str] = set()
        # Methods of the classes reached so far, with their modules, that no code has named yet.
        self._uncalled_methods = defaultdict[str, list[tuple[str, Definition]]](list)

    def run(self, modules: list[str]) -> set[tuple[str, str]]:
        self._waiting += [Reference(module, WHOLE_MODULE) for module in modules]
        while self._waiting:
            reference = self._waiting.pop()
            if reference not in self._seen:
                self._seen.add(reference)
                self._follow(reference)
        return self._texts

    def _follow(self, reference: Reference) -> None:
        module_name, name = reference
        is_versioned = (
            module_name.startswith(VERSIONED_MODULES) and module_name not in UNVERSIONED_KERNELS
        )
        if is_versioned or not module_name.startswith(PACKAGES):
            return
        module = self._read(module_name, PROJECT)
        if module is None:
            return

        if module.folder and name == WHOLE_PACKAGE:
            for entry in pkgutil.iter_modules([module.folder]):
                self._waiting.append(Reference(f"{module_name}.{entry.name}", WHOLE_MODULE))
        elif module.folder and self._read(f"{module_name}.{name}", PROJECT):
            # This is `from package import module`.
            self._waiting.append(Reference(f"{module_name}.{name}", WHOLE_MODULE))
            return

        names = list(module.definitions) if name == WHOLE_MODULE else [name, ON_IMPORT]
        for defined in names:
            for definition in module.definitions.get(defined, []):
                self._include(module_name, definition)

    def _include(self, module: str, definition: Definition) -> None:
        """Count a definition, and queue what it refers to. A method waits until code names it."""
        if definition.method and definition.method not in self._used_attributes:
            self._uncalled_methods[definition.method].append((module, definition))
            return
        if (module, definition.text) in self._texts:
            return
        self._texts.add((module, definition.text))
        self._waiting += definition.references
        self._used_attributes |= definition.attributes
        for attribute in definition.attributes:
            for home, method in self._uncalled_methods.pop(attribute, []):
                self._include(home, method)


def _user_code(entry: str) -> dict[str, list[str]]:
    """Return the definitions' texts of each module that a user's module `entry` leads to."""
    texts: dict[str, list[str]] = {}
    waiting = [entry]
    while waiting:
        name = waiting.pop()
        if not name or name in texts:
            continue
        module = _read_module(name, find_source_root(name, entry))
        if module is None:
            continue

        texts[name] = []
        waiting.append(name.rpartition(".")[0])  # importing it runs its package's `__init__.py`
        for definitions in module.definitions.values():
            for definition in definitions:
                texts[name].append(definition.text)
                for origin, imported in definition.references:
                    waiting += [origin, f"{origin}.{imported}"]  # the latter may be a module too
    return texts


def _read_module(name: str, root: Path) -> _Module | None:
    """Parse the module of this full name under a folder, or return None if there is none."""
    stem = root.joinpath(*name.split("."))
    for path in (Path(f"{stem}.py"), stem / "__init__.py"):
        if path.is_file():
            is_package = path.name == "__init__.py"
            split_methods = name.endswith(MODULES_SPLIT_BY_METHOD)
            definitions = parse_module(path.read_bytes(), name, is_package, split_methods)
            return _Module(definitions, stem if is_package else None)
    return None
