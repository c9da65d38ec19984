"""Build and run a Typer app, in the same way for `motion` and `motion-predict`.

    app = make_app()
    add_command(app, predict, examples=["motion-predict out/model new/ --format csv"])
    run_app(app, argv, "motion-predict")

An app with one command has no subcommands. A command's docstring is its help. It reports a misuse
of its flags with `context.fail` or `typer.BadParameter`, and any other mistake with `InputError`.
"""

import signal
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from motion.cli.output import command_output
from motion.core.addresses import censor
from motion.core.messages import log, messages_on_stderr

# An option whose metavar ends with this takes several values after one flag: `--sweep 0.5 1 2`.
SEVERAL_VALUES = "..."


def make_app(description: str | None = None, examples: Sequence[str] = ()) -> typer.Typer:
    """Return an app with shell completion, `-h`, and no commands yet.

    Args:
        description: The top of the help of an app that has several commands.
        examples: Command lines for the end of that help.
    """
    return typer.Typer(
        cls=_Group,
        no_args_is_help=True,
        help=description,
        epilog=_format_examples(examples),
        context_settings={"help_option_names": ["--help", "-h"]},
        pretty_exceptions_enable=False,  # they can show local variables, and so passwords
    )


def add_command(
    app: typer.Typer,
    function: Callable[..., None],
    *,
    examples: Sequence[str],
    panel: str | None = None,
) -> None:
    """Add a function to an app, as the command of the same name.

    Args:
        app: An app from `make_app`.
        function: Its parameters are the command's arguments, and its docstring is the help.
        examples: Command lines for the end of the command's help.
        panel: The heading under which the app's help lists the command.
    """
    app.command(cls=_Command, epilog=_format_examples(examples), rich_help_panel=panel)(function)


def run_app(app: typer.Typer, argv: Sequence[str] | None, prog_name: str) -> None:
    """Run an app, and return if it succeeds.

    Args:
        app: An app from `make_app`.
        argv: The words after the program's name, or None for those of this process.
        prog_name: The program's name in help and in shell completion.

    Raises:
        SystemExit: With 2 for a usage error, or with the message of any other mistake.
        KeyboardInterrupt: On Ctrl-C, for the entry point to handle.
    """
    try:
        status = app(argv, prog_name=prog_name, standalone_mode=False)
    except typer.TyperException as error:
        _show_usage_error(error, prog_name)
        sys.exit(error.exit_code)
    if status == 128 + signal.SIGINT:  # Typer has caught Ctrl-C
        raise KeyboardInterrupt
    if status:
        sys.exit(status)


class _Group(TyperGroup):
    """An app of several commands."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        with _plain_help(self.get_params(ctx)):
            super().format_help(ctx, formatter)


class _Command(TyperCommand):
    """A command that reads its flags as Snakemake does, and runs under `command_output`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options: dict[str, TyperOption] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, TyperOption):
                options |= dict.fromkeys(parameter.opts, parameter)
        if not ctx.resilient_parsing:  # as it is during shell completion
            _check_values_are_given(ctx, args, options)
        flags = [
            flag
            for flag, option in options.items()
            if option.metavar and option.metavar.endswith(SEVERAL_VALUES)
        ]
        return super().parse_args(ctx, _repeat_flags(args, flags))

    def invoke(self, ctx: Any) -> None:
        with command_output():
            super().invoke(ctx)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        with _plain_help(self.get_params(ctx)):
            super().format_help(ctx, formatter)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Typer writes `{STORE}`, which reads as a set of choices."""
        return [piece.strip("{}") for piece in super().collect_usage_pieces(ctx)]


@contextmanager
def _plain_help(parameters: Sequence[Any]) -> Iterator[None]:
    """Print help in this block with no Python types: `--dry-run <bool>` would ask for a value."""
    for parameter in parameters:
        if not isinstance(parameter, TyperOption) or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: None
    try:
        yield
    except SystemExit:  # which is how rich meets a reader that has left
        sys.exit(128 + signal.SIGPIPE)


def _check_values_are_given(
    context: typer.Context, words: list[str], options: dict[str, TyperOption]
) -> None:
    """Refuse a flag in a value's place. Typer takes `--key --dry-run` for a real run.

    So is a mistyped flag. A value that begins with two dashes is written as `--key=--value`.
    """
    for word, next_word in pairwise(words):
        if word == "--":
            return
        needs_value = word in options and not options[word].is_flag
        if needs_value and (next_word.startswith("--") or next_word in options):
            context.fail(f"Option {word!r} requires an argument.")


def _repeat_flags(words: list[str], flags: Collection[str]) -> list[str]:
    """Turn `--sweep 1 2` into `--sweep 1 --sweep 2` for these flags, as Typer needs."""
    repeated: list[str] = []
    open_flag = None
    for position, word in enumerate(words):
        if word == "--":
            return repeated + words[position:]
        if word.startswith("-"):
            open_flag = word if word in flags else None
        elif open_flag and repeated[-1] != open_flag:
            repeated.append(open_flag)
        repeated.append(word)
    return repeated


def _show_usage_error(error: typer.TyperException, prog_name: str) -> None:
    """Show the error as plain text, and without the secrets of any address that it quotes."""
    if not error.format_message():  # no command was named, and the help has been shown
        return
    context = getattr(error, "ctx", None)
    command = context.command_path if context else prog_name
    with messages_on_stderr():
        log.error(f"error: {censor(error.format_message())}")
        log.info(f"See `{command} --help`.")


def _format_examples(examples: Sequence[str]) -> str | None:
    if not examples:
        return None
    return "\n".join(["[bold]Examples[/bold]", *examples])
