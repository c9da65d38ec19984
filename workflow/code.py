"""Digest the code that a job runs, so that an edit reruns it and a comment does not."""

import ast
from functools import cache
from pathlib import Path

from motion.files import digest


def code_digest(module: str, root: Path) -> str:
    """Digest the syntax of a module and of all that it imports from under `root`."""
    sources, waiting = {}, [module]
    while waiting:
        name = waiting.pop()
        if name not in sources and (path := _path(name, root)):
            sources[name], imports = _parse(path.read_bytes())
            waiting += imports
    return digest(sources)


def _path(module: str, root: Path) -> Path | None:
    if module.partition(".")[0] not in ("motion", "models", "reports"):
        return None
    stem = root.joinpath(*module.split("."))
    return next((p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file()), None)


@cache
def _parse(source: bytes) -> tuple[str, list[str]]:
    """Return a module's code without docstrings, and every name that it may import."""
    tree, imports = ast.parse(source), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            imports += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            node.body = node.body[1:]
    return ast.unparse(tree), imports
