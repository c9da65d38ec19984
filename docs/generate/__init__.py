"""The reference pages that come from the code. `python -m docs.generate` writes them.

Each page has a module, whose `blocks` yields its headings, paragraphs, lists and code.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

from docs.generate import commands, config_keys, python_api

COMMAND = "python -m docs.generate"
REFERENCE = Path(__file__).parents[1] / "reference"
PAGES: dict[str, Callable[[], Iterator[str]]] = {
    "commands.md": commands.blocks,
    "config-keys.md": config_keys.blocks,
    "python-api.md": python_api.blocks,
}


def page_text(name: str) -> str:
    """Return the Markdown of one of `PAGES`.

    Raises:
        ValueError: Something on the page has no description in the code.
    """
    title, *rest = PAGES[name]()
    note = f"*This page is generated from the code, by `{COMMAND}`.*"
    return "\n\n".join([title, note, *rest]) + "\n"
