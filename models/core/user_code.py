"""Find and import a user's own code, even where their packages have the same names as ours."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from motion.core.errors import InputError

_PROJECT = Path(__file__).resolve().parents[2]
_OUR_PACKAGES = ("motion", "models", "reports", "workflow", "config")
# The user's modules that have our names. They wait here while ours are in `sys.modules`.
_set_aside: dict[str, ModuleType] = {}


def find_source_root(module: str, entry: str) -> Path:
    """Return the folder in which to look for a module's source, without importing it.

    Args:
        module: `entry` itself, or a module that it imports, directly or not.
        entry: The module of a user's backbone.

    Raises:
        InputError: If `entry` is neither installed nor in the working folder.
    """
    package = _top_package(module)
    if package in _OUR_PACKAGES:
        return Path.cwd() if package in _shadowed_packages() else _PROJECT
    if package != _top_package(entry):
        return Path.cwd()  # other libraries are not followed
    spec = find_spec(package) or PathFinder.find_spec(package, [os.getcwd()])
    if spec is None:
        raise InputError(f"the backbone's module {entry} is neither installed nor in this folder")
    if spec.submodule_search_locations:
        return Path(next(iter(spec.submodule_search_locations))).parent
    return Path(str(spec.origin)).parent


@contextmanager
def working_folder_first() -> Iterator[None]:
    """Let imports find the working folder's modules before ours, until the block ends."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    packages = _shadowed_packages()
    finder = _WorkingFolderFinder(packages)
    our_modules = _take_modules(sys.modules, packages)
    sys.modules.update(_take_modules(_set_aside, packages))
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        _set_aside.update(_take_modules(sys.modules, packages))
        sys.modules.update(our_modules)


class _WorkingFolderFinder:
    """Finds some top-level packages in the working folder.

    The order of `sys.path` would not do: a folder with no `__init__.py` loses to any package.
    """

    def __init__(self, packages: list[str]) -> None:
        self._packages = packages

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self._packages:
            return None
        return PathFinder.find_spec(name, [os.getcwd()])


def _shadowed_packages() -> list[str]:
    """Return those of our packages' names under which the working folder has Python code."""
    if Path.cwd() == _PROJECT:
        return []
    return [name for name in _OUR_PACKAGES if _has_python_code(name)]


def _has_python_code(name: str) -> bool:
    return Path(f"{name}.py").is_file() or any(Path(name).rglob("*.py"))


def _take_modules(modules: dict[str, ModuleType], packages: list[str]) -> dict[str, ModuleType]:
    """Remove from `modules` all that belong to these packages, and return them."""
    names = [name for name in list(modules) if _top_package(name) in packages]
    return {name: modules.pop(name) for name in names}


def _top_package(module: str) -> str:
    return module.partition(".")[0]
