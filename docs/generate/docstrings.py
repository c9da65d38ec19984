"""Read the sections of docstrings, which are in Google's style."""

from docstring_parser import Docstring, google


def read(described: object) -> Docstring:
    """Return the parts of a class's or a function's own docstring."""
    return google.parse(described.__doc__ or "")


def arguments(docstring: Docstring) -> dict[str, str | None]:
    """Return the description of each name under `Args:`."""
    return _section(docstring, "param")


def attributes(docstring: Docstring) -> dict[str, str | None]:
    """Return the description of each name under `Attributes:`."""
    return _section(docstring, "attribute")


def _section(docstring: Docstring, kind: str) -> dict[str, str | None]:
    return {part.arg_name: part.description for part in docstring.params if part.args[0] == kind}
