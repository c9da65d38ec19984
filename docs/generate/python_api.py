"""The page of the Python API: the names in `motion.__all__`, and the classes that they lead to."""

import inspect
import re
from collections.abc import Callable, Iterator
from typing import Any, get_args, get_type_hints

import motion
from docs.generate import docstrings
from docs.generate.markdown import bullets, code_block, entry, link_to, paragraph, paragraphs

INTRODUCTION = """
This page lists the public names of the package `motion`, and the classes of what they return. You
get objects of those classes from the functions, and need not import or construct them.
[Python by example](python.md) shows them in use. In the shapes of arrays, `T` and `N` count frames,
`H` is the height and `W` is the width.
"""
MODULE_PREFIX = re.compile(r"\b(\w+\.)+(?=\w)")  # as in `pathlib.Path`
MAX_SIGNATURE_LENGTH = 88


def blocks() -> Iterator[str]:
    """Yield the page."""
    public = {f"motion.{name}": getattr(motion, name) for name in motion.__all__}
    for function in filter(inspect.isfunction, list(public.values())):
        public |= {returned.__name__: returned for returned in _classes_behind(function)}

    yield "# Python API"
    yield paragraph(INTRODUCTION)
    links = [link_to(f"`{name}`") for name in public]
    yield paragraph(f"The names are {', '.join(links)}.")
    for name, value in public.items():
        yield f"## `{name}`"
        if inspect.isclass(value):
            yield from _class_blocks(name, value)
        else:
            yield from function_blocks(name, value)


def function_blocks(name: str, function: Callable[..., Any]) -> Iterator[str]:
    """Yield the signature and the docstring of a function or a method.

    Raises:
        ValueError: Its docstring does not describe each of its arguments.
    """
    docstring = docstrings.read(function)
    signature = inspect.signature(function, eval_str=True)
    parameters = [value for key, value in signature.parameters.items() if key != "self"]
    yield code_block("python", _format_signature(name, signature.replace(parameters=parameters)))
    yield from paragraphs(_summary(function))

    described = docstrings.arguments(docstring)
    yield bullets(entry(part.name, described.get(part.name), name) for part in parameters)
    if docstring.returns:
        yield paragraph(f"**Returns:** {docstring.returns.description}")
    for error in docstring.raises:
        yield paragraph(f"**Raises `{error.type_name}`:** {error.description}")


def _class_blocks(name: str, cls: type) -> Iterator[str]:
    yield from paragraphs(_summary(cls))
    described = docstrings.attributes(docstrings.read(cls))
    types = get_type_hints(cls)
    entries = []
    for field in types or described:  # only a named tuple declares its fields
        remark = f"`{_format_type(types[field])}`" if types else ""
        entries.append(entry(field, described.get(field), name, remark))
    if entries:
        yield bullets(entries)
    for method in _public_methods(cls):
        yield f"### `{method.__qualname__}`"
        yield from function_blocks(method.__qualname__, method)


def _summary(described: object) -> str:
    """Return the part of a docstring that comes before its sections."""
    docstring = docstrings.read(described)
    return "\n\n".join(filter(None, [docstring.short_description, docstring.long_description]))


def _public_methods(cls: type) -> list[Callable[..., Any]]:
    """A named tuple is a result, of which only the fields are public."""
    if issubclass(cls, tuple):
        return []
    members = vars(cls).items()
    return [value for key, value in members if inspect.isfunction(value) and key[0] != "_"]


def _classes_behind(function: Callable[..., Any]) -> Iterator[type]:
    """Yield our classes that a function returns, and those that their fields and methods do."""
    yield from _classes_in(get_type_hints(function)["return"])


def _classes_in(annotation: Any) -> Iterator[type]:
    for argument in get_args(annotation):
        yield from _classes_in(argument)
    if inspect.isclass(annotation) and annotation.__module__.startswith("motion."):
        yield annotation
        for field_type in get_type_hints(annotation).values():
            yield from _classes_in(field_type)
        for method in _public_methods(annotation):
            yield from _classes_behind(method)


def _format_signature(name: str, signature: inspect.Signature) -> str:
    """Return a signature on one line, or with a line for each argument if it is long."""
    text = name + MODULE_PREFIX.sub("", str(signature))
    if len(text) <= MAX_SIGNATURE_LENGTH:
        return text
    # Each argument begins with a star, or with its name and a colon.
    text = re.sub(r"(\(|, )(?=\*|\w+: )", lambda start: start[0].strip() + "\n    ", text)
    return text.replace(") -> ", ",\n) -> ")


def _format_type(annotation: Any) -> str:
    return MODULE_PREFIX.sub("", inspect.formatannotation(annotation))
