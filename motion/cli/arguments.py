"""Parsers for the values of arguments, as in `typer.Option(parser=parse_count, metavar="N")`.

Typer hands a parser the option's default too, which need not be text.
"""

from pathlib import Path
from typing import NamedTuple

import typer


class Assignment(NamedTuple):
    """A name and a value, as in `person=p07`."""

    name: str
    value: str


def parse_folder(text: str | Path) -> Path:
    """Return a path on this machine, and refuse an address."""
    if "://" in str(text):
        raise typer.BadParameter(f"{text} is an address, and this must be a folder")
    return Path(text)


def parse_share(value: str | float) -> float:
    """Return a number from 0 to 1, which may be written as a percentage."""
    text = str(value)
    problem = f"{text} is not a share, such as 0.05 or 5%"
    try:
        fraction = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise typer.BadParameter(problem) from None
    if not 0 <= fraction <= 1:
        raise typer.BadParameter(problem)
    return fraction


def parse_count(value: str | int) -> int:
    """Return a whole number from 1 up."""
    text = str(value)
    if not text.isdecimal() or int(text) < 1:
        raise typer.BadParameter(f"{text} is not a whole number from 1 up")
    return int(text)


def parse_assignment(text: str) -> Assignment:
    """Split `NAME=VALUE` at its first equals sign."""
    name, _, value = text.partition("=")
    assignment = Assignment(name.strip(), value.strip())
    if not assignment.name or not assignment.value:
        raise typer.BadParameter(f"{text} is not a name and a value, such as person=p07")
    return assignment
