"""Cut a module's source into definitions, and find what each of them refers to."""

import ast
from collections import defaultdict
from functools import cache
from importlib.util import resolve_name
from typing import NamedTuple

# These stand in a `Reference` in the place of a name.
WHOLE_MODULE = "*"
WHOLE_PACKAGE = "**"  # each module of a package, whole

# These stand among a module's names, for the statements that define none.
ON_IMPORT = ""  # those that run whenever it is imported
AS_SCRIPT = "__main__"  # those under `if __name__ == "__main__":`


class Reference(NamedTuple):
    """A name in a module. The module may not define it, as with a local variable."""

    module: str
    name: str


class Definition(NamedTuple):
    """A top-level statement, or a method that was taken out of its class.

    Attributes:
        text: Its source, without comments, docstrings or formatting.
        references: The names that it uses, and those that it imports.
        attributes: The names that it uses after a dot. Some are calls of methods.
        method: Its name, if it is a method.
    """

    text: str
    references: set[Reference]
    attributes: set[str]
    method: str | None


Definitions = dict[str, list[Definition]]  # under each name that they define


@cache
def parse_module(source: bytes, module: str, is_package: bool, split_methods: bool) -> Definitions:
    """Return a module's definitions.

    Args:
        module: Its full name.
        is_package: Whether the source is an `__init__.py`.
        split_methods: Whether each public method is a definition of its own, under its class.
    """
    tree = ast.parse(source)
    _remove_docstrings(tree)
    package = module if is_package else module.rpartition(".")[0]
    definitions = defaultdict(list)

    def add(name: str, code: ast.AST, method: str | None = None) -> None:
        nodes = list(ast.walk(code))
        references = set()
        for node in nodes:
            references.update(_references(node, module, package))
        attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        text = f"{name}: {ast.unparse(code)}"
        definitions[name].append(Definition(text, references, attributes, method))

    for statement in tree.body:
        match statement:
            case ast.Import() | ast.ImportFrom():
                # Each imported name stands alone, so that importing one more changes no other.
                for alias in list(statement.names):
                    statement.names = [alias]
                    add(alias.asname or alias.name.split(".")[0], statement)
            case ast.ClassDef(name=name) if split_methods:
                for method in _take_public_methods(statement):
                    add(name, method, method.name)
                add(name, statement)
            case ast.ClassDef(name=name) | ast.FunctionDef(name=name):
                add(name, statement)
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                add(name, statement)
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
                add(AS_SCRIPT, statement)
            case _:
                add(ON_IMPORT, statement)
    return dict(definitions)


def searched_package(call: ast.Call, module: str) -> str | None:
    """Return the package that a call of `find_subclasses` in some module searches.

    The result is None unless the call names it by a string, or by `__name__`.
    """
    keywords = [keyword.value for keyword in call.keywords if keyword.arg == "package"]
    match [*call.args, *keywords]:
        case [ast.Constant(value=str(package)), *_]:
            return package
        case [ast.Name(id="__name__"), *_]:
            return module
    return None


def is_plugin_search(node: ast.AST) -> bool:
    """Tell whether a node is a call of `motion.core.plugins.find_subclasses`."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name == "find_subclasses"
    return False


def _references(node: ast.AST, module: str, package: str) -> list[Reference]:
    """Return what one node of a module's tree refers to, without looking at its children."""
    if isinstance(node, ast.Name):
        return [Reference(module, node.id)]
    if isinstance(node, ast.Import):
        return [Reference(alias.name, WHOLE_MODULE) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        origin = resolve_name("." * node.level + (node.module or ""), package)
        return [Reference(origin, alias.name) for alias in node.names]
    if isinstance(node, ast.Call) and is_plugin_search(node):
        searched = searched_package(node, module)
        if searched:
            return [Reference(searched, WHOLE_PACKAGE)]
    return []


def _remove_docstrings(tree: ast.Module) -> None:
    for node in ast.walk(tree):
        if not isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            continue
        if ast.get_docstring(node) is not None:
            node.body = node.body[1:]


def _take_public_methods(definition: ast.ClassDef) -> list[ast.FunctionDef]:
    """Remove and return the methods that only our own code calls. pydantic calls `model_...`."""
    methods = [
        node
        for node in definition.body
        if isinstance(node, ast.FunctionDef) and not node.name.startswith(("_", "model_"))
    ]
    for method in methods:
        definition.body.remove(method)
    return methods
