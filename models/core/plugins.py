"""Import a lab's own code, even where its packages are named as ours are."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from motion.core.errors import InputError

_PROJECT = Path(__file__).resolve().parent.parent
_OURS = ("motion", "models", "reports", "workflow", "config")
# The lab's modules that have our names, while ours are in `sys.modules`.
_set_aside: dict[str, ModuleType] = {}


def _shadowing_names() -> list[str]:
    """Return those of our package names under which the working folder has Python code."""
    if Path.cwd() == _PROJECT:
        return []
    return [name for name in _OURS if Path(f"{name}.py").is_file() or any(Path(name).rglob("*.py"))]


def home_of(module: str, entry: str) -> Path:
    """Return the folder to look in for a module that the user's module `entry` leads to."""
    top = module.partition(".")[0]
    if top in _OURS:
        return Path.cwd() if top in _shadowing_names() else _PROJECT
    if top != entry.partition(".")[0]:
        return Path.cwd()  # other libraries are not followed
    if not (found := find_spec(top) or PathFinder.find_spec(top, [os.getcwd()])):
        raise InputError(f"the backbone's module {entry} is neither installed nor in this folder")
    place, *_ = found.submodule_search_locations or [str(found.origin)]
    return Path(place).parent


@contextmanager
def working_folder_first() -> Iterator[None]:
    """Let imports find the working folder's modules. Afterwards our names are ours again."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    finder = _Finder(_shadowing_names())
    ours = finder.unload()
    sys.modules.update({name: _set_aside[name] for name in _set_aside if finder.takes(name)})
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        _set_aside.update(finder.unload())
        sys.modules.update(ours)


class _Finder:
    """The order of `sys.path` would not do: a folder with no `__init__.py` loses to any package."""

    def __init__(self, names: list[str]) -> None:
        self._names = names

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [os.getcwd()]) if name in self._names else None

    def takes(self, module: str) -> bool:
        return module.partition(".")[0] in self._names

    def unload(self) -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in list(sys.modules) if self.takes(name)}
