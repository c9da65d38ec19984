"""The arguments and messages that several subcommands have in common."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from motion.core.files import read_text
from motion.streams.recipe import RECIPES
from motion.video.sensors.base import sensors

STORE = "a folder, or an http(s):// or s3:// address"
RECIPE = f"a YAML file, or one of: {', '.join(RECIPES)}"
REPEATED = {"action": "append", "default": []}
MANY = {"action": "extend", "nargs": "+", "default": []}

AddArgument = Callable[..., Any]


def add_command(subcommands: Any, function: Callable[..., None], does: str) -> AddArgument:
    """Add the subcommand that has a function's name. Return its parser's `add_argument`."""
    subparser = subcommands.add_parser(function.__name__, help=does, description=does)
    subparser.set_defaults(command=function)
    return subparser.add_argument


def add_strength(add: AddArgument) -> None:
    add("--strength", type=float, metavar="X", help="of protection, 0 to 3 (default: 1)")


def add_footage_options(add: AddArgument) -> None:
    add_strength(add)
    add("--sensor", choices=list(sensors()), help="default: the recipe's, which is camera")
    keep = "an attribute value to keep as written, such as NA; repeatable"
    add("--keep", metavar="VALUE", help=keep, **REPEATED)


def listed_in(file: Path) -> set[str]:
    """Return the lines of a file of clip ids."""
    return {line.strip() for line in read_text(file).split("\n")} - {""}


def note(text: str) -> None:
    print(f"note: {text}.", file=sys.stderr)


def warn(text: str) -> None:
    print(f"warning: {text}", file=sys.stderr)
