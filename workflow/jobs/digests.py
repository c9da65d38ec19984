"""Digest the code that a job runs, so that an edit to that reruns it, and no other edit does."""

import ast
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

from models.core.plugins import home_of
from motion.core.files import digest
from workflow.jobs.environment import PACKAGES, PROJECT

# Extraction's output is named by its streams' versions, so jobs that decode need not follow it.
_VERSIONED = (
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
# All jobs share these modules' classes. No library calls their public methods, so only those count
# that the job's code names.
_BY_METHOD = ("settings", "streams.base", "streams.flow", "streams.mhi", "streams.rgb")
_ALL, _LOADING = "*", ""  # a whole module; and its statements that define nothing


class _Part(NamedTuple):
    """A statement or a method, without docstrings. `uses` are modules, each with a name in it."""

    text: str
    uses: set[tuple[str, str]]
    attributes: set[str]
    method: str | None


_Parts = dict[str, list[_Part]]  # of a module, under each name that they define


def code_digest(module: str, *plugins: str) -> str:
    """Digest a job's module and its `plugins`, and each definition of ours that they lead to.

    Of a user's `module:factory`, all modules count whole: we cannot know what calls what there.
    """
    texts: set[tuple[str, str]] = set()
    waiting = {(name, _ALL) for name in (module, *plugins) if ":" not in name}
    seen, attributes, methods = set(), set[str](), list[tuple[str, _Part]]()
    read = cache(_read)
    while waiting:
        seen |= waiting
        found = [(home, part) for home, name in waiting for part in _ours(home, name, read)]
        attributes.update(*(part.attributes for _, part in found if not part.method))
        methods += [pair for pair in found if pair[1].method]
        found = [pair for pair in found if not pair[1].method]
        while named := [pair for pair in methods if pair[1].method in attributes]:
            found, methods = found + named, [pair for pair in methods if pair not in named]
            attributes.update(*(part.attributes for _, part in named))
        texts |= {(home, part.text) for home, part in found}
        waiting = {use for _, part in found for use in part.uses} - seen
    return digest([sorted(texts), [_users(name.split(":")[0]) for name in plugins if ":" in name]])


def _ours(module: str, name: str, read: Callable[[str, Path], _Parts]) -> list[_Part]:
    if not module.startswith(PACKAGES) or module.startswith(_VERSIONED):
        return []
    parts = read(module, PROJECT)
    if "__path__" in parts and (inner := read(f"{module}.{name}", PROJECT)):
        parts, name = inner, _ALL  # a module, imported from its package
    names = parts if name == _ALL else (name, _LOADING)
    return [part for each in names for part in parts.get(each, [])]


def _users(entry: str) -> dict[str, list[str]]:
    texts, waiting = {}, [entry]
    while waiting:
        module = waiting.pop()
        if module and module not in texts and (defined := _read(module, home_of(module, entry))):
            parts = [part for each in defined.values() for part in each]
            texts[module] = [part.text for part in parts]
            waiting += [module.rpartition(".")[0]]
            waiting += [x for p in parts for home, name in p.uses for x in (home, f"{home}.{name}")]
    return texts


def _read(module: str, root: Path) -> _Parts:
    """Return nothing only if there is no such module."""
    stem = root.joinpath(*module.split("."))
    for path in (Path(f"{stem}.py"), stem / "__init__.py"):
        if path.is_file():
            return _parts(path.read_bytes(), module, path.stem == "__init__")
    return {}


@cache
def _parts(source: bytes, module: str, is_package: bool) -> _Parts:
    tree, package = ast.parse(source), module if is_package else module.rpartition(".")[0]
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
    parts: _Parts = defaultdict(list, {"__path__" if is_package else _LOADING: []})

    def add(name: str, code: ast.AST, method: str | None = None) -> None:
        nodes, uses = list(ast.walk(code)), set()
        for node in nodes:
            if isinstance(node, ast.Name):
                uses.add((module, node.id))
            elif isinstance(node, ast.Import):
                uses |= {(alias.name, _ALL) for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                origin = resolve_name("." * node.level + (node.module or ""), package)
                uses |= {(origin, alias.name) for alias in node.names}
        attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        parts[name].append(_Part(f"{name}: {ast.unparse(code)}", uses, attributes, method))

    for node in tree.body:
        match node:
            case ast.Import() | ast.ImportFrom():
                for alias in list(node.names):
                    node.names = [alias]
                    add(alias.asname or alias.name.split(".")[0], node)
            case ast.ClassDef() if module.endswith(_BY_METHOD):
                for each in [x for x in node.body if isinstance(x, ast.FunctionDef)]:
                    if not each.name.startswith(("_", "model_")):
                        node.body.remove(each)
                        add(node.name, each, each.name)
                add(node.name, node)
            case ast.ClassDef(name=name) | ast.FunctionDef(name=name):
                add(name, node)
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                add(name, node)
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
                add("__main__", node)
            case _:
                add(_LOADING, node)
    return parts
