"""Digest the code that a job runs, so that an edit reruns it and a comment does not."""

import ast
import sys
from collections.abc import Collection
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

from motion.errors import InputError
from motion.files import digest

PROJECT = Path(__file__).parent.parent
PACKAGES = ("motion", "models", "reports")
# Extraction's output is named by its streams' versions, so jobs that decode need not follow it.
_VERSIONED = ("motion.kernels", "motion.video", "motion.extraction", "motion.store", "motion.flow")


def code_digest(module: str, *plugins: str) -> str:
    """Digest the syntax of modules, and of all that they import from our packages or their own."""
    roots = dict.fromkeys(PACKAGES, PROJECT) | dict(map(_home, plugins))
    sources, waiting = {}, [module, *plugins]
    while waiting:
        name = waiting.pop()
        if name not in sources and not name.startswith(_VERSIONED) and (path := _path(name, roots)):
            package = name if path.stem == "__init__" else name.rpartition(".")[0]
            sources[name], imports = _parse(path.read_bytes(), package)
            waiting += imports
    return digest(sources)


def _home(module: str) -> tuple[str, Path]:
    """Return a user's top package, and the folder that holds it, without importing it."""
    top = module.partition(".")[0]
    found = find_spec(top) or PathFinder.find_spec(top, [str(Path.cwd()), *sys.path])
    if not found:
        raise InputError(f"the backbone's module {module} is neither installed nor in this folder")
    place, *_ = found.submodule_search_locations or [str(found.origin)]
    return top, Path(place).parent


def _path(module: str, roots: dict[str, Path]) -> Path | None:
    if not (root := roots.get(module.partition(".")[0])):
        return None
    stem = root.joinpath(*module.split("."))
    return next((p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file()), None)


@cache
def _parse(source: bytes, package: str) -> tuple[str, Collection[str]]:
    """Return a module's code without docstrings, and every name that it may import."""
    tree, imports = ast.parse(source), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            imports += [origin, *(f"{origin}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
    return ast.unparse(tree), imports
