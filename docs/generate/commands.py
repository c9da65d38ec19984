"""The page of commands, from the same texts as their `--help`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import typer
from typer.core import TyperOption

from docs.generate.markdown import bullets, code_block, entry, link_to, paragraph, paragraphs
from motion.cli.app import app
from motion.cli.predict import make_predict_app

INTRODUCTION = """
This page lists the arguments and options of every command. `--help` or `-h` after a command prints
the same text. `motion --install-completion` and `motion-predict --install-completion` have your
shell complete options and their values. The [glossary](glossary.md) defines the project's words.
"""
COMPLETION_OPTIONS = ("install_completion", "show_completion")  # Typer adds these


def blocks() -> Iterator[str]:
    """Yield the page."""
    commands = _all_commands()
    yield "# Commands"
    yield paragraph(INTRODUCTION)
    yield bullets(
        f"{link_to(f'`{name}`')}: {command.help.splitlines()[0]}"
        for name, command in commands.items()
    )
    for name, command in commands.items():
        yield from command_blocks(name, command)


def command_blocks(name: str, command: Any) -> Iterator[str]:
    """Yield the section of one of Typer's commands. Its options are grouped as in its help."""
    usage = command.collect_usage_pieces(typer.Context(command))
    yield f"## `{name}`"
    yield code_block("text", " ".join([name, *usage]))
    yield from paragraphs(command.help)

    groups = defaultdict(list)
    for parameter in command.params:
        if parameter.name not in COMPLETION_OPTIONS:
            groups[_group_title(parameter)].append(_describe(parameter, name))
    for title, entries in groups.items():
        yield f"**{title}**"
        yield bullets(entries)

    _heading, *examples = command.epilog.splitlines()
    yield "**Examples**"
    yield code_block("sh", "\n".join(examples))


def _all_commands() -> dict[str, Any]:
    group: Any = typer.main.get_command(app)
    commands = {f"motion {name}": command for name, command in group.commands.items()}
    return commands | {"motion-predict": typer.main.get_command(make_predict_app())}


def _group_title(parameter: Any) -> str:
    if isinstance(parameter, TyperOption):
        return parameter.rich_help_panel or "Options"
    return "Arguments"


def _describe(parameter: Any, command_name: str) -> str:
    term = parameter.metavar or ""
    if isinstance(parameter, TyperOption):
        term = f"{', '.join(parameter.opts)} {term}".strip()
    has_default = parameter.default is not None and parameter.default is not False
    remark = f"default `{parameter.default}`" if has_default else ""
    return entry(term, parameter.help, command_name, remark)
